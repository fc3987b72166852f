"""Where the packets of a JPEG 2000 tile end, by ITU-T T.800 annex B. Nothing is decoded here.

A packet adds one layer of quality to one precinct. Its header says how many bytes each code block gets.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, product
from typing import NamedTuple

_START_OF_PACKET, _END_OF_HEADER = b"\xff\x91", b"\xff\x92"
_BYPASS, _END_EVERY_PASS = 1, 4
_ORDERS = ("lrcyx", "rlcyx", "ryxcl", "yxcrl", "cyxrl")  # layer, resolution, component and position


class Coding(NamedTuple):
    """Of one component. Sizes are powers of two, across and then down."""

    steps: tuple[int, int]  # between its samples, in pixels
    block: tuple[int, int]
    precincts: Sequence[tuple[int, int]]  # for each resolution, coarsest first
    style: int


class Plan(NamedTuple):
    order: int
    layers: int
    marks_headers: bool
    components: Sequence[Coding]


class Budget:
    """A small file can declare millions of precincts and blocks."""

    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise ValueError("it has too many parts")


class _Precinct(NamedTuple):
    place: dict[str, int]  # by the letters of `_ORDERS`
    bands: list[tuple[int, int]]  # how many code blocks each has, across and down
    style: int


class _Bits:
    """Of a packet's header. After the first `limit` of them, all are 0."""

    def __init__(self, data: bytes, at: int, limit: int | None = None) -> None:
        self.data, self.at, self.limit = data, at, limit
        self.count = self.left = 0
        self.taken = bytearray()

    def read(self, count: int = 1) -> int:
        value = 0
        for _ in range(count):
            is_real = self.limit is None or self.count < self.limit
            if not self.left:
                self.left = 7 if self.taken[-1:] == b"\xff" else 8
                self.taken.append(0)
            self.left -= 1
            bit = self.data[self.at + len(self.taken) - 1] >> self.left & 1 if is_real else 0
            self.taken[-1] |= bit << self.left
            self.count += 1
            value = value << 1 | bit
        return value

    def header(self) -> bytes:
        return bytes(self.taken) + b"\0" * (self.taken[-1] == 0xFF)


class _TagTree:
    """A number for each code block, told a little at a time."""

    def __init__(self, across: int, down: int) -> None:
        self.depth = (max(across, down) - 1).bit_length()
        self.least: dict[tuple[int, int, int], int] = {}
        self.known: set[tuple[int, int, int]] = set()

    def is_below(self, bits: _Bits, x: int, y: int, bound: int) -> bool:
        least = 0
        for level in range(self.depth, -1, -1):
            node = level, x >> level, y >> level
            least = max(least, self.least.get(node, 0))
            while least < bound and node not in self.known:
                if bits.read():
                    self.known.add(node)
                else:
                    least += 1
            self.least[node] = least
        return least < bound


class _Band:
    """What earlier packets have said of a precinct's code blocks in one band."""

    def __init__(self, across: int, down: int, style: int) -> None:
        self.across, self.down, self.style = across, down, style
        self.first_layers, self.empty_planes = _TagTree(across, down), _TagTree(across, down)
        self.passes: dict[tuple[int, int], int] = {}
        self.length_bits: dict[tuple[int, int], int] = defaultdict(lambda: 3)

    def lengths(self, bits: _Bits, layer: int) -> Iterator[tuple[int, int]]:
        """For each block in the packet, the count of header bits before it, and its bytes."""
        for y, x in product(range(self.down), range(self.across)):
            before, done = bits.count, self.passes.get((x, y), 0)
            if not (bits.read() if done else self.first_layers.is_below(bits, x, y, layer + 1)):
                continue
            if not done and not self.empty_planes.is_below(bits, x, y, 256):
                raise ValueError("a block has too many bit planes")
            self.passes[x, y] = done + _pass_count(bits)
            while bits.read():
                self.length_bits[x, y] += 1
            if self.length_bits[x, y] > 32:
                raise ValueError("a block is too long")
            runs = [len([*run]) for _, run in groupby(range(done, self.passes[x, y]), self._segment)]
            yield before, sum(bits.read(self.length_bits[x, y] + run.bit_length() - 1) for run in runs)

    def _segment(self, coding_pass: int) -> int:
        """Equal for passes whose bytes are counted together."""
        if self.style & _END_EVERY_PASS:
            return coding_pass
        return 2 * (coding_pass - 10) // 3 if self.style & _BYPASS and coding_pass >= 10 else -1


