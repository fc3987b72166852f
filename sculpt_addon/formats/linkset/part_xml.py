"""Writing a prim's element, whole or only where it differs from the one that was read."""

from base64 import b64encode
from collections.abc import Sequence
from functools import lru_cache
from typing import Any
from uuid import UUID, uuid4
from xml.etree.ElementTree import Element, SubElement

from ...geometry.prim.face_settings import FaceSettings
from ...geometry.prim.roles import face_roles
from ...geometry.prim.volume import Volume
from . import face_fields, permissions
from .documents import new_element, set_fields
from .extra_params import Params, as_byte, read_extra_params, write_extra_params
from .model import NO_ID, ORIGIN, PHYSICS_SHAPES, Extras, HoverText, Linkset, Part
from .object_xml import FLAGS, flags_of
from .packed_volume import pack_volume
from .seats import mirror_seat
from .texture_entry import write_faces

Fields = dict[str, Any]
_PROFILES = ("Circle", "Square", "IsometricTriangle", "EquilateralTriangle", "RightTriangle", "HalfCircle")
_HOLES = ("Same", "Circle", "Square", "Triangle")


def placed_parts(linkset: Linkset) -> list[Part]:
    """As XML has them: the root holds the turn of the whole."""
    return [linkset.parts[0]._replace(position=ORIGIN, rotation=linkset.rotation), *linkset.parts[1:]]


def new_part(part: Part) -> Element:
    """A simulator gives what is left out its default, and an object with no owner to the estate's."""
    identity = {"CreatorID": UUID(NO_ID), "UUID": uuid4(), "OwnerID": UUID(NO_ID)}
    masks = dict.fromkeys(permissions.PART_MASKS, permissions.ALL)
    element = new_element("SceneObjectPart", identity | part_fields(part) | masks | {"Flags": "None"})
    # As in-world, where a flexible prim cannot collide.
    set_flags(element, part.phantom or bool(part.flexi), part.physical)
    return element


def part_fields(part: Part) -> Fields:
    params = Params(part.sculpt, part.flexi, part.light, part.projector)
    text = part.hover_text or HoverText(color=ORIGIN)
    return {
        "Name": part.name,
        "Description": part.description,
        "Material": part.extras.material,
        "OffsetPosition": vector(part.position),
        "RotationOffset": vector(part.rotation),
        "Shape": _shape_fields(part.volume, part.faces, params, part.extras),
        "Scale": vector(part.size),
        "PhysicsShapeType": PHYSICS_SHAPES.index(part.physics_shape),
        "Color": dict(zip("RGBA", map(as_byte, (*text.color, text.alpha)), strict=True)),
        "Text": text.text,
        "AngularVelocity": vector(part.spin.velocity if part.spin else ORIGIN),
        "TextureAnimation": face_fields.animation_field(part.faces),
    }


def _fields_before(old: Part, new: Part) -> Fields:
    """A file has more faces than the shape. What it says of those is no difference."""
    return part_fields(old._replace(faces=old.faces[: len(new.faces)]) if new.volume == old.volume else old)


def is_same(old: Part, new: Part) -> bool:
    """As it would be stored."""
    has_same_flags = (old.phantom, old.physical, old.sides) == (new.phantom, new.physical, new.sides)
    has_same_flags &= not new.extras.reflection
    return old == new or (has_same_flags and _fields_before(old, new) == part_fields(new))


def patch_part(element: Element, old: Part, new: Part) -> None:
    """Change in the element, which was read as `old`, only what `new` has otherwise."""
    before, after = _fields_before(old, new), part_fields(new)
    changes = {name: value for name, value in after.items() if value != before[name]}
    shape = {name: value for name, value in after["Shape"].items() if value != before["Shape"].get(name)}
    shape |= {
        name: value
        for name, value in _echoes(changes | shape).items()
        if element.find(f"Shape/{name}") is not None
    }
    set_fields(element, changes | {"Shape": shape})
    if not (old.sculpt or new.sculpt) and (new.sides or new.volume != old.volume):
        had = face_roles(old.volume)
        if (sides := new.sides or face_roles(new.volume)) != had:
            face_fields.renumber_media(element, [had.index(side) if side in had else None for side in sides])
    if new.extras.reflection:
        mirror_seat(element, new.extras)
    set_flags(element, new.phantom or bool(new.flexi and not old.flexi), new.physical)


