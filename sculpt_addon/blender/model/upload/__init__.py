"""Uploadable meshes: what they are made from, the objects that hold them, and their land impact."""
