"""The files that the viewer's mesh uploader loads together."""

SUFFIXES = (".glb", ".dae")
LEVEL_ENDINGS = ("", "_LOD2", "_LOD1", "_LOD0", "_PHYS")  # high to lowest, then physics
