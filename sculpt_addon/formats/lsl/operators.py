"""What LSL's operators make of their values.

Integers, floats and strings are Python's own, vectors and rotations are tuples, and lists are lists.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from ...errors import LimitError

_MAX_ITEMS = 20_000
_Table = dict[str, Callable[[Any, Any], Any]]
_Parts = tuple[float, ...]


class Unknown(NamedTuple):
    """A value that only a running script would know."""

    name: str


def wrapped(value: int) -> int:
    """LSL's integers have 32 bits."""
    return (value + 2**31) % 2**32 - 2**31


def unary(mark: str, value: Any) -> Any:
    if type(value) is tuple and mark == "-":
        return _scaled(value, -1)
    if type(value) is int and mark in "!~":
        return int(not value) if mark == "!" else wrapped(~value)
    if type(value) in (int, float) and mark == "-":
        return binary(value, "*", -1)
    return value if mark == "+" or isinstance(value, Unknown) else Unknown(f"the result of {mark}")


def binary(left: Any, mark: str, right: Any) -> Any:
    """Unknown where a script would fail, as when it divides by zero."""
    kinds = _kind(left) + _kind(right)
    if mark == "+" and ("l" in kinds or kinds == "ss"):
        return _joined(left, right)
    if "?" in kinds:
        return left if isinstance(left, Unknown) else right
    work = _OPERATORS.get(kinds if kinds == "ii" else kinds.replace("i", "f"), {}).get(mark)
    if work is None or (mark in "/%" and right == 0):
        return Unknown(f"the result of {mark}")
    result = work(left, right)
    return wrapped(int(result)) if kinds == "ii" or isinstance(result, bool) else result


def _kind(value: Any) -> str:
    if type(value) is tuple:
        return "v" if len(value) == 3 else "r"
    return {int: "i", float: "f", str: "s", list: "l"}.get(type(value), "?")


def _joined(left: Any, right: Any) -> Any:
    if list in (type(left), type(right)):
        left, right = (each if isinstance(each, list) else [each] for each in (left, right))
    if len(left) + len(right) > _MAX_ITEMS:
        raise LimitError(f"A list or a string is more than {_MAX_ITEMS:,} long. Paste one prim's list")
    return left + right


def _scaled(parts: _Parts, factor: float) -> _Parts:
    return tuple(part * factor for part in parts)


def _dot(a: _Parts, b: _Parts) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _cross(a: _Parts, b: _Parts) -> _Parts:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def _then(first: _Parts, second: _Parts) -> _Parts:
    """One rotation followed by another."""
    axis = (
        second[3] * first[n] + first[3] * second[n] + part for n, part in enumerate(_cross(second, first))
    )
    return *axis, first[3] * second[3] - _dot(first, second)


def _undone(rotation: _Parts) -> _Parts:
    return *_scaled(rotation[:3], -1), rotation[3]


def _turned(vector: _Parts, rotation: _Parts) -> _Parts:
    return _then(_then(_undone(rotation), (*vector, 0.0)), rotation)[:3]


_EQUALITY: _Table = {"==": operator.eq, "!=": operator.ne}
_NUMBERS: _Table = _EQUALITY | {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_PART_BY_PART: _Table = _EQUALITY | {
    "+": lambda a, b: tuple(map(operator.add, a, b)),
    "-": lambda a, b: tuple(map(operator.sub, a, b)),
}
# By the kinds of both sides: Integer, Float, String, Vector, Rotation, List.
_OPERATORS: dict[str, _Table] = {
    "ii": {
        **_NUMBERS,
        "%": math.fmod,
        "&": operator.and_,
        "^": operator.xor,
        "|": operator.or_,
        "<<": lambda a, b: a << (b & 31),
        ">>": lambda a, b: wrapped(a) >> (b & 31),
        "&&": lambda a, b: bool(a and b),
        "||": lambda a, b: bool(a or b),
    },
    "ff": _NUMBERS,
    "ss": _EQUALITY,
    "ll": {"==": lambda a, b: len(a) == len(b), "!=": lambda a, b: len(a) - len(b)},
    "vv": _PART_BY_PART | {"*": _dot, "%": _cross},
    "rr": _PART_BY_PART | {"*": _then, "/": lambda a, b: _then(a, _undone(b))},
    "vr": {"*": _turned, "/": lambda a, b: _turned(a, _undone(b))},
    "vf": {"*": _scaled, "/": lambda a, b: tuple(part / b for part in a)},
    "fv": {"*": lambda a, b: _scaled(b, a)},
}
