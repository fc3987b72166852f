"""A closed outline pushed along the Z axis."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ....errors import ShapeError
from ...vectors import cross_2d, length
from .. import polygons
from ..grid import Grid
from ..sculpt_map import SculptMap
from .caps import cap_rings
from .maps import box_of, to_bytes, whole_map
from .paths import Path
from .spacing import Axis, curved_angle, sharp_corners, spread

_WALL_STEPS = 512
_AUTOMATIC_SIZES = ((64, 64), (128, 32), (32, 128), (128, 64), (256, 16), (512, 8))


@dataclass(frozen=True)
class Extrusion:
    depth: float = 1.0  # in metres; negative goes down
    taper: float = 0.0  # how much smaller the far end is: 1 is a point, and -1 twice the size
    twist: float = 0.0  # of the far end, in radians
    caps: bool = True
    crisp: bool = True


def extrude_outline(points: np.ndarray) -> Path:
    """From (N, 2) points round an outline in either direction."""
    outline = Path.through(polygons.anticlockwise(points), closed=True)
    every_few = np.arange(0, len(outline.points) - 1, 1 + len(points) // 1000)
    thinned = outline.points[np.union1d(every_few, np.argsort(outline.turns[:-1])[-300:])]
    if len(thinned) > 3 and polygons.crosses_itself(thinned):
        raise ShapeError("the outline crosses itself. Untangle it, or split it into separate outlines")
    if abs(polygons.area(points)) <= 1e-6 * outline.length**2:
        raise ShapeError("the outline encloses nothing. Draw it round an area")
    return outline


def extrude(outline: Path, size: tuple[int, int] | None, how: Extrusion) -> SculptMap:
    """Push an `extrude_outline` from z = 0 to the depth. It tapers and twists about its centre of area.

    With no `size`, the map is the first to work of those that best suit the outline and the twist.
    """
    if how.depth == 0:
        raise ShapeError("the depth is zero. Give it some")
    sizes = [size] if size else _sizes(outline, how)
    if not size and how.crisp:
        for candidate in [each for each in sizes[:2] if Grid(*each).cells[1] >= sharp_corners(outline)]:
            with suppress(ShapeError):  # with rows to spare for doubling the rims
                return _extrude(outline, candidate, how, spare_rows=2)
    for candidate in sizes[:-1]:
        with suppress(ShapeError):
            return _extrude(outline, candidate, how)
    return _extrude(outline, sizes[-1], how)


def _sizes(outline: Path, how: Extrusion) -> list[tuple[int, int]]:
    """Those that hold the corners first, and then by how well they meet the need for columns and rows."""
    corners = sharp_corners(outline)
    columns = corners * (1 + how.crisp) + curved_angle(outline) / np.radians(16)
    rows = 8 * how.caps + abs(how.twist) / np.radians(16)

    def shortfall(size: tuple[int, int]) -> tuple[bool, float]:
        up, across = Grid(*size).cells
        return corners > across, max(columns / across, rows / up, 1)

    return sorted(_AUTOMATIC_SIZES, key=shortfall)


def _extrude(outline: Path, size: tuple[int, int], how: Extrusion, spare_rows: int = 0) -> SculptMap:
    grid = Grid(*size, "SPHERE" if how.caps else "CYLINDER")
    rows, columns = Axis.both(grid)
    places = _column_places(outline, columns, how.crisp)
    centre = polygons.centroid(outline.points[:-1])
    ring = outline.at(places) - centre
    rings = _cap(ring, places, columns, (rows.cells - 1 - spare_rows) // 2) if how.caps else ring[None]

    profile, stages, rises, stops = _profile(rings, how)
    row_places = spread(profile, rows, how.crisp, stops)
    stage, rise = (np.interp(row_places, profile.places, values).round(9) for values in (stages, rises))
    box = box_of(_sweep(rings, centre, stage, rise, how), grid)
    while True:
        high = _sweep(rings[:, columns.high], centre, stage[rows.high], rise[rows.high], how)
        if not _merge_folded_rows(stage, rise, rows.high, to_bytes(high, box), np.sign(how.depth)):
            return whole_map(_sweep(rings, centre, stage, rise, how), grid)


def _sweep(
    rings: np.ndarray, centre: np.ndarray, stage: np.ndarray, rise: np.ndarray, how: Extrusion
) -> np.ndarray:
    """(rows, columns, 3). A row whose stage is no whole number lies between two of `rings`."""
    shares = np.maximum(1 - np.abs(stage[:, None] - np.arange(len(rings))), 0)
    flat = (shares @ (rings @ [1, 1j])) * _transform(rise, how)[:, None] + centre @ [1, 1j]
    return np.dstack([flat.real, flat.imag, np.broadcast_to(rise[:, None] * how.depth, flat.shape)])


def _merge_folded_rows(
    stage: np.ndarray, rise: np.ndarray, high: np.ndarray, values: np.ndarray, way: float
) -> bool:
    """If rounding to the bytes `values` turned a sliver of a cap over, move a spare row on to its neighbour.

    Rows between two rings only spread the texture. Returns whether `stage` was changed.
    """
    flat = values[..., :2].astype(np.int64)
    diagonal = flat[1:, 1:] - flat[:-1, :-1]
    areas = (
        cross_2d(np.diff(flat[:-1], axis=1), diagonal),
        cross_2d(diagonal, np.diff(flat, axis=0)[:, :-1]),
    )
    for first, second, row_areas in zip(high[:-1], high[1:], np.hstack(areas), strict=True):
        ends = sorted(stage[[first, second]], key=lambda value: value % 1)  # the spare one last
        is_cap = rise[first] == rise[second] and ends[0] != ends[1]
        if is_cap and ends[1] % 1 and (row_areas * way * (rise[first] - 0.5) < 0).any():
            stage[(rise == rise[first]) & (stage >= min(ends)) & (stage <= max(ends))] = ends[0]
            return True
    return False


def _column_places(outline: Path, columns: Axis, crisp: bool) -> np.ndarray:
    """A slit to a hole gets columns at its ends and none along it, so that its two sides round alike."""
    middles = (outline.points[1:] + outline.points[:-1]) / 2
    order = np.argsort(middles @ [np.cos(1), np.sin(1)])  # twins end up side by side
    twins = np.flatnonzero(length(np.diff(middles[order], axis=0)) < 1e-8 * outline.length)
    slits = order[np.append(twins, twins + 1)]
    if 2 * len(slits) >= columns.cells:
        raise ShapeError("the outline has too many holes for this map size. Split it, or choose a wider one")
    places = spread(outline, columns, crisp, stops=np.append(slits, slits + 1))
    for start, end in zip(outline.places[slits], outline.places[slits + 1], strict=True):
        along = (places > start) & (places < end)
        places[along] = np.where(places[along] < (start + end) / 2, start, end)
    return places


def _transform(rise: np.ndarray, how: Extrusion) -> np.ndarray:
    """The scale and turn at each share of the depth, as a complex factor."""
    return (1 - how.taper * rise) * np.exp(1j * how.twist * rise)


def _cap(ring: np.ndarray, places: np.ndarray, columns: Axis, most: int) -> np.ndarray:
    """(stages, pixels, 2): the rings from the outline to the pole."""
    high = columns.high[:-1]
    is_simple = polygons.area(ring[high]) > 0 and not polygons.crosses_itself(ring[high])
    inner = np.array(cap_rings(ring[high], columns.readers()[high], most) if is_simple else [])
    if not inner.size:
        raise ShapeError("the outline is too intricate to cap. Simplify or split it, or try another map size")
    # A pixel between two vertices stays on the outline while both of them do, and else follows the nearer.
    known = places[columns.high]
    after = np.searchsorted(known, places - 1e-12 * known[-1]).clip(1, columns.cells)
    nearer = (after - (places - known[after - 1] < known[after] - places)) % columns.cells
    stays = np.isclose(inner, ring[high], rtol=0, atol=1e-12 * known[-1]).all(axis=2)
    on_outline = stays[:, after - 1] & stays[:, after % columns.cells]
    rings = np.where(on_outline[..., None], ring, inner[:, nearer])
    rings[:, high] = inner
    return np.concatenate([ring[None], rings])


def _profile(rings: np.ndarray, how: Extrusion) -> tuple[Path, np.ndarray, np.ndarray, np.ndarray]:
    """The way up from pole to pole, as a path that bends where the shape does.

    With it come each point's stage (0 on the wall), its share of the depth, and the points that need a row.
    """
    radius = np.hypot(*rings[0].T).max()
    inward = np.cumsum(np.hypot(*np.diff(rings, axis=0).T).max(axis=0))
    inward = inward / inward.max(initial=1e-300)
    cap, no_cap = np.arange(1, len(rings)), np.empty(0, np.int64)
    near, far = cap[::-1], cap if how.taper < 1 else no_cap
    stages = np.concatenate([near, np.zeros(_WALL_STEPS + 1, np.int64), far])
    rises = np.concatenate([0 * near, np.linspace(0, 1, _WALL_STEPS + 1), 0 * far + 1])
    if how.depth < 0:
        stages, rises = stages[::-1], rises[::-1]
    flat = radius * (1 - np.append(0, inward)[stages]) * _transform(rises, how)
    stops = np.flatnonzero((rises == 0) | (rises == 1))
    return Path(np.stack([flat.real, flat.imag, rises * how.depth], axis=1)), stages, rises, stops
