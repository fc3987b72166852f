"""Where an object is worn, as its root prim's XML has it.

An object that was taken off has the point as its State and the offset as its position. One that stands in a
region has neither, and remembers them in LastAttachPoint and AttachedPos. Both keep their turn when worn.
"""

import math
from collections.abc import Callable
from xml.etree.ElementTree import Element

from ...geometry.avatar.points import POINTS
from .documents import set_fields
from .model import ORIGIN, PRIM_CODE, Attachment, Linkset
from .steadying import turn_between

FARTHEST = 3.5  # metres from its point; the viewer pulls anything further in
_LEAST_EDIT = 2e-5  # of a place in metres, or a quaternion


def read_attachment(
    root: Element, linkset: Linkset, numbers: Callable[[Element, str], list[float]]
) -> Attachment | None:
    extras, last = linkset.parts[0].extras, (root.findtext("Shape/LastAttachPoint") or "").strip()
    point = extras.state or (int(last) if last.isdecimal() else 0)
    if extras.pcode != PRIM_CODE or point not in POINTS:
        return None
    last_position = tuple(numbers(root, "AttachedPos")) or ORIGIN
    offsets = (linkset.position, last_position) if extras.state else (last_position,)
    position = next((each for each in offsets if math.hypot(*each) <= FARTHEST), ORIGIN)
    return Attachment(point, position, linkset.rotation)


def write_attachment(root: Element, attachment: Attachment, is_taken_off: bool) -> None:
    if int(root.findtext("Shape/PCode") or PRIM_CODE) == PRIM_CODE:  # a plant's State is its species
        shape = {"State": attachment.point * is_taken_off, "LastAttachPoint": attachment.point}
        position = dict(zip("XYZ", map(float, attachment.position), strict=True))
        set_fields(root, {"Shape": shape, "AttachedPos": position})


def is_changed(new: Attachment | None, old: Attachment | None) -> bool:
    """By more than rounding."""
    if new is None or not (new.point and old):
        return new is not None and bool(new.point) != bool(old)
    turn = turn_between(old.rotation, new.rotation)
    return new.point != old.point or max(turn, math.dist(old.position, new.position)) > _LEAST_EDIT
