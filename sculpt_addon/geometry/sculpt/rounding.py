"""From a shape's points to a map's bytes, with what the user should know of the result."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .bake import Box, bake_points, choose_box, with_pinned_corners
from .grid import Grid, signed_volume
from .sampling import Sheet
from .sculpt_map import SculptMap
from .stitching import closures, stitching_for


class Baked(NamedTuple):
    sculpt: SculptMap  # its size and centre are in metres, along the object's own axes
    error: float  # the farthest that rounding to bytes moved a vertex, in metres
    notes: list[str]
    is_unedited: bool = False  # the bytes are those of the object's stored map
    is_flipped: bool = False  # its columns run the other way from the object's UVs, to keep the outside out


class Reading(NamedTuple):
    grid: Grid
    points: np.ndarray  # (R, C, 3) in the object's own space
    is_flipped: bool  # the faces' fronts are not the side that `grid` draws
    notes: list[str]
    is_own_grid: bool = False  # the points are those of the stored map, moved


def read_edited(sheet: Sheet, grid: Grid, stored: SculptMap, lod: str) -> Reading:
    """A sculpt that was built from `stored`, and has become `sheet`."""
    sheet.check()
    points = sheet.sample(*grid.shape)
    notes = []
    # A level that was chosen after the edit has not changed the mesh.
    if lod != "HIGH" and np.prod(sheet.cell_counts()) < 0.9 * np.prod(stored.grid().cells):
        notes.append("it was edited at a lower level of detail, and has only that detail")
    across, up, poles = closures(points, sheet.tolerance)
    is_closed_as = {"SPHERE": across and poles, "TORUS": across and up, "CYLINDER": across, "PLANE": True}
    if not is_closed_as[grid.stitching]:
        grid = replace(grid, stitching=stitching_for(across, up, poles))
        notes.append("its seams are open, so its stitching changed")
    is_flipped = (sheet.uv_areas().sum() < 0) != grid.is_reversed
    # Applying a negative scale mirrors the vertices and leaves the faces as they were.
    if not is_flipped and grid.wraps_across and sign_of_volume(points) * sign_of_volume(stored.points()) < 0:
        is_flipped = True
        notes.append("it had been turned inside out, and was turned back")
    return Reading(grid, points, is_flipped, notes, is_own_grid=grid.shape == stored.grid().shape)


def rounded(reading: Reading, stretch: np.ndarray, mode: str, stored: SculptMap | None) -> Baked:
    is_flipped = reading.is_flipped != (np.linalg.det(stretch) < 0)
    points = reading.points[:, :: -1 if is_flipped else 1] @ stretch.T
    box, notes = _box(points, mode, np.abs(stretch.diagonal()), stored)
    sculpt = bake_points(points, reading.grid, box)
    if stored and reading.is_own_grid and not is_flipped:
        sculpt = with_pinned_corners(sculpt, stored)
    error = float(np.linalg.norm(sculpt.points() * box.size + box.center - points, axis=2).max())
    return Baked(sculpt, error, reading.notes + notes, is_flipped=bool(is_flipped))


def _box(points: np.ndarray, mode: str, size: np.ndarray, stored: SculptMap | None) -> tuple[Box, list[str]]:
    """A sculpt's box of `size` is given up once the mesh is lost in it, as after applying a small scale."""
    if mode != "GROW" or stored is None:
        return choose_box(points, mode), []
    box, tight = choose_box(points, mode, Box(-size / 2, size / 2)), Box.around(points)
    share = np.linalg.norm(tight.size) / np.linalg.norm(box.size)
    first_share = np.linalg.norm(Box.around(stored.points()).size * size) / np.linalg.norm(size)
    if share < first_share / 4:
        return tight, ["it had shrunk in its box or left it, so the box was fitted anew"]
    if share < 0.5:
        return box, ["it fills little of its box, so Box: Fit Each Axis would be more precise"]
    return box, []


def sign_of_volume(points: np.ndarray) -> int:
    """0 for a shape too thin to have an inside."""
    volume = signed_volume(points)
    return int(np.sign(volume)) if abs(volume) > 0.01 * np.ptp(points, axis=(0, 1)).prod() + 1e-15 else 0
