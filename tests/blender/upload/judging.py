"""Measuring uploads with none of the add-on's code."""

import bmesh
import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from scripts.fit_judge import judge, world_triangles
from tests.uploader import corners_of


def scene_triangles():
    return world_triangles(*(obj for obj in bpy.context.visible_objects if obj.type == "MESH"))


def level_of(kit, level):
    return np.concatenate([corners_of(levels[level]) for levels in kit.values()])


def error(first, second):
    """The greatest distance either way, as a share of the first's radius."""
    return judge(first, second, 4000).worst / 50


def tree_of(corners):
    return BVHTree.FromPolygons(
        corners.reshape(-1, 3).tolist(), np.arange(3 * len(corners)).reshape(-1, 3).tolist()
    )


def clearance(corners, start, end):
    """How near the triangles come to the line between two points."""
    tree = tree_of(corners)
    return min(tree.find_nearest(point)[3] for point in np.linspace(start, end, 100).tolist())


def wrapped(hulls):
    """The triangles round each set of points."""
    found = []
    for points in hulls:
        mesh = bmesh.new()
        bmesh.ops.convex_hull(mesh, input=[mesh.verts.new(point) for point in points])
        found += [[vertex.co[:] for vertex in face.verts] for face in mesh.faces]
        mesh.free()
    return np.array(found)


def assert_hut_can_be_entered(corners):
    for height in (0.8, 1.3, 1.9):
        assert clearance(corners, (0, -6, height), (0, 1.5, height)) > 0.24, "the way in is shut"
        assert clearance(corners, (-2.1, 0, height), (2.1, 0, height)) > 0.24, "the room is filled"
    tree = tree_of(corners)
    for way, distance in ((1, 0, 0), 2.8), ((-1, 0, 0), 2.8), ((0, 1, 0), 2.3), ((0, 0, -1), 1.1):
        assert abs(tree.ray_cast((0.01, 0.02, 1.3), way)[3] - distance) < 0.3
