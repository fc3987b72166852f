"""Builds and models to upload, for the tests, the benchmark and the manual. Runs inside Blender."""

import math
import random
from collections.abc import Sequence
from typing import Any

import bpy

WALL, WOOD, ROOF, STONE, LAMP = (
    (0.8, 0.7, 0.5),
    (0.4, 0.3, 0.2),
    (0.6, 0.15, 0.1),
    (0.45, 0.45, 0.45),
    (1, 1, 0.3),
)


def prim(
    shape: str,
    place: Sequence[float],
    size: Sequence[float],
    color: Sequence[float],
    turn: Sequence[float] = (0, 0, 0),
) -> Any:
    bpy.ops.mesh.prim_add(shape=shape)
    obj = bpy.context.object
    obj.location, obj.scale, obj.rotation_euler, obj.data.prim_faces.color = place, size, turn, color
    return obj


def hut() -> None:
    """Sixteen prims with five looks. The doorway is 1 m by 2.3 m, at x = 0 in the wall at y = -2.4."""
    prim("BOX", (0, 0, 0.1), (6, 5, 0.2), WOOD)
    prim("BOX", (0, 2.4, 1.7), (6, 0.2, 3), WALL)
    prim("BOX", (0, -2.4, 2.85), (1, 0.2, 0.7), WALL)
    prim("BOX", (0, -3.1, 0.05), (2.4, 1.2, 0.1), STONE)
    prim("CYLINDER", (2, 1, 4.6), (0.6, 0.6, 1.6), STONE)
    prim("TORUS", (2, -2.55, 2), (0.15, 0.9, 0.9), ROOF, (0, 0, math.pi / 2))
    for side in (-1, 1):
        prim("BOX", (2.9 * side, 0, 1.7), (0.2, 4.6, 3), WALL)
        prim("BOX", (1.75 * side, -2.4, 1.7), (2.5, 0.2, 3), WALL)
        prim("BOX", (0, 1.4 * side, 3.9), (6.6, 3.4, 0.15), ROOF, (-0.55 * side, 0, 0))
        prim("CYLINDER", (side, -3.4, 1.2), (0.2, 0.2, 2.2), WOOD)
        prim("SPHERE", (side, -3.4, 2.4), (0.3, 0.3, 0.3), LAMP)


def temple() -> None:
    """250 prims of all shapes and sizes: steps, columns, a roof and a dome, and things that stand about."""
    chance = random.Random(1)
    for step in range(3):
        prim("BOX", (0, 0, 0.15 + 0.3 * step), (24 - step, 16 - step, 0.3), STONE)
    prim("BOX", (0, 0, 6.9), (22, 14, 0.6), WALL)
    prim("SPHERE", (0, 0, 7.2), (10, 10, 7), ROOF)
    for x, y in [(x, y) for x in range(-10, 11, 2) for y in range(-6, 7, 2) if abs(x) == 10 or abs(y) == 6]:
        prim("BOX", (x, y, 1.0), (0.9, 0.9, 0.2), STONE)
        prim("TORUS", (x, y, 1.2), (0.2, 0.85, 0.85), WALL, (0, math.pi / 2, 0))
        prim("CYLINDER", (x, y, 3.8), (0.6, 0.6, 5.4), WALL)
        prim("BOX", (x, y, 6.5), (0.9, 0.9, 0.2), STONE)
        prim("SPHERE", (x, y, 7.4), (0.5, 0.5, 0.5), LAMP)
    while len(bpy.data.objects) < 250:
        size = [chance.uniform(0.2, 1.2) for _ in range(3)]
        place = chance.uniform(-8, 8), chance.uniform(-4, 4), 0.9 + size[2] / 2
        shape = chance.choice(["BOX", "CYLINDER", "PRISM", "SPHERE", "TORUS", "TUBE", "RING"])
        prim(shape, place, size, chance.choice([WOOD, ROOF, LAMP]), (0, 0, chance.uniform(0, 3)))


def monkey(levels: int = 2) -> None:
    bpy.ops.mesh.primitive_monkey_add(size=1)
    bpy.ops.object.shade_smooth()
    bpy.context.object.modifiers.new("Subdivision", "SUBSURF").levels = levels


def rock(segments: int = 320) -> None:
    """3 m across, with segments x segments triangles."""
    bpy.ops.mesh.primitive_uv_sphere_add(segments=segments, ring_count=segments // 2 + 1, radius=1.3)
    bpy.ops.object.shade_smooth()
    bumps = bpy.context.object.modifiers.new("Bumps", "DISPLACE")
    bumps.texture, bumps.strength = bpy.data.textures.new("Bumps", "CLOUDS"), 0.6
    bumps.texture.noise_scale = 0.7
