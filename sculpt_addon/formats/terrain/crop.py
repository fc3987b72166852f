"""The area that is wanted of a ground."""

import math
import re
from dataclasses import dataclass

import numpy as np

from ...errors import FileError
from ...geometry.terrain.window import Window
from . import coordinates
from .place import Pair, Place

_DECIMAL = r"(?<![\d.])[-+]?(?:\d+\.?\d*|\.\d+)"
_MINUTES, _SECONDS = "'\u2032\u2019", '"\u2033\u201d'
_ANGLE = re.compile(
    rf"""({_DECIMAL})\s*(?:[°º]\s*(?:({_DECIMAL})\s*[{_MINUTES}]\s*)?"""
    rf"""(?:({_DECIMAL})\s*(?:[{_SECONDS}]|'')\s*)?)?"""
)
_SLACK = 1e-3  # of a step, so that a sample right on a side is inside


@dataclass(frozen=True)
class Crop:
    points: tuple[Pair, ...]  # two opposite corners, or the centre, or none for the middle. Easting first
    in_degrees: bool  # or in the file's own coordinates
    size: Pair = (0, 0)  # metres round the centre, east and north

    def _area(self, place: Place, middle: Pair) -> tuple[Place, tuple[float, float, float, float]]:
        """A grid, and the area's sides in its columns and rows."""
        crs = place.crs
        if self.in_degrees and self.points:
            if not coordinates.is_on_globe(crs):
                raise FileError(
                    "it does not say where on the globe it lies. Set Coordinates to the file's own"
                )
            crs = coordinates.degrees_for(crs)
        if len(self.points) == 2:
            (west, south), (east, north) = np.sort(self.points, axis=0)
            if self.in_degrees and 180 < east - west < 350 and self.points[0][0] > self.points[1][0]:
                west, east = east, west + 360  # across the date line
            return Place((0, 0), (1, 0), (0, 1), crs), (west, south, east, north)
        column, row = (
            coordinates.on_grid(np.array(self.points), crs, place, middle[0])[0] if self.points else middle
        )
        if not math.isfinite(column + row):
            return place, (math.nan,) * 4
        across, along = np.divide(self.size, coordinates.ground_cell(place, column, row)) / 2
        return place, (column - across, row - along, column + across, row + along)

    def window(self, place: Place, extent: Window) -> Window | None:
        """The samples of that grid which are inside, whether the ground's `extent` has them or not."""
        middle = (extent.west + extent.east) / 2, (extent.south + extent.north) / 2
        grid, sides = self._area(place, middle)
        if not np.isfinite(sides).all():
            return None
        rim = coordinates.on_grid(coordinates.outline(grid, *sides), grid.crs, place, middle[0])
        if not (np.abs(rim) < 1e15).all():
            return None
        low, high = np.ceil(rim.min(axis=0) - _SLACK), np.floor(rim.max(axis=0) + _SLACK)
        return Window(*map(int, low), *map(int, high))


def read_point(text: str, in_degrees: bool, name: str) -> Pair:
    """Latitude and longitude as map sites give them, or X and Y. `name` is the field's."""
    numbers = _numbers(text.replace("\u2212", "-").strip("()[] \t\r\n"), in_degrees)
    if in_degrees and len(numbers) == 2 and abs(numbers[0]) <= 90 and abs(numbers[1]) <= 360:
        return numbers[1], numbers[0]
    if not in_degrees and len(numbers) == 2 and max(map(abs, numbers)) < 1e12:
        return numbers[0], numbers[1]
    wanted = (
        "a latitude and a longitude, such as 46.558, 7.835" if in_degrees else "X and Y, such as 6000, 1500"
    )
    other = ", or set Coordinates to the file's own" * (in_degrees and len(numbers) == 2)
    raise FileError(f"{name} is {text!r}. Type {wanted}{other}")


def _numbers(text: str, in_degrees: bool) -> list[float]:
    """Latitude first, or none if anything else is among them."""
    if "." not in text and re.fullmatch(r"[^,]*\d,\d[^,]*[\s;].*\d,\d[^,]*", text):
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    letters = re.findall("[NSEW]", text.upper()) if in_degrees else []
    numbers = []
    for degrees, minutes, seconds in _ANGLE.findall(text):
        size = abs(float(degrees)) + float(minutes or 0) / 60 + float(seconds or 0) / 3600
        numbers.append(-size if degrees.startswith("-") else size)
    if _ANGLE.sub("", text).upper().strip(" \t,;/" + "".join(letters)):
        return []
    if not letters:
        return numbers
    if len(numbers) != 2 or sorted(letter in "NS" for letter in letters) != [False, True]:
        return []
    signed = [-abs(each) if letter in "SW" else each for each, letter in zip(numbers, letters, strict=True)]
    return signed if letters[0] in "NS" else signed[::-1]


def extent_text(place: Place, window: Window, in_degrees: bool) -> str:
    """Two opposite corners, as they would be typed."""
    rim, in_degrees = coordinates.outline(place, *window), in_degrees and coordinates.is_on_globe(place.crs)
    if in_degrees:
        rim = coordinates.converted(rim, place.crs, coordinates.degrees_for(place.crs))[:, ::-1]
    if not np.isfinite(rim).all():
        raise FileError("its coordinates do not convert to degrees. Set Coordinates to the file's own")
    digits = 5 if in_degrees or coordinates.is_angular(place.crs) else 2
    corners = (", ".join(f"{round(each, digits):.12g}" for each in end) for end in (rim.min(0), rim.max(0)))
    return " to ".join(corners)
