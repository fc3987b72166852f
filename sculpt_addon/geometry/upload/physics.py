"""Physics shapes. Each fills the bounds of its part, since the uploader stretches it to them."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np

from ...errors import LimitError
from ..labels import components, has_three_corners
from ..lean.distances import Gauge, Lattice, strays
from ..lean.simplify import Simplifier
from ..lean.triangles import Triangles, bounds_by, members_by, unmatched_sides
from ..nearest import Indexer
from ..vectors import unit
from .decompose import MOST_HULLS, Air, decompose
from .hulls import Hull, hull_of
from .levels import specks_at_sides
from .model import MOST_VERTICES, Upload, radius_of

_REACH = 0.3  # an avatar needs a gap of twice this
_LOWEST_DOOR = 1.2
_MOST_POINTS = 24  # of a single hull, which then weighs 1
MOST_HULL_POINTS = 256


def physics_shape(
    kind: str,
    high: Triangles,
    solid: Triangles,
    closed: Triangles,
    indexer: Indexer,
    pause: Callable[[], None],
) -> tuple[str, Triangles]:
    """The kind that was made, and its triangles. `solid` is what collides, and `closed` has no air inside."""
    radius = radius_of(high.size)
    kind = kind if len(solid) else "NONE"
    if kind in ("NONE", "BOX"):
        return kind, box_round(high)
    reach = min(_REACH, radius / 8)
    if kind == "HULLS":
        hulls = decompose(Air(solid, closed, reach, indexer), pause) or []
        anchors = [hull_of(each, 0, 4) for each in specks_at_sides(solid, high, reach, reach / 4).positions]
        if not 0 < len(hulls) <= MOST_HULLS - len(anchors):
            kind = "MESH"  # fewer hulls would shut a doorway
        elif len(hulls + anchors) > 1:
            return kind, _filling(_triangles_of(hulls + anchors), high)
    if kind == "MESH" and len(mesh := _light_mesh(solid, reach, indexer, pause)):
        corners = _widened(specks_at_sides(mesh, high, reach, reach).positions, reach)
        return kind, _filling(Triangles.joined([mesh, Triangles.plain(_within(corners, high.bounds))]), high)
    return "HULL", _filling(_triangles_of([single_hull(high)]), high)


def is_roomy(size: np.ndarray) -> bool:
    """Whether something of this size could have a doorway."""
    return bool(size.max() >= 2 and np.median(size) >= 1)


def without_rooms(mesh: Triangles) -> Triangles:
    """The pieces that have no air behind their faces: those with no rim that is tall enough for a doorway."""
    points, triangles = mesh.welded()
    rows, sides = np.nonzero(unmatched_sides(triangles) & has_three_corners(triangles)[:, None])
    starts, ends = triangles[rows, sides], triangles[rows, (sides + 1) % 3]
    rims = components(len(points), starts, ends)[starts]
    lows, highs = bounds_by(rims, points[np.column_stack([starts, ends, ends])])
    return mesh[~np.isin(mesh.pieces, mesh.pieces[rows[(highs - lows)[rims, 2] >= _LOWEST_DOOR]])]


def single_hull(mesh: Triangles) -> Hull:
    return hull_of(mesh.positions.reshape(-1, 3), 0.03 * radius_of(mesh.size), _MOST_POINTS)


def box_round(mesh: Triangles) -> Triangles:
    return _filling(_triangles_of([hull_of(np.array([*product(*mesh.bounds.T)]), 0, 8)]), mesh)


def outer_hull(upload: Upload) -> Hull:
    """What the prim collides with as a Convex Hull. A single hull that the user made keeps its points."""
    if upload.physics in ("HULLS", "MESH"):
        return single_hull(upload.shape)
    return hull_of(upload.shape.positions.reshape(-1, 3), 0, MOST_HULL_POINTS)


def hulls_in(upload: Upload) -> list[Hull]:
    if upload.physics != "HULLS":
        return [outer_hull(upload)]
    pieces = members_by(upload.shape.pieces).values()
    return [hull_of(upload.shape.positions[own].reshape(-1, 3), 0, MOST_HULL_POINTS) for own in pieces]


def given_shape(kind: str, shape: Triangles, high: Triangles) -> Triangles:
    """A mesh of the user's as a shape of this kind. For HULLS, each of its pieces gets a hull round it."""
    if kind in ("NONE", "BOX"):
        return box_round(high)
    shape = shape.fitted(high.bounds)
    if kind == "MESH":
        if len(shape.welded(across_pieces=True)[0]) > MOST_VERTICES:
            raise LimitError(
                f"its physics shape has over {MOST_VERTICES:,} vertices. Give it a far lighter one"
            )
        return _filling(shape, high)
    if len(np.unique(shape.pieces)) > MOST_HULLS and kind == "HULLS":
        raise LimitError(f"its physics shape has over {MOST_HULLS} loose parts. Join some, or choose Mesh")
    return _filling(_triangles_of(hulls_in(Upload((high,), kind, shape))), high)


def _triangles_of(hulls: Sequence[Hull]) -> Triangles:
    return Triangles.joined([Triangles.plain(hull.corners, number) for number, hull in enumerate(hulls)])


def _filling(shape: Triangles, high: Triangles) -> Triangles:
    shape = shape.clipped(high.bounds).fitted(high.bounds)
    return Triangles.plain(shape.positions, shape.pieces).drawable()


def _light_mesh(solid: Triangles, reach: float, indexer: Indexer, pause: Callable[[], None]) -> Triangles:
    """A narrow triangle goes if an avatar could not pass where it was, and is widened if one could."""
    corners = Simplifier(Triangles.plain(solid.positions), indexer, pause).within(reach / 2).positions
    is_narrow = Lattice(corners).heights < 0.8 * reach
    wide, narrow = corners[~is_narrow], corners[is_narrow]
    if len(wide):
        narrow = narrow[np.unique(strays(narrow, Gauge(wide, indexer), reach)[1])]
    corners = np.concatenate([wide, _within(_widened(narrow, 0.8 * reach), solid.bounds)])
    return Triangles.plain(corners[Lattice(corners).heights > reach / 4])


def _widened(corners: np.ndarray, width: float) -> np.ndarray:
    """Each keeps its plane and its longest side's direction."""
    lattice = Lattice(corners)
    rises = unit(lattice.rises) * np.maximum(lattice.heights, width)[:, None]
    bases = unit(lattice.bases) * np.maximum(lattice.lengths, 2 * width)[:, None]
    starts = lattice.starts - (bases - lattice.bases) / 2 - (rises - lattice.rises) / 2
    return np.stack([starts, starts + bases, starts + lattice.peaks[:, None] * bases + rises], axis=1)


def _within(corners: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Each triangle is moved in whole as far as it can be, and then squeezed."""
    shifts = (bounds[0] - corners.min(axis=1)).clip(0) - (corners.max(axis=1) - bounds[1]).clip(0)
    return (corners + shifts[:, None]).clip(*bounds)
