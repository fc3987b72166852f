"""Names that are fit for a public file."""

import re
import zlib
from typing import Any

from ..gltf import HOVER_TEXT
from ..linkset.kept import ID

_UNTOUCHED = ("accessors", "bufferViews", HOVER_TEXT)  # two long lists with no names, and text that is shown


def without_asset_ids(name: str) -> str:
    """Anyone who knows a texture's UUID can use it in-world. Names that differed by one still differ."""
    if "-" not in name:
        return name
    return re.sub(ID, lambda found: f"Texture {zlib.crc32(found[0].lower().encode()):08x}", name)


def with_public_names(value: Any) -> Any:
    """A copy of a glTF document. An imported picture lends its UUID to materials, face maps and sculpts."""
    if isinstance(value, dict):
        return {
            without_asset_ids(key): each if key in _UNTOUCHED else with_public_names(each)
            for key, each in value.items()
        }
    if isinstance(value, list):
        return [*map(with_public_names, value)]
    return without_asset_ids(value) if isinstance(value, str) else value
