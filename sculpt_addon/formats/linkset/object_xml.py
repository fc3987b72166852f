"""Reading OpenSimulator's objects: both flavours, alone, coalesced or as a whole scene."""

from base64 import b64decode
from contextlib import suppress
from typing import Any
from uuid import UUID
from xml.etree.ElementTree import Element

from ...errors import FileError, LimitError, naming
from . import limits, placement
from .attachment_xml import read_attachment
from .documents import id_in, number
from .extra_params import finite, read_extra_params
from .face_fields import with_face_fields
from .materials import read_inline
from .model import (
    ORIGIN,
    PHYSICS_SHAPES,
    PRIM_CODE,
    Asset,
    Build,
    Extras,
    HoverText,
    Linkset,
    Origin,
    Part,
    Sculpt,
    Spin,
)
from .packed_volume import ELEMENTS, unpack_volume
from .texture_entry import read_faces

_SHAPE_ELEMENTS = (*ELEMENTS, "PCode", "State", "TextureEntry", "ExtraParams", "MatOvrd")
_PHYSICS_SHAPES = {str(number): name for number, name in enumerate(PHYSICS_SHAPES)}
FLAGS = {"Physics": 0x1, "Phantom": 0x400}


def groups_in(root: Element) -> list[tuple[Element, Element]]:
    """Each object's outer and inner element. They differ only in a coalesced object."""
    if root.tag == "SceneObjectGroup":
        outers = [root]
    else:
        inners = set(root.iterfind(".//SceneObjectGroup/SceneObjectGroup"))
        outers = [group for group in root.iter("SceneObjectGroup") if group not in inners]
    return [(outer, next(outer.iterfind("SceneObjectGroup"), outer)) for outer in outers]


class ObjectReader:
    """One for all the documents of a build, because most prims repeat another's shape."""

    def __init__(self, build: Build) -> None:
        self.build = build
        self.prim_count = 0
        self._text_bytes = 0
        self._shapes: dict[tuple[str | None, ...], dict[str, Any]] = {}

    def read(self, root: Element, document: Origin) -> list[Linkset]:
        """The members of a coalesced object stand at their offsets."""
        try:
            linksets = [
                self._offset(self.linkset(group, document._replace(group=number)), outer)
                for number, (outer, group) in enumerate(groups_in(root))
            ]
        except (ValueError, OverflowError) as error:
            raise FileError(f"a prim has a damaged value ({error!s:.80}). Save the build again") from error
        if not linksets and root.tag != "scene":
            raise FileError("it holds no SceneObjectGroup. Choose an OpenSimulator object")
        return linksets

    def linkset(self, group: Element, origin: Origin) -> Linkset:
        elements = list(group.iter("SceneObjectPart"))
        if not elements:
            raise FileError("an object has no prims. Save the build again")
        self.prim_count += len(elements)
        limits.check_prims(self.prim_count)
        root, *children = enumerate(elements)
        children.sort(key=lambda child: int(child[1].findtext("LinkNum") or 0) or limits.MAX_PRIMS)
        linkset = placement.linked(
            [self._part(element, Origin(*origin[:3], number)) for number, element in (root, *children)]
        )
        return linkset._replace(attachment=read_attachment(root[1], linkset, _numbers))

    def _offset(self, linkset: Linkset, outer: Element) -> Linkset:
        if "offsetx" not in outer.attrib:
            return linkset
        offset = [number(outer.get(f"offset{axis}")) for axis in "xyz"]
        return linkset._replace(position=placement.sound(offset, ORIGIN, linkset.name, self.build.summary))

    def _part(self, element: Element, origin: Origin) -> Part:
        position = "OffsetPosition" if origin.part else "GroupPosition"
        name, summary = element.findtext("Name") or "", self.build.summary
        shape = element.find("Shape")
        if shape is None:
            raise FileError(f"the prim {name!r:.70} has no Shape. Save the build again")
        key = (
            *map(shape.findtext, _SHAPE_ELEMENTS),
            *map(element.findtext, ("TextureAnimation", "Material")),
        )
        if key not in self._shapes:
            self._keep(*filter(None, key))
            with naming(f"the prim {name!r:.70}"):
                self._shapes[key] = _read_shape(shape, key[-2] or "", int(key[-1] or Extras().material))
        size = _numbers(element, "Scale") or _numbers(shape, "Scale") or (0.5, 0.5, 0.5)
        flags, physics_shape = flags_of(element), (element.findtext("PhysicsShapeType") or "").strip()
        sculpt = self._shapes[key]["sculpt"]
        part = Part(
            name=name,
            position=placement.sound(_numbers(element, position) or ORIGIN, ORIGIN, name, summary),
            rotation=placement.sound_rotation(
                _numbers(element, "RotationOffset", "XYZW") or (0,) * 4, name, summary
            ),
            size=placement.sound_size(size, name, summary),
            description=element.findtext("Description") or "",
            phantom="Phantom" in flags,
            physical="Physics" in flags,
            physics_shape=_PHYSICS_SHAPES.get(
                physics_shape, "CONVEX" if sculpt and sculpt.is_mesh else "PRIM"
            ),
            origin=origin,
            hover_text=_hover_text(element),
            spin=_spin(element),
            **self._shapes[key],
        )
        if not part.sculpt and (shape.findtext("SculptEntry") or "").strip().lower() == "true":
            part = part._replace(sculpt=_spelled_sculpt(shape))
        sculpt, assets = part.sculpt, self.build.assets
        if sculpt and sculpt.asset not in assets and (inline := shape.findtext("SculptData")):
            self._keep(inline)
            assets[sculpt.asset] = Asset(b64decode(inline), is_mesh=sculpt.is_mesh)
        self._keep(name, part.description, part.hover_text.text if part.hover_text else "")
        if element.find("DynAttrs") is not None:
            self.build.materials |= read_inline(element)
        return part

    def _keep(self, *texts: str) -> None:
        self._text_bytes += sum(map(len, texts))
        if self._text_bytes > limits.MAX_TEXT_BYTES:
            most = limits.MAX_TEXT_BYTES >> 20
            raise LimitError(f"its prims hold more text than the limit of {most} MB. Save the build in parts")


