"""What each command does with one input."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import bpy

from ...errors import NotAGridError, PrimwrightError, ShapeError, naming
from ...formats import linkset, terrain
from ...formats.sculpt_map import KINDS
from .. import scene
from ..face_maps.legacy import adopt_file
from ..sculpt.baking import bake_object
from ..sculpt.operators import BAKEABLE_TYPES, MAP_EXTENSIONS
from . import models
from .operators import call

Values = dict[str, Any]
_MODELS = [*models.WRITERS]


class Command(NamedTuple):
    summary: str
    operators: Sequence[str]  # whose properties are its options
    input_name: str
    reads: Sequence[str]  # the endings that it picks out of a folder; none if its input is not a file
    writes: Sequence[str]  # the first is the default
    convert: Callable[[Path, Path, Values], list[str]]  # source, target, options -> lines of the report


def _importing(summary: str, operator: str, input_name: str, reads: Sequence[str]) -> Command:
    def convert(source: Path, target: Path, values: Values) -> list[str]:
        return call(operator, values, filepath=str(source)) + models.save_model(target)

    return Command(summary, [operator], input_name, reads, _MODELS, convert)


def _prim(source: Path, target: Path, values: Values) -> list[str]:
    return call("mesh.prim_add", values, shape=source.name.upper()) + models.save_model(target)


def _gltf(source: Path, target: Path, values: Values) -> list[str]:
    models.open_model(source)
    adopted = adopt_file()
    lines = [f"Took over face maps from before Blender 4.0: {', '.join(adopted)}"] if adopted else []
    return lines + models.save_model(target, values)


def _bake(source: Path, target: Path, values: Values) -> list[str]:
    models.open_model(source)
    context = bpy.context
    scene.leave_edit_mode(context)
    context.scene.cursor.location = (0, 0, 0)
    objects = [obj for obj in context.visible_objects if obj.type in BAKEABLE_TYPES]
    if not objects:
        raise ShapeError("it has no visible mesh or surface. Check that the file is whole")
    grids, lines, failures = [], [], []
    for obj in objects:
        try:
            scene.select_only(context, [obj])
            if not _is_grid(obj):
                names = (obj.name, f"{obj.name}-") if len(objects) > 1 else (target.stem, "")
                lines += _fit(obj, values, *names)
            grids += context.selected_objects
        except PrimwrightError as error:
            failures.append(str(error))
    if not grids:
        raise ShapeError("; ".join(failures))
    scene.select_only(context, grids)
    lines += call("export_mesh.sculpt_map", values, filepath=str(target))
    return lines + [f"Error: {failure}" for failure in failures]


def _fit(obj: bpy.types.Object, values: Values, name: str, prefix: str) -> list[str]:
    """The largest part's sculpt takes `name`, and the others a number after `prefix`. Their maps follow."""
    lines = call("object.sculpt_fit", values)
    obj.name = "Source"
    parts = sorted(bpy.context.selected_objects, key=lambda part: part != bpy.context.object)
    for number, part in enumerate(parts, 1):
        part.name = name if number == 1 else f"{prefix}{number}"
    return lines


def _is_grid(obj: bpy.types.Object) -> bool:
    try:
        with naming(obj.name):
            bake_object(bpy.context, obj)
    except NotAGridError:
        return False
    return True


COMMANDS = {
    "sculpt": _importing("sculpt maps -> models", "import_mesh.sculpt_map", "MAP", MAP_EXTENSIONS),
    "bake": Command(
        "models -> sculpt maps; whatever is not a grid is fitted",
        ["export_mesh.sculpt_map", "object.sculpt_fit"],
        "MODEL",
        [*models.READERS],
        [*KINDS],
        _bake,
    ),
    "prim": Command("one prim -> a model", ["mesh.prim_add"], "SHAPE", [], _MODELS, _prim),
    "terrain": _importing("height data -> models", "import_mesh.height_field", "FILE", [*terrain.EXTENSIONS]),
    "linkset": _importing(
        "archives and backups -> models", "import_scene.linkset", "FILE", linkset.IMPORT_SUFFIXES
    ),
    "gltf": Command(
        ".blend -> glTF with face maps and vertex groups. The options are those of Blender's exporter, "
        "but modifiers are applied by default, unless that would lose shape keys",
        ["export_scene.gltf"],
        "BLEND",
        [".blend"],
        [".glb", ".gltf"],
        _gltf,
    ),
}
