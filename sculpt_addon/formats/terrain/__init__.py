"""Elevation files and pictures of heights."""
