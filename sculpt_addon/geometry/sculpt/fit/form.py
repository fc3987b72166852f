"""The ways in which a grid can be joined to itself."""

from enum import Enum


class Form(Enum):
    """Each value is the stitching that draws the form."""

    BALL = "SPHERE", 2
    RING = "TORUS", 0
    TUBE = "CYLINDER", 0
    BOWL = "CYLINDER", 1
    SHEET = "PLANE", 0

    def __init__(self, stitching: str, poles: int) -> None:
        self.stitching = stitching
        self.poles = poles  # the first row is one point, then the last too
        self.wraps_across = stitching != "PLANE"
        self.wraps_up = stitching == "TORUS"
