"""Heights from pictures: grey values, palette indices and encoded tiles."""

import numpy as np

from ...errors import FileError
from ...geometry.terrain.voids import mark_voids, value_range
from . import coded_tiles
from .elevation import Elevation, Reading, roughness
from .globe import tile_numbers, tile_place
from .pixels import Pixels, read_pixels
from .png import read_measures
from .region import PICTURE_HIGHEST

_LUMA = (0.299, 0.587, 0.114)


def read_picture(data: bytes, reading: Reading) -> Elevation:
    pixels = read_pixels(data, reading.check_size, reading.decode)
    elevation = picture_heights(pixels, reading)
    elevation.colors = lambda: read_pixels(data, lambda columns, rows: None, reading.decode).rgb()
    elevation.texture = None if pixels.is_turned else data
    rows, columns = elevation.values.shape
    if (
        elevation.encoding in coded_tiles.NAMES
        and rows == columns
        and (numbers := tile_numbers(reading.path))
    ):
        elevation.place = tile_place(*numbers, columns)
        elevation.description += ", placed by the numbers in its name"
    return elevation


def picture_heights(pixels: Pixels, reading: Reading) -> Elevation:
    encoding = _guess_encoding(pixels) if reading.encoding == "AUTO" else reading.encoding
    elevation = _DECODERS[encoding](pixels, reading, encoding)
    elevation.encoding = encoding
    if pixels.void is not None:
        elevation.values[pixels.void] = np.nan
    if reading.clear_is_void and pixels.bands.shape[2] == 4:
        elevation.values[pixels.bands[..., 3] == 0] = np.nan
    return elevation


def _guess_encoding(pixels: Pixels) -> str:
    if pixels.white != 255 or _is_grey(pixels.bands):
        return "LUMA"
    if tile := coded_tiles.recognise_tile(pixels.bands):
        return tile
    # False colours follow the index. The palette of a reduced photograph is in no such order.
    if pixels.indices is not None and roughness(pixels.indices) <= 1.1 * roughness(_luma(pixels.bands)):
        return "PALETTE_INDEX"
    return "LUMA"


def _is_grey(bands: np.ndarray) -> bool:
    return bands.shape[2] < 3 or all(
        np.array_equal(bands[..., 0], bands[..., k], equal_nan=True) for k in (1, 2)
    )


def _luma(bands: np.ndarray) -> np.ndarray:
    if _is_grey(bands):
        with np.errstate(over="ignore", invalid="ignore"):
            return bands[..., 0].astype(np.float32)
    with np.errstate(over="ignore", invalid="ignore"):
        return np.einsum("ijk,k->ij", bands[..., :3], np.array(_LUMA)).astype(np.float32)


def _from_luma(pixels: Pixels, reading: Reading, encoding: str) -> Elevation:
    values, is_grey = _luma(pixels.bands), _is_grey(pixels.bands)
    if pixels.white is None:
        return _from_numbers(values, pixels)
    if pixels.white > 255 and isinstance(marker := pixels.info.get("transparency"), int):
        values[values == marker] = np.nan  # GDAL's way of tagging no-data in a PNG
    values /= pixels.white
    if reading.encoding == "AUTO" and (measures := read_measures(pixels.info)):
        metres = (measures.black + values.astype(np.float64) * (measures.white - measures.black)).astype(
            np.float32
        )
        description = f"a picture that notes black as {measures.black:g} m and white as {measures.white:g} m"
        return Elevation(metres, description, cell=(measures.east, measures.north))
    description = f"{pixels.white.bit_length()}-bit " + (
        "grey values" if is_grey else "colours, by brightness"
    )
    return Elevation(values, description, in_metres=False, is_colorful=not is_grey)


def _from_numbers(values: np.ndarray, pixels: Pixels) -> Elevation:
    if pixels.void is not None:
        values[pixels.void] = np.nan
    mark_voids(values)
    if pixels.scaling != (1, 0):
        with np.errstate(over="ignore", invalid="ignore"):
            values[:] = values.astype(np.float64) * pixels.scaling[0] + pixels.scaling[1]
        values[np.isinf(values)] = np.nan
    low, high = value_range(values)
    in_metres = pixels.is_measured or max(-low, high) > 2  # displacement maps may overshoot 0 to 1 a little
    return Elevation(values, "heights in metres" if in_metres else "floating-point grey values", in_metres)


def _from_indices(pixels: Pixels, reading: Reading, encoding: str) -> Elevation:
    if pixels.indices is None:
        raise FileError("the picture has no palette. Choose another Encoding")
    values = pixels.indices / np.float32(255)
    return Elevation(values, "palette indices", in_metres=False, is_colorful=not _is_grey(pixels.bands))


def _from_tile(pixels: Pixels, reading: Reading, encoding: str) -> Elevation:
    if pixels.white != 255 or pixels.bands.shape[2] != 4:
        raise FileError(
            f"{coded_tiles.NAMES[encoding]} has 8-bit colours, and this has not. Choose another Encoding"
        )
    return Elevation(coded_tiles.decode_tile(pixels.bands, encoding), coded_tiles.NAMES[encoding])


def _from_lightness(pixels: Pixels, reading: Reading, encoding: str) -> Elevation:
    colors = pixels.bands[..., :3]
    lightness = (colors.min(axis=2).astype(np.float32) + colors.max(axis=2)) / 2 / (pixels.white or 1)
    mark_voids(lightness)
    return Elevation(lightness * PICTURE_HIGHEST, "an OpenSimulator picture", cell=(1, 1), is_region=True)


_DECODERS = {
    "LUMA": _from_luma,
    "PALETTE_INDEX": _from_indices,
    "TERRAIN_RGB": _from_tile,
    "TERRARIUM": _from_tile,
    "OPENSIM": _from_lightness,
}
