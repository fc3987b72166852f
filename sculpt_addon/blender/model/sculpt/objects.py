"""Making live sculpt objects, and rebuilding them from their maps."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import bpy
import numpy as np

from ....errors import PrimwrightError
from ....formats.images import encode_image
from ....formats.sculpt_map import decode_map
from ....geometry.prim.face_settings import FaceSettings
from ....geometry.sculpt.grid import WeldedGrid
from ....geometry.sculpt.sculpt_map import SculptMap
from ....geometry.surface import Surface
from ...core import images, meshes
from ...core.scene import users_of
from .. import building, live
from ..faces.materials import Palette
from ..types import Curve, Mesh, Object
from . import nurbs, points

# Each corner's place in the grid. Unlike the UVs it is untouched by texture placement and unwrapping.
GRID_ATTRIBUTE = ".sculpt_grid"
# A texture that we made for a sculpt has this custom property: the path of its source picture, or "".
MADE_FROM = "primwright_made_from"
_SIDES = {"OUTER_0": "Sculpt"}
_NO_MAP = np.zeros((64, 64, 3), np.uint8)  # has no area, so it gives the viewer's stand-in ball


def new_sculpt(
    name: str,
    sculpt: SculptMap,
    lod: str = "HIGH",
    image: bpy.types.Image | None = None,
    faces: Sequence[FaceSettings] = (),
) -> Object:
    """An object, not yet in the scene, scaled to the map's size and placed at its centre."""
    data = new_sculpt_data(name, sculpt, image or map_image(name, sculpt), lod, faces=faces)
    return object_for(name, data, sculpt)


def object_for(name: str, data: Mesh | Curve, sculpt: SculptMap) -> Object:
    obj: Any = bpy.data.objects.new(name, data)
    obj.scale, obj.location, obj.rotation_euler = sculpt.size, sculpt.center, sculpt.rotation
    if data.sculpt.build == "POINTS":
        points.show_dots(obj)
    return obj


def missing_map(stitching: str, mirror: bool = False, invert: bool = False) -> SculptMap:
    """Stands for a map that is not to be had."""
    return SculptMap(_NO_MAP, stitching, mirror, invert)


def map_image(name: str, sculpt: SculptMap, png: bytes | None = None) -> bpy.types.Image:
    """The map as a packed image. `png` saves encoding it again."""
    return images.packed_image(name, png or encode_image(sculpt.pixels), is_data=True)


def texture_image(sculpt_name: str, pixels: np.ndarray) -> bpy.types.Image:
    """A packed texture of our making."""
    image = images.packed_image(f"{sculpt_name} Texture", texture_png(pixels))
    image[MADE_FROM] = ""
    return image


def texture_png(pixels: np.ndarray) -> bytes:
    """From (H, W, 4) uint8. An opaque one gets no alpha channel, which would make the viewer blend it."""
    return encode_image(pixels[..., :3] if pixels[..., 3].min() == 255 else pixels)


def new_sculpt_data(
    name: str,
    sculpt: SculptMap,
    image: bpy.types.Image | None,
    lod: str = "HIGH",
    build: str = "MESH",
    faces: Sequence[FaceSettings] = (),
    palette: Palette | None = None,
) -> Any:
    """A live mesh or NURBS surface. `image` holds the map's pixels, or is None for a missing map."""
    data: Any = bpy.data.curves.new(name, "SURFACE") if build == "NURBS" else bpy.data.meshes.new(name)
    data.sculpt.start(image, sculpt.stitching, sculpt.mirror, sculpt.invert, lod, build)
    data.sculpt.problem = _problem(sculpt, image, lod)
    if build == "NURBS":
        nurbs.show(data, sculpt, lod)
        data.sculpt.nurbs_texture = images.image_called(faces[0].texture) if faces else None
    else:
        layout, surface = _surface(sculpt, lod, build)
        building.build(data, surface, _SIDES, faces, sculpt.size, palette)
        _mark_grid(data, layout)
    return data


def stored_map(data: Mesh | Curve) -> SculptMap:
    """The unit-size map and flags of a live sculpt."""
    settings = data.sculpt
    sculpt = missing_map(settings.stitching, settings.mirror, settings.invert)
    return replace(sculpt, pixels=map_pixels(settings.map)) if settings.map else sculpt


def map_pixels(image: bpy.types.Image) -> np.ndarray:
    """(H, W, 3) uint8, as an upload of the image would give them. Leave the array alone."""
    return _decoded(images.file_bytes(image))


@lru_cache(maxsize=8)
def _decoded(file: bytes) -> np.ndarray:
    return decode_map(images.readable(file), "PLANE").sculpt.pixels


def rebuild_sculpt(data: Any) -> None:
    """Rebuild from the settings, unless that would lose the user's work."""
    settings = data.sculpt
    try:
        sculpt = stored_map(data)
    except PrimwrightError as error:
        settings.problem = f"The map cannot be used: {error}."
        return
    if settings.map and not (settings.map.packed_file or settings.map.library):
        settings.map.pack()
    settings.problem = _problem(sculpt, settings.map, settings.lod)
    if settings.build == "NURBS":
        nurbs.show(data, sculpt, settings.lod)
        return
    layout, surface = _surface(sculpt, settings.lod, settings.build)
    was_points = not data.polygons and meshes.COLOR_LAYER in data.attributes
    if was_points and settings.build == "MESH" and not (data.is_editmode or live.is_edited(data)):
        data.attributes.remove(data.attributes[meshes.COLOR_LAYER])
    if building.may_rebuild(data, surface):
        building.rebuild(data, surface, _SIDES)
        _mark_grid(data, layout)
        if was_points != (settings.build == "POINTS"):
            for obj in users_of(data):
                points.show_dots(obj, not was_points)


def _surface(sculpt: SculptMap, lod: str, build: str) -> tuple[WeldedGrid, Surface]:
    layout, surface = sculpt.drawn(lod)
    return layout, points.colored_points(surface, sculpt.mirror) if build == "POINTS" else surface


def _mark_grid(mesh: bpy.types.Mesh, layout: WeldedGrid) -> None:
    if mesh.loops:
        meshes.write_attribute(mesh, GRID_ATTRIBUTE, "FLOAT_VECTOR", "CORNER", layout.coordinates)


def _problem(sculpt: SculptMap, image: bpy.types.Image | None, lod: str) -> str:
    reason = sculpt.refusal(lod) if image else "there is no map"
    return reason and f"The viewer shows a ball instead, because {reason}."
