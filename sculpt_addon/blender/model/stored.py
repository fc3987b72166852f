"""The version of what .blend files keep, and whether it may be changed."""

import sys

import bpy

from ...errors import ShapeError
from ...formats.records import to_json
from ..core.scene import is_local
from .types import Group

VERSION = 2  # a block's `prim_version`; see migrations.py


def write(group: Group, name: str, record: tuple | None) -> None:
    """Keep the record in a string property. None is kept as no text."""
    setattr(group, name, "" if record is None else to_json(record))
    group.id_data.prim_version = VERSION


def refusal(block: bpy.types.ID) -> str:
    """Why our data on the block may not be changed, or ""."""
    if not is_local(block):
        return "it is linked from another file. Make it local first"
    return "it was saved by a later Primwright. Update the add-on" * (
        getattr(block, "prim_version", 0) > VERSION
    )


def require_editable(block: bpy.types.ID) -> None:
    if reason := refusal(block):
        raise ShapeError(f"{block.name}: {reason}")


def refuse(block: bpy.types.ID, reason: str) -> None:
    """For an assignment to a property, which Blender gives no way to fail."""
    print(f'Primwright: "{block.name}" was not changed: {reason}', file=sys.stderr)
