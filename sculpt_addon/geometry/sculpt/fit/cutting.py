"""Cutting a part into pieces that show no crack: each runs on past the cut, and dips under its neighbour."""

from typing import NamedTuple

import numpy as np

from ...labels import components, renumber
from ...vectors import dot, unit
from ..polygons import area, contains, distances
from .matching import Finder
from .mesh import Mesh
from .parts import Part, obstacle
from .planes import Cut
from .remesh import split_at
from .tools import Tools

_OVERLAP = 0.012  # as a share of the root of the part's area
_DIP, _LID_DIP = 0.1, 0.35  # slopes. A gentle one beside a lid would be fitted flat, and flicker
_ON_PLANE = 1e-3


def cut_up(part: Part, cut: Cut, stitching: str, tools: Tools) -> list[Part] | None:
    """The lump, and then any rest. The lump's image is left out. None if the cut is not clean.

    A piece stays open at the cut if one sculpt can follow it so. Otherwise it gets lids, inside the solid.
    The part has a diagonal of 1.
    """
    overlap = _OVERLAP * np.sqrt(part.mesh.areas.sum())
    lump, rest = _sever(_Piece(part.mesh, np.zeros_like(part.mesh.positions)), cut, overlap, tools)
    cuts = [cut]
    if cut.axis is not None and cut.leaves_rest and len(rest.mesh.triangles):
        cuts.append(cut.image())
        rest = _sever(rest, cuts[1], overlap, tools)[1]
    found = []
    for piece, way, planes in [(lump, -1, [cut]), (rest, 1, cuts)][: 1 + cut.leaves_rest]:
        mesh, dip = piece.mesh, _DIP
        if not _is_one_surface(mesh):
            return None
        if obstacle(Part.of(mesh), stitching) and not part.openings:
            lids = [
                _lids(mesh, part.mesh, way * each.normal, way * each.offset + overlap, tools)
                for each in planes
            ]
            mesh, dip = Mesh(mesh.positions, np.concatenate([mesh.triangles, *lids])), _LID_DIP
        if not _is_one_surface(mesh):
            return None
        found.append(Part.of(Mesh(mesh.positions + dip * piece.dips, mesh.triangles)))
    return found


class _Piece(NamedTuple):
    mesh: Mesh
    dips: np.ndarray  # (V, 3): inward, and as long as the way past the cut


def _sever(whole: _Piece, cut: Cut, overlap: float, tools: Tools) -> tuple[_Piece, _Piece]:
    """The lump, which may be empty, and the rest."""
    levels, mesh = np.array([-1, 0, 1]) * overlap, whole.mesh
    for level in levels:
        mesh = split_at(mesh, dot(mesh.positions, cut.normal) - cut.offset - level)[0]
    heights = dot(mesh.positions, cut.normal) - cut.offset
    bands = np.digitize(heights[mesh.triangles].mean(axis=1), levels)
    pairs = mesh.edges.sides // 3
    zones = np.minimum(bands, 2)
    patches = components(len(bands), *pairs[zones[pairs[:, 0]] == zones[pairs[:, 1]]].T)
    core = patches == patches[Finder(mesh, tools.indexer).nearest(cut.seed[None]).triangles[0]]
    core &= (core & (bands == 3)).any()
    beyond = np.isin(patches, patches[pairs[core[pairs].any(axis=1)]]) & (bands == 1)
    normals = unit(mesh.sum_at_vertices(mesh.normals * mesh.areas[:, None]))

    def piece(is_kept: np.ndarray, is_margin: np.ndarray) -> _Piece:
        dips = np.zeros_like(mesh.positions)
        dips[: len(whole.dips)] = whole.dips
        margin = np.unique(mesh.triangles[is_margin])
        dips[margin] -= np.abs(heights[margin, None]) * normals[margin]
        used, triangles = renumber(mesh.triangles[is_kept])
        return _Piece(Mesh(mesh.positions[used], triangles), dips[used])

    return piece(core | beyond, beyond), piece(~core | (bands == 2), core & (bands == 2))


def _is_one_surface(mesh: Mesh) -> bool:
    """Connected, with no pinch in a rim and no crowded edge."""
    if len(mesh.triangles) == 0 or mesh.edges.counts.max() > 2:
        return False
    is_pinched = np.bincount(mesh.rim_sides()[0]).max(initial=0) > 1
    return not is_pinched and not components(len(mesh.positions), *mesh.edges.ends.T).any()


def _lids(piece: Mesh, solid: Mesh, outward: np.ndarray, level: float, tools: Tools) -> np.ndarray:
    """(T, 3) over those rims of `piece` that are at `level` along `outward`, and have only solid inside."""
    across = unit(np.cross(outward, np.eye(3)[np.abs(outward).argmin()]))
    frame = np.stack([across, np.cross(outward, across)], axis=1)
    section, heights = split_at(solid, dot(solid.positions, outward) - level)
    loops = components(len(heights), *section.edges.ends[~heights[section.edges.ends].any(axis=1)].T)
    walls = section.positions[np.unique(loops[heights == 0])] @ frame  # a point of each loop on the plane
    lids = [np.zeros((0, 3), np.int64)]
    for rim in (each[::-1] for each in piece.rims()):
        polygon = piece.positions[rim] @ frame
        if np.abs(dot(piece.positions[rim], outward) - level).max() < _ON_PLANE and area(polygon) > 0:
            others = walls[distances(polygon, walls) > _ON_PLANE]
            triangles = tools.fill(polygon)
            if len(triangles) == len(rim) - 2 and not contains(polygon, others).any():
                lids.append(rim[triangles])
    return np.concatenate(lids)
