"""Names that are fit for a public file."""

import re
import zlib

from ..linkset.kept import ID


def without_asset_ids(name: str) -> str:
    """Anyone who knows a texture's UUID can use it in-world. Names that differed by one still differ."""
    return re.sub(ID, lambda found: f"Texture {zlib.crc32(found[0].lower().encode()):08x}", name)
