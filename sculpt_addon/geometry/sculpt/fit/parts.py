"""Splitting a mesh into the pieces that one sculpt each can follow, and saying why one cannot."""

from dataclasses import dataclass, field

import numpy as np

from ....errors import LimitError, ShapeError
from .mesh import NEXT, PREVIOUS, Mesh, area_vectors, components, dot, length, renumber
from .repair import repair

MAX_TRIANGLES = 4_000_000
MAX_PARTS = 256  # as many prims as a linkset holds
SMALL_HOLE = 0.1  # the largest lid that is put on unasked, as a share of its part's area
_SPECK = 1e-8  # a part with less of the whole area than this is left out


@dataclass(frozen=True, eq=False)
class Part:
    """One connected surface that faces outward: a ball, a ring, a bowl or a tube, however bent."""

    mesh: Mesh
    handles: int  # 0 or 1
    openings: int  # left open: at most 2, and none beside a handle
    holes_closed: int


@dataclass
class Parts:
    kept: list[Part] = field(default_factory=list)  # the largest first
    cavities: int = 0  # sealed inside another part, where nobody could see them
    scraps: int = 0  # specks, and stray faces that hung on a surface


def find_parts(positions: np.ndarray, triangles: np.ndarray, stitching: str = "AUTO") -> Parts:
    """From any `triangles` (T, 3) over `positions` (V, 3). SPHERE and TORUS stitching close every hole."""
    check_size(len(triangles))
    if len(triangles) == 0:
        raise ShapeError("the mesh has no faces. Choose a mesh that has a surface")
    mesh = Mesh(positions.astype(np.float64), triangles.astype(np.int64)).compact()
    if not np.isfinite(mesh.positions).all():
        raise ShapeError("some vertices have no finite position. Delete them")
    mesh, strays = repair(mesh)
    pieces, specks = _split(mesh)
    found = Parts(scraps=strays + specks)
    solids: list[tuple[Mesh, float]] = []
    for number, piece in enumerate(pieces, 1):
        closed, holes_closed, openings = _close_holes(piece, close_all=stitching in {"SPHERE", "TORUS"})
        if not openings:
            volume = closed.volume()
            if any(volume * other < 0 and _encloses(solid, closed) for solid, other in solids):
                found.cavities += 1
                continue
            solids.append((closed, volume))
            if volume < 0:
                closed = Mesh(closed.positions, closed.triangles[:, ::-1].copy())
        euler = len(closed.positions) - (len(closed.triangles) + len(closed.rim_sides()[0])) // 2
        part = Part(closed, (2 - openings - euler) // 2, openings, holes_closed)
        _check(part, stitching, "the mesh" if len(pieces) == 1 else f"part {number} of {len(pieces)}")
        found.kept.append(part)
    return found


def check_size(triangles: int) -> None:
    if triangles > MAX_TRIANGLES:
        raise LimitError(
            f"the mesh has {triangles:,} triangles, and the limit is {MAX_TRIANGLES:,}. "
            "Reduce it with a Decimate modifier"
        )


def _split(mesh: Mesh) -> tuple[list[Mesh], int]:
    """The connected pieces, the largest first, and the number of specks left out."""
    _, of_vertex = renumber(components(len(mesh.positions), *mesh.edges.ends.T))
    if not of_vertex.any():
        return [mesh], 0
    labels = of_vertex[mesh.triangles[:, 0]]
    areas, counts = np.bincount(labels, mesh.areas), np.bincount(labels)
    is_scrap = (areas < _SPECK * areas.sum()) | ((counts <= 2) & (areas < SMALL_HOLE * areas.max()))
    kept = [label for label in np.argsort(-areas, kind="stable") if not is_scrap[label]]
    if len(kept) > MAX_PARTS:
        raise LimitError(
            f"the mesh has {len(kept):,} separate parts, and the limit is {MAX_PARTS}. "
            "Join them with Merge by Distance or a Remesh modifier, or fit a few at a time"
        )
    pieces = [Mesh(mesh.positions, mesh.triangles[labels == label]).compact() for label in kept]
    return pieces, int(is_scrap.sum())


def _close_holes(mesh: Mesh, close_all: bool) -> tuple[Mesh, int, int]:
    """The mesh with a fan of triangles over each small hole, their number, and the number left open."""
    positions, triangles = [mesh.positions], [mesh.triangles]
    rims = mesh.rims()
    largest = np.inf if close_all else SMALL_HOLE * mesh.areas.sum()
    for rim in rims:
        points, following = mesh.positions[rim], mesh.positions[np.roll(rim, -1)]
        sides = length(following - points) + 1e-30
        middle = np.average((points + following) / 2, axis=0, weights=sides)
        if length(np.cross(points - middle, following - middle)).sum() / 2 <= largest:
            hub = np.full(len(rim), len(mesh.positions) + len(positions) - 1)
            positions.append(middle[None])
            triangles.append(np.stack([np.roll(rim, -1), rim, hub], axis=1))
    closed = len(positions) - 1
    if closed:
        mesh = Mesh(np.concatenate(positions), np.concatenate(triangles))
    return mesh, closed, len(rims) - closed


def _encloses(solid: Mesh, inner: Mesh) -> bool:
    """Whether the outermost points of `inner` are all inside `solid`, by their winding numbers."""
    for point in inner.positions[np.append(inner.positions.argmin(axis=0), inner.positions.argmax(axis=0))]:
        arms = solid.positions[solid.triangles] - point
        reach = length(arms)
        spread = reach.prod(axis=1) + (dot(arms[:, NEXT], arms[:, PREVIOUS]) * reach).sum(axis=1)
        if abs(np.arctan2(2 * dot(arms[:, 0], area_vectors(arms)), spread).sum()) < np.pi:
            return False
    return True


def _check(part: Part, stitching: str, subject: str) -> None:
    if part.handles > 1:
        raise ShapeError(
            f"{subject} has {part.handles} handles (holes right through it), and one sculpt can have "
            "only one. Fill the others, or cut it into separate parts"
        )
    if part.handles and part.openings:
        raise ShapeError(
            f"{subject} has both a handle and a large opening, which one sculpt cannot have. "
            "Fill the opening, or choose Torus stitching to have it closed"
        )
    if part.openings > 2:
        raise ShapeError(
            f"{subject} has {part.openings} large openings, and one sculpt can have only two. "
            "Fill some, or choose Sphere stitching to have them all closed"
        )
    if stitching == "SPHERE" and part.handles:
        raise ShapeError(f"{subject} has a handle, which Sphere stitching cannot follow. Choose Torus")
    if stitching == "TORUS" and not part.handles:
        raise ShapeError(f"{subject} has no handle, which Torus stitching needs. Choose Sphere")
