"""Ground distances from places on the globe."""

import math
import re
from pathlib import Path, PurePath

from .place import Place

DEGREES, WEB_MERCATOR = "EPSG:4326", "EPSG:3857"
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


def tile_numbers(path: PurePath) -> tuple[int, int, int] | None:
    """The zoom, column and row of a web map tile whose path ends in them, as 10/906/404.png does."""
    found = _TILE_NUMBERS.search(path.with_suffix("").as_posix())
    if found is None:
        return None
    zoom, column, row = map(int, found.groups())
    if zoom > 22 or max(column, row) >= 2**zoom or any(re.match(r"0\d", number) for number in found.groups()):
        return None
    return zoom, column, row


def tiles_in(folder: Path) -> list[Path]:
    """The tiles of a folder that is named after their zoom."""
    found = sorted(folder.glob("*/*.*")) if folder.name.isdigit() else []
    return [path for path in found if path.stem.partition("@")[0].isdigit() and tile_numbers(path)]


def tile_place(zoom: int, column: int, row: int, side: int) -> Place:
    """A tile has a power of two of samples. More are a border, and an odd one is its neighbour's edge."""
    equator, inner = 2 * math.pi * EARTH_RADIUS, 2 ** (side.bit_length() - 1)
    width = equator / 2**zoom
    corner = column * width - equator / 2, equator / 2 - (row + 1) * width
    inset = (inner - side + 1) / 2
    return Place(corner, (width / inner, 0), (0, width / inner), WEB_MERCATOR).moved(inset, inset)
