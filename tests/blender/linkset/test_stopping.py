"""Wherever Esc stops a region on its way in or out, nothing is left of the attempt."""

from contextlib import contextmanager
from itertools import count

import bpy
import pytest

from sculpt_addon.blender.core import jobs
from sculpt_addon.blender.features.linkset.operators import EXPORT_SCENE_OT_linkset, IMPORT_SCENE_OT_linkset
from tests.blender.linkset.test_lossless import REGION
from tests.linkset_files import tar


def blocks():
    kinds = ("objects", "meshes", "materials", "images", "collections")
    return [getattr(bpy.data, kind).keys() for kind in kinds], bpy.context.view_layer.objects.selected.keys()


@pytest.mark.parametrize("operator", [IMPORT_SCENE_OT_linkset, EXPORT_SCENE_OT_linkset])
def test_a_stop_at_any_step_changes_nothing(load, tmp_path, monkeypatch, operator):
    @contextmanager
    def progress(context, label):
        def show(share):
            if next(steps) == last:
                raise jobs.Stopped

        yield show

    def reporting(self, work):
        try:
            with jobs.undone_unless_finished(bpy.context):
                work()
        except jobs.Stopped:
            return {"CANCELLED"}
        return {"FINISHED"}

    load(data := tar(REGION))
    monkeypatch.setattr(jobs, "progress", progress)
    monkeypatch.setattr(operator, "reporting", reporting)
    before, path = blocks(), tmp_path / "build.oar"
    call = getattr(bpy.ops, operator.bl_idname.split(".")[0]).linkset
    for last in count():  # noqa: B007
        steps = count()
        if call(filepath=str(path)) == {"FINISHED"}:
            break
        assert (blocks(), [*tmp_path.iterdir()], path.read_bytes()) == (before, [path], data)
    assert last > 15
