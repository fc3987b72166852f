"""Where a grid lies."""

from typing import NamedTuple

Pair = tuple[float, float]
Transform = tuple[float, float, float, float, float, float]


class Place(NamedTuple):
    """In the units of `crs`, easting or longitude first. A sample stands in the middle of its pixel."""

    origin: Pair  # of the first sample, which is the south-west one
    column_step: Pair  # from one column to the next
    row_step: Pair  # from one row to the next
    crs: str = ""  # the horizontal coordinate system as WKT or EPSG:NUMBER, if it is known

    @classmethod
    def from_transform(cls, transform: Transform, rows: int, crs: str = "") -> "Place":
        """The reverse of `transform`."""
        a, b, x, d, e, y = transform
        return cls((x, y), (a, d), (-b, -e), crs).moved(0.5, 0.5 - rows)

    def transform(self, rows: int) -> Transform:
        """For rasterio's `Affine`: from the pixel corners of a picture whose first row is the grid's last."""
        x, y = self.at(-0.5, rows - 0.5)
        return self.column_step[0], -self.row_step[0], x, self.column_step[1], -self.row_step[1], y

    def at(self, column: float, row: float) -> Pair:
        (x, y), (a, d), (b, e) = self.origin, self.column_step, self.row_step
        return x + column * a + row * b, y + column * d + row * e

    def moved(self, column: float, row: float) -> "Place":
        """Of the part of the grid that starts there."""
        return self._replace(origin=self.at(column, row))

    def spaced(self, columns: float, rows: float) -> "Place":
        """Of a grid with the same first sample, whose steps are so many of these."""
        (a, d), (b, e) = self.column_step, self.row_step
        return self._replace(column_step=(a * columns, d * columns), row_step=(b * rows, e * rows))
