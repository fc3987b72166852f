"""Writing GeoTIFF files."""

import numpy as np

from ..gdal import gdal
from ..place import Place

_FLOATING_POINT = 3  # the predictor that suits the samples


def encode_geotiff(heights: np.ndarray, place: Place) -> bytes:
    """32-bit metres, north up, packed without loss. NaN is tagged as no data."""
    rows, columns = heights.shape
    with gdal() as rasterio, rasterio.MemoryFile() as file:
        with file.open(
            driver="GTiff",
            width=columns,
            height=rows,
            count=1,
            dtype="float32",
            nodata=np.nan if np.isnan(heights).any() else None,
            crs=rasterio.CRS.from_string(place.crs) if place.crs else None,
            transform=rasterio.Affine(*place.transform(rows)),
            compress="deflate",
            predictor=_FLOATING_POINT,
        ) as picture:
            picture.write(heights[::-1], 1)
            picture.set_band_unit(1, "metre")
        return bytes(file.getbuffer())
