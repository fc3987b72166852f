"""One module a feature. Its `main(options)` runs beside Blender and measures through `harness`."""
