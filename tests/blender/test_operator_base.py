import sys
from types import SimpleNamespace

import bpy
import pytest

from sculpt_addon.blender.core.operators import Exporter, Importer
from sculpt_addon.formats.files import read_file


class TEST_OT_import(Importer):
    bl_idname = "test.import_names"
    bl_label = "Import Names"

    def load(self, context, path, report):
        name = read_file(path, 100).decode()
        obj = bpy.data.objects.new(name, None)
        assert name != "bug"
        return [obj]


@pytest.fixture
def run(tmp_path):
    def call(**files):
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        return bpy.ops.test.import_names(directory=str(tmp_path), files=[{"name": name} for name in files])

    bpy.utils.register_class(TEST_OT_import)
    yield call
    bpy.utils.unregister_class(TEST_OT_import)


def test_good_files_arrive_selected_at_the_cursor_despite_a_bad_one(run):
    bpy.context.scene.cursor.location = (1, 2, 3)
    assert run(a="First", b="", c="Last") == {"FINISHED"}
    assert {obj.name: tuple(obj.location) for obj in bpy.context.selected_objects} == {
        "First": (1, 2, 3),
        "Last": (1, 2, 3),
    }
    assert bpy.context.active_object.name == "Last"


def test_an_error_names_the_file_and_the_cause(run):
    with pytest.raises(RuntimeError, match=r"^Error: b: the file is empty"):
        run(b="")


def test_even_a_bug_leaves_nothing_behind(run):
    with pytest.raises(RuntimeError, match="AssertionError"):
        run(a="First", b="bug")
    assert not bpy.data.objects


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_name_that_is_not_text_gets_a_message(run, tmp_path):
    path = tmp_path / "caf\udce9"
    path.write_text("First")
    with pytest.raises(RuntimeError, match=r"^Error: caf\?: its name is not UTF-8"):
        bpy.ops.test.import_names(filepath=str(path))


def test_choosing_nothing_in_the_browser_says_how_to_take_the_folder(run, tmp_path):
    with pytest.raises(RuntimeError, match="press A"):
        bpy.ops.test.import_names(directory=f"{tmp_path}/", filepath=f"{tmp_path}/", files=[{"name": ""}])


def test_an_export_is_named_after_its_object_in_the_last_folder_and_format():
    def suggested():
        last = SimpleNamespace(filepath="/maps/old.tga", extensions=(".png", ".tga"), filename_ext=".png")
        return Exporter.suggested_path(last, bpy.context).as_posix()

    bpy.ops.mesh.sculpt_add()
    bpy.context.object.name = "Vase"
    assert suggested() == "/maps/Vase.tga"
    bpy.ops.mesh.sculpt_add()
    bpy.ops.object.select_all(action="SELECT")
    assert suggested() == "/maps/untitled.tga"
