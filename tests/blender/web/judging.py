"""Comparing two files by what is drawn at points of their surfaces."""

import bpy
import numpy as np
import pytest
from mathutils.bvhtree import BVHTree
from PIL import Image

from tests.blender.face_maps.making import add_map, add_rig
from tests.blender.prims import add
from tests.drawn import areas


def tree_of(corners):
    return BVHTree.FromPolygons(
        corners.reshape(-1, 3).tolist(), np.arange(corners.size // 3).reshape(-1, 3).tolist()
    )


def assert_alike(first, second, slack=1e-3, count=150):
    """Wherever one draws, the other has a face that looks the same way, with its colour, shading and map."""
    random = np.random.default_rng(0)
    totals = [
        {name: areas(each.corners[each.objects == name]).sum() for name in set(each.objects)}
        for each in (first, second)
    ]
    assert totals[0] == pytest.approx(totals[1], rel=0.01), totals
    for one, other in (first, second), (second, first):
        tree, sizes = tree_of(other.corners), areas(one.corners)
        for index in random.choice(len(sizes), count, p=sizes / sizes.sum()):
            shares = random.dirichlet((4, 4, 4))
            place, faults = shares @ one.corners[index], set()
            for nearest, _, found, _ in tree.find_nearest_range(place, slack):
                corners = other.corners[found]
                theirs = np.linalg.lstsq((corners[1:] - corners[0]).T, nearest[:] - corners[0], rcond=None)[0]
                theirs = np.array([1 - theirs.sum(), *theirs])
                gaps = {
                    field: np.abs(
                        shares @ getattr(one, field)[index] - theirs @ getattr(other, field)[found]
                    ).max()
                    for field in ("colors", "normals")
                }
                wrong = {
                    "winding": _facing(one.corners[index]) @ _facing(corners) < 0,
                    "colour": gaps["colors"] > 0.01,
                    "shading": gaps["normals"] > 0.1,
                    "face map": one.maps[index] != other.maps[found],
                    "object": one.objects[index] != other.objects[found],
                }
                if not any(wrong.values()):
                    break
                faults |= {name for name, is_wrong in wrong.items() if is_wrong}
            else:
                raise AssertionError(
                    f"at {place} of {one.objects[index]} in {one.path.name}: {faults or 'nothing'}"
                )


def _facing(corners):
    return np.cross(corners[1] - corners[0], corners[2] - corners[0])


def noise(folder, name="noise.png", side=32, alpha=None, seed=0):
    """A smooth picture. `alpha` is (side, side), from 0 to 255."""
    coarse = Image.fromarray(np.random.default_rng(seed).integers(0, 256, (4, 4, 3), np.uint8))
    image = coarse.resize((side, side), Image.Resampling.BILINEAR)
    if alpha is not None:
        image.putalpha(Image.fromarray(np.broadcast_to(alpha, (side, side)).astype(np.uint8)))
    image.save(folder / name)
    return str(folder / name)


def own_material(color=(0.2, 0.4, 0.6, 1), **inputs):
    material = bpy.data.materials.new("Own")
    if material.node_tree is None:
        material.use_nodes = True
    shader = material.node_tree.nodes["Principled BSDF"]
    for name, value in {"Base Color": color, **inputs}.items():
        shader.inputs[name].default_value = value
    return material


def cube(name="Cube", material=None, **placing):
    bpy.ops.mesh.primitive_cube_add(**{"size": 1} | placing)
    bpy.context.object.name = name
    bpy.context.object.data.materials.append(material or own_material())
    return bpy.context.object


def mapped(shape="BOX", **properties):
    """A prim with a face map for each numbered face."""
    obj = add(shape, **properties)
    bpy.ops.object.face_map_from_materials()
    return obj


def empty(name, at=(0, 0, 0)):
    obj = bpy.data.objects.new(name, None)
    bpy.context.collection.objects.link(obj)
    obj.location = at
    return obj


def state():
    bpy.context.view_layer.update()
    blocks = [
        sorted(each.name for each in getattr(bpy.data, kind))
        for kind in ("objects", "meshes", "collections", "images")
    ]
    objects = [
        (obj.select_get(), obj.visible_get(), obj.mode, np.array(obj.matrix_world).round(5).tolist())
        for obj in bpy.data.objects
    ]
    poses = [
        np.array(bone.matrix).round(5).tolist()
        for obj in bpy.data.objects
        if obj.pose
        for bone in obj.pose.bones
    ]
    return (
        blocks,
        objects,
        poses,
        bpy.context.scene.frame_current,
        bpy.context.object,
        bpy.context.scene.gltf_face_maps,
    )


def smiling(*modifiers):
    """A rigged cube whose lowest corner drops over ten frames."""
    obj = cube(location=(0, 0, 0))
    for vertex in obj.data.vertices:
        vertex.co.x += 2
    add_map(obj, "top", [5])
    obj.shape_key_add(name="Basis")
    smile = obj.shape_key_add(name="Smile")
    smile.data[0].co.z -= 0.25
    for frame, smile.value in (11, 1), (1, 0):
        smile.keyframe_insert("value", frame=frame)
    for kind in modifiers:
        obj.modifiers.new(kind, kind)
    add_rig(obj, "Bone")
    return obj


def scatter_stones(holder):
    """On the points of a selected grid or circle, round (0, 5, 0)."""
    source = cube("Stone", location=(0, 0, 50), size=0.1)
    if holder == "Grid":
        bpy.ops.mesh.primitive_grid_add(x_subdivisions=2, y_subdivisions=2, location=(0, 5, 0))
    else:
        bpy.ops.curve.primitive_bezier_circle_add(location=(0, 5, 0))
    bpy.context.object.name = holder
    bpy.ops.node.new_geometry_nodes_modifier()
    tree = bpy.context.object.modifiers[0].node_group
    scatter, info = tree.nodes.new("GeometryNodeInstanceOnPoints"), tree.nodes.new("GeometryNodeObjectInfo")
    info.inputs["Object"].default_value = source
    tree.links.new(tree.nodes["Group Input"].outputs[0], scatter.inputs["Points"])
    tree.links.new(info.outputs["Geometry"], scatter.inputs["Instance"])
    tree.links.new(scatter.outputs[0], tree.nodes["Group Output"].inputs[0])
