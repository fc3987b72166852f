"""Reading a grid of points off any mesh whose UVs fill a rectangle."""

from dataclasses import dataclass, replace

import numpy as np

from ...errors import NotAGridError
from ..vectors import cross_2d
from .grid import Grid
from .stitching import closures, stitching_for

_SAME_UV = 1e-4
_SAME_POINT, _HALF_A_BYTE = 2e-4, 2e-3  # as shares of the mesh's size
_LEAST_FILL = 0.65  # the triangles at a coarse sphere's poles leave a third of the rectangle bare


@dataclass(frozen=True, eq=False)
class Sheet:
    """Triangles laid out in the unit square."""

    positions: np.ndarray  # (T, 3, 3)
    uvs: np.ndarray  # (T, 3, 2)
    is_exact: bool = True  # False for an artist's UVs, whose seams subdivision bends a little

    def stretched(self) -> "Sheet":
        """With the UVs' own rectangle as the unit square."""
        low, high = self.uvs.min(axis=(0, 1)), self.uvs.max(axis=(0, 1))
        uvs = (self.uvs - low) / np.maximum(high - low, 1e-12)
        return replace(
            self, uvs=np.where(np.abs(uvs - uvs.round()) < _SAME_UV, uvs.round(), uvs), is_exact=False
        )

    def turned(self) -> "Sheet":
        """With the UVs a quarter turn round."""
        return replace(self, uvs=np.stack([self.uvs[..., 1], 1 - self.uvs[..., 0]], axis=-1))

    @property
    def tolerance(self) -> float:
        """The distance within which two points are one."""
        return (_SAME_POINT if self.is_exact else _HALF_A_BYTE) * float(
            np.ptp(self.positions, axis=(0, 1)).max()
        )

    def uv_areas(self) -> np.ndarray:
        """(T,) negative where the front of a triangle sees the UVs mirrored."""
        first, second = self.uvs[:, 1] - self.uvs[:, 0], self.uvs[:, 2] - self.uvs[:, 0]
        return cross_2d(first, second) / 2

    def cell_counts(self) -> tuple[float, float]:
        """About how many cells the mesh has, up and across."""
        across, up = 1 / np.maximum(np.median(np.ptp(self.uvs, axis=1), axis=0), 1e-9)
        return up, across

    def check(self) -> None:
        """Raise unless the triangles cover the square once."""
        covered = np.abs(self.uv_areas())
        if covered.sum() > 1.01:
            raise NotAGridError(
                "some faces lie on top of others in the grid, as after mirroring, duplicating or remeshing"
            )
        flat = self.positions[covered < 1e-12]
        spans = np.linalg.norm(np.cross(flat[:, 1] - flat[:, 0], flat[:, 2] - flat[:, 0]), axis=1)
        if (spans > self.tolerance**2 * 100).any():
            cause = (
                "as after extruding, filling or joining"
                if self.is_exact
                else "because their UVs have no area"
            )
            raise NotAGridError(f"some faces have no place in the grid, {cause}")
        if covered.sum() < _LEAST_FILL:
            raise NotAGridError(f"its faces fill only {covered.sum():.0%} of the grid's rectangle")

    def sample(self, rows: int, columns: int) -> np.ndarray:
        """(rows, columns, 3): the surface at evenly spaced UVs, edges included."""
        # In 32 bits, as Blender stores them, so that a sample at a vertex gives that vertex exactly.
        heights = np.linspace(0, 1, 2 * rows - 1).astype(np.float32)
        across = np.linspace(0, 1, columns).astype(np.float32)
        low, high = self.uvs[..., 1].min(axis=1), self.uvs[..., 1].max(axis=1)
        tolerance = self.tolerance
        points = []
        for v in heights:  # every other line only looks for holes
            crossed = (low <= v) & (v < high) if v < 1 else (low < v) & (v <= high)
            if not crossed.any():
                raise NotAGridError(f"a whole row of faces is missing, {v:.0%} of the way up the grid")
            positions = self.positions[crossed]
            most_of_a_face = 0.9 * np.ptp(positions, axis=1).max(axis=1).mean()
            slit = tolerance if self.is_exact else max(tolerance, most_of_a_face)
            line = _trace(positions, self.uvs[crossed], float(v), slit)
            points.append([np.interp(across, line[:, 0], values) for values in line.T[1:]])
        return np.array(points[::2]).transpose(0, 2, 1)


