"""One prim, sculpt or uploaded mesh: between a `Part` and an object."""
