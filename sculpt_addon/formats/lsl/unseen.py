"""What an imported prim holds that Blender does not show, and how much of that a script can set."""

from base64 import b64decode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from ..linkset import kept
from ..linkset.documents import id_in, number, parse_document
from ..linkset.extra_params import finite
from ..linkset.model import NO_ID, ORIGIN, Extras, Origin, Original, Part, Rotation, Summary, Vector
from ..linkset.object_xml import flags_of, groups_in
from ..linkset.seats import mirrored_point, mirrored_turn
from . import rules
from .particles import Particles, particle_list, read_particles
from .rules import Rule, rule

_PARTICLES, _SEATS, _CLICKS = "Particles", "Sit targets and their cameras", "Click actions and menu text"
_MEDIA, _MOTION = "Faces with media", "Vehicle and motion settings"
_SCRIPTED = "Touch, drop and sit settings that a script made"
# What no kit sets: the elements that hold each kind, and their values on a new box.
_NUMBERS = {
    "Sale and pay prices": {"ObjectSaleType": 0} | {f"PayPrice{n}": -2 for n in range(5)},
    _MOTION: {"Buoyancy": 0, "RotationAxisLocks": 0}
    | {f"{name}/{axis}": 0 for name in ("Force", "Torque") for axis in "XYZ"},
    _SCRIPTED: {"ScriptAccessPin": 0, "SitActRange": 0} | {f"StandTarget/{axis}": 0 for axis in "XYZ"},
}
_SWITCHES = ("AllowedDrop", "PassTouches", "PassCollisions", "VolumeDetectActive")
_BLOCKS = {
    "TaskInventory/TaskInventoryItem": "Scripts and other contents",
    "Shape/Media": _MEDIA,
    "Vehicle": _MOTION,
    "KeyframeMotion": _MOTION,
    "SOPAnims": "Animesh animations",
}
# The friction and bounce that come with each material, from stone to light.
_SURFACES = ((0.8, 0.4), (0.3, 0.4), (0.2, 0.7), (0.6, 0.5), (0.9, 0.3), (0.4, 0.7), (0.9, 0.95), (0, 0))
_PROBE = b"\x90\0\x09\0\0\0"  # the header of that block among the extra parameters


class Unseen(NamedTuple):
    key: str = ""  # the prim's UUID
    particles: Particles | None = None
    seat: tuple[Vector, Rotation] | None = None
    camera: tuple[Vector, Vector] | None = None  # a sitter's: where it is, and where it looks
    click_action: int = 0
    sit_text: str = ""
    touch_text: str = ""
    others: tuple[str, ...] = ()  # the kinds that no kit sets

    @property
    def clicks(self) -> tuple[int, str, str]:
        return self.click_action, self.sit_text, self.touch_text

    def kinds(self) -> list[str]:
        held = {_PARTICLES: self.particles, _SEATS: self.seat or self.camera, _CLICKS: any(self.clicks)}
        return [*(kind for kind, value in held.items() if value), *self.others]


def read_unseen(origins: Sequence[Origin | None], originals: Mapping[str, Original]) -> list[Unseen]:
    """For each prim, from the file that it was imported from."""
    documents = {}
    for key, document in {origin[:2] for origin in origins if origin and origin.key in originals}:
        root = parse_document(kept.read(originals[key], originals[key].documents[document].name))
        documents[key, document] = [[*_of_group(group)] for _, group in groups_in(root)]
    return [
        documents[origin[:2]][origin.group][origin.part] if origin and origin[:2] in documents else Unseen()
        for origin in origins
    ]


def unseen_rules(
    parts: Sequence[Part], unseen: Sequence[Unseen], names: Mapping[str, str]
) -> Iterator[list[Rule]]:
    """For each of a linkset's parts. `names` gives the inventory name of each asset that will be uploaded."""
    for index, (part, each) in enumerate(zip(parts, unseen, strict=True)):
        own = []
        if part.extras.material != Extras().material and part.extras.material in range(len(_SURFACES)):
            own.append(rule("PRIM_MATERIAL", str(part.extras.material)))
        if each.seat:
            seat = mirrored_point(part.extras, each.seat[0]), mirrored_turn(part.extras, each.seat[1])
            own.append(rule("PRIM_SIT_TARGET", "TRUE", *map(rules.vector, seat)))
        if each.camera:
            camera = (mirrored_point(part.extras, point) for point in each.camera)
            own.append(rule("llSetLinkCamera", *map(rules.vector, camera)))
        if each.particles:
            own.append(
                rule("llLinkParticleSystem", particle_list(each.particles, names, _target(index, unseen)))
            )
        if index == 0:  # where the script is; these calls reach no other prim
            own += [rule("llSetClickAction", str(each.click_action))] * bool(each.click_action)
            own += [rule("llSetSitText", rules.string(each.sit_text[:63]))] * bool(each.sit_text)
            own += [rule("llSetTouchText", rules.string(each.touch_text[:63]))] * bool(each.touch_text)
        yield own


