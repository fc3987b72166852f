"""Max Sculpts: merging, dropping and cutting, judged by code that the fit does not share."""

import bpy
import numpy as np
import pytest

from scripts import fit_shapes as shapes
from scripts.fit_judge import as_seen, distances, judge, through_file, world_triangles
from sculpt_addon.blender.features.sculpt_fit.fitting import fit_object
from sculpt_addon.formats.linkset.readers import read_build
from sculpt_addon.report import Report


def fit(source, **options):
    bpy.context.view_layer.objects.active = source
    assert bpy.ops.object.sculpt_fit(**options) == {"FINISHED"}
    return list(bpy.context.selected_objects)


def box(size, place):
    bpy.ops.mesh.primitive_cube_add(size=1, scale=size, location=place)
    return bpy.context.object


def test_four_sculpts_halve_suzannes_error_and_keep_her_face():
    source = shapes.closed_suzanne(levels=2)
    triangles, sculpts = world_triangles(source), fit(source, max_sculpts=4)
    four = np.concatenate([through_file(sculpt) for sculpt in sculpts])
    one = world_triangles(*fit(source, max_sculpts=1))
    assert len(sculpts) == 4
    assert judge(triangles, four, 10_000).rms < 0.5 * judge(triangles, one, 10_000).rms
    points = np.unique(triangles.reshape(-1, 3), axis=0)
    for feature in (0, -0.7, -0.7), (0.35, -0.75, 0.24):  # the mouth and an eye socket
        assert distances(points[np.linalg.norm(points - feature, axis=1) < 0.2], four).max() < 0.015
    assert as_seen(triangles, four, 10_000).cracks < 0.1


@pytest.mark.parametrize(
    ("make", "count", "rms"), [(lambda: shapes.letter("8"), 2, 0.1), (shapes.cage, 2, 0.2)]
)
def test_several_handles_are_cut_apart_and_their_holes_stay_open(make, count, rms):
    triangles = world_triangles(source := make())
    sculpts = fit(source)
    assert len(sculpts) == count
    sight = as_seen(triangles, world_triangles(*sculpts), 10_000)
    assert sight.rms < rms and sight.worst < 3 and sight.cracks < 0.2


def test_three_openings_stay_open():
    corners = [(x, y, z) for z in (-2, -1, 1, 2) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    walls = [(n, n - n % 4 + (n + 1) % 4, n - n % 4 + (n + 1) % 4 + 4, n + 4) for n in range(12) if n != 5]
    triangles = world_triangles(source := shapes.add_mesh("Pipe with a Window", corners, walls))
    sculpts = fit(source, map_size="32x32")
    assert len(sculpts) > 1
    assert judge(triangles, world_triangles(*sculpts), 5000).worst < 2


def test_parts_that_touch_are_merged_and_the_rest_dropped():
    solid = [box((2, 1, 1), (0, 0, 0)), box((0.8, 0.8, 0.8), (0, 0, 0.9))]
    triangles = world_triangles(*solid)
    source = shapes.joined([*solid, box((0.5, 0.5, 0.5), (0, 0, 3)), box((0.02, 0.02, 0.02), (1, 0, 0))])
    (sculpt,) = fit_object(bpy.context, source, report := Report(), max_sculpts=1, map_size=(32, 64))
    bpy.context.collection.objects.link(sculpt)
    assert as_seen(triangles, world_triangles(sculpt), 5000).worst < 1.5
    assert (report.figures["merged"], report.figures["dropped"]) == (1, 2)
    assert "Dropped 2 of the parts" in report.texts("WARNING")[-1]


@pytest.mark.parametrize(("budget", "count"), [(9, 5), (4, 2)])
def test_small_alike_parts_are_kept_all_or_none_and_exact_ones_are_not_cut(budget, count):
    rivets = [box((0.05, 0.05, 0.05), (x, 0, 0.5)) for x in (-0.3, 0, 0.3)]
    source = shapes.joined([box((1, 1, 1), (0, 0, 0)), box((0.5, 0.5, 0.5), (3, 0, 0)), *rivets])
    assert len(fit(source, max_sculpts=budget, map_size="16x16")) == count


def test_large_alike_parts_fill_the_budget():
    source = shapes.joined([box((1, 1, 1), (2 * x, 0, 0)) for x in range(5)])
    assert len(fit(source, max_sculpts=3, map_size="16x16")) == 3


def test_the_result_is_a_linkset_in_place_with_the_largest_as_root(tmp_path):
    source = shapes.joined([box((1, 2, 3), (0, 0, 0)), box((0.5, 0.5, 0.5), (3, 0, 1))])
    source.location, source.rotation_euler, source.scale = (4, 5, 6), (0.3, 0.2, 1), (-1, 1, 2)
    triangles, sculpts = world_triangles(source), fit(source, max_sculpts=2, map_size="32x32")
    (empty,) = {sculpt.parent for sculpt in sculpts}
    assert empty.type == "EMPTY" and bpy.context.object.scale[:] == pytest.approx((1, 2, 6))
    bpy.ops.export_scene.linkset(filepath=str(tmp_path / "fit.oar"))
    (linkset,) = read_build(tmp_path / "fit.oar").linksets
    assert [part.size[2] for part in linkset.parts] == pytest.approx([6, 1])
    assert judge(triangles, world_triangles(*sculpts), 2000).worst < 0.01
    for obj in bpy.data.objects:
        obj.select_set(obj == empty)
    bpy.ops.export_mesh.sculpt_map(filepath=str(tmp_path / "fit.png"))
    assert len([*tmp_path.glob("*.png")]) == 2


def test_the_robots_head_keeps_its_eyes_and_brows_and_loses_its_rivets(samples):
    source = shapes.robot_head(samples)
    triangles, sculpts = world_triangles(source), fit(source, max_sculpts=5)
    assert len(sculpts) == 5
    assert as_seen(triangles, world_triangles(*sculpts), 10_000).rms < 0.15
