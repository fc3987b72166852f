"""Making a small part one surface with a larger one that it touches."""

from collections.abc import Sequence

import numpy as np

from ....errors import ShapeError
from ...vectors import length
from ..bake import Box
from .matching import Finder
from .mesh import Mesh
from .parts import Part, as_solid, find_parts
from .remesh import even_copy
from .tools import Tools

_SWELLING = 0.0005  # of the host's diagonal, so that parts which only rest on each other overlap
_SMALLEST = 0.1  # a part's diagonal over the root of the host's area. Under three cells, it would be a lump
_DENSE = 30_000  # triangles, past which the even copy is united


def within_reach(host: Part, guests: Sequence[Part]) -> list[Part]:
    """Those that are big enough for the host's grid to follow, and whose boxes lead to its box."""
    if host.openings:
        return []
    boxes = {part: Box.around(part.mesh.positions) for part in (host, *guests)}
    least, slack = _SMALLEST * np.sqrt(host.mesh.areas.sum()), _SWELLING * length(boxes[host].size)
    waiting = [guest for guest in guests if length(boxes[guest].size) > least]
    reached = [host]
    for near in (boxes[part] for part in reached):
        for guest in [each for each in waiting if each not in reached]:
            if (np.maximum(boxes[guest].low - near.high, near.low - boxes[guest].high) < slack).all():
                reached.append(guest)
    return [guest for guest in guests if guest in reached]


def merged(host: Part, guests: Sequence[Part], tools: Tools) -> tuple[Part, list[Part]]:
    """The host with those of the guests that touch it, and which those are."""
    box = Box.around(host.mesh.positions)
    diagonal = length(box.size)
    solids = []
    for part in (host, *guests):
        mesh = as_solid(part.mesh)
        mesh = Mesh((mesh.positions - box.center) / diagonal, mesh.triangles)
        mesh = even_copy(mesh) if len(mesh.triangles) > _DENSE else mesh
        own = Box.around(mesh.positions)
        swelling = 2 * _SWELLING * (part is not host) / own.size
        solids.append(Mesh(mesh.positions + (mesh.positions - own.center) * swelling, mesh.triangles))
    union = tools.unite(solids)
    try:
        found = find_parts(union.positions, union.triangles, "SPHERE").kept
    except ShapeError:
        return host, []

    def is_on(solid: Mesh, part: Part) -> bool:
        points = solid.points(*solid.sample(200, solid.areas))
        return bool(length(Finder(part.mesh, tools.indexer).nearest(points).points - points).min() < 1e-5)

    whole = next((part for part in found if is_on(solids[0], part)), found[0])
    apart = [part for part in found if part is not whole]
    taken = [
        guest
        for guest, solid in zip(guests, solids[1:], strict=True)
        if not any(is_on(solid, part) for part in apart)
    ]
    mesh = Mesh(whole.mesh.positions * diagonal + box.center, whole.mesh.triangles)
    return (Part.of(mesh), taken) if taken else (host, [])
