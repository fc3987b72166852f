"""Vertex groups as arrays."""

from typing import Any

import bpy
import numpy as np

from . import meshes

# Past this many possible weights, setting up Geometry Nodes costs less than a loop in Python.
LOOP_LIMIT = 50_000


def part_groups(obj: bpy.types.Object) -> list[str]:
    """The names of the groups that belong to no bone of the object's armatures."""
    rigs: list[Any] = [modifier.object for modifier in obj.modifiers if modifier.type == "ARMATURE"]  # type: ignore[attr-defined]
    rigs.append(obj.find_armature())
    bones = {bone.name for rig in rigs if rig and rig.type == "ARMATURE" for bone in rig.data.bones}
    return [group.name for group in obj.vertex_groups if group.name not in bones]


def read_weights(obj: bpy.types.Object, mesh: bpy.types.Mesh, names: list[str]) -> np.ndarray:
    """(len(names), V) float32, 0 outside a group. `mesh` is the object's own, or its modifiers' result."""
    # Modifiers can renumber groups, or turn them into plain attributes. The dependency graph is not
    # updated here, because that would free `mesh`.
    layer: Any = bpy.context.view_layer
    groups = (obj if mesh == obj.data else obj.evaluated_get(layer.depsgraph)).vertex_groups
    if len(mesh.vertices) * len(groups) > LOOP_LIMIT or any(name in mesh.attributes for name in names):
        return _read_with_nodes(mesh, names)
    rows = {groups.find(name): row for row, name in enumerate(names)}
    weights = np.zeros((len(names), len(mesh.vertices)), np.float32)
    for vertex in mesh.vertices:
        for entry in vertex.groups:
            if entry.group in rows:
                weights[rows[entry.group], vertex.index] = entry.weight
    return weights


def _read_with_nodes(mesh: bpy.types.Mesh, names: list[str]) -> np.ndarray:
    """Blender has no bulk access to weights, so a copy in a passing scene turns them into attributes."""
    weights = np.zeros((len(names), len(mesh.vertices)), np.float32)
    if weights.size == 0:
        return weights
    copy = meshes.plain_copy(mesh)
    scene = bpy.data.scenes.new("Weights")
    carrier: Any = bpy.data.objects.new("Weights", copy)
    tree = bpy.data.node_groups.new("Weights", "GeometryNodeTree")  # type: ignore[arg-type]
    try:
        copy.materials.clear()
        outputs = _store_as_attributes(tree, names)
        carrier.modifiers.new("Weights", "NODES").node_group = tree
        scene.collection.objects.link(carrier)
        layer = scene.view_layers[0]
        layer.update()
        result = carrier.evaluated_get(layer.depsgraph).data
        for row, output in enumerate(outputs):
            weights[row] = meshes.read_attribute(result, output)
    finally:
        bpy.data.batch_remove([carrier, copy, tree, scene])
    return weights


def _store_as_attributes(tree: Any, names: list[str]) -> list[str]:
    """Fill a node tree that copies each group to a float attribute. Returns the attributes' names."""
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    geometry = tree.nodes.new("NodeGroupInput").outputs[0]
    outputs = [f"primwright weights {row}" for row in range(len(names))]
    for name, output in zip(names, outputs, strict=True):
        read = tree.nodes.new("GeometryNodeInputNamedAttribute")
        store = tree.nodes.new("GeometryNodeStoreNamedAttribute")
        read.inputs["Name"].default_value = name
        store.inputs["Name"].default_value = output
        tree.links.new(geometry, store.inputs["Geometry"])
        tree.links.new(read.outputs["Attribute"], store.inputs["Value"])
        geometry = store.outputs[0]
    tree.links.new(geometry, tree.nodes.new("NodeGroupOutput").inputs[0])
    return outputs


def add_group(obj: bpy.types.Object, name: str, weights: np.ndarray) -> None:
    """Add a group that holds the vertices whose weight (V,) is above 0."""
    group = obj.vertex_groups.new(name=name)
    inside = np.flatnonzero(weights > 0)
    inside = inside[np.argsort(weights[inside])]
    values, starts = np.unique(weights[inside], return_index=True)
    vertices = inside.tolist()
    bounds = [*starts.tolist(), len(vertices)]
    for value, start, end in zip(values.tolist(), bounds, bounds[1:], strict=False):
        group.add(vertices[start:end], value, "REPLACE")
