"""Reading any height file."""

import numpy as np

from ...errors import FileError
from . import EXTENSIONS
from .elevation import Elevation, Reading
from .headerless import read_r16, read_r32, read_raw
from .pictures import read_picture
from .srtm import read_hgt, read_zipped_hgt
from .terragen import read_ter

_READERS = {
    "R32": read_r32,
    "RAW": read_raw,
    "R16": read_r16,
    "TERRAGEN": read_ter,
    "SRTM": read_hgt,
    "ZIPPED_SRTM": read_zipped_hgt,
    "PICTURE": read_picture,
}


def read_elevation(data: bytes, reading: Reading) -> Elevation:
    """The heights in `data`, which is the content of `reading.path`. Pictures may have any ending."""
    elevation = _READERS[EXTENSIONS.get(reading.path.suffix.lower(), "PICTURE")](data, reading)
    if reading.no_data_value is not None:
        elevation.values[elevation.values == np.float32(reading.no_data_value)] = np.nan
    if np.isnan(elevation.values).all():
        raise FileError("no sample in it has a height. Choose another file")
    return elevation
