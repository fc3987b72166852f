"""The choice of an attachment point."""

from bpy.props import EnumProperty

from ....geometry.avatar.points import GROUPS
from ...core.properties import control

NOT_WORN = "NONE"
_ITEMS = [(NOT_WORN, "Not Worn", "The linkset has no attachment point", 0)]
for _heading, _points in GROUPS.items():
    _ITEMS += [("", _heading, "Starts a column of the menu", 0)]
    _ITEMS += [(each.key, each.name, f"Attachment point {each.number}", each.number) for each in _points]

NUMBERS = {key: number for key, _, _, number in _ITEMS if key}
ATTACH_TO = control(
    EnumProperty, "Attach To", "Where an avatar wears the linkset", items=_ITEMS, options=set()
)
