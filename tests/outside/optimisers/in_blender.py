"""Run in Blender by test_optimisers: `export FILE WEB_FILE`, or `import FILE...`."""

import json
import sys
from pathlib import Path

import bpy
import numpy as np

from scripts.session import start_empty
from tests.blender.face_maps.making import add_group, add_map, add_materials, groups_of, maps_of
from tests.outside.optimisers.village import FIRS, PITCH, ROWS, strip, weight_at


def add_object(name, data=None, parent=None):
    bpy.context.collection.objects.link(obj := bpy.data.objects.new(name, data))
    obj.parent = parent
    return obj


def build():
    """The flags have a colour each, which `optimize` turns into a texture, and the tree has two materials."""
    region = add_object("Region")
    heads = {name: add_object(name, parent=region) for name in ("Croft", "Wood")}
    corners, quads = strip()
    for row, (name, linkset, face_maps, groups) in enumerate(ROWS):
        is_copy = row in FIRS[1:]
        mesh = bpy.data.objects["Fir 0"].data if is_copy else bpy.data.meshes.new(name)
        obj = add_object(name, mesh, heads.get(linkset, region))
        obj.location.y = PITCH * row
        if is_copy:
            continue
        mesh.from_pydata(corners.tolist(), [], quads.tolist())
        add_materials(obj, [name if name.startswith("Flag") else "plain", "bark"], [0, 0, name == "Tree"])
        obj.data.materials[0].diffuse_color = color = (row / len(ROWS), 0.5, 0.5, 1)
        if tree := obj.data.materials[0].node_tree:
            tree.nodes["Principled BSDF"].inputs[0].default_value = color
        for face_map in filter(None, dict.fromkeys(face_maps)):
            add_map(obj, face_map, [cell for cell in range(3) if face_maps[cell] == face_map])
        for group in groups:
            add_group(
                obj, group, {at: weight_at(group, x, PITCH * row) for at, (x, _, _) in enumerate(corners)}
            )


def read(path):
    """In the form that viewer/test/module/read.js gives."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.import_scene.gltf(filepath=path)
    found = {"triangles": [], "vertices": [], "junk": []}
    for obj in (obj for obj in bpy.data.objects if obj.type == "MESH"):
        points = np.array([obj.matrix_world @ vertex.co for vertex in obj.data.vertices])[:, :2]
        maps, groups = maps_of(obj.data), groups_of(obj)
        owners = {face: name for name, faces in maps.items() for face in faces}
        for face in obj.data.polygons:
            found["triangles"].append(
                {"corners": points[list(face.vertices)].tolist(), "faceMap": owners.get(face.index)}
            )
        for at, point in enumerate(points.tolist()):
            found["vertices"].append([point, {name: each[at] for name, each in groups.items() if at in each}])
        found["junk"] += [name for name, members in (maps | groups).items() if not members]
        found["junk"] += [
            layer.name for layer in obj.data.attributes if layer.name.startswith(("_", "primwright"))
        ]
        found["junk"] += obj.data.uv_layers.keys()[1:]
    for block in (*bpy.data.objects, *bpy.data.meshes, *bpy.data.materials, *bpy.data.scenes):
        found["junk"] += {"facemaps", "vertexgroups", "emptyfacemaps", "objects"} & set(block.keys())
    return found


start_empty()
if sys.argv[1] == "export":
    build()
    bpy.ops.export_scene.gltf(filepath=sys.argv[2])
    bpy.data.objects.remove(bpy.data.objects["Region"])  # which would make one linkset of them all
    bpy.ops.export_scene.web_model(filepath=sys.argv[3], use_selection=False)
else:
    for each in sys.argv[2:]:
        Path(each).with_suffix(".json").write_text(json.dumps(read(each)))
