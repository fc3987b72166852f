"""One module a feature. Its `main(options)` runs beside Blender and writes into docs/images."""

from scripts.host import ROOT

IMAGES = ROOT / "docs/images"
