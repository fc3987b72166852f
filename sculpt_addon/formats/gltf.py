"""What our glTF files share: where parts are kept, and the binary container."""

import json
import struct
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

import numpy as np

# Attributes. gltfpack keeps no custom attribute but those called _FEATURE_ID_n, and only as whole numbers.
FACE_MAPS = "_FACEMAPS"  # float32: an index into the file's face maps, or -1
FACE_MAP_IDS = "_FEATURE_ID_0"  # the same accessor again
OBJECT_IDS = "_FEATURE_ID_1"  # of a vertex or an instance: an index into the file's objects
GROUP_PREFIX = "_VG_"  # float32 weights
PACKED_GROUPS = tuple(f"_FEATURE_ID_{number}" for number in range(2, 6))  # see `pack_groups`
WEIGHT_STEPS = 1024

# Keys of extras
FACE_MAP_NAMES = "facemaps"  # the file's table: a list, in index order
GROUP_NAMES = "vertexgroups"  # the file's table: {attribute: the group's exact name}, in index order
EMPTY_FACE_MAPS = "emptyfacemaps"  # on a mesh: the names of its maps that have no face
OBJECTS = "objects"  # on the scene: see `object_table`
INSTANCE_OBJECTS = "instanceobjects"  # on a primitive: its instances' OBJECT_IDS, which gltfpack drops
LINKSET_NAME = "linksetname"  # on the nodes of a linkset, in a file with no OBJECTS
HOVER_TEXT = "hover_text"  # on a node

UNSIGNED_BYTE, UNSIGNED_SHORT, UNSIGNED_INT, FLOAT = 5121, 5123, 5125, 5126
TRIANGLES = 4

_SHORT_TABLE_BYTES = 1 << 10
_MAX_REPEATED_BYTES = 8 << 20


def group_attributes(names: Iterable[str], earlier: dict[str, str] | None = None) -> dict[str, str]:
    """{attribute: group}, with attributes that stay distinct when three.js lower-cases them.

    The result starts with `earlier`, the table so far.
    """
    attributes = dict(earlier or {})
    known = set(attributes.values())
    names = [name for name in names if name not in known]
    reserved = {name.lower() for name in names}
    used = {attribute.removeprefix(GROUP_PREFIX).lower() for attribute in attributes}
    for name in names:
        unique, number = name, 1
        while unique.lower() in used or (number > 1 and unique.lower() in reserved):
            number += 1
            unique = f"{name}_{number}"
        used.add(unique.lower())
        attributes[GROUP_PREFIX + unique] = name
    return attributes


def pack_groups(weights: Sequence[np.ndarray] | np.ndarray, indices: Sequence[int]) -> dict[str, np.ndarray]:
    """{attribute: (V,) float32} for each vertex's strongest groups, as index * WEIGHT_STEPS + weight, or 0.

    `weights` is (G, V), and `indices` has those groups' places in the file's table. A primitive that takes
    these needs FACE_MAP_IDS before them, because gltfpack merges attributes by their order alone.
    """
    steps = np.rint(np.clip(weights, 0, 1) * (WEIGHT_STEPS - 1)).astype(np.int16)
    starts, vertices = np.array(indices, np.int64) * WEIGHT_STEPS, np.arange(steps.shape[1])
    packed = {}
    for attribute in PACKED_GROUPS:
        if not steps.any():
            break
        strongest = steps.argmax(axis=0)
        step = steps[strongest, vertices]
        packed[attribute] = np.where(step > 0, starts[strongest] + step, 0).astype(np.float32)
        steps[strongest, vertices] = 0
    return packed


def unpack_groups(packed: Sequence[np.ndarray]) -> dict[int, np.ndarray]:
    """{index in the file's table: (V,) weights}, for the groups that have any weight."""
    indices, steps = np.divmod(np.rint(packed).astype(np.int64), WEIGHT_STEPS)
    return {
        int(index): (np.where(indices == index, steps, 0).max(axis=0) / (WEIGHT_STEPS - 1)).astype(np.float32)
        for index in np.unique(indices[steps > 0])
    }


def object_id_type(count: int) -> type[np.generic]:
    """Draco would round floats to 12 bits, and glTF has no wider integer for a vertex."""
    return np.uint16 if count <= 1 << 16 else np.float32


def object_table(names: Sequence[str], linksets: Sequence[str]) -> dict[str, Any]:
    """`linksets` has the name of each object's linkset."""
    numbers = {name: number for number, name in enumerate(dict.fromkeys(linksets))}
    return {"names": list(names), "linksets": list(numbers), "linkset": [numbers[name] for name in linksets]}


def name_tables(face_maps: Sequence[str], groups: dict[str, str]) -> dict[str, Any]:
    """The extras that name a file's parts."""
    tables = {FACE_MAP_NAMES: list(face_maps), GROUP_NAMES: dict(groups)}
    return {key: table for key, table in tables.items() if table}


def add_names(file: Any, tables: dict[str, Any], fields: Callable[[Any], Any] = lambda each: each) -> None:
    """Put `name_tables` wherever they belong in a finished document. For the exporter's, `fields` is `vars`.

    Each optimiser drops some extras, so the tables stand in many, unless that would swamp the file.
    Only then do they go on the scene, where Relm would take them for those of every mesh.
    """

    def listed(holder: dict[str, Any], key: str) -> list[dict[str, Any]]:
        return [*map(fields, holder.get(key, ()))]

    document, used = fields(file), []
    places = [(material, tables) for material in listed(document, "materials")]
    for mesh in listed(document, "meshes"):
        primitives = listed(mesh, "primitives")
        used.append(_tables_for([name for each in primitives for name in each["attributes"]], tables))
        places += [(each, used[-1]) for each in (mesh, *primitives)]
    places += [
        (node, used[node["mesh"]]) for node in listed(document, "nodes") if node.get("mesh") is not None
    ]
    size = len(json.dumps(tables))
    if size > _SHORT_TABLE_BYTES and size * len(places) > _MAX_REPEATED_BYTES:
        for holder, _ in places:  # a custom property of the same name would be found first
            for key in tables.keys() & (holder.get("extras") or ()):
                del holder["extras"][key]
        places = [(scene, tables) for scene in listed(document, "scenes")]
    for holder, own in [(fields(document["asset"]), tables), *places]:
        if own:
            holder["extras"] = (holder.get("extras") or {}) | own


def _tables_for(attributes: Collection[str], tables: dict[str, Any]) -> dict[str, Any]:
    is_used = {
        FACE_MAP_NAMES: FACE_MAPS in attributes,
        GROUP_NAMES: any(attribute.startswith(GROUP_PREFIX) for attribute in attributes),
    }
    return {key: table for key, table in tables.items() if is_used[key]}


def hover_extras(text: Any) -> dict[str, Any]:
    """Of a `HoverText`."""
    return {HOVER_TEXT: text._asdict() | {"color": list(text.color)}}


def glb_parts(data: bytes) -> tuple[dict[str, Any], memoryview]:
    """The document and the binary of a whole file."""
    end = 20 + int.from_bytes(data[12:16], "little")
    return json.loads(data[20:end]), memoryview(data)[end + 8 :]


def glb_bytes(document: object, binary: bytes | bytearray | memoryview) -> bytes:
    """`binary` is padded to four bytes already, and may be empty."""
    text = json.dumps(document, separators=(",", ":")).encode()
    chunks = [(b"JSON", text + b" " * (-len(text) % 4)), *[(b"BIN\0", bytes(binary))] * bool(binary)]
    body = b"".join(struct.pack("<I4s", len(data), kind) + data for kind, data in chunks)
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body