def _pass_count(bits: _Bits) -> int:
    count = 1
    for width in (1, 1, 2, 5, 7):
        count += (more := bits.read(width))
        if more < (1 << width) - 1:
            break
    return count


def whole_packets(data: bytes, plan: Plan, box: Sequence[int], budget: Budget) -> tuple[bytes, int]:
    """All the packets of the tile `box` (left, top, right, bottom), of which `data` is the beginning.

    Every code block that is whole is kept, and the rest are empty. Also returns the bytes kept of blocks.
    """
    precincts = list(_precincts(plan, box, budget))
    budget.spend(len(precincts) * plan.layers)
    packets = sorted(
        product(range(len(precincts)), range(plan.layers)),
        key=lambda packet: [precincts[packet[0]].place.get(key, packet[1]) for key in _ORDERS[plan.order]],
    )
    ending = _END_OF_HEADER * plan.marks_headers
    headers: dict[int, list[int]] = defaultdict(list)  # where each precinct's have started
    bands: dict[int, list[_Band]] = {}
    at = kept = 0
    for done, (index, layer) in enumerate(packets):
        precinct = precincts[index]
        budget.spend(sum(across * down for across, down in precinct.bands))
        bits = _Bits(data, at + 6 * data.startswith(_START_OF_PACKET, at))
        if index not in bands:
            bands[index] = _new_bands(precinct)
        empty = b"\0" + ending
        try:
            blocks = _read_header(bits, bands[index], layer)
        except IndexError:
            return data[:at] + empty * (len(packets) - done), kept
        body, size = bits.at + len(bits.header() + ending), 0
        for before, length in blocks:
            if body + size + length > len(data):
                header = _shortened(data, precinct, headers[index], _Bits(data, bits.at, before))
                last = header + ending + data[body : body + size]
                return data[:at] + last + empty * (len(packets) - done - 1), kept + size
            size += length
        if body > len(data):
            return data[:at] + empty * (len(packets) - done), kept
        headers[index].append(bits.at)
        at, kept = body + size, kept + size
    return data[:at], kept


def _new_bands(precinct: _Precinct) -> list[_Band]:
    return [_Band(across, down, precinct.style) for across, down in precinct.bands]


def _read_header(bits: _Bits, bands: list[_Band], layer: int) -> list[tuple[int, int]]:
    return [block for band in bands for block in band.lengths(bits, layer)] if bits.read() else []


def _shortened(data: bytes, precinct: _Precinct, earlier: list[int], bits: _Bits) -> bytes:
    """The header whose zeros leave out the later blocks. How many it takes depends on the earlier ones."""
    bands = _new_bands(precinct)
    for layer, each in enumerate([*(_Bits(data, at) for at in earlier), bits]):
        _read_header(each, bands, layer)
    return bits.header()


def _precincts(plan: Plan, box: Sequence[int], budget: Budget) -> Iterator[_Precinct]:
    for component, coding in enumerate(plan.components):
        for resolution in range(len(coding.precincts)):
            columns, rows = (_along(axis, box, coding, resolution, budget) for axis in (0, 1))
            budget.spend(len(rows) * len(columns))
            kinds = [(1, 0), (0, 1), (1, 1)] if resolution else [(0, 0)]
            for (y, down), (x, across) in product(rows, columns):
                place = {"c": component, "r": resolution, "y": y, "x": x}
                yield _Precinct(place, [(across[i], down[j]) for i, j in kinds], coding.style)


def _along(
    axis: int, box: Sequence[int], coding: Coding, resolution: int, budget: Budget
) -> list[tuple[int, list[int]]]:
    """Each precinct's first pixel on one axis, and its counts of blocks in a low band and a high one."""
    step = coding.steps[axis] << (len(coding.precincts) - 1 - resolution)
    start, end = -(-box[axis] // step), -(-box[axis + 2] // step)
    size, halved = coding.precincts[resolution][axis], int(resolution > 0)
    block = min(coding.block[axis], size - halved)
    indices = range(start >> size, -(-end >> size)) if end > start else range(0)
    budget.spend(1 + len(indices))
    found = []
    for index in indices:
        ends = max(start, index << size), min(end, (index + 1) << size)
        spans = [[-((high - edge) >> halved) for edge in ends] for high in (0, 1)]
        counts = [-(-last >> block) - (first >> block) if last > first else 0 for first, last in spans]
        found.append((max(box[axis], (index << size) * step), counts))
    return found
