"""The picture that colours a terrain."""

import io
from dataclasses import dataclass

import numpy as np
from PIL import Image

from ...errors import LimitError
from ...geometry.terrain.mosaic import whole
from ...geometry.terrain.relief import USUAL_COLOR
from ..images import encode_image
from .coordinates import on_grid, outline, reprojected
from .elevation import MAX_SAMPLES, Decoder
from .entries import Entry
from .pixels import read_pixels
from .place import Place
from .rasters import open_raster
from .tiff_kinds import is_for_gdal

_KEPT_AS_THEY_ARE = {b"\x89PN": ".png", b"\xff\xd8\xff": ".jpg"}  # by their first bytes


@dataclass(frozen=True)
class ColorPicture:
    rgb: np.ndarray  # (rows, columns, 3) sRGB, bottom row first
    file: bytes | None = None  # one that shows just these pixels
    is_relief: bool = False  # coloured by height and slope. A JPEG serves, and is far quicker to make
    place: Place | None = None  # of a GeoTIFF, such as an aerial photograph

    def texture_file(self) -> tuple[bytes, str]:
        """A file that Blender and glTF viewers show the right way up, and its ending."""
        if self.file and (suffix := _KEPT_AS_THEY_ARE.get(self.file[:3])):
            return self.file, suffix
        if not self.is_relief:
            return encode_image(self.rgb), ".png"
        Image.fromarray(self.rgb[::-1]).save(file := io.BytesIO(), "JPEG", quality=90)
        return file.getvalue(), ".jpg"

    def part(self, west: float, south: float, east: float, north: float) -> "ColorPicture":
        """The sides are shares of the whole."""
        if (west, south, east, north) == (0, 0, 1, 1):
            return self
        box = np.multiply((west, south, east, north), self.rgb.shape[1::-1] * 2)
        low, high = np.floor(box[:2]).astype(int), np.ceil(box[2:]).astype(int)
        around = Image.fromarray(self.rgb[low[1] : high[1], low[0] : high[0]])
        inside = np.minimum(box - np.tile(low, 2), around.size * 2)
        part = around.resize(around.size, Image.Resampling.BILINEAR, tuple(inside))
        return ColorPicture(np.asarray(part), is_relief=self.is_relief)

    def over(self, ground: Place, shape: tuple[int, ...]) -> "ColorPicture":
        """What it shows of a grid of samples. That is itself, if it covers just them or lies elsewhere."""
        if self.place is None:
            return self
        own = self.place._replace(crs=self.place.crs or ground.crs)
        ground = ground._replace(crs=ground.crs or own.crs)
        rim = on_grid(outline(ground, *whole(shape)), ground.crs, own) + 0.5
        size, cells = np.array(self.rgb.shape[1::-1]), np.subtract(shape[::-1], 1)
        low, high = rim.min(axis=0), rim.max(axis=0)
        if not (np.isfinite(rim).all() and (low < size).all() and (high > 0).all()):
            return self
        if (np.maximum(np.abs(low), np.abs(high - size)) <= (high - low) / cells).all():
            return self
        columns, rows = np.ceil(high - low).clip(2, size).astype(int).tolist()
        target = ground.spaced(*(cells / (columns, rows)).tolist()).moved(0.5, 0.5)
        (west, south), (east, north) = np.array([low - 1, high + 2]).clip(0, size).astype(int).tolist()
        seen, own = self.rgb[south:north, west:east], own.moved(west, south)
        channels = (
            np.nan_to_num(reprojected(seen[..., k].astype("f4"), own, target, (rows, columns)), nan=beyond)
            for k, beyond in enumerate(USUAL_COLOR)
        )
        return ColorPicture(np.dstack([np.rint(channel).astype(np.uint8) for channel in channels]))


def read_colors(entry: Entry, decode: Decoder) -> ColorPicture:
    if is_for_gdal(entry):
        raster = open_raster(entry, "GTiff")
        _check_size(raster.columns, raster.rows)
        return ColorPicture(raster.pixels(whole((raster.rows, raster.columns))).rgb(), place=raster.place)
    pixels = read_pixels(data := entry.read(), _check_size, decode)
    return ColorPicture(pixels.rgb(), None if pixels.is_turned else data)


def _check_size(columns: int, rows: int) -> None:
    if columns * rows > MAX_SAMPLES:
        raise LimitError(
            f"it has {columns:,} x {rows:,} pixels, and the limit is {MAX_SAMPLES:,}. Scale it down"
        )
