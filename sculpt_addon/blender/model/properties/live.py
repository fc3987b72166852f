"""`mesh.prim_live`, and what the setters of live settings share."""

import bpy
from bpy.props import BoolProperty, StringProperty

from ..stored import refusal, refuse


class LiveState(bpy.types.PropertyGroup):
    fingerprint: StringProperty(description="A checksum of the mesh as it was last built")
    stopped: StringProperty(description="Why the mesh does not show its settings; empty if it does")
    is_shared: BoolProperty(description="0.1.0 gave this mesh to several imported prims that were alike")


def may_change(block: bpy.types.ID, objection: str = "") -> bool:
    """Says why not, if there is an `objection` or the block is not ours to change."""
    if reason := objection or refusal(block):
        refuse(block, reason)
    return not reason


def rebuild(block: bpy.types.ID) -> None:
    from .. import edits

    edits.rebuild(block)
