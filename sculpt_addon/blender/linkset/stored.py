"""Writing and reading the hidden values of properties.py. The JSON's keys are kept in .blend files."""

import json
from base64 import b64decode, b64encode, encodebytes
from functools import lru_cache
from typing import Any, NamedTuple

import bpy

from ...formats.linkset.model import Asset, Extras, Ground, Sculpt
from ...geometry.prim.volume import Volume
from .. import meshes
from ..checksums import checksum


class Stored(NamedTuple):
    extras: Extras = Extras()
    volume: Volume | None = None  # of a sculpt, mesh or plant, which shows something else
    sculpt: Sculpt | None = None
    had_flexi: bool = False
    shape_checksum: str = ""  # of an uploaded mesh's vertices


def part_json(stored: Stored) -> str:
    extras = {
        name: b64encode(value).decode() if isinstance(value, bytes) else value
        for name, value in stored.extras._asdict().items()
    }
    volume, sculpt = (values and values._asdict() for values in (stored.volume, stored.sculpt))
    return json.dumps(stored._asdict() | {"extras": extras, "volume": volume, "sculpt": sculpt})


@lru_cache(maxsize=4096)
def read_part(text: str) -> Stored:
    fields = json.loads(text or "{}")
    if "extras" not in fields:
        return Stored()
    extras: Any = {
        name: b64decode(value) if isinstance(value, str) else value
        for name, value in fields["extras"].items()
    }
    volume, sculpt = fields["volume"], fields["sculpt"]
    return Stored(
        Extras(**extras),
        volume and Volume(**volume),
        sculpt and Sculpt(**sculpt),
        fields["had_flexi"],
        fields["shape_checksum"],
    )


def ground_json(ground: Ground) -> str:
    return json.dumps({"ground": ground._asdict()})


def read_ground(text: str) -> Ground:
    return Ground(
        **{name: tuple(values) for name, values in json.loads(text or "{}").get("ground", {}).items()}
    )


def shape_checksum(mesh: bpy.types.Mesh) -> str:
    return checksum(meshes.read_positions(mesh))


def asset_text(key: str, data: bytes) -> bpy.types.Text:
    """A text that lives as long as an object points to it. The leading dot hides it from menus."""
    text = bpy.data.texts.new(f".asset {key}")
    text.from_string(encodebytes(data).decode())
    text.use_fake_user = False
    return text


def hold(obj: Any, key: str, text: bpy.types.Text) -> None:
    held = obj.linkset.assets.add()
    held.name, held.text = key, text


def held_assets(obj: Any, is_mesh: bool) -> dict[str, Asset]:
    return {
        held.name: Asset(b64decode(held.text.as_string()), obj.name, is_mesh)
        for held in obj.linkset.assets
        if held.text
    }
