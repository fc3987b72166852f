"""Heights from pictures: grey values, palette indices, encoded tiles and GeoTIFF."""

import numpy as np

from ...errors import FileError
from ...geometry.terrain.voids import mark_voids, value_range
from . import geotiff, tiles
from .elevation import Elevation, Reading, roughness
from .globe import tile_width
from .pixels import Pixels, read_pixels
from .png import read_measures
from .region import PICTURE_HIGHEST

_LUMA = (0.299, 0.587, 0.114)


def read_picture(data: bytes, reading: Reading) -> Elevation:
    pixels = read_pixels(data, reading.check_size, reading.decode)
    encoding = _guess_encoding(pixels) if reading.encoding == "AUTO" else reading.encoding
    elevation = _DECODERS[encoding](pixels, reading, encoding)
    elevation.is_picture = True
    if reading.clear_is_void and pixels.bands.shape[2] == 4:
        elevation.values[pixels.bands[..., 3] == 0] = np.nan
    if cell := geotiff.signed_cell(pixels.tags, len(elevation.values)):
        elevation.cell = abs(cell[0]), abs(cell[1])
        elevation.values = elevation.values[:: 1 if cell[1] > 0 else -1, :: 1 if cell[0] > 0 else -1]
    return elevation


def _guess_encoding(pixels: Pixels) -> str:
    if pixels.white != 255 or _is_grey(pixels.bands):
        return "LUMA"
    if tile := tiles.recognise_tile(pixels.bands):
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
        return bands[..., 0].astype(np.float32)
    with np.errstate(over="ignore", invalid="ignore"):
        return np.einsum("ijk,k->ij", bands[..., :3], np.array(_LUMA)).astype(np.float32)


def _from_luma(pixels: Pixels, reading: Reading, encoding: str) -> Elevation:
    values, is_grey = _luma(pixels.bands), _is_grey(pixels.bands)
    geotiff.mark_no_data(values, pixels.tags)
    if pixels.white is None or (geotiff.is_placed(pixels.tags) and pixels.bands.shape[2] == 1):
        return _from_numbers(values, pixels.tags)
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


def _from_numbers(values: np.ndarray, tags: geotiff.Tags) -> Elevation:
    mark_voids(values)
    geotiff.to_metres(values, tags)
    if geotiff.is_placed(tags):
        return Elevation(values, "GeoTIFF heights")
    low, high = value_range(values)
    in_metres = max(-low, high) > 2  # displacement maps may overshoot 0 to 1 a little
    return Elevation(values, "heights in metres" if in_metres else "floating-point grey values", in_metres)


def _from_indices(pixels: Pixels, reading: Reading, encoding: str) -> Elevation:
    if pixels.indices is None:
        raise FileError("the picture has no palette. Choose another Encoding")
    values = pixels.indices / np.float32(255)
    return Elevation(values, "palette indices", in_metres=False, is_colorful=not _is_grey(pixels.bands))


def _from_tile(pixels: Pixels, reading: Reading, encoding: str) -> Elevation:
    if pixels.white != 255 or pixels.bands.shape[2] != 4:
        raise FileError(
            f"{tiles.NAMES[encoding]} has 8-bit colours, and this has not. Choose another Encoding"
        )
    elevation = Elevation(tiles.decode_tile(pixels.bands, encoding), tiles.NAMES[encoding])
    rows, columns = elevation.values.shape
    if rows == columns and (width := tile_width(reading.path)):
        elevation.cell = (width / 2 ** (columns.bit_length() - 1),) * 2  # some have a border of extra pixels
        elevation.description += ", placed by the numbers in its name"
    return elevation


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