def read_unwrapped(
    sheet: Sheet, map_size: tuple[int, int] | None, may_close: bool = True
) -> tuple[Sheet, Grid, np.ndarray]:
    """The sheet, turned if the viewer could not stitch it otherwise, its grid, and its points."""
    sheet.check()
    if _has_poles_at_the_sides(sheet):
        sheet = sheet.turned()
    stitching = "PLANE"
    if may_close:
        across, up, poles = closures(sheet.sample(9, 9), sheet.tolerance)
        if up and not across:
            sheet = sheet.turned()
            across, up, poles = closures(sheet.sample(9, 9), sheet.tolerance)
        stitching = stitching_for(across, up, poles)
    grid = Grid(*(map_size or _suitable_size(sheet)), stitching)
    return sheet, grid, sheet.sample(*grid.shape)


def _has_poles_at_the_sides(sheet: Sheet) -> bool:
    def is_pole(axis: int, side: int) -> bool:
        return bool(np.ptp(sheet.positions[sheet.uvs[..., axis] == side], axis=0).max() <= sheet.tolerance)

    return (is_pole(0, 0) or is_pole(0, 1)) and not (is_pole(1, 0) or is_pole(1, 1))


def _suitable_size(sheet: Sheet) -> tuple[int, int]:
    """The full-detail map whose cells are in about the proportion of the mesh's; square if in doubt."""
    up, across = sheet.cell_counts()
    halvings = np.log2(up / across) / 2 if max(up, across) > 33 else 0
    steps = np.sign(halvings) * min(int(abs(halvings) + 0.4), 3)
    return int(64 / 2**steps), int(64 * 2**steps)


def _trace(positions: np.ndarray, uvs: np.ndarray, v: float, tolerance: float) -> np.ndarray:
    """(N, 4) rows of u, x, y, z, by rising u: the line at height `v` through the triangles that cross it."""
    order = np.argsort(uvs[..., 1], axis=1)
    corners = np.dstack([uvs[..., ::-1], positions]).astype(np.float64)
    bottom, middle, top = np.take_along_axis(corners, order[..., None], axis=1).transpose(1, 0, 2)
    below = ((v < middle[:, 0]) | (middle[:, 0] == top[:, 0]))[:, None]
    short = _at_height(np.where(below, bottom, middle), np.where(below, middle, top), v)
    ends = np.stack([_at_height(bottom, top, v), short], axis=1)
    ends = np.take_along_axis(ends, np.argsort(ends[..., :1], axis=1), axis=1)
    wide = ends[:, 1, 0] - ends[:, 0, 0] > 1e-7
    ends = ends[wide] if wide.any() else ends
    ends = ends[np.argsort(ends[..., 0].sum(axis=1))]

    # A gap is only a slit, as between the triangles round a pole, if both its sides are the same point.
    before, after = ends[:, 1], np.roll(ends[:, 0], -1, axis=0)
    torn = np.linalg.norm(after[:, 1:] - before[:, 1:], axis=1) > tolerance
    torn[-1] &= before[-1, 0] - after[-1, 0] < 1 - _SAME_UV
    if torn.any():
        place = f"{before[torn][0, 0]:.0%} across and {v:.0%} up"
        raise NotAGridError(f"it has a hole, a tear or an overlap, {place} the grid")
    return ends.reshape(-1, 4)


def _at_height(start: np.ndarray, end: np.ndarray, v: float) -> np.ndarray:
    """Where edges, whose ends are rows of v, u, x, y, z, reach `v`."""
    share = (v - start[:, :1]) / (end[:, :1] - start[:, :1])
    return (start + share * (end - start))[:, 1:]
