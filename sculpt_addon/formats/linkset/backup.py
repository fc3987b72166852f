"""Reading viewers' backups: Firestorm's OXP, and the two dialects of LLSD XML."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from uuid import uuid4
from xml.etree.ElementTree import Element, tostring

import llsd

from ...errors import FileError
from ...geometry.prim.face_settings import FaceSettings, Pbr
from ...geometry.prim.volume import Volume
from . import kept, limits, part_xml, placement
from .backup_fields import ASSET_TYPES, item_fields, prim_fields
from .binary_llsd import inflate, interpreting, parse_binary
from .documents import document_bytes, new_element, plain_text, set_fields
from .llsd_values import real, share, uuid, whole
from .materials import content_id
from .model import (
    BLANK_PBR,
    ORIGIN,
    PHYSICS_SHAPES,
    PLYWOOD,
    UNTURNED,
    Asset,
    Build,
    Document,
    Extras,
    Flexi,
    Light,
    Origin,
    Original,
    Part,
    Projector,
    Sculpt,
    Summary,
)
from .object_xml import FLAGS
from .pbr_material import override_text, read_gltf
from .texture_entry import MOST_FACES, PLANAR_BIT

Map = dict[str, Any]


def read_oxp(data: bytes, original: Original) -> Build:
    with interpreting("backup"):
        most = min(limits.MAX_FILE_BYTES, limits.ALLOWANCE_BYTES // 2 + limits.MAX_BACKUP_RATIO * len(data))
        backup, _ = parse_binary(inflate(data, most).removeprefix(b"<?llsd/binary?>\n"), limits.MAX_VALUES)
        limits.check_prims(sum(map(len, backup["linkset"])))
        reader = _Reader(original, backup.get("inventory") or {})
        for ids in filter(None, backup["linkset"]):
            reader.add_linkset([{"id": key} | backup["prim"][str(key)] for key in ids])
        for key, asset in (backup.get("asset") or {}).items():
            if asset.get("type") in ASSET_TYPES and isinstance(asset.get("data"), bytes):
                reader.add_asset(_id(key), asset)
    return reader.build


def read_llsd_xml(root: Element, original: Original) -> Build:
    reader = _Reader(original, {})
    with interpreting("backup"):
        backup = llsd.parse_xml(tostring(root))
        if not isinstance(backup, dict) or not backup.keys() & {"Objects", "data"}:
            raise FileError("this LLSD file is not a backup of objects. Choose one that a viewer exported")
        for entry in backup.get("Objects") or ():
            if prims := entry["Object"]:
                reader.add_linkset(prims, _offset(entry, reader.build.summary))
        for entry in backup.get("data") or ():
            if entry["group_body"]:
                reader.add_linkset(_root_first(entry))
    limits.check_prims(reader.build.prim_count)
    return reader.build


class _Reader:
    """Keeps the backup as the files that a simulator would have saved for it."""

    def __init__(self, original: Original, items: Map) -> None:
        self.build, self.original, self.items = Build(is_loose=True), original, items
        self.files: dict[str, bytes] = {}
        original.kind, original.files = "backup", self.files

    def add_linkset(self, prims: Sequence[Map], offset: Sequence[float] = ORIGIN) -> None:
        document = Origin(self.original.key, len(self.original.documents))
        parts = [
            self._with_materials(_part(prim, self.build.summary), prim)._replace(
                origin=document._replace(part=n)
            )
            for n, prim in enumerate(prims)
        ]
        (linkset,) = placement.moved([placement.linked(parts)], offset)
        elements = part_xml.new_parts(linkset)
        for element, prim in zip(elements, prims, strict=True):
            self._complete(element, prim)
        self.build.linksets.append(linkset)
        self.original.documents.append(Document(name := f"objects/{document.document}.xml"))
        self._keep(name, document_bytes(part_xml.group_element(elements, [])))

    def add_asset(self, key: str, asset: Map) -> None:
        self._keep(f"assets/{key}_{ASSET_TYPES[asset['type']][2]}", asset["data"])
        if asset["type"] in ("texture", "mesh"):
            name = plain_text(asset.get("name") or "")
            self.build.assets[key] = Asset(asset["data"], name, is_mesh=asset["type"] == "mesh")

    def _complete(self, element: Element, prim: Map) -> None:
        key = uuid(prim["id"]) if re.fullmatch(kept.ID, str(prim.get("id"))) else uuid4()
        set_fields(element, prim_fields(prim) | {"UUID": key})
        items = [self.items.get(str(key), {}) for key in prim.get("content") or ()]
        contents = Element("TaskInventory")
        for item in (*items, *(prim.get("inventory") or ())):
            if item.get("type") in ASSET_TYPES and uuid(item.get("asset_id")).int:
                contents.append(new_element("TaskInventoryItem", item_fields(item, key)))
            else:
                name = plain_text(item.get("name") or "")
                self.build.summary.add("Contents that the backup names but does not hold", name)
        element.extend([contents] * (len(contents) > 0))

    def _with_materials(self, part: Part, prim: Map) -> Part:
        """A backup does not say whose they are. Firestorm hands them out from face 0."""
        faces = list(part.faces)
        for number, material in enumerate((prim.get("materials") or [])[: len(faces)]):
            data = llsd.format_xml(material)
            faces[number] = faces[number]._replace(material_id=(key := content_id(data)))
            self.build.materials[key] = data
            self._keep(f"assets/{key}_material.xml", data)
        return part._replace(faces=tuple(faces))

    def _keep(self, name: str, data: bytes) -> None:
        self.files[name] = kept.pack(name, data)


def _offset(entry: Map, summary: Summary) -> Sequence[float]:
    return placement.sound(entry.get("ObjectPos", ORIGIN), ORIGIN, "ObjectPos", summary)


def _root_first(entry: Map) -> list[Map]:
    """The `data` dialect keeps its prims in a map, and the root's place outside it."""
    root, *children = sorted(entry["group_body"].values(), key=lambda prim: bool(prim.get("parent")))
    place = {name: entry[f"root_{name}"] for name in ("position", "rotation") if f"root_{name}" in entry}
    return [root | place, *children]


