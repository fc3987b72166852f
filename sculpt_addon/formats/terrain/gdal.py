"""The one way to GDAL, which comes in rasterio's wheel and is loaded on first use."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from ...errors import FileError

# A file is opened with the one driver that its ending stands for.
DRIVERS = ("GTiff", "AAIGrid", "EHdr", "HFA")
_SETTINGS = {
    "CPL_VSIL_CURL_ALLOWED_FILENAME": "none",  # so no address is allowed
    "GDAL_CACHEMAX": 32 << 20,  # each block is wanted once
    "GDAL_DISABLE_READDIR_ON_OPEN": False,
    "GDAL_ONE_BIG_READ": False,  # which would fill a file that is cut short with zeros
    "GDAL_NUM_THREADS": "1",  # files are read through Python
    "GTIFF_REPORT_COMPD_CS": True,  # or the unit of the heights is dropped
    "GTIFF_HONOUR_NEGATIVE_SCALEY": True,
    "GTIFF_IGNORE_READ_ERRORS": False,
    "GTIFF_POINT_GEO_IGNORE": False,
}
_THEIR_VARIABLES = ("GDAL_", "PROJ_", "CPL_", "OGR_", "OSR_")


@contextmanager
def gdal() -> Iterator[Any]:
    """The `rasterio` module with our settings. Its errors become ours. Show no progress in the block."""
    rasterio = _loaded()
    with rasterio.Env(rasterio.session.DummySession(), **_SETTINGS), warnings.catch_warnings():
        warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
        try:
            yield rasterio
        except (
            rasterio.errors.RasterioError,
            rasterio.errors.CRSError,
            UnicodeDecodeError,
            rasterio._err.CPLE_BaseError,
        ) as error:
            raise FileError(
                "it is cut short, damaged or not what its ending says. Save or fetch it again"
            ) from error


@cache
def _loaded() -> Any:
    """Variables that are meant for another GDAL would lead this one to plug-ins, tables and a server."""
    with _variables_hidden():
        try:
            import rasterio
            import rasterio.abc
            import rasterio.warp
        except (ImportError, OSError) as error:
            raise FileError(
                "this kind of file needs GDAL, and this system is too old for the one that comes with "
                "Primwright, or lacks it. It needs Windows 10, macOS 14 (15 on Intel) or Linux with glibc "
                f"2.28. Pictures, .hgt tiles and region files still work. The cause: {error}"
            ) from error
        with rasterio.Env():  # GDAL and PROJ read the variables when they first have work to do
            rasterio.warp.transform("EPSG:4326", "EPSG:3857", [0], [0])
    return rasterio


@contextmanager
def _variables_hidden() -> Iterator[None]:
    """Those that rasterio sets are taken back too."""

    def take() -> dict[str, str]:
        return {name: os.environ.pop(name) for name in list(os.environ) if name.startswith(_THEIR_VARIABLES)}

    theirs = take()
    try:
        yield
    finally:
        take()
        os.environ.update(theirs)
