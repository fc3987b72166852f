"""Coordinate systems: their units, and going from one to another. The two of map tiles need no GDAL."""

import math
import re
from functools import lru_cache
from typing import Any

import numpy as np

from ...errors import FileError
from .gdal import gdal
from .globe import DEGREES, EARTH_RADIUS, WEB_MERCATOR, degree_lengths, mercator_shrink
from .place import Pair, Place

UNITS = {"METERS": 1.0, "FEET": 0.3048, "US_FEET": 1200 / 3937}
GUESSED = " in degrees (a guess, as it names no coordinate system)"
_UNIT_NAMES = (
    (r"(us.?(survey)?.?f(oo|ee)?t|f(oo|ee)?t.?us)", UNITS["US_FEET"]),
    (r"(international.)?f(oo|ee)?t", UNITS["FEET"]),
    (r"m|met(er|re)s?", 1.0),
    (r"dm|decimet(er|re)s?", 0.1),
    (r"cm|centimet(er|re)s?", 0.01),
    (r"mm|millimet(er|re)s?", 0.001),
    (r"km|kilomet(er|re)s?", 1000.0),
)
_VERTICAL_UNIT = re.compile(r'VERT_?CS\[.*?UNIT\["[^"]*",\s*(\d+\.?\d*)|Zunits\s+(\w+)', re.DOTALL | re.I)
_RADIUS = re.compile(r'(?:SPHEROID|ELLIPSOID)\["[^"]*",\s*([\d.]+)')


def unit_named(name: str) -> float | None:
    """In metres."""
    return next((unit for names, unit in _UNIT_NAMES if re.fullmatch(names, name.strip(), re.I)), None)


def vertical_unit(definition: str) -> float | None:
    """The metres in one unit of height, if the WKT or the .prj file says."""
    found = _VERTICAL_UNIT.search(definition, 0, 1 << 16)
    return found and (float(found[1]) if found[1] else unit_named(found[2]))


@lru_cache(maxsize=64)
def horizontal_system(wkt: str) -> str:
    """As `Place.crs` holds it: by its number if it has one, so that other spellings of it are equal."""
    with gdal() as rasterio:
        system = rasterio.CRS.from_wkt(wkt)
        if (described := system.to_dict(projjson=True)).get("type") == "CompoundCRS":
            system = rasterio.CRS.from_dict(described["components"][0])
        if not (system.is_geographic or system.is_projected):
            return system.to_wkt() if system.units_factor[1] != 1 else ""
        return f"EPSG:{code}" if (code := system.to_epsg()) else system.to_wkt()


def with_likely_system(place: Place, columns: int, rows: int) -> Place:
    """A grid with no coordinate system is in degrees if its steps would be absurd in metres."""
    step = abs(place.column_step[0])
    is_whole_minutes = step < 1 and abs(step * 60 - round(step * 60)) < 1e-4 and round(step * 60) % 3 != 0
    corners = np.abs([place.origin, place.at(columns - 1, rows - 1)])
    fits = (step < 0.01 or is_whole_minutes) and (corners <= (360.5, 90.5)).all()
    return place._replace(crs=DEGREES) if fits and not place.crs else place


def is_angular(crs: str) -> bool:
    return _measures(crs)[0] == "ANGLE"


def foot_of(crs: str) -> float | None:
    """Its unit in metres, if that is a kind of foot."""
    unit = _measures(crs)[1]
    return unit if math.isclose(unit, UNITS["FEET"], rel_tol=1e-3) else None


def is_on_globe(crs: str) -> bool:
    return _measures(crs)[0] != "LOCAL"


def ground_cell(place: Place, column: float, row: float) -> Pair:
    """The metres from that sample to the next column, and to the next row."""
    kind, unit, radius = _measures(place.crs)
    northing = place.at(column, row)[1] * unit
    if kind == "ANGLE":
        east, north = degree_lengths(northing, radius)
    else:
        east = north = mercator_shrink(northing) if kind == "MERCATOR" else 1
    (a, d), (b, e) = place.column_step, place.row_step
    return unit * math.hypot(a * east, d * north), unit * math.hypot(b * east, e * north)


