"""Describing operators as command-line options."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import bpy

from ...core.calls import operator_called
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


def options_of(idname: str) -> list[Option]:
    properties = operator_called(idname).get_rna_type().properties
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
