"""Flat models in which a point's place tells its names. Each object is a 3 x 1 m strip of three cells."""

import numpy as np

from sculpt_addon.formats import gltf as layout

# Row -> (object, linkset, each cell's face map, groups)
ROWS = [
    ("The cottage.001", "Croft", ("roof", "wall", None), ()),
    ("Tree", "Croft", ("leaves", "trunk", "trunk"), ()),
    ("Barn", "Barn", ("wall", "roof", "Door"), ("Moss", "Soot")),
    ("Shed", "Shed", ("Door", "door", None), ("Moss", "Soot")),
    ("Rock", "Rock", (None, None, None), ("moss",)),
    ("Path", "Path", (None, None, None), ()),
    *((f"Fir {number}", "Wood", ("trunk", "needles", "needles"), ()) for number in range(6)),
    *((f"Flag {number}", f"Flag {number}", (f"flag {number}", None, "pole"), ()) for number in range(5)),
]
FIRS = [6, 10, 8, 11, 7, 9]  # in no order, which a tool might change
PITCH = 2  # metres between rows
OBJECT_COUNT = 30_000


def row_at(y):
    return int((y + 0.5) // PITCH)


def weight_at(group, x, y):
    if group not in ROWS[row_at(y)][3]:
        return 0
    return {"Moss": x / 3, "Soot": max(0.9 - x / 2, 0), "moss": 0.25 + x / 4}[group]


def strip():
    """Corners (12, 3), with z up, and quads (3, 4)."""
    corners = [(cell + x, y, 0) for cell in range(3) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))]
    return np.array(corners, float), np.arange(12).reshape(3, 4)


def write_merged(path):
    """As a web model is laid out: two merged meshes and one of instances, among very many objects."""
    face_maps = list(dict.fromkeys(name for row in ROWS for name in row[2] if name))
    groups = layout.group_attributes(dict.fromkeys(name for row in ROWS for name in row[3]))
    ids = np.linspace(0, OBJECT_COUNT - 1, len(ROWS)).astype(int)
    names, linksets = [f"Other {number}" for number in range(OBJECT_COUNT)], ["Others"] * OBJECT_COUNT
    for number, (name, linkset, *_) in zip(ids, ROWS, strict=True):
        names[number], linksets[number] = name, linkset
    document = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "materials": [{}]}
    binary = bytearray()

    def add(values, component_type=layout.FLOAT):
        values = np.array(values, "<f4" if component_type == layout.FLOAT else "<u4")
        view = {"buffer": 0, "byteOffset": len(binary), "byteLength": values.nbytes}
        document["bufferViews"].append(
            view | ({"byteStride": 4} if component_type == layout.UNSIGNED_SHORT else {})
        )
        binary.extend(values.tobytes())
        shape = {"type": "SCALAR"}
        if values.ndim == 2:
            shape = {"type": "VEC3", "min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()}
        place = len(document["accessors"])
        document["accessors"].append(
            {"bufferView": place, "componentType": component_type, "count": len(values)} | shape
        )
        return place

    def mesh(rows, is_instanced=False):
        corners, _ = strip()
        points = np.concatenate([np.add(corners, (0, 0 if is_instanced else PITCH * row, 0)) for row in rows])
        indices = add(
            [face_maps.index(name) if name else -1 for row in rows for name in ROWS[row][2] for _ in range(4)]
        )
        attributes = {
            "POSITION": add(points[:, [0, 2, 1]] * (1, 1, -1)),
            layout.FACE_MAPS: indices,
            layout.FACE_MAP_IDS: indices,
        }
        if not is_instanced:
            attributes[layout.OBJECT_IDS] = add(ids[rows].repeat(12), layout.UNSIGNED_SHORT)
            weights = np.array([[weight_at(name, x, y) for x, y, _ in points] for name in groups.values()])
            values = dict(zip(groups, weights, strict=True)) | layout.pack_groups(weights, range(len(groups)))
            attributes |= {name: add(each) for name, each in values.items() if each.any()}
        triangles = np.arange(len(points)).reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].ravel()
        extras = {"extras": {layout.INSTANCE_OBJECTS: ids[FIRS].tolist()}} if is_instanced else {}
        return {
            "primitives": [
                {"attributes": attributes, "indices": add(triangles, layout.UNSIGNED_INT), "material": 0}
                | extras
            ]
        }

    others = [row for row in range(len(ROWS)) if row not in FIRS]
    instances = {
        "TRANSLATION": add([(0, 0, -PITCH * row) for row in FIRS]),
        layout.OBJECT_IDS: add(ids[FIRS]),
    }
    document |= {
        "meshes": [mesh(others[:1]), mesh(others[1:6]), mesh(others[6:]), mesh(FIRS[:1], is_instanced=True)],
        "nodes": [
            *({"mesh": number} for number in range(3)),
            {"mesh": 3, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": instances}}},
        ],
        "scene": 0,
        "scenes": [{"nodes": [0, 1, 2, 3], "extras": {layout.OBJECTS: layout.object_table(names, linksets)}}],
        "extensionsUsed": ["EXT_mesh_gpu_instancing"],
        "buffers": [{"byteLength": len(binary)}],
    }
    layout.add_names(document, layout.name_tables(face_maps, groups))
    path.write_bytes(layout.glb_bytes(document, binary))
