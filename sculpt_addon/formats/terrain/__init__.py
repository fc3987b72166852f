"""Elevation files and pictures of heights. This module is light enough to load with the add-on."""

REGION_SIDE = 256  # metres. Every region is a whole number of these wide and deep
_PICTURES = ".png .jpg .jpeg .tga .bmp .gif .webp .jp2 .j2c .j2k .exr .tif .tiff .geotiff .gtiff"

# The kind of file that each ending stands for. Those in `gdal.DRIVERS` are GDAL's to read.
EXTENSIONS = {
    ".r32": "R32",
    ".f32": "R32",
    ".raw": "RAW",
    ".r16": "R16",
    ".ter": "TERRAGEN",
    ".hgt": "SRTM",
    ".xyz": "POINTS",
    ".asc": "AAIGrid",
    ".bil": "EHdr",
    ".flt": "EHdr",
    ".img": "HFA",
    ".zip": "ZIP",
    ".gz": "GZIP",
    **dict.fromkeys(_PICTURES.split(), "PICTURE"),
}
# Files that describe the one of the same name beside them.
SIDE_ENDINGS = (".hdr", ".prj", ".tfw", ".tifw", ".blw", ".wld", ".aux.xml", ".msk")
