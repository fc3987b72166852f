"""Sculpt map files to objects and back, with what the user is told about each."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...errors import FileError, PrimwrightError, ShapeError, naming
from ...formats import sculpt_alpha
from ...formats.files import read_file, replacing, safe_stem, unique_name
from ...formats.images import MAX_FILE_BYTES
from ...formats.sculpt_map import decode_map, encode_map
from ...geometry.prim.face_settings import FaceSettings
from ...geometry.prim.sizes import LARGEST_SIDE
from ...geometry.sculpt.sculpt_map import MAX_LOSSLESS_PIXELS, SculptMap
from .. import images
from ..faces.materials import Palette
from ..faces.textures import open_texture
from .baking import Baked, bake_object, own_axes
from .objects import map_image, new_sculpt_data, object_for

# A texture that was made along with a sculpt has this custom property: the path of its source picture, or "".
# It is written beside the map.
MADE_FROM = "primwright_made_from"


def import_map(
    path: Path,
    stitching: str = "AUTO",
    lod: str = "HIGH",
    build: str = "MESH",
    texture: Path | None = None,
    palette: Palette | None = None,
    **flags: Any,
) -> tuple[Callable[[], bpy.types.Object], str, list[str]]:
    """What makes the object, the stitching if guessed, and warnings. `flags` are mirror and invert."""
    decoded = decode_map(images.readable(read_file(path, MAX_FILE_BYTES)), stitching)
    sculpt, warnings = replace(decoded.sculpt, **flags), decoded.notes
    if reason := sculpt.refusal(lod):
        advice = "Check that it is a sculpt map, and its stitching"
        raise FileError(f"the viewer would refuse this picture, because {reason}. {advice}")
    if lod != "HIGH" and (reason := sculpt.refusal()):
        warnings.append(f"the viewer would refuse it at high detail, because {reason}")
    faces = [FaceSettings(texture=open_texture(texture).name)] if texture else []
    image = map_image(path.stem, sculpt, decoded.png)
    data = new_sculpt_data(path.stem, sculpt, image, lod, build, faces, palette)
    make = partial(object_for, path.stem, data, sculpt.size, sculpt.center, sculpt.rotation)
    return make, sculpt.stitching if decoded.guessed else "", warnings


def read_picture(path: Path) -> bytes:
    with naming(path.name):
        return read_file(path, MAX_FILE_BYTES)


def export_maps(
    context: bpy.types.Context,
    objects: Sequence[bpy.types.Object],
    path: Path,
    map_size: tuple[int, int] | None = None,
    box: str = "GROW",
    alpha: str = "OPAQUE",
    logo: bytes = b"",
    stitching: str = "AUTO",
) -> list[tuple[Any, str]]:
    """Write one map to `path`, or several beside it as STEM-OBJECT. Returns the report's levels and lines."""
    path = path if path.suffix else path.with_suffix(".png")
    files: dict[str, bytes] = {}
    report: list[tuple[Any, str]] = []
    failures = []
    taken: set[str] = set()
    sources: set[Path] = set()
    for obj in objects:
        stem = path.stem if len(objects) == 1 else unique_name(_stem_for(obj, path), taken)
        try:
            with naming(obj.name):
                baked = bake_object(context, obj, map_size, box, stitching)
        except PrimwrightError as error:
            failures.append(str(error))
            continue
        name = stem + path.suffix
        files[name] = encode_map(
            _placed(context, obj, baked.sculpt), path.suffix, _alpha(baked.sculpt, alpha, logo)
        )
        if texture := _made_texture(obj):
            files[f"{stem}-texture{Path(texture.filepath).suffix or '.png'}"] = images.file_bytes(texture)
            sources.add(Path(texture[MADE_FROM]).resolve())
        report += [("WARNING", f"{name}: {warning}") for warning in _warnings(baked)]
        report.append(("INFO", f"{name}: {instructions(baked)}"))
    if not files:
        raise ShapeError("\n".join(failures))
    if clash := sources & {path.with_name(name).resolve() for name in files}:
        raise FileError(
            f"{clash.pop().name} is the picture that the sculpt was made from. Choose another name"
        )
    with replacing(path.with_name(next(iter(files)))) as scratch:
        for name, data in files.items():
            scratch.with_name(name).write_bytes(data)
    return report + [("WARNING", failure) for failure in failures]


def _stem_for(obj: bpy.types.Object, path: Path) -> str:
    """Never an object's bare name unless the user chose it, since that may be the map it came from."""
    return path.stem if obj.name == path.stem else f"{path.stem}-{safe_stem(obj.name)}"


def _placed(context: bpy.types.Context, obj: bpy.types.Object, sculpt: SculptMap) -> SculptMap:
    """With the box's place measured from the 3D cursor, so that importing the map puts it back."""
    turn = Matrix(own_axes(obj)[0].tolist())
    center = obj.matrix_world.translation + turn @ Vector(sculpt.center) - context.scene.cursor.location
    return replace(sculpt, center=center[:], rotation=turn.to_euler()[:])


def _made_texture(obj: bpy.types.Object) -> Any:
    trees: list[Any] = [
        slot.material.node_tree for slot in obj.material_slots if slot.material and slot.material.node_tree
    ]
    shown = [node.image for tree in trees for node in tree.nodes if getattr(node, "image", None)]
    return next((image for image in shown if MADE_FROM in image), None)


def _alpha(sculpt: SculptMap, kind: str, logo: bytes) -> np.ndarray | None:
    if kind == "LOGO":
        with naming("The logo"):
            return sculpt_alpha.logo(logo, sculpt)
    if kind == "SILHOUETTE":
        return sculpt_alpha.silhouette(sculpt)
    return np.zeros(sculpt.pixels.shape[:2], np.uint8) if kind == "CLEAR" else None


def instructions(baked: Baked) -> str:
    sculpt = baked.sculpt
    steps = ["size {:.5g} x {:.5g} x {:.5g} m".format(*sculpt.size), f"stitching {sculpt.stitching.title()}"]
    steps += ["Mirror on"] * sculpt.mirror + ["Inside-out on"] * sculpt.invert
    if np.abs(sculpt.center).max() > 1e-4 * max(sculpt.size):
        steps.append("centre moved by {:.4f}, {:.4f}, {:.4f} m".format(*sculpt.center))
    return f"{', '.join(steps)}. Tick lossless upload. Largest rounding error {baked.error * 1000:.3f} mm"


def _warnings(baked: Baked) -> list[str]:
    sculpt, warnings = baked.sculpt, list(baked.notes)
    if reason := sculpt.refusal():
        warnings.append(f"the viewer will refuse this map, because {reason}")
    if sculpt.pixels[..., 0].size > MAX_LOSSLESS_PIXELS:
        warnings.append("a map of more than 128 x 128 pixels cannot be uploaded without loss")
    if max(sculpt.size) > LARGEST_SIDE:
        warnings.append(f"Second Life allows a prim no side over {LARGEST_SIDE:g} m")
    return warnings
