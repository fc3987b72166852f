"""What a linkset will count for in-world."""

from typing import Any

from bpy.types import Context

from ....errors import PrimwrightError
from ....geometry.upload.impact import SERVER_WEIGHT, Impact
from ...model.effects.droop import is_droop
from ...model.kinds import is_part
from ...model.linkset import selection
from ...model.linkset.attachments import has_invisible_root
from ...model.linkset.copies import modifier_copies
from ...model.types import Object
from ...model.upload.impact import land_impact


def count_and_impact(context: Context, head: Any) -> tuple[int, Impact]:
    """As exported: with any invisible root, and the copies of Array and Mirror modifiers."""
    members = [
        obj
        for obj in (head, *head.children_recursive)
        if selection.can_link(obj) and selection.head_of(obj) == head
    ]
    parts = [obj for obj in members for _ in range(_copies(context, obj))]
    impact = land_impact(parts)
    if not (has_invisible_root(head) and len(parts) > 1):
        return len(parts), impact
    is_counted_singly = impact == Impact(0, 0, len(parts))
    return len(parts) + 1, impact._replace(server=impact.server + (1 if is_counted_singly else SERVER_WEIGHT))


def _copies(context: Context, obj: Object) -> int:
    """Those of Geometry Nodes are left out, since a panel may not evaluate the scene anew."""
    kinds = {modifier.type for modifier in obj.modifiers if not is_droop(modifier)}
    try:
        return (
            len(modifier_copies(context, obj).matrices)
            if is_part(obj) and kinds and "NODES" not in kinds
            else 1
        )
    except PrimwrightError:
        return 1
