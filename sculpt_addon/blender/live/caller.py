"""Looking at the script that set a property. Nothing in it is run or changed."""

import sys
from typing import Any

import bpy

_PACKAGE = __name__.rsplit(".", 3)[0]


def calling_script() -> Any:
    """The innermost frame outside the add-on; None when the user is working the interface."""
    frame: Any = sys._getframe()
    while frame and f"{frame.f_globals.get('__name__')}.".startswith(f"{_PACKAGE}."):
        frame = frame.f_back
    return frame


def mentioned_by_script() -> set[Any]:
    """The objects and the strings on the line of the script that is running."""
    import dis

    frame = calling_script()
    if frame is None:
        return set()
    variables = {**frame.f_globals, **frame.f_locals}
    values = []
    for step in dis.get_instructions(frame.f_code):
        if step.positions.lineno == frame.f_lineno and step.offset <= frame.f_lasti:
            if step.opname in {"LOAD_CONST", "LOAD_SMALL_INT"}:
                values.append(step.argval)
            elif step.opname.startswith(("LOAD_NAME", "LOAD_GLOBAL", "LOAD_FAST", "LOAD_DEREF")):
                values += map(variables.get, step.argval if isinstance(step.argval, tuple) else [step.argval])
            if step.opname == "BINARY_SUBSCR" or step.argrepr == "[]":
                values[-2:] = _item(*values[-2:])
    return {value for value in values if isinstance(value, (str, bpy.types.Object))}


def _item(*operands: Any) -> list[Any]:
    """What `parts[2]` stands for; other subscripts are left as they are."""
    match operands:
        case list() | tuple() as items, int() as index if -len(items) <= index < len(items):
            return [items[index]]
        case dict() as items, str() | int() as key:
            return [items.get(key)]
    return list(operands)
