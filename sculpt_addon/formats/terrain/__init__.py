"""Elevation files and pictures of heights. This module is light enough to load with the add-on."""

_PICTURES = ".png .jpg .jpeg .tga .bmp .gif .webp .jp2 .j2c .j2k .exr .tif .tiff .geotiff .gtiff"

# The kind of file that each ending stands for.
EXTENSIONS = {
    ".r32": "R32",
    ".f32": "R32",
    ".raw": "RAW",
    ".r16": "R16",
    ".ter": "TERRAGEN",
    ".hgt": "SRTM",
    ".zip": "ZIPPED_SRTM",
    **dict.fromkeys(_PICTURES.split(), "PICTURE"),
}
