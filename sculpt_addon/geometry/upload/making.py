"""From the pieces of a build to the prims of an upload."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from ...errors import LimitError, ShapeError
from ..lean.lean import lean_mesh
from ..lean.triangles import SAME_PLACE, Triangles
from ..nearest import Indexer
from ..prim.sizes import MOST_LINKED
from .levels import Curved, given_level, lower_levels
from .model import LONGEST_MODEL, Upload
from .parts import split
from .physics import given_shape, is_roomy, physics_shape, without_rooms

MOST_TRIANGLES = 2_000_000
SMALLEST, _LONGEST = 1e-3, 1024  # outside the uploader, a simulator has no limit but its region


class Settings(NamedTuple):
    error: float = 4.0  # in pixels, where the viewer switches to a level
    physics: str = "AUTO"
    drop_buried: bool = True


@dataclass
class Model:
    mesh: Triangles
    is_visible: np.ndarray  # by look
    is_opaque: np.ndarray
    curved: Mapping[int, Curved] = field(default_factory=dict)  # by piece
    passable: frozenset[int] = frozenset()  # the pieces that collide with nothing
    animations: Mapping[int, object] = field(default_factory=dict)  # by look

    def visible(self, longest: float = _LONGEST) -> Triangles:
        """What can be seen of it, which is checked."""
        check_mesh(self.mesh, np.inf)
        if len(mesh := self.mesh[self.is_visible[self.mesh.looks]]):
            check_mesh(mesh, longest)
        if not len(mesh := mesh.drawable()):
            raise ShapeError(
                "nothing of it can be seen: its faces are clear or have no area. Select something else"
            )
        return mesh


def make_uploads(
    model: Model, settings: Settings, indexer: Indexer, show: Callable[[float], None] = lambda share: None
) -> list[Upload]:
    model.visible()
    opaque = model.is_opaque & settings.drop_buried
    mesh, unburied, solids = lean_mesh(model.mesh, model.is_visible, opaque, partial(show, 0.1))
    if len(parts := split(mesh, model.animations)) > MOST_LINKED:
        raise LimitError(
            f"it needs {len(parts):,} prims, and a linkset holds {MOST_LINKED}. Take less at once"
        )
    kind, closed = settings.physics, without_rooms(unburied)
    if kind == "AUTO":
        kind = "HULLS" if is_roomy(mesh.size) or model.passable else "HULL"
    counts, done, uploads = np.bincount(mesh.pieces), 0, []
    for high in parts:
        pause = partial(show, 0.2 + 0.8 * done / len(mesh))
        own = np.bincount(high.pieces, minlength=len(counts))
        whole = {
            piece: each
            for piece, each in model.curved.items()
            if piece < len(own) and 0 < own[piece] == counts[piece]
        }
        levels = lower_levels(high, settings.error, whole, solids, indexer, pause)
        solid = high[~np.isin(high.pieces, [*model.passable])]
        pause = partial(show, 0.2 + 0.8 * (done + len(high) / 2) / len(mesh))
        uploads.append(Upload((high, *levels), *physics_shape(kind, high, solid, closed, indexer, pause)))
        done += len(high)
    return uploads


def finished(
    high: Triangles,
    given: Sequence[Triangles | None],
    error: float,
    kind: str,
    indexer: Indexer,
    show: Callable[[float], None],
) -> Upload:
    """From a high level that is to stay as it is, three lower ones and a shape. Any that is None is made."""
    *lower, shape = given
    pause, none = partial(show, 0.5), Triangles.joined([])
    made = lower_levels(high, error, {}, none, indexer, pause) if None in lower else [high] * 3
    levels = [own if each is None else given_level(each, high) for each, own in zip(lower, made, strict=True)]
    if shape is not None:
        return Upload((high, *levels), kind, given_shape(kind, shape, high))
    return Upload((high, *levels), *physics_shape(kind, high, high, without_rooms(high), indexer, pause))


def check_count(triangles: int) -> None:
    if triangles > MOST_TRIANGLES:
        raise LimitError(
            f"it has more triangles than the limit of {MOST_TRIANGLES:,}. Decimate it, or take less"
        )


def check_mesh(mesh: Triangles, longest: float = _LONGEST, shortest: float = SMALLEST) -> None:
    if not len(mesh):
        raise ShapeError("it has no faces. Select something that has")
    if not (np.isfinite(mesh.positions).all() and np.isfinite(mesh.uvs).all()):
        raise ShapeError("some of its vertices or UVs are not numbers. Correct or delete them")
    if (side := mesh.size.max()) > longest:
        raise LimitError(
            f"it is {side:,.4g} m long, and the limit is {longest:g} m. Scale it down, or take less"
        )
    if side < shortest:
        raise ShapeError("it is under a millimetre long. Scale it up")


def check_uploadable(mesh: Triangles) -> None:
    """What the uploader would silently resize."""
    check_mesh(mesh, LONGEST_MODEL)
    points = mesh.positions.reshape(-1, 3) - mesh.bounds.mean(axis=0)
    thinnest = np.linalg.eigh(np.cov(points.T))[1][:, 0]
    if np.ptp(points @ thinnest) < SAME_PLACE * mesh.size.max():
        raise ShapeError("it is flat, and a prim needs three sizes. Give it some thickness, as Solidify does")
