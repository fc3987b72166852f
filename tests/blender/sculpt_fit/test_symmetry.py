"""A symmetrical mesh gets a symmetrical grid, as the viewer would read it from the map."""

import bpy
import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from scripts import fit_shapes as shapes
from scripts.fit_judge import judge, world_triangles
from sculpt_addon.blender.core import meshes
from sculpt_addon.blender.model.sculpt.objects import stored_map
from tests.blender.sculpt_fit.test_fit_operator import carried_colors


def bytes_off(sculpt, axis):
    """How far the grid is from its mirror image, with its rows or its columns reversed."""
    stored = stored_map(sculpt.data)
    grid = stored.grid().read(stored.pixels).astype(int)
    image = np.where(np.arange(3) == axis, 255 - grid, grid)
    return min(np.abs(np.flip(image, dimension) - grid).max() for dimension in (0, 1))


def bumpy(kind, axis, seed):
    """Mirrored along `axis` alone."""
    add = {
        "ball": bpy.ops.mesh.primitive_uv_sphere_add,
        "ring": bpy.ops.mesh.primitive_torus_add,
        "tube": lambda: bpy.ops.mesh.primitive_cylinder_add(end_fill_type="NOTHING"),
        "sheet": bpy.ops.mesh.primitive_grid_add,
    }
    add[kind]()
    mesh, random = bpy.context.object.data, np.random.default_rng(seed)
    positions = meshes.read_positions(mesh).astype(float)
    even = np.c_[positions[:, 0] ** 2, positions[:, 1:]]
    positions[:, 1:] += 0.15 * np.sin(even @ random.uniform(1, 2, (3, 2)) + random.uniform(0, 6, 2))
    positions[:, 0] *= 1 + 0.2 * positions[:, 1] + 0.1 * positions[:, 2]
    mesh.vertices.foreach_set("co", np.roll(positions, axis, axis=1).ravel())
    mesh.update()
    return bpy.context.object


@pytest.mark.parametrize("kind", ["ball", "ring", "tube", "sheet"])
@settings(
    max_examples=2, phases=[Phase.generate], suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(axis=st.integers(0, 2), seed=st.integers(0, 99), size=st.sampled_from(["32x32", "16x32", "32x16"]))
def test_every_kind_of_surface_along_any_axis(kind, axis, seed, size):
    triangles = world_triangles(bumpy(kind, axis, seed))
    bpy.ops.object.sculpt_fit(map_size=size)
    assert bytes_off(bpy.context.object, axis) <= 1  # the plane lies between two bytes
    assert judge(triangles, world_triangles(bpy.context.object), 2000).rms < 0.8


def test_a_small_difference_between_the_sides_is_kept():
    source = bumpy("ball", 0, 0)
    mole = max(source.data.vertices, key=lambda vertex: vertex.co.x + vertex.co.z)
    mole.co *= 1.03
    bpy.ops.object.sculpt_fit(map_size="32x32")
    assert bytes_off(bpy.context.object, 0) > 1


def test_suzannes_eyes_mirror_each_other_but_keep_their_own_colours():
    mesh = shapes.suzanne().data
    layer = mesh.color_attributes.new("Paint", "FLOAT_COLOR", "POINT")
    layer.data.foreach_set("color", np.c_[meshes.read_positions(mesh) / 4 + 0.5, np.ones(507)].ravel())
    mesh.color_attributes.active_color = layer
    bpy.ops.object.sculpt_fit(map_size="32x32", transfer_colors=True, texture_size="128")
    head = bpy.context.object
    assert bytes_off(head, 0) <= 1
    eyes = [obj for obj in bpy.context.selected_objects if obj != head]
    left, right = (np.unique(world_triangles(eye).reshape(-1, 3), axis=0) for eye in eyes)
    assert np.abs(left[:, None] * [-1, 1, 1] - right).max(axis=2).min(axis=1).max() < 1e-5
    for eye in eyes:
        places, colors = carried_colors(eye)
        assert colors == pytest.approx((places / 4 + 0.5) ** (1 / 2.2), abs=0.02)
