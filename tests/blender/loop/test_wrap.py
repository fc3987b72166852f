"""The picture is measured as a viewer sees it: by rays, and from the UVs that Blender holds."""

import itertools
import math

import bpy
import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from mathutils.bvhtree import BVHTree

from sculpt_addon.blender.model.faces.store import faces_of

PIXEL = 1 / 1024


def triangles(objects):
    """(T, 3, 3) corners and (T, 3, 2) UVs."""
    bpy.context.view_layer.update()
    corners, uvs = [], []
    for obj in objects:
        for triangle in obj.data.loop_triangles:
            corners.append([obj.matrix_world @ obj.data.vertices[n].co for n in triangle.vertices])
            uvs.append([obj.data.uv_layers[0].uv[n].vector for n in triangle.loops])
    return np.array(corners, float), np.array(uvs, float)


def jumps(objects, height, leave_out=0.0):
    """The most that two faces disagree about the UV where they meet, going round at one height."""
    corners, uvs = triangles(objects)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    tree = BVHTree.FromPolygons(
        corners.reshape(-1, 3).tolist(), np.arange(3 * len(corners)).reshape(-1, 3).tolist()
    )
    seen = []
    for angle in np.linspace(leave_out - math.pi, math.pi - leave_out + 0.3 * (not leave_out), 3000):
        out = np.array([math.cos(angle), math.sin(angle), 0])
        point, _, index, _ = tree.ray_cast(3 * out + (0, 0, height), -out)
        if abs(np.cross(normals[index], out)[2]) < 0.7:  # not the thin edge of an overlap
            seen.append((index, np.array(point)))

    def uv(index, point):
        weights = np.linalg.lstsq(
            (corners[index, 1:] - corners[index, 0]).T, point - corners[index, 0], None
        )[0]
        return uvs[index, 0] + weights @ (uvs[index, 1:] - uvs[index, 0])

    misses = []
    for (first, point), (second, _) in itertools.pairwise(seen):
        if np.linalg.norm(normals[first] - normals[second]) > 0.01:
            planes = [normals[first], normals[second], (0, 0, 1)]
            point = np.linalg.solve(planes, [planes[0] @ point, planes[1] @ corners[second, 0], height])
            misses.append(uv(first, point) - uv(second, point))
    assert len(misses) >= 8
    return np.linalg.norm(misses - np.round(misses), axis=1).max()  # pictures tile


def stretches(piece):
    """(T, 2) picture widths per metre, in the directions where they are most and least, on face 2."""
    corners, uvs = triangles([piece])
    outer = np.array([triangle.material_index == 2 for triangle in piece.data.loop_triangles])
    gradients = np.linalg.pinv(corners[outer, 1:] - corners[outer, :1]) @ (uvs[outer, 1:] - uvs[outer, :1])
    assert np.allclose(gradients, gradients[0], atol=2e-3 * np.abs(gradients).max()), "a kink"
    return np.linalg.svd(gradients)[1]


@settings(max_examples=8, phases=[Phase.generate])
@given(
    st.integers(12, 40),
    st.floats(0.1, 0.5),
    st.floats(0.8, 1.25),
    st.floats(0.05, 1.2),
    st.floats(0.001, 0.3),
)
def test_cloth_has_no_jump_squeeze_or_kink(picture, count, radius, ratio, flare, overlap):
    bpy.data.batch_remove(list(bpy.data.objects))
    bpy.ops.object.prim_skirt_add(
        count=count, radii=(radius, radius * ratio), flare=flare, overlap=overlap, picture=picture
    )
    loop = bpy.context.object
    rates = np.concatenate([stretches(piece) for piece in loop.children])
    assert np.ptp(rates) < 2e-3 * rates.mean()
    assert loop.prim_loop.mismatch < 0.5 * PIXEL
    for share in (0.15, 0.85):
        assert jumps(loop.children, 0.25 - share * 0.5 * math.cos(flare), leave_out=0.7) < 0.5 * PIXEL


def test_the_measure_sees_the_jumps_of_band_on_prims(picture):
    bpy.ops.object.prim_skirt_add(wrap="BAND", picture=picture, overlap=0.001)
    loop = bpy.context.object
    measured = jumps(loop.children, 0.24)
    assert 5 * PIXEL < measured < 2.2 * loop.prim_loop.mismatch


