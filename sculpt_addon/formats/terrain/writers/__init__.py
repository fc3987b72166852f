"""Writing height files. This module is light enough to load with the add-on."""

EXPORT_EXTENSIONS = {".r32": "R32", ".f32": "R32", ".raw": "RAW", ".png": "PNG"}
