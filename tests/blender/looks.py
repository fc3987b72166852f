"""What a scene looks like, as Blender itself evaluates it, before and after a trip through an archive."""

from dataclasses import replace

import bpy
import numpy as np
from mathutils import kdtree

from sculpt_addon.blender.core import meshes
from sculpt_addon.blender.model.kinds import is_companion, is_part
from sculpt_addon.blender.model.linkset import originals
from sculpt_addon.blender.model.linkset.collect import collect_build
from sculpt_addon.formats.linkset.model import Summary
from sculpt_addon.formats.linkset.writers import write_build


def paint_of(material):
    """The linear colour of a material whose picture is of one colour, its alpha, and whether it has one."""
    nodes = {node.type: node for node in material.node_tree.nodes}
    color, alpha = (nodes["BSDF_PRINCIPLED"].inputs[name].default_value for name in ("Base Color", "Alpha"))
    if "TEX_IMAGE" not in nodes:
        return *color[:3], alpha, 0
    tint = nodes["MIX"].inputs[7].default_value[:3] if "MIX" in nodes else (1, 1, 1)
    return *(np.array(nodes["TEX_IMAGE"].image.pixels[:3]) ** 2.2 * tint), alpha, 1


def look():
    """(N, 10): the place in metres, the UV and the paint of every corner of every prim that is drawn."""
    rows = []
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        obj = each.object
        is_drawn = obj.type == "MESH" and obj.data.uv_layers and not is_companion(obj.original)
        if is_drawn and (each.is_instance or is_part(obj.original)):
            surface, matrix = meshes.read_surface(obj.data), np.array(each.matrix_world)
            places = surface.positions[surface.corners] @ matrix[:3, :3].T + matrix[:3, 3]
            paints = np.array([paint_of(slot.material.original) for slot in obj.material_slots])
            paints = paints.take(surface.corner_numbers(), axis=0, mode="clip")
            rows.append(
                np.hstack([places * bpy.context.scene.unit_settings.scale_length, surface.uvs, paints])
            )
    corners = np.vstack(rows)
    return corners[corners[:, 8] > 0]  # a loop's root is invisible


def exported(objects=None):
    return collect_build(bpy.context, bpy.context.scene.objects if objects is None else objects)


def assert_comes_back(before, folder, objects=None, slack=2e-4):
    """Export, and import into an empty scene. Returns the build."""
    build = exported(objects)
    originals.add_to(build, [])
    write_build(replace(build, summary=Summary()), folder / "trip.oar")
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.import_scene.linkset(filepath=str(folder / "trip.oar"), land=False)
    assert_looks_like(before, slack)
    return build


def assert_looks_like(before, slack=2e-4):
    after = look()
    for first, second in (before, after), (after, before):
        tree = kdtree.KDTree(len(first))
        for index, place in enumerate(first[:, :3].tolist()):
            tree.insert(place, index)
        tree.balance()
        for corner in second[:: len(second) // 700 + 1]:
            near = first[[index for _, index, _ in tree.find_range(corner[:3], slack)]]
            assert len(near), f"nothing is at {corner[:3]}"
            near = near[np.abs(near[:, 5:] - corner[5:]).max(axis=1) < 0.02]
            assert len(near), f"nothing at {corner[:3]} is painted {corner[5:]}"
            gaps = near[:, 3:5] - corner[3:5]
            assert np.abs(gaps - np.rint(gaps)).max(axis=1).min() < 25 * slack, (
                f"the UV at {corner[:3]} differs"
            )
