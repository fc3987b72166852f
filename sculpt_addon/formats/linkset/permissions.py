"""Who made a prim, what may be done with it, and what it holds. No edit may widen its rights."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple
from xml.etree.ElementTree import Element

from .documents import id_in, set_fields
from .model import NO_ID

ALL = 0x7FFFFFFF
FULL = (ALL,) * 3
RIGHTS = {"Modify": 0x4000, "Copy": 0x8000, "Transfer": 0x2000}
# The base, owner and next-owner masks, by their names in a prim and in an inventory item.
PART_MASKS = ("BaseMask", "OwnerMask", "NextOwnerMask")
ITEM_MASKS = ("BasePermissions", "CurrentPermissions", "NextPermissions")
_OTHER_BITS = ALL - sum(RIGHTS.values())
Masks = Sequence[int]


class Details(NamedTuple):
    creator: str
    owner_rights: str
    next_rights: str
    contents: list[tuple[str, int]]  # each item's name and asset type


def of_part(part: Element) -> tuple[int, ...]:
    return tuple(_number(part, name, ALL) for name in PART_MASKS)


def of_item(item: Element) -> tuple[int, ...]:
    return tuple(_number(item, name, ALL) for name in ITEM_MASKS)


def shared(*several: Masks) -> tuple[int, ...]:
    """The rights that all of them give."""
    base, owner, next_owner = FULL
    for masks in filter(None, several):
        base, owner, next_owner = base & masks[0], owner & masks[1], next_owner & masks[2]
    return base, owner, next_owner


def of_object(root: Element) -> tuple[int, ...]:
    """The rights that every prim gives, and every item in them."""
    parts = list(root.iter("SceneObjectPart"))
    items = (of_item(item) for part in parts for item in part.iter("TaskInventoryItem"))
    return shared(*map(of_part, parts), *([mask | _OTHER_BITS for mask in masks] for masks in items))


def restrict(part: Element, masks: Masks) -> None:
    """Take from the prim each of the RIGHTS that `masks` lack."""
    for name, had, allowed in zip(PART_MASKS, of_part(part), masks, strict=False):
        if lost := had & ~allowed & ~_OTHER_BITS:
            set_fields(part, {name: had - lost})


def details(part: Element, item_rights: Masks) -> Details:
    creator = (part.findtext("CreatorData") or "").rpartition(";")[2] or id_in(part, "CreatorID")
    _, owner, next_owner = (
        ", ".join(name for name, bit in RIGHTS.items() if mask & bit) or "None"
        for mask in shared(of_part(part), item_rights)
    )
    items = [
        (item.findtext("Name") or "", _number(item, "Type", -1)) for item in part.iter("TaskInventoryItem")
    ]
    return Details("" if creator == NO_ID else creator, owner, next_owner, sorted(items))


def _number(element: Element, name: str, default: int) -> int:
    with suppress(ValueError):
        return int(element.findtext(name) or default)
    return 0
