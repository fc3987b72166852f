"""Sculpt map files to objects and back, with what the user is told about each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Context
from mathutils import Matrix, Vector

from ....errors import FileError, PrimwrightError, ShapeError, naming
from ....formats import sculpt_alpha
from ....formats.export_files import ExportFiles
from ....formats.files import identity, read_file, safe_stem
from ....formats.images import MAX_FILE_BYTES
from ....formats.sculpt_map import decode_map, encode_map
from ....geometry.prim.face_settings import FaceSettings
from ....geometry.prim.sizes import LARGEST_SIDE
from ....geometry.sculpt.rounding import Baked
from ....geometry.sculpt.sculpt_map import MAX_LOSSLESS_PIXELS, SculptMap
from ....report import Report
from ...core import images
from ...core.frames import own_axes, world_matrix
from ...core.operators import absolute_path
from ...core.properties import Options
from ...core.scene import metres_per_unit
from ...model.controls.sculpt import parse_map_size
from ...model.faces.materials import Palette
from ...model.faces.textures import open_texture
from ...model.sculpt import last_export
from ...model.sculpt.baking import bake_object
from ...model.sculpt.objects import MADE_FROM, map_image, new_sculpt_data, object_for
from ...model.types import Object
from .texture_files import add_texture
from .textures import texture_of


def import_map(
    path: Path, options: Options, report: Report, palette: Palette | None = None
) -> Callable[[], Object]:
    """Returns what makes the object. Mirror and Inside-out follow the map unless they are given."""
    decoded = decode_map(images.readable(read_file(path, MAX_FILE_BYTES)), options.stitching)
    flags = {name: getattr(options, name) for name in ("mirror", "invert") if options.is_property_set(name)}
    sculpt, lod = replace(decoded.sculpt, **flags), options.lod
    if reason := sculpt.refusal(lod):
        advice = "Check that it is a sculpt map, and its stitching"
        raise FileError(f"the viewer would refuse this picture, because {reason}. {advice}")
    report.figures |= {"stitching": sculpt.stitching, "is_guessed": decoded.guessed, "size": sculpt.size}
    if decoded.guessed:
        report.info(f"{sculpt.stitching.lower()} stitching, judged from the pixels")
    report.warn(*decoded.notes)
    if lod != "HIGH" and (reason := sculpt.refusal()):
        report.warn(f"the viewer would refuse it at high detail, because {reason}")
    texture = open_texture(absolute_path(options.texture)) if options.texture else None
    faces = [FaceSettings(texture=texture.name)] if texture else []
    image = map_image(path.stem, sculpt, decoded.png)
    data = new_sculpt_data(path.stem, sculpt, image, lod, options.build, faces, palette)
    return partial(object_for, path.stem, data, sculpt)


def _logo(options: Options) -> bytes:
    """A script that names a logo means it to be used; one that the dialog remembers does not."""
    is_given = options.is_property_set
    if not (options.alpha == "LOGO" or (options.logo and is_given("logo") and not is_given("alpha"))):
        return b""
    if not options.logo:
        raise ShapeError("No logo was chosen. Choose a picture, or another kind of alpha")
    if image := bpy.data.images.get(options.logo):
        return images.file_bytes(image)
    with naming(Path(options.logo).name):
        return read_file(absolute_path(options.logo), MAX_FILE_BYTES)


def bake_map(context: Context, obj: Object, options: Options) -> Baked:
    with naming(obj.name):
        return bake_object(context, obj, parse_map_size(options.map_size), options.box, options.stitching)


def export_maps(
    context: Context,
    objects: Sequence[Object],
    path: Path,
    options: Options,
    report: Report,
    ready: Mapping[Object, Baked] = {},
) -> list[Path]:
    """Write one map to `path`, or several beside it as STEM-OBJECT. Returns the files that it wrote.

    `ready` holds those that `bake_map` has already given.
    """
    logo, files = _logo(options), ExportFiles(path)
    failures, entries = [], {}
    sources: set[object] = set()
    for obj in objects:
        try:
            baked = ready.get(obj) or bake_map(context, obj, options)
        except PrimwrightError as error:
            failures.append(str(error))
            continue
        data = encode_map(
            _placed(context, obj, baked.sculpt), path.suffix, _alpha(baked.sculpt, options.alpha, logo)
        )
        # Never an object's bare name unless the user chose it, since that may be the map it came from.
        if len(objects) == 1 or obj.name == path.stem:
            name = files.add_named(data)
        else:
            name = files.add(f"{path.stem}-{safe_stem(obj.name)}", path.suffix, data)
        texture_note = []
        if options.use_texture:
            texture_note = add_texture(context, obj, baked, Path(name).stem, files, report)
            if texture := texture_of(obj):
                sources.add(identity(Path(texture.get(MADE_FROM, ""))))
        report.warn(*(f"{name}: {warning}" for warning in _warnings(baked)))
        steps = _steps_in_world(baked.sculpt)
        rounding = f"Largest rounding error {baked.error * 1000:.3f} mm"
        report.info(
            ". ".join([f"{name}: {', '.join(steps)}", "Tick lossless upload", rounding, *texture_note])
        )
        entries[obj] = [f"Exported {name}", *(step[0].upper() + step[1:] for step in steps), *texture_note]
        report.add(
            "maps", file=name, stitching=baked.sculpt.stitching, size=baked.sculpt.size, error=baked.error
        )
    if not files.contents:
        raise ShapeError("\n".join(failures))
    if clash := [name for name in files.contents if identity(path.with_name(name)) in sources]:
        raise FileError(f"{clash[0]} is the picture that the sculpt was made from. Choose another name")
    written = files.write()
    for obj, lines in entries.items():
        last_export.remember(obj, lines)
    report.warn(*files.notes, *failures)
    return written


def _placed(context: Context, obj: bpy.types.Object, sculpt: SculptMap) -> SculptMap:
    """With the box's place measured from the 3D cursor, so that importing the map puts it back."""
    turn = Matrix(own_axes(obj)[0].tolist())
    place = Vector(world_matrix(obj)[:3, 3].tolist()) - context.scene.cursor.location
    center = place * metres_per_unit() + turn @ Vector(sculpt.center)
    return replace(sculpt, center=center[:], rotation=turn.to_euler()[:])