def test_a_straight_skirt_closes_at_the_back(picture):
    bpy.ops.object.prim_skirt_add(flare=0, picture=picture, overlap=0.001)
    assert jumps(bpy.context.object.children, 0) < 0.5 * PIXEL


@pytest.mark.parametrize(
    "extra", [{}, {"turn": (math.pi, 0, 0)}, {"turn": (0, 0, math.pi / 2)}, {"arc": 3, "count": 9}]
)
def test_face_settings_give_the_same_picture_in_world(picture, extra):
    """The viewer's planar mapping, written out, on the values that a script would carry."""
    bpy.ops.object.prim_skirt_add(picture=picture, **extra)
    bpy.context.view_layer.update()
    front = max(bpy.context.object.children, key=lambda piece: piece.location.x)
    for piece in bpy.context.object.children:
        mesh = piece.data
        assert mesh.prim.is_prim
        for polygon in mesh.polygons:
            face, normal = faces_of(mesh)[polygon.material_index], np.array(polygon.normal)
            assert (
                face.mapping == "PLANAR" and face.texture == "print.png" and max(map(abs, face.offset)) <= 1
            )
            across = (
                (0, np.sign(normal[0]), 0) if abs(normal[0]) >= 0.5 else (-1 if normal[1] > 1e-6 else 1, 0, 0)
            )
            cos, sin = math.cos(face.rotation), math.sin(face.rotation)
            for corner, vertex in zip(polygon.loop_indices, polygon.vertices, strict=True):
                point = np.array(mesh.vertices[vertex].co) * piece.scale
                u, v = 2 * point @ across, 2 * point @ np.cross(normal, across)
                placed = np.array([u * cos + v * sin, v * cos - u * sin]) * face.repeats + face.offset + 0.5
                assert placed == pytest.approx(mesh.uv_layers[0].uv[corner].vector[:], abs=1e-4)
    corners, uvs = (values.reshape(-1, values.shape[2]) for values in triangles([front]))
    assert np.corrcoef(corners[:, 1], uvs[:, 0])[0, 1] > 0.9 < np.corrcoef(corners[:, 2], uvs[:, 1])[0, 1]
    assert uvs[:, 0].mean() == pytest.approx(0.5, abs=0.01), "upright, unmirrored and centred at the front"


@pytest.mark.parametrize("extra", [{"wrap": "BAND"}, {"wrap": "BAND", "back_flare": 0.7}, {"poof": 0.5}, {}])
def test_join_to_mesh_is_exact(picture, exports, extra):
    bpy.ops.object.prim_skirt_add(picture=picture, count=16, overlap=0.001, **extra)
    loop = bpy.context.object
    bpy.ops.object.prim_loop_join()
    joined = bpy.context.object
    assert (
        not joined.data.validate() and len(joined.data.materials) == 1 and not loop.children[0].visible_get()
    )
    assert bpy.context.selected_objects == [joined] and len(loop.children) >= 16
    for height in (0.22, -0.03):
        assert jumps([joined], height, leave_out=0 if "wrap" in extra else 0.7) < PIXEL
    bpy.ops.export_scene.gltf(filepath=str(exports / f"skirt-{'-'.join(extra)}.glb"), use_selection=True)


def test_other_pieces_take_a_picture_too(picture):
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.scale = (0.001, 0.085, 0.2)
    bpy.ops.object.prim_loop_add(radii=(0.3, 0.3), picture=picture)
    bpy.ops.object.prim_loop_join()
    assert jumps([bpy.context.object], 0) < PIXEL
    for add in (bpy.ops.mesh.sculpt_add, lambda: bpy.ops.mesh.prim_add(shape="CYLINDER")):
        add()
        bpy.context.object.scale = (0.01, 0.1, 0.4)
        bpy.ops.object.prim_loop_add(radii=(0.2, 0.2), picture=picture)
        loop = bpy.context.object
        assert 0 < loop.prim_loop.mismatch < 0.2
        loop.prim_loop.picture = None
        assert len({piece.data for piece in loop.children}) == 1


def test_a_piece_that_lies_flat_is_refused(picture):
    bpy.ops.mesh.primitive_plane_add()
    with pytest.raises(RuntimeError, match="no height"):
        bpy.ops.object.prim_loop_add(picture=picture)
    assert len(bpy.data.objects) == 1 and not bpy.data.images
