"""Writing height files. This module is light enough to load with the add-on."""

# The kind of file that each ending stands for. The first ending of a kind is its usual one.
EXPORT_EXTENSIONS = {
    ".r32": "R32",
    ".f32": "R32",
    ".raw": "RAW",
    ".oar": "OAR",
    ".png": "PNG",
    ".r16": "R16",
    ".tif": "TIF",
    ".tiff": "TIF",
    ".exr": "EXR",
}
