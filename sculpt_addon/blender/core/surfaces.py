"""The kinds of object that can give a mesh. Apart from `meshes`, which start-up does not import."""

SURFACE_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}
