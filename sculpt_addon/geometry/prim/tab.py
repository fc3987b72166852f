"""The Build tab's view of a volume."""

import math
from typing import Any, NamedTuple

from .volume import CIRCLE, HALF_CIRCLE, HOLES, ROUND, SQUARE, STRAIGHT, TRIANGLE, ZIGZAG, Volume

Pair = tuple[float, float]

# In the order of LSL's PRIM_TYPE_* numbers: the profile and the path.
SHAPES = {
    "BOX": (SQUARE, STRAIGHT),
    "CYLINDER": (CIRCLE, STRAIGHT),
    "PRISM": (TRIANGLE, STRAIGHT),
    "SPHERE": (HALF_CIRCLE, ROUND),
    "TORUS": (CIRCLE, ROUND),
    "TUBE": (SQUARE, ROUND),
    "RING": (TRIANGLE, ROUND),
}

# Each control of a shape, in the tab's order, with the fields of Volume that it shows.
_PROFILE_RANGE, _PATH_RANGE = ("profile_begin", "profile_end"), ("path_begin", "path_end")
_HOLLOW = {"hollow": ("hollow",), "hollow_shape": ()}
_TWIST = {"twist": ("twist_begin", "twist_end")}
_STRAIGHT_CONTROLS = {
    "path_cut": _PROFILE_RANGE,
    **_HOLLOW,
    **_TWIST,
    "taper": ("scale_x", "scale_y"),
    "top_shear": ("shear_x", "shear_y"),
    "slice": _PATH_RANGE,
}
_SPHERE_CONTROLS: dict[str, tuple[str, ...]] = {
    "path_cut": _PATH_RANGE,
    **_HOLLOW,
    **_TWIST,
    "dimple": _PROFILE_RANGE,
}
_TORUS_CONTROLS = {
    "path_cut": _PATH_RANGE,
    **_HOLLOW,
    "skew": ("skew",),
    **_TWIST,
    "hole_size": ("scale_x", "scale_y"),
    "top_shear": ("shear_x", "shear_y"),
    "profile_cut": _PROFILE_RANGE,
    "taper": ("taper_x", "taper_y"),
    "radius_offset": ("radius_offset",),
    "revolutions": ("revolutions",),
}
CONTROLS: dict[str, dict[str, tuple[str, ...]]] = {
    **dict.fromkeys(("BOX", "CYLINDER", "PRISM"), _STRAIGHT_CONTROLS),
    "SPHERE": _SPHERE_CONTROLS,
    **dict.fromkeys(("TORUS", "TUBE", "RING"), _TORUS_CONTROLS),
}


class Tab(NamedTuple):
    """The controls' values, named as in `mesh.prim_add`. Those that the shape lacks have no effect."""

    shape: str = "BOX"
    path_cut: Pair = (0.0, 1.0)
    hollow: float = 0.0
    hollow_shape: str = "DEFAULT"
    twist: Pair = (0.0, 0.0)  # radians
    taper: Pair = (0.0, 0.0)
    top_shear: Pair = (0.0, 0.0)
    slice: Pair = (0.0, 1.0)
    dimple: Pair = (0.0, 1.0)
    profile_cut: Pair = (0.0, 1.0)
    hole_size: Pair = (1.0, 0.25)
    radius_offset: float = 0.0
    revolutions: float = 1.0
    skew: float = 0.0


def shape_of(volume: Volume) -> str:
    """The shape whose controls suit `volume`."""
    if volume.is_round:
        if volume.profile == HALF_CIRCLE or (volume.profile, volume.path_curve) == (CIRCLE, ZIGZAG):
            return "SPHERE"
        names = ("TORUS", "TUBE", "RING")
    else:
        names = ("CYLINDER", "BOX", "PRISM")
    if volume.profile in (CIRCLE, HALF_CIRCLE):
        return names[0]
    return names[2] if SQUARE < volume.profile < HALF_CIRCLE else names[1]


def to_tab(volume: Volume) -> Tab:
    """What the tab can show of `volume`, as stored. Pass `volume.limited()` for what is drawn."""
    shape = shape_of(volume)
    values: dict[str, Any] = {}
    for control, fields in CONTROLS[shape].items():
        start, slope = _conversion(shape, control)
        shown = tuple(round((getattr(volume, field) - start) / slope, 9) + 0.0 for field in fields)
        values[control] = shown[0] if len(shown) == 1 else shown
    values["hollow_shape"] = next((name for name, code in HOLES.items() if code == volume.hole), "DEFAULT")
    return Tab(shape, **values)


def from_tab(tab: Tab) -> Volume:
    """What the viewer stores when given these values: limited, then rounded."""
    return _overlay(_plain(tab.shape), tab).limited().rounded()


def edit(volume: Volume, before: Tab, after: Tab) -> Volume:
    """`volume` once the tab has gone from `before` to `after`.

    Whatever the change does not touch is kept, even if the tab cannot show it. A new shape starts afresh.
    """
    if before.shape != after.shape:
        return from_tab(after)
    old, new = _overlay(volume, before), _overlay(volume, after)
    was, now = zip(old, old.limited(), strict=True), zip(new, new.limited(), strict=True)
    rows = zip(volume, new.limited().rounded(), was, now, strict=True)
    return Volume._make(kept if first == second else changed for kept, changed, first, second in rows)


def within_limits(volume: Volume, tab: Tab) -> Tab:
    """`tab`, a view of `volume`, with the shape's controls held to the viewer's limits."""
    limited = to_tab(_overlay(volume, tab).limited())
    return tab._replace(**{control: getattr(limited, control) for control in CONTROLS[tab.shape]})


def has_hidden_values(volume: Volume) -> bool:
    """Whether `volume` holds anything that the tab's controls could not have set."""
    return from_tab(to_tab(volume)) != volume.rounded()


def _plain(shape: str) -> Volume:
    profile, path = SHAPES[shape]
    return Volume(profile_curve=profile, path_curve=path)


def _overlay(volume: Volume, tab: Tab) -> Volume:
    values: dict[str, Any] = {"profile_curve": volume.profile | HOLES[tab.hollow_shape]}
    for control, fields in CONTROLS[tab.shape].items():
        start, slope = _conversion(tab.shape, control)
        shown = getattr(tab, control)
        for index, field in enumerate(fields):
            values[field] = start + slope * (shown if len(fields) == 1 else shown[index])
    return volume._replace(**values)


def _conversion(shape: str, control: str) -> tuple[float, float]:
    """The stored value is start + slope x the control's."""
    is_straight = SHAPES[shape][1] == STRAIGHT
    if control == "twist":
        return 0, 1 / (math.pi if is_straight else math.tau)
    return (1, -1) if control == "taper" and is_straight else (0, 1)
