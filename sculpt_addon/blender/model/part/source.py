"""What an import keeps with an object although it is not drawn, so that it goes back out as it came in."""

from base64 import b64decode
from typing import NamedTuple

import numpy as np

from ....formats.linkset.model import Asset, Extras, Ground, Origin, Sculpt
from ....formats.records import from_json
from ....geometry.prim.volume import Volume
from ...core.checksums import checksum
from .. import stored
from ..kinds import has
from ..types import Object

# Part's fields, by the properties of `obj.linkset` that store them.
PHYSICS = {"phantom": "is_phantom", "physical": "is_physical", "physics_shape": "physics_shape"}


class Source(NamedTuple):
    extras: Extras = Extras()
    volume: Volume | None = None  # of a sculpt, mesh or plant, which shows something else
    sculpt: Sculpt | None = None
    had_flexi: bool = False  # until Flexible differs from this, the path stays of the kind that it is
    shape_checksum: str = ""  # of an uploaded mesh's or a terrain's vertices
    ground: Ground = Ground()  # of a region's terrain


def source_of(obj: Object) -> Source:
    return from_json(Source, has(obj, "linkset", "stored") or "")


def keep_source(obj: Object, source: Source) -> None:
    stored.write(obj.linkset, "stored", source)


def origin_of(obj: Object) -> Origin | None:
    if text := has(obj, "linkset", "origin"):
        key, document, group, part = text.split()
        return Origin(key, int(document), int(group), int(part), obj.linkset.is_copy)
    return None


def keep_origin(obj: Object, origin: Origin | None) -> None:
    obj.linkset.origin = "{} {} {} {}".format(*origin) if origin else ""


def shape_checksum(positions: np.ndarray) -> str:
    return checksum(np.ascontiguousarray(positions, np.float32))


def held_assets(obj: Object, is_mesh: bool) -> dict[str, Asset]:
    """Those that 0.1.0 kept as text, having no original to find them in."""
    return {
        held.name: Asset(b64decode(held.text.as_string()), obj.name, is_mesh)
        for held in has(obj, "linkset", "assets") or ()
        if held.text
    }


def copy_source(model: Object | None, obj: Object) -> None:
    keep_source(obj, source_of(model) if model else Source())
    obj.linkset.is_upload = has(model, "linkset", "is_upload")
    for name in ("origin", "original", *PHYSICS.values()):
        if model and model.is_property_set("linkset"):
            setattr(obj.linkset, name, getattr(model.linkset, name))
        else:
            obj.linkset.property_unset(name)
    obj.linkset.is_copy = True
    obj.linkset.assets.clear()
    for held in has(model, "linkset", "assets") or ():
        copy = obj.linkset.assets.add()
        copy.name, copy.text = held.name, held.text