def _part(prim: Map, summary: Summary) -> Part:
    name = plain_text(prim.get("name", "Object") or "")
    entries = (prim.get("texture") or prim.get("textures") or [])[:MOST_FACES]
    faces = tuple(map(_face, entries))
    if any(
        entry.get("gltf_override") and not face.pbr_id for entry, face in zip(entries, faces, strict=True)
    ):
        summary.add("PBR materials, which a backup does not hold, drawn as their plain textures", name)
    if not faces:
        summary.add("Prims that the viewer was not allowed to export, drawn as plywood", name)
    flags = whole(prim.get("flags"))
    return Part(
        name=name,
        position=placement.sound(prim.get("position", ORIGIN), ORIGIN, name, summary),
        rotation=placement.sound_rotation(prim.get("rotation", UNTURNED), name, summary),
        size=placement.sound_size(prim["scale"], name, summary),
        volume=_volume(prim["volume"]) if "volume" in prim else Volume(),
        faces=faces or (FaceSettings(texture_id=PLYWOOD),) * MOST_FACES,
        sculpt=_sculpt(prim),
        flexi=_flexi(prim["flexible"]) if prim.get("flexible") else None,
        description=plain_text(prim.get("description") or ""),
        light=_light(prim["light"]) if prim.get("light") else None,
        projector=_projector(prim["light_texture"]) if prim.get("light_texture") else None,
        extras=Extras(material=_byte(prim.get("material", Extras().material))),
        phantom=bool(flags & FLAGS["Phantom"] or whole(prim.get("phantom"))),
        physical=bool(flags & FLAGS["Physics"] or whole(prim.get("physical"))),
        physics_shape=PHYSICS_SHAPES[whole((prim.get("ExtraPhysics") or {}).get("PhysicsShapeType")) % 3],
    )


def _volume(volume: Map) -> Volume:
    path, profile = volume["path"], volume["profile"]
    shared = (
        "scale_x",
        "scale_y",
        "shear_x",
        "shear_y",
        "twist_begin",
        "radius_offset",
        "taper_x",
        "taper_y",
    )
    values: Map = {name: real(path[name]) for name in (*shared, "revolutions", "skew")}
    for name, side in (("path", path), ("profile", profile)):
        values[f"{name}_curve"] = _byte(side["curve"])
        values |= {f"{name}_{end}": real(side[end]) for end in ("begin", "end")}
    return Volume(**values, twist_end=real(path["twist"]), hollow=real(profile["hollow"])).rounded()


def _face(face: Map) -> FaceSettings:
    red, green, blue, alpha = map(share, face["colors"])
    bump, media = _byte(face.get("bump", 0)), _byte(face.get("media_flags", 0))
    return FaceSettings(
        texture_id=_id(face["imageid"]),
        color=(red, green, blue),
        alpha=alpha,
        repeats=(real(face["scales"]), real(face["scalet"])),
        offset=(real(face["offsets"]), real(face["offsett"])),
        rotation=real(face["imagerot"]),
        bump=bump & 0x1F,
        shiny=bump >> 6,
        fullbright=bool(int(face.get("fullbright", 0)) or bump & 0x20),
        mapping="PLANAR" if media & PLANAR_BIT else "DEFAULT",
        media=media & ~PLANAR_BIT,
        glow=real(face.get("glow", 0)),
        **_override(face.get("gltf_override")),
    )


def _override(gltf: str | None) -> Map:
    """It is shown on a blank material, unless all that it does is to place the missing one's maps."""
    with suppress(FileError), interpreting("material"):
        pbr = read_gltf(gltf or "")
        if pbr[4:] != Pbr()[4:] or any(each.texture_id for each in pbr[:4]):
            return {"pbr_id": BLANK_PBR, "pbr_override": override_text(Pbr(), pbr)}
    return {}


def _light(light: Map) -> Light:
    red, green, blue, intensity = map(share, light["color"])
    return Light((red, green, blue), intensity, real(light.get("radius", 0)), real(light.get("falloff", 0)))


def _projector(projector: Map) -> Projector | None:
    field_of_view, focus, ambiance = map(real, projector["params"])
    key = uuid(projector["texture"])
    return Projector("", field_of_view, focus, ambiance, str(key)) if key.int else None


def _sculpt(prim: Map) -> Sculpt | None:
    """A volume names a map whether or not the prim is a sculpt, so there only the type tells."""
    sculpt = prim.get("sculpt") or prim.get("volume", {}).get("sculpt") or {}
    key, type_byte = uuid(sculpt.get("texture") or sculpt.get("id")), _byte(sculpt.get("type", 0))
    return Sculpt(str(key), type_byte) if type_byte & 7 or (key.int and prim.get("sculpt")) else None


def _flexi(flexible: Map) -> Flexi:
    x, y, z = map(real, flexible.get("user_force", ORIGIN))
    return Flexi(
        softness=min(_byte(flexible["simulate_lod"]), 3),
        gravity=real(flexible["gravity"]),
        drag=real(flexible["air_friction"]),
        wind=real(flexible["wind_sensitivity"]),
        tension=real(flexible["tension"]),
        force=(x, y, z),
    )


def _id(value: object) -> str:
    return str(uuid(value))


def _byte(value: Any) -> int:
    return int(value) % 256
