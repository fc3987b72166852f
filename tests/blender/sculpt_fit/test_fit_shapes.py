"""How closely Fit follows, judged on the exported map by code that it does not share."""

import bpy
import numpy as np
import pytest

from scripts import fit_shapes as shapes
from scripts.fit_judge import TARGETS, judge, through_file, world_triangles


def fit(**options):
    source = world_triangles(bpy.context.object)
    assert bpy.ops.object.sculpt_fit(**options) == {"FINISHED"}
    return source, bpy.context.object


def check(source, sculpt, rms, worst):
    verdict = judge(source, through_file(sculpt), samples=15_000)
    assert verdict.rms <= rms
    assert verdict.worst <= worst
    assert verdict.folded <= 1
    return verdict


@pytest.mark.parametrize("name", TARGETS)
def test_meets_its_target_and_reports_the_error_truly(name):
    shapes.SHAPES[name]()
    source, sculpt = fit()
    assert sculpt.data.sculpt.stitching == ("TORUS" if name in {"Torus", "Knot"} else "SPHERE")
    verdict = check(source, sculpt, *TARGETS[name])
    assert sculpt.data.sculpt_fit.rms == pytest.approx(verdict.rms, rel=0.1, abs=1e-4)
    assert sculpt.data.sculpt_fit.worst == pytest.approx(verdict.worst, rel=0.4, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "rms", "worst"), [("Horn", 0.05, 0.5), ("Figure", 0.1, 1.2), ("Thin plate", 0.005, 0.1)]
)
def test_awkward_shapes(name, rms, worst):
    shapes.SHAPES[name]()
    check(*fit(), rms, worst)


def test_hollow_cut_prim():
    bpy.ops.mesh.prim_add(shape="CYLINDER", hollow=0.6, path_cut=(0.1, 0.8), size=(1, 1, 2))
    check(*fit(), 0.04, 0.5)


def test_untouched_suzanne_gives_a_head_and_two_eyes():
    shapes.suzanne()
    source, head = fit()
    sculpts = list(bpy.context.selected_objects)
    eyes = sorted(sculpt.location.x for sculpt in sculpts if sculpt != head)
    assert eyes == pytest.approx([-0.35, 0.35], abs=0.01)
    assert head.data.sculpt.stitching == "SPHERE"
    verdict = judge(source, np.concatenate([through_file(sculpt) for sculpt in sculpts]), samples=15_000)
    assert verdict.rms < 0.2
    assert verdict.folded < 1.5


def test_best_size_gives_a_long_shape_more_rows():
    shapes.knot()
    source, sculpt = fit(map_size="AUTO")
    width, height = sculpt.data.sculpt.map.size
    assert width != height
    check(source, sculpt, 0.07, 0.5)


def test_favouring_lower_levels_keeps_a_tubes_ends():
    tube = shapes.u_tube()
    errors = []
    for favor in (0, 1):
        bpy.context.view_layer.objects.active = tube
        source, sculpt = fit(favor_lods=favor, map_size="64x64")
        errors.append(judge(source, through_file(sculpt, "LOW"), samples=4000).rms)
    assert errors[1] < 0.7 * errors[0]


@pytest.mark.parametrize(("removed", "stitching"), [((0, 1, 2, 3, 4), "PLANE"), ((4, 5), "CYLINDER")])
def test_large_openings_stay_open(removed, stitching):
    cube = shapes.cube().data
    faces = [face.vertices for face in cube.polygons if face.index not in removed]
    shapes.add_mesh("Open", [vertex.co for vertex in cube.vertices], faces)
    source, sculpt = fit(map_size="32x32")
    assert sculpt.data.sculpt.stitching == stitching
    check(source, sculpt, 0.01, 0.2)