def _alpha(sculpt: SculptMap, kind: str, logo: bytes) -> np.ndarray | None:
    if logo:
        with naming("The logo"):
            return sculpt_alpha.logo(logo, sculpt)
    if kind == "SILHOUETTE":
        return sculpt_alpha.silhouette(sculpt)
    return np.zeros(sculpt.pixels.shape[:2], np.uint8) if kind == "CLEAR" else None


def _steps_in_world(sculpt: SculptMap) -> list[str]:
    steps = ["size {:.5g} x {:.5g} x {:.5g} m".format(*sculpt.size), f"stitching {sculpt.stitching.title()}"]
    steps += ["Mirror on"] * sculpt.mirror + ["Inside-out on"] * sculpt.invert
    if np.abs(sculpt.center).max() > 1e-4 * max(sculpt.size):
        steps.append("centre moved by {:.4f}, {:.4f}, {:.4f} m".format(*sculpt.center))
    return steps


def _warnings(baked: Baked) -> list[str]:
    sculpt, warnings = baked.sculpt, list(baked.notes)
    if reason := sculpt.refusal():
        warnings.append(f"the viewer will refuse this map, because {reason}")
    if sculpt.pixels[..., 0].size > MAX_LOSSLESS_PIXELS:
        warnings.append("a map of more than 128 x 128 pixels cannot be uploaded without loss")
    if max(sculpt.size) > LARGEST_SIDE:
        warnings.append(f"Second Life allows a prim no side over {LARGEST_SIDE:g} m")
    return warnings
