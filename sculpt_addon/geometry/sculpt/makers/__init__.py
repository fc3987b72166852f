"""Sculpt maps designed from a description: base shapes, turned and extruded curves, inflated paintings."""
