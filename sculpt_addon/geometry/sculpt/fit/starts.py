"""All the fields from which a part's grid might start."""

from .caps import capped_fields
from .creases import find_creases
from .fields import Field, Laplacian, follow_creases, spread_evenly, with_symmetry
from .mesh import Mesh
from .parts import Part
from .poles import candidate_fields
from .symmetry import Mirrored

_CREASED = 0.3  # the share of all bending that creases hold in a shape that is built from them


def starting_fields(
    outline: Mesh, part: Part, stitching: str, mirrored: Mirrored | None = None
) -> list[Field]:
    """Over `outline`, the part's even copy. If that is `mirrored`, those that give symmetrical grids."""
    laplacian = Laplacian(outline)
    harmonic = candidate_fields(laplacian, part.handles, stitching, mirrored)
    fields = [spread_evenly(laplacian, field) for field in harmonic]
    creases = find_creases(outline)
    if outline.bending[creases >= 0].sum() > _CREASED * outline.bending.sum():
        fields += [follow_creases(laplacian, field, creases) for field in harmonic]
    if not part.handles and not part.openings:
        fields += capped_fields(laplacian, creases, mirrored)
    if mirrored:
        return [*filter(None, (with_symmetry(field, mirrored) for field in fields))] or fields
    return fields
