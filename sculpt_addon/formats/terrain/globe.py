"""Ground distances from places on the globe."""

import math
import re
from pathlib import PurePath

EARTH_RADIUS = 6378137.0  # WGS 84
_ECCENTRICITY_SQUARED = 0.00669438
_TILE_NUMBERS = re.compile(r"(?:^|\D)(\d{1,2})[/_-](\d{1,7})[/_-](\d{1,7})(?:@\dx)?$")


def degree_lengths(latitude: float, radius: float = EARTH_RADIUS) -> tuple[float, float]:
    """The metres in a degree of longitude and in one of latitude. Other worlds are taken as spheres."""
    squared = _ECCENTRICITY_SQUARED if math.isclose(radius, EARTH_RADIUS, rel_tol=1e-3) else 0
    angle = math.radians(min(abs(latitude), 89.9))
    bulge = 1 - squared * math.sin(angle) ** 2
    degree = math.radians(radius)
    return degree * math.cos(angle) / bulge**0.5, degree * (1 - squared) / bulge**1.5


def mercator_shrink(northing: float) -> float:
    """The ground metres in one metre of the web's maps."""
    return 1 / math.cosh(min(abs(northing) / EARTH_RADIUS, math.pi))


def tile_width(path: PurePath) -> float | None:
    """The metres across a web map tile whose path ends in zoom, column and row, as 10/906/404.png does."""
    found = _TILE_NUMBERS.search(path.with_suffix("").as_posix())
    if found is None:
        return None
    zoom, column, row = map(int, found.groups())
    if zoom > 22 or max(column, row) >= 2**zoom or any(re.match(r"0\d", number) for number in found.groups()):
        return None
    equator = 2 * math.pi * EARTH_RADIUS
    return equator / 2**zoom * mercator_shrink(equator * (0.5 - (row + 0.5) / 2**zoom))
