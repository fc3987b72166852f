"""What an import keeps with an object although it is not drawn, so that it goes back out as it came in."""

from base64 import b64decode, encodebytes
from typing import NamedTuple

import bpy
import numpy as np

from ....formats.linkset.model import Asset, Extras, Ground, Sculpt
from ....formats.records import from_json
from ....geometry.prim.volume import Volume
from ...core.checksums import checksum
from .. import stored
from ..kinds import has
from ..types import Object


class Source(NamedTuple):
    extras: Extras = Extras()
    volume: Volume | None = None  # of a sculpt, mesh or plant, which shows something else
    sculpt: Sculpt | None = None
    had_flexi: bool = False  # until Flexible differs from this, the path stays of the kind that it is
    shape_checksum: str = ""  # of an uploaded mesh's vertices
    ground: Ground = Ground()  # of a region's terrain


def source_of(obj: Object) -> Source:
    return from_json(Source, has(obj, "linkset", "stored") or "")


def keep_source(obj: Object, source: Source) -> None:
    stored.write(obj.linkset, "stored", source)


def copy_source(original: Object | None, obj: Object) -> None:
    keep_source(obj, source_of(original) if original else Source())
    obj.linkset.is_upload = has(original, "linkset", "is_upload")
    obj.linkset.assets.clear()
    for held in has(original, "linkset", "assets") or ():
        hold(obj, held.name, held.text)


def shape_checksum(positions: np.ndarray) -> str:
    return checksum(np.ascontiguousarray(positions, np.float32))


def asset_text(key: str, data: bytes) -> bpy.types.Text:
    """A text that lives as long as an object points to it. The leading dot hides it from menus."""
    text = bpy.data.texts.new(f".asset {key}")
    text.from_string(encodebytes(data).decode())
    text.use_fake_user = False
    return text


def hold(obj: Object, key: str, text: bpy.types.Text) -> None:
    held = obj.linkset.assets.add()
    held.name, held.text = key, text


def held_assets(obj: Object, is_mesh: bool) -> dict[str, Asset]:
    return {
        held.name: Asset(b64decode(held.text.as_string()), obj.name, is_mesh)
        for held in has(obj, "linkset", "assets") or ()
        if held.text
    }
