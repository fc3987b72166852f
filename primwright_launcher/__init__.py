"""Finds or fetches a Blender and runs scripts in it. Not part of the extension zip."""
