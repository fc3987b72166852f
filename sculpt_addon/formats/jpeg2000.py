"""JPEG 2000 files that are cut short, as those saved from a viewer's cache are.

The viewer draws what there is. Pillow and Blender refuse such a file, and neither has a setting for it, so
it is made whole for them: the detail that is missing is written as empty.
"""

import struct
from collections import defaultdict
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from .jpeg2000_packets import Budget, Coding, Plan, whole_packets

CODESTREAM = b"\xff\x4f\xff\x51"
_CONTAINER = b"\0\0\0\x0cjP"
_TILE_PART, _DATA, _END = b"\xff\x90", b"\xff\x93", b"\xff\xd9"
_SIZE, _CODING, _COMPONENT_CODING = b"\xff\x51", b"\xff\x52", b"\xff\x53"
_LENGTH_TABLES = {b"\xff\x55", b"\xff\x57", b"\xff\x58"}
# Changes of order, packet headers kept apart from their packets, and the high-throughput coder.
_UNSUPPORTED = {b"\xff\x5f", b"\xff\x60", b"\xff\x61", b"\xff\x50"}
_MOST_STEPS = 500_000  # real uploads take thousands


class _Tile(NamedTuple):
    segments: list[bytes]
    data: bytearray


def is_jpeg2000(data: bytes) -> bool:
    return data.startswith((CODESTREAM[:2], _CONTAINER))


def completed(data: bytes) -> bytes:
    """A whole file of what there is. Any other file, or one with nothing to decode, comes back as it is."""
    if is_jpeg2000(data):
        with suppress(ValueError, IndexError, struct.error):  # the decoder will say that it is damaged
            box, start = (0, 0) if data.startswith(CODESTREAM) else _find_codestream(data)
            if stream := _completed_stream(data, start):
                return data[:box] + (struct.pack(">I4s", 8 + len(stream), b"jp2c") if start else b"") + stream
    return data


def _find_codestream(data: bytes) -> tuple[int, int]:
    """Where its box starts in a .jp2 file, and where it does."""
    at = 0
    while True:
        length, kind = struct.unpack_from(">I4s", data, at)
        if kind == b"jp2c":
            return at, at + (16 if length == 1 else 8)
        if length < 8:
            raise ValueError("it has no codestream")
        at += length


def _completed_stream(data: bytes, start: int) -> bytes:
    """Empty if nothing is missing, or everything."""
    budget = Budget(_MOST_STEPS)
    header, at = _segments(data, start + 2, _TILE_PART, budget)
    tiles, is_whole = _tiles(data, at, budget)
    if is_whole:
        return b""
    parts, kept = [], 0
    for number, box in enumerate(_tile_boxes(header[0], budget)):
        segments, there = tiles[number]
        packets, size = whole_packets(bytes(there), _plan(header, segments, budget), box, budget)
        rest = b"".join([*segments, _DATA, packets])
        parts.append(_TILE_PART + struct.pack(">HHIBB", 10, number, 12 + len(rest), 0, 1) + rest)
        kept += size
    return b"".join([CODESTREAM[:2], *header, *parts, _END]) if kept else b""


def _segments(data: bytes, at: int, until: bytes, budget: Budget) -> tuple[list[bytes], int]:
    """A header's marker segments, less the lengths that will no longer be true, and where it ends."""
    segments = []
    while not data.startswith(until, at):
        budget.spend(1)
        marker, length = struct.unpack_from(">2sH", data, at)
        if marker[0] != 0xFF:
            raise ValueError("a header is damaged")
        if marker not in _LENGTH_TABLES:
            segments.append(data[at : at + 2 + length])
        at += 2 + length
    return segments, at


def _tiles(data: bytes, at: int, budget: Budget) -> tuple[dict[int, _Tile], bool]:
    """What there is of each tile, and whether the stream came to its end."""
    tiles: dict[int, _Tile] = defaultdict(lambda: _Tile([], bytearray()))
    with suppress(struct.error):  # cut inside a header
        while data.startswith(_TILE_PART, at):
            number, length = struct.unpack_from(">HI", data, at + 4)
            segments, start = _segments(data, at + 12, _DATA, budget)
            at = at + length if length else len(data) - 2 * data.endswith(_END)
            if at < start:
                raise ValueError("a tile's length is damaged")
            budget.spend(1)
            tiles[number].segments.extend(segments)
            tiles[number].data.extend(data[start + 2 : at])
    return tiles, data.startswith(_END, at)


def _tile_boxes(size: bytes, budget: Budget) -> list[tuple[int, int, int, int]]:
    marker, right, bottom, left, top, width, height, first_x, first_y = struct.unpack_from(">2s4x8I", size)
    if marker != _SIZE:
        raise ValueError("it has no size")
    budget.spend(max(right // max(width, 1), 1) * max(bottom // max(height, 1), 1))
    return [
        (max(x, left), max(y, top), min(x + width, right), min(y + height, bottom))
        for y, x in product(range(first_y, bottom, height), range(first_x, right, width))
    ]


def _plan(main: list[bytes], own: list[bytes], budget: Budget) -> Plan:
    """A tile's own header overrides the main one, and in each a component's coding overrides the common."""
    steps = [(x, y) for _, x, y in struct.iter_unpack("BBB", main[0][40:])]
    budget.spend(len(main) + len(own) + len(steps))
    if not 0 < len(steps) <= 256 or 0 in map(min, steps):
        raise ValueError("its channels are damaged")
    plan, codings = None, dict[int, Coding]()
    for segment in [*sorted(main), *sorted(own)]:
        if segment[:2] in _UNSUPPORTED:
            raise ValueError("its packets cannot be followed")
        if segment.startswith(_CODING):
            budget.spend(len(steps))
            flags, order, layers = struct.unpack_from(">BBH", segment, 4)
            plan = Plan(order, layers, bool(flags & 4), ())
            codings = {index: _coding(step, flags, segment[9:]) for index, step in enumerate(steps)}
        elif segment.startswith(_COMPONENT_CODING):
            codings[segment[4]] = _coding(steps[segment[4]], segment[5], segment[6:])
    if plan is None:
        raise ValueError("it does not say how it is coded")
    return plan._replace(components=list(codings.values()))


def _coding(steps: tuple[int, int], flags: int, values: bytes) -> Coding:
    levels, across, down, style = struct.unpack_from("BBBB", values)
    sizes = values[5 : 6 + levels] if flags & 1 else b"\xff" * (levels + 1)
    return Coding(steps, (across + 2, down + 2), [(size & 15, size >> 4) for size in sizes], style)
