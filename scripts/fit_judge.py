"""Measuring a fit with none of the fit's code, for the tests and the benchmark. Runs inside Blender."""

import tempfile
from pathlib import Path
from typing import NamedTuple

import bpy
import numpy as np

from mathutils.bvhtree import BVHTree  # isort: skip  (the bpy module puts it on the path)

# The most RMS and worst distance allowed for each shape, in percent of its diagonal.
TARGETS = {
    "Cube": (0.01, 0.1),
    "Turned cube": (0.025, 0.5),
    "Suzanne, plain": (0.15, 2.0),
    "Suzanne, subdivided": (0.10, 1.5),
    "U tube": (0.04, 0.35),
    "Torus": (0.045, 0.35),
    "Knot": (0.13, 0.8),
}


class Verdict(NamedTuple):
    """In percent: of the source's bounding diagonal, and of the sculpt's area."""

    rms: float
    worst: float
    folded: float


class Sight(NamedTuple):
    """In percent: of the source's bounding diagonal, and of the lines of sight that meet the sculpts."""

    rms: float
    worst: float
    cracks: float  # those that meet the back of a face, which in-world is not drawn


def world_triangles(*objects: bpy.types.Object) -> np.ndarray:
    """(T, 3, 3) as the objects are shown."""
    found = []
    for obj in objects:
        shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
        mesh, matrix = shown.to_mesh(), np.array(shown.matrix_world)
        positions = np.array([vertex.co[:] for vertex in mesh.vertices]) @ matrix[:3, :3].T + matrix[:3, 3]
        corners = positions[np.array([triangle.vertices[:] for triangle in mesh.loop_triangles])]
        found.append(corners[:, ::-1] if np.linalg.det(matrix) < 0 else corners)
        shown.to_mesh_clear()
    return np.concatenate(found)


def through_file(sculpt: bpy.types.Object, lod: str = "HIGH") -> np.ndarray:
    """The triangles of the sculpt's map, exported, imported again and put in its place."""
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj == sculpt)
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "fit.png")
        bpy.ops.export_mesh.sculpt_map(filepath=path)
        bpy.ops.import_mesh.sculpt_map(filepath=path, lod=lod)
    copy = bpy.context.object
    copy.location, copy.rotation_euler = sculpt.location, sculpt.rotation_euler
    triangles = world_triangles(copy)
    bpy.data.objects.remove(copy)
    return triangles


def judge(source: np.ndarray, result: np.ndarray, samples: int = 40_000) -> Verdict:
    """Between two sets of triangles (T, 3, 3), both ways, from random points and every vertex."""
    low, high = source.min(axis=(0, 1)), source.max(axis=(0, 1))
    source, result = (_with_area((each - low) / np.linalg.norm(high - low)) for each in (source, result))
    random = np.random.default_rng(7)
    squares, worst = [], 0.0
    for own, other in ((source, result), (result, source)):
        tree = _tree(other)
        areas = np.linalg.norm(_normals(own), axis=1)
        chosen = random.choice(len(own), samples, p=areas / areas.sum())
        points = np.einsum("nk,nki->ni", random.dirichlet([1, 1, 1], samples), own[chosen])
        points = np.concatenate([points, np.unique(own.reshape(-1, 3), axis=0)])
        _, _, nearest, gaps = zip(*map(tree.find_nearest, points.tolist()), strict=True)
        squares.append(np.square(gaps[:samples]))
        worst = max(worst, *gaps)
    against = (_normals(result)[chosen] * _normals(source)[list(nearest[:samples])]).sum(axis=1) < 0
    return Verdict(100 * float(np.sqrt(np.mean(squares))), 100 * worst, 100 * float(against.mean()))


def distances(points: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    """(N,) from `points` (N, 3) to the nearest of `triangles` (T, 3, 3)."""
    tree = _tree(_with_area(triangles))
    return np.array([tree.find_nearest(point)[3] for point in points.tolist()])


def as_seen(source: np.ndarray, result: np.ndarray, rays: int = 30_000) -> Sight:
    """From all round, which leaves out what is buried in other parts."""
    low, high = source.min(axis=(0, 1)), source.max(axis=(0, 1))
    source, result = (_with_area((each - low) / np.linalg.norm(high - low)) for each in (source, result))
    random = np.random.default_rng(7)
    ways = random.normal(size=(rays, 3))
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    starts = random.random((rays, 3)) * source.max(axis=(0, 1)) - 2 * ways
    gaps = []
    for own, other in ((source, result), (result, source)):
        hits = [*map(_tree(own).ray_cast, starts.tolist(), ways.tolist())]
        is_hit = [hit[0] is not None for hit in hits]
        places, normals = np.array([hit[:2] for hit in hits if hit[0] is not None]).swapaxes(0, 1)
        gaps.append(distances(places, other))
    from_inside = (normals * ways[is_hit]).sum(axis=1) > 0
    gaps = 100 * np.concatenate(gaps)
    return Sight(float(np.sqrt(np.mean(gaps**2))), float(gaps.max()), 100 * float(from_inside.mean()))


def _tree(triangles: np.ndarray) -> BVHTree:
    corners = np.arange(3 * len(triangles)).reshape(-1, 3)
    return BVHTree.FromPolygons(triangles.reshape(-1, 3).tolist(), corners.tolist())


def _normals(triangles: np.ndarray) -> np.ndarray:
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])


def _with_area(triangles: np.ndarray) -> np.ndarray:
    return triangles[np.linalg.norm(_normals(triangles), axis=1) > 1e-14]
