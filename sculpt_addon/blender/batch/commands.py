"""What each command does with one input."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import bpy

from ...errors import ShapeError
from ...formats.sculpt_map import KINDS
from .. import scene
from ..sculpt.operators import BAKEABLE_TYPES, MAP_EXTENSIONS
from . import models
from .operators import call

Values = dict[str, Any]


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

    return Command(summary, [operator], input_name, reads, [*models.WRITERS], convert)


def _bake(source: Path, target: Path, values: Values) -> list[str]:
    models.open_model(source)
    context = bpy.context
    scene.leave_edit_mode(context)
    objects = [obj for obj in context.visible_objects if obj.type in BAKEABLE_TYPES]
    if not objects:
        raise ShapeError("it has no visible mesh or surface. Check that the file is whole")
    scene.select_only(context, objects)
    return call("export_mesh.sculpt_map", values, filepath=str(target))


COMMANDS = {
    "sculpt": _importing("sculpt maps -> models", "import_mesh.sculpt_map", "MAP", MAP_EXTENSIONS),
    "bake": Command(
        "models -> sculpt maps", ["export_mesh.sculpt_map"], "MODEL", [*models.READERS], [*KINDS], _bake
    ),
}
