"""How far triangles pass from the samples under them.

Triangles are arrays (3, T) of samples, each packed into one integer by `pack`.
"""

import numpy as np

from ..batches import batches
from .blocks import Blocks

_TRIANGLES_AT_ONCE = 8192
_SAMPLES_AT_ONCE = 32768
_GLANCE = 48  # about how many samples of a large triangle are looked at first
_INDEX_BITS = (1 << 29) - 1  # the low bits of a distance make way for its sample's flat index
_EDGE = 1e-7  # far below the least distance between an edge and a sample that is not on it
_THIN = 6  # a triangle's length over its width
_TOO_STEEP = 1.5  # times the ground at its corners
_COUNTING = np.arange(_SAMPLES_AT_ONCE + 2 * 65536, dtype=np.intp)  # a batch ends with a whole row
_COUNTING_FLOATS = _COUNTING.astype(np.float64)


def pack(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """One int64 for each sample. They sort by row, then by column."""
    return np.left_shift(y, 16, dtype=np.int64) | x


def unpack(samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return samples & 0xFFFF, samples >> 16


class Gauge:
    """Measures triangles against a grid. `targets` are the heights to compare with, if not the grid's own."""

    def __init__(self, heights: np.ndarray, blocks: Blocks, targets: np.ndarray | None = None) -> None:
        self.blocks = blocks
        self.allows_slivers = False
        self.rows, self.columns = heights.shape
        self.heights = heights.reshape(-1)
        self.targets = self.heights if targets is None else targets.reshape(-1)

    def index(self, samples: np.ndarray) -> np.ndarray:
        x, y = unpack(samples)
        return y * self.columns + x

    def worst(self, triangles: np.ndarray, limit: float) -> tuple[np.ndarray, np.ndarray]:
        """Each triangle's largest vertical distance from a sample, and that sample's flat index.

        A distance within `limit` is exact. A large triangle that fails at a glance is not searched further.
        """
        found = np.empty(triangles.shape[1], np.int64)
        for start in range(0, len(found), _TRIANGLES_AT_ONCE):
            part = slice(start, start + _TRIANGLES_AT_ONCE)
            found[part] = self._worst(triangles[:, part], limit)
        return (found & ~_INDEX_BITS).view(np.float64), found & _INDEX_BITS

    def fails(self, triangles: np.ndarray, limit: float) -> np.ndarray:
        """Whether each triangle passes `limit`, or is a sliver that stands up, which looks like a crack."""
        failed = self.worst(triangles, limit)[0] > limit
        if self.allows_slivers:
            return failed
        held = np.flatnonzero(~failed)
        x, y = unpack(triangles.take(held, axis=1))
        east, north = x[[1, 2, 0]] - x, y[[1, 2, 0]] - y
        area = np.abs(east[0] * north[1] - east[1] * north[0])
        thin = np.flatnonzero((east * east + north * north).max(axis=0) > _THIN * area)
        x, y, east, north = (each.take(thin, axis=1) for each in (x, y, east, north))
        z = self.heights[y * self.columns + x].astype(np.float64)
        rise = z[[1, 2]] - z[:2]
        tilt = np.hypot(rise[0] * north[1] - rise[1] * north[0], east[0] * rise[1] - east[1] * rise[0])
        failed[held[thin]] = tilt > _TOO_STEEP * area[thin] * self._steepness(x, y).max(axis=0)
        return failed

    def _steepness(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """The ground's greatest rise from one sample to the next, round each of these."""
        grid = self.heights.reshape(self.rows, self.columns)
        across = (np.abs(grid[y, (x + step).clip(0, self.columns - 1)] - grid[y, x]) for step in (-1, 1))
        along = (np.abs(grid[(y + step).clip(0, self.rows - 1), x] - grid[y, x]) for step in (-1, 1))
        return np.hypot(np.maximum(*across), np.maximum(*along))

    def along(self, x: np.ndarray, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        """About how far edges pass from the ground at their middles, from the sums of their two ends.

        It costs a small part of `worst`, and foretells most of the triangles that fail.
        """
        before = (y >> 1) * self.columns + (x >> 1)
        return np.abs(z - self.heights[before] - self.heights[y * self.columns + x - before]) / 2

    def _worst(self, triangles: np.ndarray, limit: float) -> np.ndarray:
        low, high = triangles.min(axis=0), triangles.max(axis=0)
        x, y = unpack(np.stack([low, triangles.sum(axis=0) - low - high, high]))
        corners = np.array([x, y, self.heights[y * self.columns + x]], np.float64)
        area = np.abs((x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]))
        if area.max() < 8 * _GLANCE or limit == np.inf:
            return self._scan(corners)
        strides = np.maximum(np.floor(np.sqrt(area / (2 * _GLANCE))), 1)
        found = self._scan(corners, strides)
        unsure = np.flatnonzero((strides > 1) & ((found & ~_INDEX_BITS).view(np.float64) <= limit))
        if len(unsure):
            found[unsure] = self._scan(corners.take(unsure, axis=2))
        return found

    def _scan(self, corners: np.ndarray, strides: np.ndarray | None = None) -> np.ndarray:
        """The worst distance and its index in one integer, for `corners` (xyz, 3, T) sorted by row."""
        (x0, y0, z0), (dx1, dy1, dz1) = corners[:, 0], corners[:, 1] - corners[:, 0]
        dx2, dy2, dz2 = corners[:, 2] - corners[:, 0]
        area = dx1 * dy2 - dx2 * dy1
        east, north = (dz1 * dy2 - dz2 * dy1) / area, (dx1 * dz2 - dx2 * dz1) / area
        owner, up, left, counts = self._spans(y0, dx1, dy1, dx2, dy2, strides)
        slopes = east[owner]
        levels = z0[owner] + north[owner] * up + slopes * left
        starts = ((y0 * self.columns + x0)[owner] + up * self.columns + left).astype(np.intp)
        steps = None
        if strides is not None:
            steps = strides.astype(np.intp)[owner]
            slopes *= steps
        found = np.zeros(len(area), np.int64)
        for part in batches(counts, _SAMPLES_AT_ONCE):
            some = counts[part]
            firsts = np.cumsum(some) - some
            tagged = self._distances(
                some, firsts, starts[part], levels[part], slopes[part], None if steps is None else steps[part]
            )
            owners = owner[part]
            begins = np.flatnonzero(np.append(True, owners[1:] != owners[:-1]))
            owners = owners[begins]
            found[owners] = np.maximum(found[owners], np.maximum.reduceat(tagged, firsts[begins]))
        return found

    def _distances(
        self,
        counts: np.ndarray,
        firsts: np.ndarray,
        starts: np.ndarray,
        levels: np.ndarray,
        slopes: np.ndarray,
        steps: np.ndarray | None,
    ) -> np.ndarray:
        """Of rows laid end to end, with each sample's index. Without their signs, floats sort as bits do."""
        total = firsts[-1] + counts[-1]
        if steps is None:
            index = np.repeat(starts - firsts, counts)
            index += _COUNTING[:total]
        else:
            index = np.repeat(steps, counts)
            index *= _COUNTING[:total]
            index += np.repeat(starts - firsts * steps, counts)
        distance = np.repeat(slopes, counts)
        distance *= _COUNTING_FLOATS[:total]
        distance += np.repeat(levels - slopes * firsts, counts)
        distance -= self.targets[index]
        tagged = distance.view(np.int64)
        tagged &= np.iinfo(np.int64).max & ~_INDEX_BITS
        tagged |= index
        return tagged

    def _spans(
        self,
        y0: np.ndarray,
        dx1: np.ndarray,
        dy1: np.ndarray,
        dx2: np.ndarray,
        dy2: np.ndarray,
        strides: np.ndarray | None,
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Each row of samples: its triangle, its start north and east of the first corner, and its length.

        A level top edge is left to the triangle above it, except on a seam, where there may be none.
        """
        first = np.minimum(dy1, 1)
        row_counts = dy2 - first + ((dy1 == dy2) & self.blocks.is_row[(y0 + dy2).astype(np.intp)])
        if strides is not None:
            row_counts = np.ceil(row_counts / strides)
        owner = np.repeat(np.arange(len(y0)), row_counts.astype(np.intp))
        up, before = np.arange(len(owner), dtype=np.float64), np.cumsum(row_counts) - row_counts
        if strides is not None:
            up *= strides[owner]
            before *= strides
        up += (first - before)[owner]
        long_side = (dx2 / dy2)[owner] * up
        past_bend = up - dy1[owner]
        bent_side = dx1[owner] + np.minimum(past_bend, 0) * (dx1 / np.maximum(dy1, 1))[owner]
        bent_side += np.maximum(past_bend, 0) * ((dx2 - dx1) / np.maximum(dy2 - dy1, 1))[owner]
        left = np.ceil(np.minimum(long_side, bent_side) - _EDGE)
        widths = np.maximum(long_side, bent_side) + _EDGE - left
        kept = np.flatnonzero(widths >= 0)
        owner, widths = owner[kept], widths[kept]
        if strides is not None:
            widths /= strides[owner]
        return owner, up[kept], left[kept], widths.astype(np.intp) + 1
