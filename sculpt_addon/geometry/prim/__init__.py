"""Prims: a profile swept along a path. `volume`, `tab`, `roles` and `face_settings` need no numpy."""
