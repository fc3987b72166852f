"""A file names a face's materials by id. Between that, and faces that hold their materials' values."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any
from uuid import NAMESPACE_OID, UUID, uuid5
from xml.etree.ElementTree import Element, tostring

import llsd

from ...errors import PrimwrightError
from ...geometry.prim.face_settings import BLANK_FACE, MATERIAL, FaceSettings, Pbr, has_material
from . import pbr_material
from .binary_llsd import interpreting
from .documents import parse_document
from .legacy_material import material_bytes, read_material
from .model import BLANK_PBR, Build, Part

Faces = tuple[FaceSettings, ...]
_MOST_BYTES = 1 << 16
_NO_MATERIAL: dict[str, Any] = {field: getattr(BLANK_FACE, field) for field in MATERIAL}
_PLAIN = material_bytes(BLANK_FACE)


class Materials:
    def __init__(self, asset: Callable[[str], bytes | None]) -> None:
        self._asset = asset
        self.new: dict[str, bytes] = {}  # the assets that `packed` has made, by id
        self.legacy, self.pbr, self.packed = cache(self._legacy), cache(self._pbr), cache(self._packed)

    def resolved(self, face: FaceSettings) -> FaceSettings:
        """With the values of those materials that can be read."""
        values = (face.material_id and self.legacy(face.material_id)) or {}
        return face._replace(**values, pbr=self.pbr(face.pbr_id, face.pbr_override))

    def legacy_asset(self, key: str) -> bytes:
        """Empty if it is missing or damaged."""
        return self.new.get(key) or (self._data(key) if self.legacy(key) else b"")

    def _legacy(self, key: str) -> dict[str, Any] | None:
        with suppress(PrimwrightError), interpreting("material"):
            return read_material(_llsd_of(parse_document(self._data(key))))
        return None

    def _pbr(self, key: str, override: str = "") -> Pbr | None:
        with suppress(PrimwrightError), interpreting("material"):
            base = Pbr() if key == BLANK_PBR else pbr_material.read_asset(self._data(key))
            return pbr_material.overridden(base, override)
        return None

    def _data(self, key: str) -> bytes:
        return ((key and self._asset(key)) or b"")[:_MOST_BYTES]

    def _packed(self, faces: Faces, holds_assets: bool = True) -> Faces:
        """The reverse of `resolved`. An id stays for as long as it stands for the face's values."""
        return tuple(
            face._replace(
                **_NO_MATERIAL, pbr=None, **self._legacy_id(face), **self._pbr_id(face, holds_assets)
            )
            if face.pbr or has_material(face)
            else face
            for face in faces
        )

    def _legacy_id(self, face: FaceSettings) -> dict[str, Any]:
        data, imported = material_bytes(face), self.legacy(face.material_id)
        if not has_material(face) or (imported and data == material_bytes(FaceSettings(**imported))):
            return {}
        return {"material_id": "" if data == _PLAIN else self._add(data)}

    def _pbr_id(self, face: FaceSettings, holds_assets: bool) -> dict[str, Any]:
        imported = self.pbr(face.pbr_id, face.pbr_override)
        if face.pbr is None or (imported and not pbr_material.override_text(imported, face.pbr)):
            return {}
        key, base = face.pbr_id, self.pbr(face.pbr_id)
        if base is None and holds_assets:
            key = self._add(data := pbr_material.asset_bytes(face.pbr))
            base = pbr_material.read_asset(data)
        override = pbr_material.override_text(base or Pbr(), face.pbr)
        return {"pbr_id": key if base else BLANK_PBR, "pbr_override": override}

    def _add(self, data: bytes) -> str:
        self.new[key := content_id(data)] = data
        return key


def content_id(data: bytes) -> str:
    """The same bytes always get the same id, so that loading them twice stores them once."""
    return str(uuid5(NAMESPACE_OID, data.hex()))


def file_ending(data: bytes) -> str:
    return "material.xml" if data.endswith(b"</llsd>") else "prmat.dat"


def lost_materials(faces: Faces, materials: Materials) -> list[str]:
    """The ids of those that are missing or damaged."""
    legacy = [
        face.material_id for face in faces if face.material_id and not materials.legacy(face.material_id)
    ]
    return legacy + [face.pbr_id for face in faces if face.pbr_id and not face.pbr]


def resolve_materials(build: Build) -> None:
    """Give every face the values of its materials, where they can be read."""
    materials = Materials(build.materials.get)

    shared = {
        id(part.faces): part.faces for each in build.linksets for part in each.parts
    }  # quicker than by value
    resolved = {
        key: tuple(map(materials.resolved, faces))
        for key, faces in shared.items()
        if any(face.material_id or face.pbr_id for face in faces)
    }

    def part_with(part: Part) -> Part:
        return part._replace(faces=faces) if (faces := resolved.get(id(part.faces))) else part

    if resolved:
        build.linksets = [each._replace(parts=tuple(map(part_with, each.parts))) for each in build.linksets]


def read_inline(part: Element) -> dict[str, bytes]:
    """The legacy materials that a prim holds itself, as old simulators saved them."""
    if (root := part.find("DynAttrs/llsd")) is not None:
        with suppress(PrimwrightError), interpreting("material"):
            pairs = _llsd_of(root)["OpenSim"]["Materials"]["Materials"]
            return {str(pair["ID"]).lower(): llsd.format_xml(pair["Material"]) for pair in pairs}
    return {}


def write_inline(part: Element, materials: dict[str, bytes]) -> None:
    """The one way in which object XML brings legacy materials. Simulators still read it."""
    holder = part.find("DynAttrs")
    stores, held = {}, read_inline(part) | materials
    if holder is None:
        part.append(holder := Element("DynAttrs"))
    with suppress(PrimwrightError), interpreting("prim"):
        stores = dict(_llsd_of(holder[0]))
    pairs = [{"ID": UUID(key), "Material": _llsd_of(parse_document(data))} for key, data in held.items()]
    stores["OpenSim"] = stores.get("OpenSim", {}) | {"Materials": {"Materials": pairs}}
    holder[:] = [parse_document(llsd.format_xml(stores))]


def _llsd_of(root: Element) -> Any:
    return llsd.parse_xml(tostring(root))
