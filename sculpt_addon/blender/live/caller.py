"""Reading which object a script went through to reach a mesh's property. Nothing in it is run or changed.

Blender tells a setter only the mesh. So the running statement's instructions are replayed as far as that
takes no more than looking things up: variables, attributes, items and f-strings.
"""

import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from types import CodeType, ModuleType
from typing import Any, NamedTuple

import bpy

_PACKAGE = __name__.rsplit(".", 3)[0]
_UNKNOWN = object()
_VARIABLES = ("FAST", "NAME", "GLOBAL", "DEREF")
_ENDS = ("SET", "STORE_", "POP_TOP", "RAISE_", "RETURN_")
_SAFE_TO_READ = (ModuleType, tuple, bpy.types.ID, bpy.types.Context, bpy.types.BlendData)
_SAFE_TO_READ += (bpy.types.ViewLayer, bpy.types.LayerObjects)  # type: ignore[assignment]


class Through(NamedTuple):
    """Stands for `obj.data` and all that is read from it. `obj` is None if a call or the like gave it."""

    obj: Any


class _Step(NamedTuple):
    offset: int
    action: str
    argument: Any = None


def calling_script() -> Any:
    """The innermost frame outside the add-on; None when the user is working the interface."""
    frame: Any = sys._getframe()
    while frame and f"{frame.f_globals.get('__name__')}.".startswith(f"{_PACKAGE}."):
        frame = frame.f_back
    return frame


def script_values(mesh: Any) -> list[Any]:
    """What the running statement has worked with. Variables that hold part of `mesh` are traced back."""
    frame = calling_script()
    return _running(frame, mesh) if frame else []


def _running(frame: Any, mesh: Any) -> list[Any]:
    statement = next(
        steps for steps in reversed(_statements(frame.f_code)) if steps[0].offset <= frame.f_lasti
    )
    steps = [step for step in statement if step.offset <= frame.f_lasti]
    values = _replay(steps, frame, mesh, frozenset())
    # In `a.data.prim.skew = b.data.prim.skew`, what is assigned to comes last. With `+=` it does not.
    if steps[-1].action in ("STORE_ATTR", "LOAD_ATTR") and steps[-2].action != "SWAP":
        earlier = [value for value in values if isinstance(value, Through)][:-1]
        return [value for value in values if not any(value is other for other in earlier)]
    return values


def _replay(steps: list[_Step], frame: Any, mesh: Any, traced: frozenset[str]) -> list[Any]:
    """Python's stack, except that a step which cannot be followed takes nothing off it."""
    variables = {**frame.f_globals, **frame.f_locals}
    values: list[Any] = [_UNKNOWN] * 2
    for _, action, argument in steps:
        if action == "GET" and _belongs(variables.get(argument), mesh) and argument not in traced:
            values += _origins(argument, frame, mesh, traced | {argument})
        elif action == "GET":
            values.append(variables.get(argument, _UNKNOWN))
        elif action in ("LOAD_CONST", "LOAD_SMALL_INT"):
            values.append(argument)
        elif action == "LOAD_ATTR":
            values[-1] = _attribute(values[-1], argument)
        elif action == "COMBINE":
            symbol, count = argument
            values[-count:] = [_combined(symbol, values[-count:])]
        else:
            values.append(_UNKNOWN)
    return [value for value in values if not isinstance(value, Through) or _may_lead_to(value, mesh)]


def _origins(name: str, frame: Any, mesh: Any, traced: frozenset[str]) -> list[Any]:
    """The values of each statement that sets the variable, or of the call that passed it in."""
    setting = [steps for steps in _statements(frame.f_code) if steps[-1][1:] == ("SET", name)]
    values = [value for steps in setting for value in _replay(steps, frame, mesh, traced)]
    if not setting and frame.f_back:
        is_argument = name in frame.f_code.co_varnames
        values = _running(frame.f_back, mesh) if is_argument else _origins(name, frame.f_back, mesh, traced)
    objects = {value.obj for value in values if isinstance(value, Through)}
    return [Through(objects.pop() if len(objects) == 1 else None)] if objects else [*values, _UNKNOWN]


def _belongs(value: Any, mesh: Any) -> bool:
    with suppress(ReferenceError):
        return isinstance(value, (bpy.types.Mesh, bpy.types.PropertyGroup)) and value.id_data == mesh
    return False


def _may_lead_to(through: Through, mesh: Any) -> bool:
    with suppress(ReferenceError):
        return through.obj is None or through.obj.data == mesh
    return False


def _attribute(value: Any, name: str) -> Any:
    from inspect import getattr_static

    if isinstance(value, Through):
        return value
    if name == "data" and isinstance(value, bpy.types.Object):
        return Through(value)
    with suppress(AttributeError, ReferenceError):
        return getattr(value, name) if isinstance(value, _SAFE_TO_READ) else getattr_static(value, name)
    return Through(None) if name == "data" else _UNKNOWN


def _combined(symbol: str, operands: list[Any]) -> Any:
    with suppress(LookupError, ReferenceError, TypeError, ValueError):
        match symbol, *operands:
            case "[]", dict() as items, str() | int() as key:
                return dict.get(items, key, _UNKNOWN)
            case "[]", list() | tuple() | bpy.types.bpy_prop_collection() as items, str() | int() as key:
                return items[key]  # type: ignore[index]
            case "+" | "-", int() as first, int() as second:
                return first + second if symbol == "+" else first - second
            case "format", str() | int() as value, *style:
                return format(value, *style)
            case "join", *texts:
                return "".join(texts)
    return next((value for value in operands if isinstance(value, Through)), _UNKNOWN)


@lru_cache(maxsize=32)
def _statements(code: CodeType) -> list[list[_Step]]:
    statements: list[list[_Step]] = [[]]
    for step in _steps(code):
        statements[-1].append(step)
        if step.action.startswith(_ENDS):
            statements.append([])
    return list(filter(None, statements))


def _steps(code: CodeType) -> Iterator[_Step]:
    """The instructions, with the differences between releases of Python taken out."""
    import dis

    for step in dis.get_instructions(code):
        at, words = step.offset, step.opname.split("_")
        if step.is_jump_target:
            yield _Step(at, "MEET")  # of branches, after which either may have given the value
        if words[0] in ("LOAD", "STORE") and words[1] in _VARIABLES:
            actions = ["GET" if word == "LOAD" else "SET" for word in words if word in ("LOAD", "STORE")]
            names = step.argval if isinstance(step.argval, tuple) else [step.argval]
            yield from (_Step(at, *pair) for pair in zip(actions, names, strict=True))
        elif step.opname in ("BINARY_OP", "BINARY_SUBSCR"):
            yield _Step(at, "COMBINE", (step.argrepr or "[]", 2))
        elif words[0] == "FORMAT":
            has_style = words[-1] == "SPEC" or "with format" in step.argrepr
            yield _Step(at, "COMBINE", ("format", 1 + has_style))
        elif step.opname == "BUILD_STRING":
            yield _Step(at, "COMBINE", ("join", step.argval))
        elif step.opname != "EXTENDED_ARG":
            yield _Step(at, step.opname, step.argval)
