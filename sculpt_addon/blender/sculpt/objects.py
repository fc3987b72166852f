"""Making live sculpt objects, and rebuilding them from their maps."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import bpy
import numpy as np

from ...errors import PrimwrightError
from ...formats.images import encode_image
from ...formats.sculpt_map import decode_map
from ...geometry.sculpt.sculpt_map import SculptMap
from .. import images, meshes, rebuild
from . import nurbs, points

# Each corner's place in the grid. Unlike the UVs it is untouched by texture placement and unwrapping.
GRID_ATTRIBUTE = ".sculpt_grid"
_NO_MAP = np.zeros((64, 64, 3), np.uint8)  # has no area, so it gives the viewer's stand-in ball


def new_sculpt(
    name: str, sculpt: SculptMap, lod: str = "HIGH", build: str = "MESH", image: bpy.types.Image | None = None
) -> bpy.types.Object:
    """An object, not yet in the scene, scaled to the map's size and placed at its centre."""
    obj = bpy.data.objects.new(
        name, new_sculpt_data(name, sculpt, image or map_image(name, sculpt), lod, build)
    )
    obj.scale, obj.location = sculpt.size, sculpt.center
    if build == "POINTS":
        points.show_dots(obj)
    return obj


def missing_map(stitching: str, mirror: bool = False, invert: bool = False) -> SculptMap:
    """Stands for a map that is not to be had."""
    return SculptMap(_NO_MAP, stitching, mirror, invert)


def map_image(name: str, sculpt: SculptMap, png: bytes | None = None) -> bpy.types.Image:
    """The map as a packed image. `png` saves encoding it again."""
    return images.packed_image(name, png or encode_image(sculpt.pixels), is_data=True)


def new_sculpt_data(
    name: str, sculpt: SculptMap, image: bpy.types.Image | None, lod: str = "HIGH", build: str = "MESH"
) -> Any:
    """A live mesh or NURBS surface. `image` holds the map's pixels, or is None for a missing map."""
    data: Any = bpy.data.curves.new(name, "SURFACE") if build == "NURBS" else bpy.data.meshes.new(name)
    settings = data.sculpt
    settings.map, settings.lod, settings.build = image, lod, build
    settings.stitching, settings.mirror, settings.invert = sculpt.stitching, sculpt.mirror, sculpt.invert
    _build(data, sculpt)
    settings.is_sculpt = True  # last, so that the assignments above do not each rebuild
    return data


def stored_map(data: Any) -> SculptMap:
    """The unit-size map and flags of a live sculpt."""
    settings = data.sculpt
    sculpt = missing_map(settings.stitching, settings.mirror, settings.invert)
    return replace(sculpt, pixels=_pixels(images.file_bytes(settings.map))) if settings.map else sculpt


@lru_cache(maxsize=8)
def _pixels(file: bytes) -> np.ndarray:
    return decode_map(images.readable(file), "PLANE").sculpt.pixels


def refresh(data: Any) -> None:
    """Rebuild from the settings, unless that would lose the user's work."""
    settings = data.sculpt
    try:
        sculpt = stored_map(data)
    except PrimwrightError as error:
        settings.problem = f"The map cannot be used: {error}"
        return
    if settings.map and not settings.map.packed_file:
        settings.map.pack()
    _build(data, sculpt)


def _build(data: Any, sculpt: SculptMap) -> None:
    settings = data.sculpt
    layout, surface = sculpt.drawn(settings.lod)
    if settings.build == "NURBS":
        settings.problem = nurbs.obstacle(data, settings.fingerprint)
        if not settings.problem:
            nurbs.write_net(data, surface.positions[layout.vertex_of], sculpt.grid(settings.lod))
            settings.fingerprint = nurbs.fingerprint(data)
        return
    if settings.build == "POINTS":
        surface = points.colored_points(surface, sculpt.mirror)
    settings.fingerprint, settings.problem = rebuild.rebuild(data, surface, settings.fingerprint)
    if not settings.problem and len(surface.corners):
        meshes.write_attribute(data, GRID_ATTRIBUTE, "FLOAT_VECTOR", "CORNER", layout.coordinates)