def _read_shape(shape: Element, animation: str, material: int) -> dict[str, Any]:
    """The fields of a Part that the Shape element decides."""
    texture_entry = b64decode(shape.findtext("TextureEntry") or "")
    extra_params = b64decode(shape.findtext("ExtraParams") or "")
    params = read_extra_params(extra_params)
    overrides = shape.findtext("MatOvrd") or ""
    pcode, state = int(shape.findtext("PCode") or PRIM_CODE), int(shape.findtext("State") or 0)
    return {
        "volume": unpack_volume({name: int(text) for name in ELEMENTS if (text := shape.findtext(name))}),
        "faces": with_face_fields(read_faces(texture_entry), extra_params, overrides, animation),
        **params._asdict(),
        "extras": Extras(texture_entry, extra_params, pcode, state, material),
    }


def _hover_text(part: Element) -> HoverText | None:
    if not (text := part.findtext("Text")):
        return None
    levels = finite(_readable(part, "Color", "RGBA") or (255,) * 4)
    *color, alpha = (min(max(level, 0), 255) / 255 for level in levels)
    return HoverText(text, tuple(color), alpha)


def _spin(part: Element) -> Spin | None:
    element = part.find("AngularVelocity")
    if element is None or [axis.text for axis in element] == ["0"] * 3:  # as on nearly every prim
        return None
    velocity = _readable(part, "AngularVelocity", "XYZ")
    return Spin(tuple(velocity)) if 0 < sum(map(abs, velocity)) < 1e30 else None


def _readable(part: Element, name: str, axes: str) -> list[float]:
    """Nothing if it is damaged, which is no reason to refuse the prim."""
    with suppress(ValueError):
        return _numbers(part, name, axes)
    return []


def flags_of(element: Element) -> list[str]:
    """They are written as names, or as a number if one has no name. Of a number, only FLAGS are given."""
    text = (element.findtext("Flags") or element.findtext("ObjectFlags") or "").strip()
    if text.isdecimal():
        return [name for name, bit in FLAGS.items() if int(text) & bit]
    return text.replace(",", " ").split()


def _spelled_sculpt(shape: Element) -> Sculpt | None:
    """OpenSimulator also takes a sculpt from the elements that repeat its block."""
    type_byte = int(shape.findtext("SculptType") or 0) % 256
    return Sculpt(str(UUID(id_in(shape, "SculptTexture"))), type_byte) if type_byte & 7 else None


def _numbers(parent: Element, name: str, axes: str = "XYZ") -> list[float]:
    element = parent.find(name)
    return [] if element is None else [number(element.findtext(axis)) for axis in axes]