def _echoes(changes: Fields) -> Fields:
    """Fields of Shape that repeat those which changed, and that a simulator would prefer to them."""
    echoes = {"Scale": changes["Scale"]} if "Scale" in changes else {}
    if "ProfileCurve" in changes:
        hole, profile = divmod(changes["ProfileCurve"], 16)
        echoes |= {
            "ProfileShape": dict(enumerate(_PROFILES)).get(profile),
            "HollowShape": dict(enumerate(_HOLES)).get(hole),
        }
    return echoes | ({"SculptData": None} if "SculptTexture" in changes else {})


def set_flags(element: Element, phantom: bool, physical: bool) -> None:
    wanted = {name for name, is_on in (("Phantom", phantom), ("Physics", physical)) if is_on}
    if wanted == FLAGS.keys() & flags_of(element):
        return
    for tag in ("Flags", "ObjectFlags"):
        text = (element.findtext(tag) or "").strip()
        if text.isdecimal():
            set_fields(element, {tag: int(text) & ~sum(FLAGS.values()) | sum(FLAGS[name] for name in wanted)})
        elif tag == "Flags":
            others = [name for name in text.replace(",", " ").split() if name not in (*FLAGS, "None")]
            set_fields(element, {tag: " ".join([*others, *sorted(wanted)]) or "None"})


def link(parts: Sequence[Element], position: Sequence[float]) -> None:
    """Make these prims one object, in this order."""
    first = uuid4().int % 2**30 + 1
    for index, part in enumerate(parts):
        numbers = {"LocalId": first + index, "LinkNum": index + (len(parts) > 1), "ParentID": index and first}
        set_fields(part, numbers | {"GroupPosition": vector(position)})


def group_element(
    parts: Sequence[Element], others: Sequence[Element], for_inventory: bool = False
) -> Element:
    """In the xml2 flavour of regions, or in the one for inventory, which wraps each prim."""
    group = Element("SceneObjectGroup")
    (SubElement(group, "RootPart") if for_inventory else group).append(parts[0])
    children = SubElement(group, "OtherParts")
    for part in parts[1:]:
        (SubElement(children, "Part") if for_inventory else children).append(part)
    group.extend(others)
    return group


def is_bare_xml2(data: bytes, parts: int) -> bool:
    """Whether the document is one object of this many prims, written as a simulator writes a region's."""
    is_bare = data.startswith(b"<SceneObjectGroup><SceneObjectPart") and data.endswith(b"</SceneObjectGroup>")
    return (
        is_bare
        and data.count(b"<SceneObjectPart") == data.count(b"</SceneObjectPart>") == parts
        and b"<Part>" not in data
    )


def wrapped_for_inventory(data: bytes) -> bytes:
    """Of a document that `is_bare_xml2`."""
    for tag, wrapped in (
        (b"<SceneObjectPart", b"<%s><SceneObjectPart"),
        (b"</SceneObjectPart>", b"</SceneObjectPart></%s>"),
    ):
        before, first, *rest = data.split(tag)
        data = (wrapped % b"Part").join([before + wrapped % b"RootPart" + first, *rest])
    return data


def new_parts(linkset: Linkset) -> list[Element]:
    link(parts := [*map(new_part, placed_parts(linkset))], linkset.position)
    return parts


@lru_cache(maxsize=4096)
def _shape_fields(
    volume: Volume,
    faces: tuple[FaceSettings, ...],
    params: Params,
    extras: Extras,
) -> Fields:
    extra_params = write_extra_params(params, [face.pbr_id for face in faces], extras.extra_params)
    (_, flexi, light, _), sculpt = read_extra_params(extra_params), params.sculpt  # in the stored steps
    fields = {
        **pack_volume(volume),
        "TextureEntry": b64encode(write_faces(faces, extras.texture_entry)).decode(),
        "ExtraParams": b64encode(extra_params).decode(),
        "PCode": extras.pcode,
        "State": extras.state,
        "SculptTexture": UUID(sculpt.asset if sculpt else NO_ID),
        "SculptType": sculpt.type_byte if sculpt else 0,
    }
    if flexi:
        fields |= {f"Flexi{name.title()}": getattr(flexi, name) for name in flexi._fields if name != "force"}
        fields |= {f"FlexiForce{axis}": value for axis, value in vector(flexi.force).items()}
    if light:
        fields |= {f"LightColor{name}": value for name, value in zip("RGB", light.color, strict=True)}
        fields |= {f"Light{name.title()}": getattr(light, name) for name in light._fields[1:]}
    entries = {"FlexiEntry": bool(flexi), "LightEntry": bool(light), "SculptEntry": bool(sculpt)}
    return fields | entries | {"MatOvrd": face_fields.overrides_field(faces)}


def vector(values: Sequence[float]) -> dict[str, float]:
    return dict(zip("XYZW", map(float, values), strict=False))
