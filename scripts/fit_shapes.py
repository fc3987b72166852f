"""Meshes to fit, for the tests, the benchmark and the gallery. Runs inside Blender."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import bpy
import numpy as np
from numpy.typing import ArrayLike

import bmesh  # isort: skip  (the bpy module puts it on the path)
from mathutils import Euler, Matrix, Vector, noise


def add_mesh(name: str, positions: ArrayLike, faces: Iterable[Iterable[int]]) -> bpy.types.Object:
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(np.asarray(positions).tolist(), [], [list(map(int, face)) for face in faces])
    obj = bpy.data.objects.new(name, mesh)
    bpy.context.collection.objects.link(obj)
    bpy.context.view_layer.objects.active = obj
    return obj


def cube(angles: Sequence[float] = (0, 0, 0), size: Sequence[float] = (1, 1, 1)) -> bpy.types.Object:
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.data.transform(Matrix.LocRotScale(None, Euler(angles), size))
    return bpy.context.object


def suzanne() -> bpy.types.Object:
    bpy.ops.mesh.primitive_monkey_add()
    return bpy.context.object


def smooth_suzanne() -> bpy.types.Object:
    obj = suzanne()
    obj.modifiers.new("Subdivision", "SUBSURF").levels = 2
    return obj


def closed_suzanne(levels: int = 0) -> bpy.types.Object:
    """With no eyes, and the sockets filled."""
    obj = suzanne()
    shape = bmesh.new()
    shape.from_mesh(obj.data)
    head, reached = set(), {max(shape.verts, key=lambda vertex: vertex.co.x)}
    while reached:
        head |= reached
        reached = {edge.other_vert(vertex) for vertex in reached for edge in vertex.link_edges} - head
    bmesh.ops.delete(shape, geom=[vertex for vertex in shape.verts if vertex not in head])
    bmesh.ops.holes_fill(shape, edges=shape.edges, sides=0)
    shape.to_mesh(obj.data)
    if levels:
        obj.modifiers.new("Subdivision", "SUBSURF").levels = levels
        obj.modifiers[0].render_levels = levels
    return obj


def tube(
    name: str, path: np.ndarray, radii: ArrayLike, closed: bool = False, sides: int = 32
) -> bpy.types.Object:
    """Circles of `radii` along `path` (N, 3), with flat ends unless it is `closed`."""
    ahead = np.roll(path, -1, axis=0) - np.roll(path, 1, axis=0) if closed else np.gradient(path, axis=0)
    ahead = [Vector(direction).normalized() for direction in ahead]
    across = [ahead[0].orthogonal().normalized()]
    for before, after in zip(ahead, ahead[1:] + ahead[:1], strict=True):
        across.append(before.rotation_difference(after) @ across[-1])
    twist = np.arctan2(across[-1].cross(across[0]).dot(ahead[0]), across[-1].dot(across[0])) if closed else 0
    positions = []
    for index, radius in enumerate(np.broadcast_to(radii, len(path))):
        angles = 2 * np.pi * np.arange(sides) / sides + twist * index / len(path)
        x, y = across[index], ahead[index].cross(across[index])
        positions.extend(path[index] + radius * (np.outer(np.cos(angles), x) + np.outer(np.sin(angles), y)))
    rings = np.arange(len(positions)).reshape(-1, sides)
    lower, upper = (rings, np.roll(rings, -1, axis=0)) if closed else (rings[:-1], rings[1:])
    quads = np.stack([lower, np.roll(lower, -1, axis=1), np.roll(upper, -1, axis=1), upper], axis=2)
    return add_mesh(
        name, positions, [*quads.reshape(-1, 4), *([] if closed else [rings[0, ::-1], rings[-1]])]
    )


def u_tube() -> bpy.types.Object:
    leg = [(1, 0, z) for z in np.linspace(2, 0, 20, endpoint=False)]
    bend = [(np.cos(angle), 0, -np.sin(angle)) for angle in np.linspace(0, np.pi, 49)]
    return tube("U Tube", np.array([*leg, *bend, *[(-1, 0, z) for _, _, z in leg[::-1]]]), 0.3)


def torus() -> bpy.types.Object:
    bpy.ops.mesh.primitive_torus_add(major_segments=96, minor_segments=32, major_radius=1, minor_radius=0.25)
    return bpy.context.object


def knot() -> bpy.types.Object:
    t = np.linspace(0, 2 * np.pi, 240, endpoint=False)
    path = np.stack([np.sin(t) + 2 * np.sin(2 * t), np.sin(3 * t), np.cos(t) - 2 * np.cos(2 * t)], axis=1)
    return tube("Knot", path, 0.4, closed=True, sides=24)


def horn() -> bpy.types.Object:
    t = np.linspace(0, 1, 120)
    reach = 1.2 - 0.7 * t
    path = np.stack([reach * np.cos(7 * t), reach * np.sin(7 * t), 2.2 * t], axis=1)
    return tube("Horn", path, 0.45 * (1 - t) + 0.004)


def figure() -> bpy.types.Object:
    """A body with a head and four long limbs."""
    joints = [(0, 0, 0), (0, 0, 0.6), (0, 0, 0.8), (0, 0, 1.1)]
    bones, radii = [(0, 1), (1, 2), (2, 3)], [0.2, 0.22, 0.09, 0.17]
    for side in (-1, 1):
        for root, limb in (
            (1, [(0.35, 0, 0.6), (0.7, 0, 0.5), (1.1, -0.1, 0.6)]),
            (0, [(0.17, 0, -0.3), (0.25, -0.05, -0.7), (0.3, 0, -1.2)]),
        ):
            first = len(joints)
            joints += [(side * x, y, z) for x, y, z in limb]
            bones += [(root, first), (first, first + 1), (first + 1, first + 2)]
            radii += [0.11, 0.09, 0.07]
    obj = add_mesh("Figure", [], [])
    obj.data.from_pydata(joints, bones, [])
    obj.modifiers.new("Skin", "SKIN")
    for vertex, radius in zip(obj.data.skin_vertices[0].data, radii, strict=True):
        vertex.radius = (radius, radius)
    obj.modifiers.new("Subdivision", "SUBSURF").levels = 2
    return obj


def rock(subdivisions: int = 7) -> bpy.types.Object:
    """Rough and dense, like a scan."""
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=subdivisions)
    obj = bpy.context.object
    for vertex in obj.data.vertices:
        vertex.co *= 1 + 0.25 * noise.fractal(vertex.co * 1.1, 1.3, 2, 6)
    return obj


def letter(body: str) -> bpy.types.Object:
    """Upright and solid. An 8 or a B has two handles."""
    bpy.ops.object.text_add(rotation=(np.pi / 2, 0, 0))
    bpy.context.object.data.body, bpy.context.object.data.extrude = body, 0.1
    return bpy.context.object


def cage() -> bpy.types.Object:
    """The twelve edges of a cube, which have five handles."""
    obj = cube()
    obj.modifiers.new("Wireframe", "WIREFRAME").thickness = 0.4
    return obj


def joined(objects: Sequence[bpy.types.Object]) -> bpy.types.Object:
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[0]
    bpy.ops.object.join()
    return objects[0]


def robot_head(samples: Path) -> bpy.types.Object:
    """A skull, two eyes, two brows and 24 rivets."""
    bpy.ops.import_scene.gltf(filepath=str(samples / "gltf/RobotExpressive.glb"))
    return joined([obj for obj in bpy.data.objects if obj.type == "MESH" and "Head" in obj.name])


SHAPES = {
    "Cube": cube,
    "Turned cube": lambda: cube(angles=(0.3, 0.5, 0.7)),
    "Suzanne, plain": closed_suzanne,
    "Suzanne, subdivided": lambda: closed_suzanne(levels=2),
    "U tube": u_tube,
    "Torus": torus,
    "Knot": knot,
    "Horn": horn,
    "Figure": figure,
    "Thin plate": lambda: cube(size=(1, 0.7, 0.004)),
    "Rock": rock,
}
