"""What our glTF files share: where parts are kept, and the binary container."""

import json
import struct
from collections.abc import Iterable

FACE_MAPS = "_FACEMAPS"
FACE_MAP_NAMES = "facemaps"  # in the extras of the node and the mesh: a list, in index order
GROUP_PREFIX = "_VG_"
GROUP_NAMES = "vertexgroups"  # in the extras of the primitive: {attribute: the group's exact name}

UNSIGNED_BYTE, UNSIGNED_SHORT, UNSIGNED_INT, FLOAT = 5121, 5123, 5125, 5126
TRIANGLES = 4


def group_attributes(names: Iterable[str]) -> dict[str, str]:
    """{attribute: group}, with attributes that stay distinct when three.js lower-cases them."""
    names = list(names)
    reserved = {name.lower() for name in names}
    used: set[str] = set()
    attributes = {}
    for name in names:
        unique, number = name, 1
        while unique.lower() in used or (number > 1 and unique.lower() in reserved):
            number += 1
            unique = f"{name}_{number}"
        used.add(unique.lower())
        attributes[GROUP_PREFIX + unique] = name
    return attributes


def glb_bytes(document: object, binary: bytes | bytearray) -> bytes:
    """`binary` is padded to four bytes already, and may be empty."""
    text = json.dumps(document).encode()
    chunks = [(b"JSON", text + b" " * (-len(text) % 4)), *[(b"BIN\0", bytes(binary))] * bool(binary)]
    body = b"".join(struct.pack("<I4s", len(data), kind) + data for kind, data in chunks)
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body
