"""Meshes with parts, made through the operators as a user's script would."""

import bpy


def cube(name="Cube"):
    """Faces 4 and 5 are the bottom and the top, and the odd vertices are the top's."""
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.name = name
    return bpy.context.object


def grid(cells):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=cells, y_subdivisions=cells)
    return bpy.context.object


def select_faces(obj, faces):
    for face in obj.data.polygons:
        face.select = face.index in faces


def add_map(obj, name, faces):
    bpy.context.view_layer.objects.active = obj
    select_faces(obj, set(faces))
    bpy.ops.object.face_map_add(name=name)
    bpy.ops.object.face_map_assign()


def add_group(obj, name, weights):
    group = obj.vertex_groups.new(name=name)
    for vertex, weight in weights.items():
        group.add([vertex], weight, "REPLACE")


def add_materials(obj, names, slots):
    for name in names:
        obj.data.materials.append(name and (bpy.data.materials.get(name) or bpy.data.materials.new(name)))
    obj.data.polygons.foreach_set("material_index", slots)


def add_rig(obj, bone):
    """An armature whose one bone holds every vertex."""
    bpy.ops.object.armature_add()
    rig = bpy.context.object
    rig.data.bones[0].name = bone
    obj.parent = obj.modifiers.new("Rig", "ARMATURE").object = rig
    add_group(obj, bone, dict.fromkeys(range(len(obj.data.vertices)), 1.0))
    return rig


def maps_of(mesh):
    return {
        layer.name.removeprefix("fm:"): [face for face, item in enumerate(layer.data) if item.value]
        for layer in mesh.attributes
        if layer.name.startswith("fm:")
    }


def groups_of(obj):
    found = {group.name: {} for group in obj.vertex_groups}
    for vertex in obj.data.vertices:
        for entry in vertex.groups:
            found[obj.vertex_groups[entry.group].name][vertex.index] = entry.weight
    return found
