"""What has been measured of uploads, kept until one of their objects changes. It imports nothing heavy."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from bpy.types import ID

Value = TypeVar("Value")
# Each with the `session_uid` of the blocks that it depends on.
_kept: dict[Hashable, tuple[frozenset[int], Any]] = {}


def recalled(key: Hashable, blocks: Iterable[ID], measure: Callable[[], Value]) -> Value:
    if key not in _kept:
        _kept[key] = frozenset(block.session_uid for block in blocks), measure()
    return _kept[key][1]


def forget(changed: Iterable[Any] | None = None) -> None:
    """What depends on these blocks, or everything."""
    if changed is None:
        _kept.clear()
    elif _kept:
        uids = {block.session_uid for block in changed}
        for key in [key for key, (needed, _) in _kept.items() if needed & uids]:
            del _kept[key]
