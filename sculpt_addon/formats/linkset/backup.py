"""Reading viewers' backups: Firestorm's OXP, and the two dialects of LLSD XML."""

import math
from collections.abc import Sequence
from typing import Any
from uuid import UUID
from xml.etree.ElementTree import Element, tostring

import llsd

from ...errors import FileError
from ...geometry.prim.face_settings import FaceSettings
from ...geometry.prim.volume import Volume
from . import limits, placement
from .binary_llsd import inflate, interpreting, parse_binary
from .documents import plain_text
from .model import (
    NO_ID,
    ORIGIN,
    PLYWOOD,
    UNTURNED,
    Asset,
    Build,
    Extras,
    Flexi,
    Linkset,
    Part,
    Sculpt,
    Summary,
)
from .texture_entry import MOST_FACES, PLANAR_BIT

Map = dict[str, Any]


def read_oxp(data: bytes) -> Build:
    build = Build(is_loose=True)
    with interpreting("backup"):
        most = min(limits.MAX_FILE_BYTES, limits.ALLOWANCE_BYTES // 2 + limits.MAX_BACKUP_RATIO * len(data))
        backup, _ = parse_binary(inflate(data, most).removeprefix(b"<?llsd/binary?>\n"), limits.MAX_VALUES)
        limits.check_prims(sum(map(len, backup["linkset"])))
        for ids in filter(None, backup["linkset"]):
            build.linksets.append(_linkset([backup["prim"][str(key)] for key in ids], build.summary))
        for key, asset in (backup.get("asset") or {}).items():
            if asset.get("type") in ("texture", "mesh") and isinstance(asset.get("data"), bytes):
                name = plain_text(asset.get("name") or "")
                build.assets[_id(key)] = Asset(asset["data"], name, is_mesh=asset["type"] == "mesh")
    return build


def read_llsd_xml(root: Element) -> Build:
    build = Build(is_loose=True)
    with interpreting("backup"):
        backup = llsd.parse_xml(tostring(root))
        if not isinstance(backup, dict) or not backup.keys() & {"Objects", "data"}:
            raise FileError("this LLSD file is not a backup of objects. Choose one that a viewer exported")
        for entry in backup.get("Objects") or ():
            if prims := entry["Object"]:
                build.linksets += placement.moved(
                    [_linkset(prims, build.summary)], _offset(entry, build.summary)
                )
        for entry in backup.get("data") or ():
            if entry["group_body"]:
                build.linksets.append(_linkset(_root_first(entry), build.summary))
    limits.check_prims(build.prim_count)
    return build


def _offset(entry: Map, summary: Summary) -> Sequence[float]:
    return placement.sound(entry.get("ObjectPos", ORIGIN), ORIGIN, "ObjectPos", summary)


def _root_first(entry: Map) -> list[Map]:
    """The `data` dialect keeps its prims in a map, and the root's place outside it."""
    root, *children = sorted(entry["group_body"].values(), key=lambda prim: bool(prim.get("parent")))
    place = {name: entry[f"root_{name}"] for name in ("position", "rotation") if f"root_{name}" in entry}
    return [root | place, *children]


def _linkset(prims: Sequence[Map], summary: Summary) -> Linkset:
    return placement.linked([_part(prim, summary) for prim in prims])


def _part(prim: Map, summary: Summary) -> Part:
    name = plain_text(prim.get("name", "Object") or "")
    faces = tuple(map(_face, (prim.get("texture") or prim.get("textures") or [])[:MOST_FACES]))
    if not faces:
        summary.add("Prims that the viewer was not allowed to export, drawn as plywood", name)
    return Part(
        name=name,
        position=placement.sound(prim.get("position", ORIGIN), ORIGIN, name, summary),
        rotation=placement.sound_rotation(prim.get("rotation", UNTURNED), name, summary),
        size=placement.sound_size(prim["scale"], name, summary),
        volume=_volume(prim["volume"]) if "volume" in prim else Volume(),
        faces=faces or (FaceSettings(texture_id=PLYWOOD),) * MOST_FACES,
        sculpt=_sculpt(prim.get("sculpt") or prim.get("volume", {}).get("sculpt") or {}),
        flexi=_flexi(prim["flexible"]) if prim.get("flexible") else None,
        description=plain_text(prim.get("description") or ""),
        extras=Extras(material=_byte(prim.get("material", Extras().material))),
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
    values: Map = {name: _real(path[name]) for name in (*shared, "revolutions", "skew")}
    for name, side in (("path", path), ("profile", profile)):
        values[f"{name}_curve"] = _byte(side["curve"])
        values |= {f"{name}_{end}": _real(side[end]) for end in ("begin", "end")}
    return Volume(**values, twist_end=_real(path["twist"]), hollow=_real(profile["hollow"])).rounded()


def _face(face: Map) -> FaceSettings:
    red, green, blue, alpha = (min(max(_real(value), 0), 1) for value in face["colors"])
    bump, media = _byte(face.get("bump", 0)), _byte(face.get("media_flags", 0))
    return FaceSettings(
        texture_id=_id(face["imageid"]),
        color=(red, green, blue),
        alpha=alpha,
        repeats=(_real(face["scales"]), _real(face["scalet"])),
        offset=(_real(face["offsets"]), _real(face["offsett"])),
        rotation=_real(face["imagerot"]),
        bump=bump & 0x1F,
        shiny=bump >> 6,
        fullbright=bool(int(face.get("fullbright", 0)) or bump & 0x20),
        mapping="PLANAR" if media & PLANAR_BIT else "DEFAULT",
        media=media & ~PLANAR_BIT,
        glow=_real(face.get("glow", 0)),
    )


def _sculpt(sculpt: Map) -> Sculpt | None:
    type_byte = _byte(sculpt.get("type", 0))
    return Sculpt(_id(sculpt.get("texture") or sculpt.get("id")), type_byte) if type_byte & 7 else None


def _flexi(flexible: Map) -> Flexi:
    x, y, z = map(_real, flexible.get("user_force", ORIGIN))
    return Flexi(
        softness=min(_byte(flexible["simulate_lod"]), 3),
        gravity=_real(flexible["gravity"]),
        drag=_real(flexible["air_friction"]),
        wind=_real(flexible["wind_sensitivity"]),
        tension=_real(flexible["tension"]),
        force=(x, y, z),
    )


def _id(value: object) -> str:
    return str(UUID(str(value or NO_ID).strip()))


def _byte(value: Any) -> int:
    return int(value) % 256


def _real(value: Any) -> float:
    if not math.fabs(float(value)) < 1e30:
        raise ValueError(f"{value} stands where a number belongs")
    return float(value)
