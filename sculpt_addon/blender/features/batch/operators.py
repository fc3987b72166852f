"""Describing operators as command-line options, and calling Blender's own without their chatter."""

import contextlib
import errno
import io
import math
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

import bpy

from ....errors import FileError
from ...core.properties import Options

_NOT_OPTIONS = {
    "rna_type",
    "filepath",
    "export_format",
    "ui_tab",
    "will_save_settings",
    "spread",
    "show_error",
}
_TYPES = {"BOOLEAN": bool, "INT": int, "FLOAT": float, "STRING": str, "ENUM": str}


class Option(NamedTuple):
    name: str
    description: str
    kind: type
    default: Any
    length: int  # of values; 0 for a single one
    choices: tuple[str, ...]
    limits: tuple[float, float]
    is_angle: bool  # then the default and the limits are in degrees
    is_path: bool


def _operator(idname: str) -> Any:
    group, name = idname.split(".")
    return getattr(getattr(bpy.ops, group), name)


def options_of(idname: str) -> list[Option]:
    properties = _operator(idname).get_rna_type().properties
    usable = [
        each for each in properties if each.type in _TYPES and not (each.is_hidden or each.is_enum_flag)
    ]
    return [_describe(each) for each in usable if each.identifier not in _NOT_OPTIONS]


def _describe(prop: Any) -> Option:
    length = getattr(prop, "array_length", 0)
    is_angle = prop.unit == "ROTATION"
    typed = (lambda value: round(math.degrees(value), 3)) if is_angle else (lambda value: value)
    return Option(
        name=prop.identifier,
        description=prop.description or prop.name,
        kind=_TYPES[prop.type],
        default=[*map(typed, prop.default_array)] if length else typed(prop.default),
        length=length,
        choices=tuple(item.identifier for item in getattr(prop, "enum_items", ())),
        limits=(typed(getattr(prop, "hard_min", 0)), typed(getattr(prop, "hard_max", 0))),
        is_angle=is_angle,
        is_path=prop.subtype == "FILE_PATH",
    )


def filled(idname: str, values: Mapping[str, object]) -> Options:
    """The operator's properties, at their defaults but for those of `values` that it has."""
    options: Any = bpy.context.window_manager.operator_properties_last(idname)
    for name in (option.name for option in options_of(idname)):
        options.property_unset(name)
        if name in values:
            setattr(options, name, values[name])
    return options


def call(idname: str, **values: object) -> None:
    """Run one of Blender's own operators."""
    try:
        # The glTF add-on logs every step, and Blender prints the traceback of any error in it.
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            result = _operator(idname)(**values)
    except RuntimeError as error:
        if os.strerror(errno.ENOSPC) in str(error):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)) from error
        raise FileError(_one_line(str(error))) from error
    if "FINISHED" not in result:
        raise FileError(f"Blender's {idname} gave up on it. Check that the file is whole")


def _one_line(message: str) -> str:
    lines = [line.removeprefix("Error: ") for line in message.splitlines() if line.strip()]
    if "Traceback" not in message:
        return "; ".join(lines)
    return next(line for line in reversed(lines) if not line.startswith("Location: "))
