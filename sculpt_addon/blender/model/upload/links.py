"""Which objects belong to an upload. The high level points at the others."""

from collections.abc import Iterable
from typing import Any

from ..controls.upload import LEVELS
from ..kinds import has
from ..types import Object


def is_high(obj: Object | None) -> bool:
    return obj is not None and obj.type == "MESH" and has(obj, "mesh_upload", "is_high")


def levels_of(high: Any) -> dict[str, Any]:
    """By property. One that was deleted from the scene counts as none."""
    levels = {field: getattr(high.mesh_upload, field) for field in LEVELS}
    return {
        field: obj if obj and obj.type == "MESH" and _is_there(obj, high) else None
        for field, obj in levels.items()
    }


def _is_there(obj: Object, high: Object) -> bool:
    return bool(obj.users_collection or high.library)


def high_of(obj: Object | None) -> Any:
    """The high level that `obj` is, or is a child level of, or None."""
    if obj is None or is_high(obj):
        return obj
    return obj.parent if is_high(obj.parent) and obj in levels_of(obj.parent).values() else None


def is_lower(obj: Object) -> bool:
    """Whether the object is a child level. Blender shows those in an instance of their collection."""
    return high_of(obj) not in (None, obj)


def highs_under(obj: Object | None) -> list[Any]:
    """The one that `obj` belongs to, or those that it holds if it is the Empty of an upload's parts."""
    if has(obj, "mesh_upload", "is_holder"):  # Blender searches the whole file for an object's children
        return [*filter(is_high, obj.children)]
    return [*filter(None, [high_of(obj)])]


def with_highs_for_levels(chosen: Iterable[Object], scene: Iterable[Any]) -> list[Object]:
    """A lower level among `chosen` stands for its high one. Of several that share it, a chosen one wins."""
    chosen = dict.fromkeys(chosen)
    highs = sorted(filter(is_high, scene), key=lambda high: high in chosen)
    owners = {level: high for high in highs for level in levels_of(high).values()}
    return [*dict.fromkeys(owners.get(obj, obj) for obj in chosen)]
