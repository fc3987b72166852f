"""Sculpts: a mesh or NURBS surface that follows its map."""
