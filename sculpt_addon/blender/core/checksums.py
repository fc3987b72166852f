"""Noticing later that something has changed."""

import zlib
from typing import Any


def checksum(*buffers: Any) -> str:
    """Of bytes or contiguous arrays. It is kept in .blend files, so the way it is made must never change."""
    total = 0
    for buffer in buffers:
        total = zlib.crc32(buffer, total)
    return f"{total:08x}"
