"""Numbers and ids as LLSD files give them. Call these inside `interpreting`."""

from typing import Any
from uuid import UUID

from .model import NO_ID


def whole(value: Any) -> int:
    """Unsigned numbers are written as bytes, the high ones first, or as text."""
    return int.from_bytes(value, "big") if isinstance(value, bytes) else int(value or 0) % 2**32


def real(value: Any) -> float:
    if not abs(float(value)) < 1e30:
        raise ValueError(f"{value} stands where a number belongs")
    return float(value)


def share(value: Any) -> float:
    return min(max(real(value), 0.0), 1.0)


def uuid(value: object) -> UUID:
    return UUID(str(value or NO_ID).strip())
