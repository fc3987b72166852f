"""Making a mesh of several pieces light. Nothing here knows of an uploader or a file format.

`triangles.Triangles` goes in and comes out. `lean.lean_mesh` takes the first two steps, which cannot be seen.

| Module | Takes away |
|---|---|
| `flat` | Vertices that change neither the shape, the UVs nor the shading |
| `buried` | Triangles inside another piece that is closed and opaque |
| `simplify` | All that it can while the surface stays within a distance of where it was |
"""
