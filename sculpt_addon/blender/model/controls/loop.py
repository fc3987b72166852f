"""A loop's controls."""

import math
from collections.abc import Callable
from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty

from ...core.properties import control

_SPACINGS = (
    ("CHORD", "Straight Line", "The same straight distance from each piece to the next", 0),
    ("ARC", "Arc Length", "The same distance along the ellipse from each piece to the next", 1),
    ("ANGLE", "Angle", "Equal steps of the ellipse's angle, which bunches pieces at its ends", 2),
)
_WRAPS = (
    (
        "CLOTH",
        "Cloth",
        "Cut the skirt from the picture like printed cloth: undistorted, seamed at the back",
        0,
    ),
    ("BAND", "Band", "Bend the picture to follow waist and hem. Only Join to Mesh shows it exactly", 1),
)
_FLARE = {"subtype": "ANGLE", "min": -math.pi, "max": math.pi, "soft_min": -0.5, "soft_max": math.pi / 2}
_TURN = {"subtype": "EULER", "min": -math.tau, "max": math.tau, "step": 100}
_LENGTH = {"unit": "LENGTH", "max": 10_000, "step": 0.2, "precision": 4}

_CONTROLS: dict[str, tuple[Callable[..., Any], str, str, dict[str, Any]]] = {
    "count": (
        IntProperty,
        "Count",
        "How many pieces go round the loop",
        {"default": 12, "min": 1, "soft_min": 3, "soft_max": 255},
    ),
    "gap": (
        FloatProperty,
        "Gap",
        "The distance from each piece's origin to the next; the count follows. Zero leaves the count to you",
        {"min": 0, **_LENGTH, "step": 0.05},
    ),
    "radii": (
        FloatVectorProperty,
        "Radii",
        "From the centre to the front (X) and to the side (Y)",
        {"default": (1, 1), "size": 2, "subtype": "XYZ", "min": 0, "soft_min": 0.001, **_LENGTH},
    ),
    "arc": (
        FloatProperty,
        "Arc",
        "How much of the ellipse has pieces. A part of it is centred on the front",
        {"default": math.tau, "subtype": "ANGLE", "min": 0, "max": math.tau, "step": 100},
    ),
    "spacing": (EnumProperty, "Spacing", "What is equal between neighbours", {"items": _SPACINGS}),
    "flare": (FloatProperty, "Flare", "Swing each piece outwards about its top edge", {**_FLARE, "step": 50}),
    "use_back_flare": (BoolProperty, "Separate Back Flare", "Give the back a flare of its own", {}),
    "back_flare": (
        FloatProperty,
        "Back Flare",
        "The flare at the back, which blends into the front's round the sides",
        {**_FLARE, "step": 50},
    ),
    "poof": (
        FloatProperty,
        "Poof",
        "A bell's fullness: stand out at the waist, then curve down to the flare at the hem",
        {"subtype": "FACTOR", "min": 0, "max": 1},
    ),
    "tiers": (
        IntProperty,
        "Tiers",
        "With poof, how many shorter pieces stand in for each one, to follow the curve",
        {"default": 3, "min": 1, "max": 8},
    ),
    "bend": (
        FloatProperty,
        "Bend",
        "How far the front and the back dip below the sides, like a saddle",
        {"min": -10_000, **_LENGTH},
    ),
    "upright": (
        BoolProperty,
        "Upright",
        "Let pieces hang straight instead of following the bend's slope",
        {},
    ),
    "turn": (
        FloatVectorProperty,
        "Turn",
        "Rotate every piece in place. X points out of the loop, Y along it and Z up",
        _TURN,
    ),
    "alternate_turn": (
        FloatVectorProperty,
        "Alternate Turn",
        "Rotate every second piece further. 90° about Y makes a chain",
        _TURN,
    ),
    "fit": (
        BoolProperty,
        "Fit Panels",
        "Keep each prim's width and taper such that neighbours meet at waist and hem",
        {},
    ),
    "overlap": (
        FloatProperty,
        "Overlap",
        "How much wider than its place each fitted panel is: 0.1 is a tenth. Less than zero leaves slits",
        {"min": -0.9, "max": 2, "soft_min": 0, "soft_max": 0.5, "step": 1},
    ),
    "wrap": (EnumProperty, "Wrap", "How the picture is laid on the skirt", {"items": _WRAPS}),
    "picture_repeats": (
        IntProperty,
        "Repeats",
        "How many times the picture goes into the skirt's width",
        {"default": 1, "min": 1, "max": 100},
    ),
}
LENGTH = control(
    FloatProperty, "Length", "From waist to hem", unit="LENGTH", min=0.01, max=64, step=1, options=set()
)
FLEXIBLE = control(
    BoolProperty, "Flexible", "Hang the panels from the waist, to droop and sway in-world", options=set()
)
LOOP_CONTROLS = {
    key: control(kind, name, tip, options=set(), **limits)
    for key, (kind, name, tip, limits) in _CONTROLS.items()
}
