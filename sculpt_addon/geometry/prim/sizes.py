"""How large and small Second Life lets a build be. Lengths are metres."""

SMALLEST_SIDE = 0.01
LARGEST_SIDE = 64.0
MOST_LINKED = 256  # prims
LINK_SPAN = 54.0
