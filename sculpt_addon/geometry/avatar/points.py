"""Where the viewer's attachment points are on its skeleton at rest, with no shape slider moved.

In metres from the ground below the pelvis. The avatar faces +X with its arms held out, and its left is +Y.
"""

from typing import NamedTuple


class Point(NamedTuple):
    number: int  # as in files and in llAttachToAvatar
    name: str
    position: tuple[float, float, float] | None = None  # None for those on the screen
    degrees: tuple[float, float, float] = (0, 0, 0)  # about its own X, then Y, then Z

    @property
    def key(self) -> str:
        return self.name.upper().replace(" ", "_")


def _pair(left: int, right: int, name: str, x: float, y: float, z: float) -> tuple[Point, Point]:
    return Point(left, name.format("Left"), (x, y, z)), Point(right, name.format("Right"), (x, -y, z))


HEAD = (
    Point(2, "Skull", (-0.025, 0, 1.833), (0, 0, 90)),
    Point(17, "Nose", (0.075, 0, 1.733)),
    Point(11, "Mouth", (0.095, 0, 1.684)),
    Point(52, "Tongue", (0.081, 0, 1.686)),
    Point(47, "Jaw", (-0.001, 0, 1.713)),
    Point(12, "Chin", (0.095, 0, 1.643)),
    *_pair(13, 14, "{} Ear", -0.01, 0.08, 1.7),
    *_pair(48, 49, "Alt {} Ear", 0, 0.08, 1.73),
    *_pair(15, 16, "{} Eye", 0.073, 0.036, 1.762),
    *_pair(50, 51, "Alt {} Eye", 0.073, 0.036, 1.762),
)
BODY = (
    Point(39, "Neck", (-0.025, 0, 1.607)),
    Point(1, "Chest", (0.135, 0, 1.256), (0, 90, 90)),
    *_pair(29, 30, "{} Pec", 0.104, 0.082, 1.398),
    Point(9, "Spine", (-0.165, 0, 1.256), (0, -90, 90)),
    Point(28, "Stomach", (0.092, 0, 1.155)),
    Point(40, "Avatar Center", (0, 0, 1.067)),
    Point(10, "Pelvis", (0, 0, 0.917)),
    Point(53, "Groin", (0.064, 0, 0.97)),
    *_pair(45, 46, "{} Wing", -0.648, 0.63, 1.604),
    Point(43, "Tail Base", (-0.116, 0, 1.114)),
    Point(44, "Tail Tip", (-0.854, 0, 1.114)),
)
ARMS = (
    *_pair(3, 4, "{} Shoulder", -0.036, 0.085, 1.601),
    Point(20, "Left Upper Arm", (-0.026, 0.314, 1.511)),
    Point(18, "Right Upper Arm", (-0.026, -0.294, 1.531)),
    Point(21, "Left Forearm", (-0.036, 0.525, 1.521)),
    Point(19, "Right Forearm", (-0.036, -0.532, 1.521)),
    *_pair(5, 6, "{} Hand", -0.036, 0.697, 1.501),
    *_pair(41, 42, "{} Ring Finger", -0.052, 0.735, 1.528),
)
LEGS = (
    Point(25, "Left Hip", (0.034, 0.127, 1.026)),
    Point(22, "Right Hip", (0.034, -0.129, 1.026)),
    Point(26, "Left Upper Leg", (0.015, 0.093, 0.716)),
    Point(23, "Right Upper Leg", (0.017, -0.088, 0.716)),
    Point(27, "Left Lower Leg", (-0.011, 0.074, 0.274)),
    Point(24, "Right Lower Leg", (-0.011, -0.087, 0.273)),
    Point(7, "Left Foot", (0.116, 0.082, 0.006)),
    Point(8, "Right Foot", (0.116, -0.08, 0.006)),
    *_pair(54, 55, "{} Hind Foot", -0.32, 0.08, 0.006),
)
_SCREEN = ("Center 2", "Top Right", "Top", "Top Left", "Center", "Bottom Left", "Bottom", "Bottom Right")
HUD = tuple(Point(number, f"HUD {name}") for number, name in enumerate(_SCREEN, 31))

GROUPS = {"Head": HEAD, "Body": BODY, "Arms": ARMS, "Legs": LEGS, "Screen": HUD}
POINTS = {point.number: point for group in GROUPS.values() for point in group}


def opposite(point: Point) -> Point:
    """Its twin on the other side of the body, or else itself."""
    other = {"Left": "Right", "Right": "Left"}
    name = " ".join(other.get(word, word) for word in point.name.split())
    return next(each for each in POINTS.values() if each.name == name)
