"""The Blender side of the command line."""
