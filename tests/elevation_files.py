"""Elevation files to test with, and reading them as the importer does."""

import zipfile
from pathlib import Path

import numpy as np

from sculpt_addon.errors import FileError
from sculpt_addon.formats.terrain.elevation import Reading
from sculpt_addon.formats.terrain.gdal import gdal
from sculpt_addon.formats.terrain.grounds import Grounds

UTM = "EPSG:32632"
WEST, SOUTH = 600_000, 5_000_000


def write_raster(path, bands, west=WEST, south=SOUTH, step=10, crs=UTM, finish=None, **options):
    """`bands` is (rows, columns) or (bands, rows, columns), south row first."""
    bands = np.asarray(bands).reshape(-1, *np.shape(bands)[-2:])
    count, rows, columns = bands.shape
    with gdal() as rasterio:
        if step:
            transform = rasterio.Affine(step, 0, west, 0, -step, south + rows * step)
            options = {"transform": transform, "crs": crs} | options
        options = {"driver": "GTiff", "width": columns, "height": rows, "count": count} | options
        with rasterio.open(Path(path), "w", dtype=bands.dtype.name, **options) as dataset:
            dataset.write(bands[:, ::-1])
            if finish:
                finish(dataset)
    return path


def write_zip(path, members):
    """`members` are paths, or a mapping of names to bytes."""
    if not isinstance(members, dict):
        members = {member.name: member.read_bytes() for member in members}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def read_grounds(*paths, crop=None, **options):
    grounds = Grounds(paths, Reading(**options), crop, True, lambda share: None)
    found = list(grounds)
    if grounds.failures:
        raise FileError("\n".join(grounds.failures))
    return found


def read_ground(*paths, **options):
    (ground,) = read_grounds(*paths, **options)
    return ground.elevation


def same(found, expected, within=0.0):
    """NaN is equal to NaN."""
    return found.shape == expected.shape and np.allclose(found, expected, 0, within, equal_nan=True)
