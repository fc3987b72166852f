"""The controls of the viewer's Object tab."""

import math

from bpy.props import EnumProperty, FloatProperty, FloatVectorProperty, IntProperty

from ....geometry.prim.tab import SHAPES, Tab
from ....geometry.prim.volume import HOLES
from ...core.properties import Control, control

LOD_ITEMS = (
    ("HIGH", "High", "What the viewer draws close up"),
    ("MEDIUM", "Medium", "What the viewer draws a little way off"),
    ("LOW", "Low", "What the viewer draws far off"),
    ("LOWEST", "Lowest", "What the viewer draws at the greatest distance"),
)
SHAPE_ITEMS = [
    (name, name.title(), tip, icon, list(SHAPES).index(name))
    for name, tip, icon in (
        ("BOX", "A square swept along a straight line", "MESH_CUBE"),
        ("CYLINDER", "A circle swept along a straight line", "MESH_CYLINDER"),
        ("PRISM", "A triangle swept along a straight line", "MESH_CONE"),
        ("SPHERE", "A half circle turned about X", "MESH_UVSPHERE"),
        ("TORUS", "A circle swept round X", "MESH_TORUS"),
        ("TUBE", "A square swept round X", "MESH_CIRCLE"),
        ("RING", "A triangle swept round X", "PROP_OFF"),
    )
]
LODS = (*LOD_ITEMS, ("CUSTOM", "Custom", "Finer than the viewer draws it, for rendering or mesh upload"))
_HOLE_TIPS = {
    "DEFAULT": "The same shape as the outside",
    "CIRCLE": "A round hollow",
    "SQUARE": "A square hollow",
    "TRIANGLE": "A triangular hollow",
}
CUTS = ("path_cut", "slice", "dimple", "profile_cut")


def _number(key: str, name: str, tip: str, low: float, high: float, **more: object) -> Control:
    default = Tab._field_defaults[key]
    options = {"default": default, "min": low, "max": high, "step": 1, "precision": 3 if key in CUTS else 2}
    if isinstance(default, tuple):
        return control(FloatVectorProperty, name, tip, size=2, **options | more)
    return control(FloatProperty, name, tip, **options | more)


_NUMBERS = (
    ("path_cut", "Path Cut", "Where the prim begins and ends, going round its axis", 0, 1),
    ("hollow", "Hollow", "The width of the hollow, as a share of the prim's", 0, 0.95),
    ("taper", "Taper", "Narrow the end in X and Y; negative narrows the beginning", -1, 1),
    ("top_shear", "Top Shear", "Slide the top sideways in X and Y", -0.5, 0.5),
    ("slice", "Slice", "Where a box, cylinder or prism begins and ends, from bottom to top", 0, 1),
    ("dimple", "Dimple", "Where a sphere begins and ends, from pole to pole", 0, 1),
    ("profile_cut", "Profile Cut", "Where the cross-section of a torus, tube or ring begins and ends", 0, 1),
    ("hole_size", "Hole Size", "The size of the cross-section in X and Y; Y is at most 0.5", 0.05, 1),
    ("radius_offset", "Radius", "Spiral inwards; hole size and taper limit how far", -1, 1),
    ("revolutions", "Revolutions", "How many times the path goes round; more than one forces a skew", 1, 4),
    ("skew", "Skew", "Pull the path's two ends apart along the axis", -0.95, 0.95),
)
PRIM_CONTROLS = {row[0]: _number(*row) for row in _NUMBERS} | {
    "twist": _number(
        "twist",
        "Twist",
        "The turn at the beginning and the end: up to 180° on a box, cylinder or prism, 360° on the others",
        -math.tau,
        math.tau,
        subtype="EULER",
        step=900,
        precision=1,
    ),
    "shape": control(EnumProperty, "Shape", "The building block type", items=SHAPE_ITEMS),
    "hollow_shape": control(
        EnumProperty,
        "Hollow Shape",
        "The shape of the hollow",
        items=[(name, name.title(), f"{_HOLE_TIPS[name]} (PRIM_HOLE_{name})") for name in HOLES],
    ),
    "lod": control(EnumProperty, "Detail", "How finely the prim is drawn", items=LODS),
    "segments": control(
        IntProperty,
        "Segments",
        "The segments in a circle at Custom detail; High has 24",
        **{"default": 64, "min": 6, "soft_min": 24, "soft_max": 128, "max": 256},
    ),
    "size": control(
        FloatVectorProperty,
        "Size",
        "The prim's size in metres, whatever its parents and the scene's units",
        **{"subtype": "XYZ", "default": (0.5, 0.5, 0.5), "precision": 3},
        **{"min": 0.0001, "soft_min": 0.01, "soft_max": 64, "max": 100_000},
    ),
}


HOLLOW_PERCENT = control(  # in the tab's unit
    FloatProperty,
    "Hollow",
    "The width of the hollow; a square one in a round or triangular prim is at most 70%",
    **{"subtype": "PERCENTAGE", "min": 0, "max": 95, "precision": 1},
    get=lambda owner: 100 * owner.hollow,
    set=lambda owner, percent: setattr(owner, "hollow", percent / 100),
)
