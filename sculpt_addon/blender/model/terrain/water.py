"""A region's water. Where the terrain has a water object, that gives the height."""

from ...core.frames import in_metres, world_matrix
from ..kinds import is_water
from ..types import Object


def shown_water(terrain: Object, base: float | None = None) -> float | None:
    """In metres above `base`, or else above the terrain's origin."""
    if (water := next(filter(is_water, terrain.children), None)) is None:
        return None
    top, own = (float(in_metres(world_matrix(obj))[2, 3]) for obj in (water, terrain))
    return top - (own if base is None else base)
