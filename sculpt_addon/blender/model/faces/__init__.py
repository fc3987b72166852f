"""Numbered faces: their settings, their materials and where their textures lie."""
