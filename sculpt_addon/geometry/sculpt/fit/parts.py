"""Splitting a mesh into the pieces that one sculpt each can follow, and saying why one cannot."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ....errors import LimitError, ShapeError
from ...labels import components, renumber
from ...vectors import TINY, area_vectors, dot, length, unit
from .mesh import NEXT, PREVIOUS, Mesh
from .repair import repair

MAX_TRIANGLES = 4_000_000
MAX_PARTS = 256  # as many prims as a linkset holds
SMALL_HOLE = 0.1  # the largest lid that is put on unasked, as a share of its part's area
_UNDER_COVER = 0.85
_SPECK = 1e-8  # a part with less of the whole area than this is left out


@dataclass(frozen=True, eq=False)
class Part:
    """One connected surface that faces outward."""

    mesh: Mesh
    handles: int
    openings: int

    @classmethod
    def of(cls, mesh: Mesh) -> "Part":
        openings = len(mesh.rims())
        return cls(mesh, (2 - openings - mesh.euler) // 2, openings)


class Topology(NamedTuple):
    handles: int
    openings: int


@dataclass
class Parts:
    kept: list[Part] = field(default_factory=list)  # the largest first
    cavities: int = 0  # sealed inside another part, where nobody could see them
    scraps: int = 0  # specks, and stray faces that hung on a surface
    holes_closed: int = 0
    surplus: int = 0  # the smallest parts, past as many as a linkset holds


def find_parts(
    positions: np.ndarray, triangles: np.ndarray, stitching: str = "AUTO", may_drop: bool = False
) -> Parts:
    """From any `triangles` (T, 3) over `positions` (V, 3). SPHERE and TORUS stitching close every hole.

    Too many parts are refused, unless it `may_drop` them.
    """
    check_size(len(triangles))
    if len(triangles) == 0:
        raise ShapeError("the mesh has no faces. Choose a mesh that has a surface")
    mesh = Mesh(positions.astype(np.float64), triangles.astype(np.int64)).compact()
    if not np.isfinite(mesh.positions).all():
        raise ShapeError("some vertices have no finite position. Delete them")
    mesh, strays = repair(mesh)
    pieces, specks, surplus = _split(mesh)
    if surplus and not may_drop:
        raise LimitError(
            f"the mesh has {len(pieces) + surplus:,} separate parts, and the limit is {MAX_PARTS}. "
            "Set Max Sculpts to keep only the largest, or fit a few at a time"
        )
    found = Parts(scraps=strays + specks, surplus=surplus)
    solids: list[tuple[Mesh, float]] = []
    for piece in pieces:
        others = [other for other in pieces if other is not piece]
        closed, holes_closed, openings = _close_holes(piece, stitching in {"SPHERE", "TORUS"}, others)
        if not openings:
            volume = closed.volume()
            if any(volume * other < 0 and _encloses(solid, closed) for solid, other in solids):
                found.cavities += 1
                continue
            solids.append((closed, volume))
            closed = as_solid(closed)
        found.kept.append(Part.of(closed))
        found.holes_closed += holes_closed
    return found


def as_solid(mesh: Mesh) -> Mesh:
    """With every hole closed, and facing outward."""
    closed = _close_holes(mesh, close_all=True)[0]
    return Mesh(closed.positions, closed.triangles[:, ::-1].copy()) if closed.volume() < 0 else closed


def check_size(triangles: int) -> None:
    if triangles > MAX_TRIANGLES:
        raise LimitError(
            f"the mesh has {triangles:,} triangles, and the limit is {MAX_TRIANGLES:,}. "
            "Reduce it with a Decimate modifier"
        )


def _split(mesh: Mesh) -> tuple[list[Mesh], int, int]:
    """The connected pieces, the largest first, and the numbers of specks and of others left out."""
    _, of_vertex = renumber(components(len(mesh.positions), *mesh.edges.ends.T))
    if not of_vertex.any():
        return [mesh], 0, 0
    labels = of_vertex[mesh.triangles[:, 0]]
    areas, counts = np.bincount(labels, mesh.areas), np.bincount(labels)
    is_scrap = (areas < _SPECK * areas.sum()) | ((counts <= 2) & (areas < SMALL_HOLE * areas.max()))
    kept = [label for label in np.argsort(-areas, kind="stable") if not is_scrap[label]]
    pieces = [Mesh(mesh.positions, mesh.triangles[labels == label]).compact() for label in kept[:MAX_PARTS]]
    return pieces, int(is_scrap.sum()), len(kept) - len(pieces)


def _close_holes(mesh: Mesh, close_all: bool, covers: Sequence[Mesh] = ()) -> tuple[Mesh, int, int]:
    """The mesh with a fan of triangles over each small hole, their number, and the number left open."""
    positions, triangles = [mesh.positions], [mesh.triangles]
    rims = mesh.rims()
    largest = np.inf if close_all else SMALL_HOLE * mesh.areas.sum()
    for rim in rims:
        points, following = mesh.positions[rim], mesh.positions[np.roll(rim, -1)]
        sides = length(following - points) + TINY
        middle = np.average((points + following) / 2, axis=0, weights=sides)
        fan = np.cross(following - middle, points - middle) / 2
        if length(fan).sum() <= largest:
            middle += _way_to_cover(middle, unit(fan.sum(axis=0)) * length(points - middle).min(), covers)
            hub = np.full(len(rim), len(mesh.positions) + len(positions) - 1)
            positions.append(middle[None])
            triangles.append(np.stack([np.roll(rim, -1), rim, hub], axis=1))
    closed = len(positions) - 1
    if closed:
        mesh = Mesh(np.concatenate(positions), np.concatenate(triangles))
    return mesh, closed, len(rims) - closed


def _way_to_cover(start: np.ndarray, reach: np.ndarray, covers: Sequence[Mesh]) -> np.ndarray:
    """(3,): most of the way along `reach` to the underside of another part, as an eye is over its socket.

    A lid that rises so far stands in for that part, where a low level of detail has shrunk it.
    """
    shares = []
    for cover in (each for each in covers if each.is_within(length(reach), start)):
        arms = cover.positions[cover.triangles] - start
        is_hit = (dot(np.cross(arms, arms[:, NEXT]), reach) >= 0).all(axis=1)
        normals = cover.normals[is_hit]
        shares += (dot(arms[is_hit, 0], normals) / (dot(normals, reach) + TINY)).tolist()
    return _UNDER_COVER * reach * min((share for share in shares if 0 < share < 1), default=0)


def _encloses(solid: Mesh, inner: Mesh) -> bool:
    """Whether the outermost points of `inner` are all inside `solid`, by their winding numbers."""
    for point in inner.positions[np.append(inner.positions.argmin(axis=0), inner.positions.argmax(axis=0))]:
        arms = solid.positions[solid.triangles] - point
        reach = length(arms)
        spread = reach.prod(axis=1) + (dot(arms[:, NEXT], arms[:, PREVIOUS]) * reach).sum(axis=1)
        if abs(np.arctan2(2 * dot(arms[:, 0], area_vectors(arms)), spread).sum()) < np.pi:
            return False
    return True


def obstacle(surface: Part | Topology, stitching: str) -> str:
    """Why one sculpt cannot follow it, to come after its name. Empty if one can."""
    handles, openings = surface.handles, surface.openings
    if handles > 1:
        return f"has {handles} handles (holes right through it), and one sculpt can have only one"
    if handles and openings:
        return "has both a handle and a large opening, which one sculpt cannot have"
    if openings > 2:
        return f"has {openings} large openings, and one sculpt can have only two"
    if stitching == "SPHERE" and handles:
        return "has a handle, which Sphere stitching cannot follow. Choose Torus"
    if stitching == "SPHERE" and openings:
        return "has an opening, which Sphere stitching cannot leave. Choose Automatic"
    if stitching == "TORUS" and not handles:
        return "has no handle, which Torus stitching needs. Choose Sphere"
    return ""
