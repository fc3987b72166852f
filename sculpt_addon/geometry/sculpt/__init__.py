"""Sculpt maps: a grid of vertices, each read from one pixel."""
