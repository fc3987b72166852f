"""Which faces a prim has. A face's number is its place in the list of roles."""

import math

from .tab import shape_of
from .volume import CIRCLE, HALF_CIRCLE, SQUARE, Volume

_STRAIGHT = {"END_CAP": "Top", "BEGIN_CAP": "Bottom", "PROFILE_BEGIN": "Cut Begin", "PROFILE_END": "Cut End"}
_ROUND = {
    "END_CAP": "Path End",
    "BEGIN_CAP": "Path Begin",
    "PROFILE_BEGIN": "Profile Begin",
    "PROFILE_END": "Profile End",
}
_DIMPLES = {"PROFILE_BEGIN": "Dimple Begin", "PROFILE_END": "Dimple End"}
_OUTER_NAMES = {
    "BOX": ("Side -Y", "Side +X", "Side +Y", "Side -X"),
    "PRISM": ("Side +Y", "Side -X", "Side -Y"),
    "TUBE": ("Outer Wall", "Side -X", "Inner Wall", "Side +X"),
    "RING": ("Inner Cone", "Side +X", "Outer Cone"),
}


def face_roles(volume: Volume) -> tuple[str, ...]:
    """From END_CAP, OUTER_0 to OUTER_3, HOLLOW, BEGIN_CAP, PROFILE_BEGIN and PROFILE_END, in that order."""
    volume = volume.limited()
    roles = [f"OUTER_{side}" for side in outer_sides(volume)]
    if volume.hollow > 0:
        roles.append("HOLLOW")
    if is_path_open(volume):
        roles = ["END_CAP", *roles, "BEGIN_CAP"]
    if is_profile_open(volume):
        roles += ["PROFILE_BEGIN", "PROFILE_END"]
    return tuple(roles)


def face_names(volume: Volume) -> dict[str, str]:
    """Each role, in order, with what a builder would call that side."""
    shape = shape_of(volume)
    names = {f"OUTER_{side}": name for side, name in enumerate(_OUTER_NAMES.get(shape, ["Outside"]))}
    names |= {"HOLLOW": "Hollow"} | (_ROUND if volume.is_round else _STRAIGHT)
    if shape == "SPHERE":
        names |= _DIMPLES
    return {role: names[role] for role in face_roles(volume)}


def outer_sides(volume: Volume) -> range:
    """The sides of a limited volume's profile that its cut leaves."""
    if volume.profile in (CIRCLE, HALF_CIRCLE):
        return range(1)
    count = 4 if volume.profile == SQUARE else 3
    first = math.floor(volume.profile_begin * count + 1e-4)
    return range(first, math.floor(volume.profile_end * count + 0.999 + 1e-9))


def is_profile_open(volume: Volume) -> bool:
    """Whether a limited volume has cut faces. A hairline cut has none."""
    span = round(volume.profile_end - volume.profile_begin, 6)
    return (span < 1 or volume.hollow > 0) if volume.profile == HALF_CIRCLE else span < 0.99


def is_path_open(volume: Volume) -> bool:
    """Whether a limited volume has caps."""
    unevenness = max(map(abs, (volume.skew, volume.taper_x, volume.taper_y, volume.radius_offset)))
    return (
        not volume.is_round
        or volume.path_end - volume.path_begin < 1
        or volume.twist_begin != volume.twist_end
        or unevenness > 0.001
    )