@lru_cache(maxsize=64)
def _measures(crs: str) -> tuple[str, float, float]:
    """Its kind, its unit in metres or degrees, and its world's radius."""
    if kind := {"": "LOCAL", DEGREES: "ANGLE", WEB_MERCATOR: "MERCATOR"}.get(crs):
        return kind, 1, EARTH_RADIUS
    with gdal() as rasterio:
        system = rasterio.CRS.from_string(crs)
        unit, found = system.units_factor[1], _RADIUS.search(system.to_wkt())
        radius = float(found[1]) if found else EARTH_RADIUS
        if system.is_geographic:
            return "ANGLE", round(math.degrees(unit), 12), radius
        if not system.is_projected:
            return "LOCAL", unit, radius
        terms = system.to_dict()
    is_web = terms.get("proj") == "merc" and (terms.get("lat_ts", 0), terms.get("k", 1)) == (0, 1)
    is_web &= radius == EARTH_RADIUS and not terms.get("y_0")
    return "MERCATOR" if is_web else "FLAT", unit, radius


def degrees_for(crs: str) -> str:
    """The latitude and longitude that users mean: those of GPS, or those of another world."""
    if math.isclose(_measures(crs)[2], EARTH_RADIUS, rel_tol=0.01):
        return DEGREES
    return crs if is_angular(crs) else f"+proj=longlat +R={_measures(crs)[2]}"


def converted(points: np.ndarray, source: str, target: str) -> np.ndarray:
    """(N, 2) points in another system. Infinite if it does not reach them."""
    if source == target:
        return points
    if (source, target) == (DEGREES, WEB_MERCATOR):
        east, north = np.radians(points).T
        return EARTH_RADIUS * np.stack([east, np.arcsinh(np.tan(north))], axis=1)
    with gdal() as rasterio:
        try:
            return np.transpose(rasterio.warp.transform(source, target, *points.T))
        except rasterio._err.CPLE_BaseError:
            return np.full(points.shape, np.inf)


def on_grid(points: np.ndarray, crs: str, place: Place, near: float = 0) -> np.ndarray:
    """The columns and rows (N, 2) of points, on the turn of the globe that is `near` that column."""
    offsets = converted(points, crs, place.crs) - place.origin
    kind, unit, _ = _measures(place.crs)
    turn = {"ANGLE": 360, "MERCATOR": 2 * math.pi * EARTH_RADIUS}.get(kind, 0) / unit
    with np.errstate(invalid="ignore"):
        if turn:
            offsets[:, 0] -= turn * np.rint((offsets[:, 0].mean() - near * place.column_step[0]) / turn)
        return offsets @ np.linalg.inv([place.column_step, place.row_step])


def outline(place: Place, west: float, south: float, east: float, north: float) -> np.ndarray:
    """(N, 2) points round a rectangle of columns and rows, close enough to follow it through a projection."""
    across, along = np.linspace(west, east, 17), np.linspace(south, north, 17)
    rim = [(column, row) for column in across for row in (south, north)]
    rim += [(column, row) for column in (west, east) for row in along]
    return np.array(rim) @ np.array([place.column_step, place.row_step]) + place.origin


def reprojected(values: np.ndarray, source: Place, target: Place, shape: tuple[int, int]) -> np.ndarray:
    """A grid on another's samples, with NaN where it does not reach."""
    result = np.full(shape, np.nan, np.float32)
    with gdal() as rasterio:
        systems: list[Any] = [source.crs, target.crs]
        if source.crs == target.crs:
            systems = [WEB_MERCATOR] * 2  # any will do, and the grids may have none
        try:
            rasterio.warp.reproject(
                np.ascontiguousarray(values[::-1]),
                result,
                src_transform=rasterio.Affine(*source.transform(len(values))),
                dst_transform=rasterio.Affine(*target.transform(shape[0])),
                src_crs=systems[0],
                dst_crs=systems[1],
                src_nodata=np.nan,
                dst_nodata=np.nan,
                resampling=rasterio.enums.Resampling.bilinear,
                XSCALE=1,  # or it blurs by the ratio of the two windows
                YSCALE=1,
            )
        except rasterio._err.CPLE_BaseError as error:
            raise FileError(
                "its coordinates do not convert to the other tiles'. Set Tiles to Apart"
            ) from error
    return result[::-1]
