"""What a viewer's backup says of a prim besides its looks, as the fields of OpenSimulator's XML."""

import struct
from base64 import b64encode
from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from .llsd_values import uuid, whole

Map = Mapping[str, Any]
# By the viewer's name for an asset type: its number, its inventory type and the end of its file's name.
ASSET_TYPES = {
    "texture": (0, 0, "texture.jp2"),
    "sound": (1, 1, "sound.ogg"),
    "callcard": (2, 2, "callingcard.txt"),
    "landmark": (3, 3, "landmark.txt"),
    "clothing": (5, 18, "clothing.txt"),
    "object": (6, 6, "object.xml"),
    "notecard": (7, 7, "notecard.txt"),
    "lsltext": (10, 10, "script.lsl"),
    "bodypart": (13, 18, "bodypart.txt"),
    "animatn": (20, 19, "animation.bvh"),
    "gesture": (21, 20, "gesture.txt"),
    "mesh": (49, 22, "mesh.llmesh"),
    "settings": (56, 25, "settings.bin"),
    "material": (57, 26, "prmat.dat"),
}
_SALE_TYPES = ("not", "orig", "copy", "cntn")
_IDS = {
    "creator_id": "CreatorID",
    "owner_id": "OwnerID",
    "last_owner_id": "LastOwnerID",
    "group_id": "GroupID",
}
_MASKS = {  # in a prim, and in an item
    "base_mask": ("BaseMask", "BasePermissions"),
    "owner_mask": ("OwnerMask", "CurrentPermissions"),
    "group_mask": ("GroupMask", "GroupPermissions"),
    "everyone_mask": ("EveryoneMask", "EveryonePermissions"),
    "next_owner_mask": ("NextOwnerMask", "NextPermissions"),
}
_PHYSICS = {
    "Density": "Density",
    "Friction": "Friction",
    "Restitution": "Bounce",
    "GravityMultiplier": "GravityModifier",
}
_PATTERNS = ("DROP", "EXPLODE", "ANGLE", "ANGLE_CONE", "ANGLE_CONE_EMPTY")
_PARTICLE_FLAGS = (
    *("INTERP_COLOR", "INTERP_SCALE", "BOUNCE", "WIND", "FOLLOW_SRC", "FOLLOW_VELOCITY"),
    *("TARGET_POS", "TARGET_LINEAR", "EMISSIVE", "BEAM"),
)


def prim_fields(prim: Map) -> dict[str, Any]:
    """None stands for what the backup does not say."""
    sale, physics, date = (
        prim.get("sale_info") or {},
        prim.get("ExtraPhysics") or {},
        prim.get("creation_date"),
    )
    fields = {
        "SitName": prim.get("sit_name"),
        "TouchName": prim.get("touch_name"),
        "ClickAction": whole(prim.get("clickaction")) % 256,
        "CreationDate": whole(date) // 1_000_000 % 2**31 if isinstance(date, bytes) else None,
        "SalePrice": sale.get("sale_price"),
        "ObjectSaleType": _SALE_TYPES.index(sale["sale_type"])
        if sale.get("sale_type") in _SALE_TYPES
        else None,
        "ParticleSystem": b64encode(_particles(prim["particle"])).decode() if prim.get("particle") else None,
    }
    fields |= {name: float(physics[key]) for key, name in _PHYSICS.items() if key in physics}
    if "attachment_point" in prim:
        fields["Shape"] = {"LastAttachPoint": whole(prim["attachment_point"]) % 256}
    return fields | _rights(prim, 0)


def item_fields(item: Map, holder: UUID) -> dict[str, Any]:
    kind, inventory_kind, _ = ASSET_TYPES[item["type"]]
    return _rights(item.get("permissions") or {}, 1) | {
        "AssetID": uuid(item["asset_id"]),
        "ItemID": uuid(item.get("item_id")),
        "ParentID": holder,
        "ParentPartID": holder,
        "Name": item.get("name") or "",
        "Description": item.get("desc") or "",
        "CreationDate": whole(item.get("created_at")),
        "Flags": whole(item.get("flags")),
        "Type": kind,
        "InvType": inventory_kind,
    }


def _rights(source: Map, column: int) -> dict[str, Any]:
    ids = {name: uuid(source[key]) for key, name in _IDS.items() if key in source}
    return ids | {names[column]: whole(source[key]) for key, names in _MASKS.items() if key in source}


def _particles(system: Map) -> bytes:
    """The 86 bytes that every simulator and viewer reads. Backups leave out the acceleration."""

    def numbers(*keys: str) -> list[float]:
        return [float(system.get(key, 0)) for key in keys]

    def bits(pattern: str, names: Sequence[str]) -> int:
        return sum(bool(system.get(pattern.format(name))) << bit for bit, name in enumerate(names))

    spin = [value + 256 for value in (*system.get("AngularVelocity", (0, 0, 0)), 0, 0, 0)]
    return b"".join(
        [
            struct.pack("<IIB", 1, 0, bits("LL_PART_SRC_PATTERN_{}", _PATTERNS)),
            _fixed("2H", 256, numbers("SourceMaxAge", "SourceStartAge")),
            _fixed("2B", 32, numbers("InnerAngle", "OuterAngle")),
            _fixed("4H", 256, numbers("BurstRate", "BurstRadius", "BurstSpeedMin", "BurstSpeedMax")),
            _fixed("B", 1, numbers("BurstPartCount")),
            _fixed("6H", 128, spin),
            uuid(system.get("PartImageID")).bytes + uuid(system.get("TargetId")).bytes,
            struct.pack("<I", bits("LL_PART_{}_MASK", _PARTICLE_FLAGS)),
            _fixed("H", 256, numbers("ParticleMaxAge")),
            *(_fixed("4B", 255, system.get(key, (1,) * 4)) for key in ("StartColor", "EndColor")),
            *(_fixed("2B", 32, system.get(key, (1, 1))[:2]) for key in ("StartScale", "EndScale")),
        ]
    )


def _fixed(code: str, steps: int, values: Sequence[float]) -> bytes:
    most = 255 if code.endswith("B") else 65535
    return struct.pack(f"<{code}", *(min(max(round(value * steps), 0), most) for value in values))
