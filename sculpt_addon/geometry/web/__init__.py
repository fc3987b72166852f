"""Turning copies of shapes into few, light draw calls. Y is up, and attributes have glTF's names.

| Module | Job |
|---|---|
| `primitive` | The arrays of one draw call |
| `ground`, `flat`, `buried` | Fewer triangles |
| `batches` | Which copies are merged, and which are instanced |
| `blending` | The order in which see-through faces are drawn |
"""
