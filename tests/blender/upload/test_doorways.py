"""Houses of many kinds, whose doorways their physics shapes leave open."""

import math
import random

import bpy
import numpy as np
import pytest
from mathutils import Matrix

from scripts.upload_shapes import WALL, prim
from tests.blender.upload.judging import clearance, level_of, tree_of


def of_boxes(half, thickness, door, at):
    prim("BOX", (0, 0, -0.1), (2 * half, 2 * half, 0.2), WALL)
    prim("BOX", (0, 0, 3.1), (2 * half + 1, 2 * half + 1, 0.2), WALL)
    prim("BOX", (0, half, 1.5), (2 * half, thickness, 3), WALL)
    prim("BOX", (at, -half, 2.65), (door, thickness, 0.7), WALL)
    for side in (-1, 1):
        prim("BOX", (side * half, 0, 1.5), (thickness, 2 * half + thickness, 3), WALL)
        jamb = at + side * door / 2
        prim("BOX", ((jamb + side * half) / 2, -half, 1.5), (abs(side * half - jamb), thickness, 3), WALL)


def carved(add, half, thickness, door, at):
    add(location=(0, 0, 1.5), scale=(half + thickness / 2, half + thickness / 2, 1.7))
    house = bpy.context.object
    add(location=(0, 0, 1.5), scale=(half - thickness / 2, half - thickness / 2, 1.5))
    room = bpy.context.object
    bpy.ops.mesh.primitive_cube_add(location=(at, -half, 1.15), scale=(door / 2, half / 2, 1.15))
    for cutter in (room, bpy.context.object):
        house.modifiers.new("Cut", "BOOLEAN").object = cutter
        cutter.hide_set(True)


KINDS = {
    "boxes": of_boxes,
    "carved": lambda *sizes: carved(bpy.ops.mesh.primitive_cube_add, *sizes),
    "tower": lambda *sizes: carved(bpy.ops.mesh.primitive_cylinder_add, *sizes),
}


@pytest.mark.parametrize(
    ("physics", "seed"), [*(("AUTO", seed) for seed in (2, 3, 7, 9, 44)), ("MESH", 1), ("MESH", 7)]
)
def test_an_avatar_can_walk_in_and_not_through_the_back_wall(upload, seed, physics):
    chance = random.Random(seed)
    half, thickness = chance.choice([2, 3, 5, 12]), chance.choice([0.02, 0.1, 0.25, 0.6])
    door, at = chance.uniform(0.8, 1.3), chance.uniform(-0.2, 0.2) * half
    [*KINDS.values()][seed % 3](half, thickness, door, at)
    turn = Matrix.Rotation(chance.choice([0, chance.uniform(0, math.tau)]), 4, "Z")
    bpy.context.view_layer.update()
    for obj in bpy.data.objects:
        obj.matrix_world = turn @ obj.matrix_world
    shape = level_of(upload(physics=physics), 4) @ np.array(turn.to_3x3())
    for height in (0.5, 1.2, 1.85):
        assert clearance(shape, (at, -half - 2, height), (at, 0, height)) > 0.23
    tree = tree_of(shape)
    assert (
        tree.find_nearest((0, half - thickness / 2, 1.2))[3] < 0.2 and tree.find_nearest((0, 0, 0))[3] < 0.1
    )
