"""Web models: glTF that is light to fetch and to draw.

Prims, and what `reader` finds in the output of Blender's exporter, go into one `Scene` for `making`.
"""