def losses(parts: Sequence[Part], unseen: Sequence[Unseen]) -> list[str]:
    """What `unseen_rules` cannot set."""
    summary = Summary()
    for index, (part, each) in enumerate(zip(parts, unseen, strict=True)):
        note_left_out(summary, (kind for kind in each.others if kind != _MEDIA), part.name)  # as faces tell
        if any(own and own != roots for own, roots in zip(each.clicks, unseen[0].clicks, strict=True)):
            note_left_out(summary, [f"{_CLICKS} of child prims"], part.name)
        if each.particles and each.particles.target and not _target(index, unseen):
            summary.add("Particles that aim at something outside the build, left with no target", part.name)
    return summary.lines()


def note_left_out(summary: Summary, kinds: Iterable[str], name: str) -> None:
    for kind in kinds:
        summary.add(f"{kind}, which only an archive carries, left out", name)


def _target(index: int, unseen: Sequence[Unseen]) -> str | None:
    """The link at which that prim's particles aim. Duplicates share a UUID, so the nearest link is taken."""
    particles = unseen[index].particles
    links = [n for n, each in enumerate(unseen) if particles and each.key and each.key == particles.target]
    return str(min(links, key=lambda n: abs(n - index)) + (len(unseen) > 1)) if links else None


def _of_group(group: Element) -> Iterator[Unseen]:
    for index, part in enumerate(group.iter("SceneObjectPart")):
        others = [*_others(part), *[_MOTION] * (index == 0 and group.find("KeyframeMotion") is not None)]
        position, eye, focus = (
            tuple(_number(part, f"{name}/{axis}") for axis in "XYZ")
            for name in ("SitTargetPosition", "CameraEyeOffset", "CameraAtOffset")
        )
        turn = tuple(_number(part, f"SitTargetOrientation/{axis}", axis == "W") for axis in "XYZW")
        yield Unseen(
            id_in(part, "UUID"),
            read_particles(_block(part, "ParticleSystem")),
            (position, turn) if position != ORIGIN or any(turn[:3]) else None,
            (eye, focus) if any(eye + focus) else None,
            int(_number(part, "ClickAction")) % 256,
            part.findtext("SitName") or "",
            part.findtext("TouchName") or "",
            tuple(dict.fromkeys(others)),
        )


def _others(part: Element) -> Iterator[str]:
    yield from (kind for path, kind in _BLOCKS.items() if part.find(path) is not None)
    for kind, fields in _NUMBERS.items():
        if any(_number(part, path, usual) != usual for path, usual in fields.items()):
            yield kind
    if "true" in ((part.findtext(name) or "").strip().lower() for name in _SWITCHES):
        yield _SCRIPTED
    if {id_in(part, "SoundID"), id_in(part, "CollisionSound")} - {"", NO_ID}:
        yield "Sounds"
    friction, bounce = _SURFACES[int(_number(part, "Material", Extras().material)) % len(_SURFACES)]
    usual = {"Density": 1000, "GravityModifier": 1, "Friction": friction, "Bounce": bounce}
    if not np.allclose([_number(part, *field) for field in usual.items()], [*usual.values()], atol=1e-4):
        yield "Friction, density, bounce and gravity settings"
    if "TemporaryOnRez" in flags_of(part):
        yield "Temporary flags"
    if _PROBE in _block(part, "Shape/ExtraParams"):
        yield "Reflection probes"


def _number(part: Element, path: str, usual: float = 0) -> float:
    """A damaged value is no reason to refuse the prim."""
    with suppress(ValueError):
        if text := part.findtext(path):
            return finite([number(text)])[0]
    return float(usual)


def _block(part: Element, path: str) -> bytes:
    with suppress(ValueError):
        return b64decode(part.findtext(path) or "")
    return b""
