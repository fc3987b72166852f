"""Names as Blender holds and lists them."""

import re
from typing import Any

MAX_NAME_BYTES = 63


def shortened(name: str, limit: int = MAX_NAME_BYTES) -> str:
    """Cut to `limit` bytes of UTF-8, between two characters."""
    return name.replace("\0", "").encode(errors="replace")[:limit].decode(errors="ignore")


def natural_order(name: str) -> tuple[list[Any], str]:
    """A sort key that puts "Face 2" before "Face 10"."""
    pieces = re.split(r"([0-9]+)", name.casefold())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)], name


def blenders_order(name: str) -> bytes:
    """A sort key. Blender keeps data-blocks in this order, and is slow to add one anywhere but at the end."""
    return name.encode().lower()
