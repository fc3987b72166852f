"""Face maps: named sets of faces, with each face in at most one."""
