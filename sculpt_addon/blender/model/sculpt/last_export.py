"""What to enter in-world for each exported object. An export changes no data, so only memory holds this."""

from bpy.types import Object

_lines: dict[int, list[str]] = {}


def remember(obj: Object, lines: list[str]) -> None:
    _lines[obj.session_uid] = lines


def recall(obj: Object) -> list[str]:
    return _lines.get(obj.session_uid, [])
