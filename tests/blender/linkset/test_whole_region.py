"""Changing one building of a region and writing it all back, with the slips that a new user makes."""

from pathlib import Path

import bpy
import pytest

from sculpt_addon.blender.core.operators import Operator
from sculpt_addon.blender.model.linkset.scope import scope_of, suited_to
from tests.blender.linkset.test_export import select
from tests.blender.linkset.test_lossless import HOUSE, INVENTORY, REGION, ROCK
from tests.linkset_files import tar
from tests.lossless import changed_files, changes, prims


@pytest.fixture
def region(load, tmp_path):
    """Imported into Blender's starting scene."""
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    load(tar(REGION))
    return tmp_path / "build.oar"


def names_in(path):
    return sorted(prim["Name"] for prim in prims(path))


@pytest.mark.parametrize("use_selection", [False, True])
def test_the_starting_cube_stays_out_of_a_region(region, save, use_selection):
    bpy.ops.object.select_all(action="SELECT")
    assert not changed_files(region, save(use_selection=use_selection))


def test_the_cube_goes_out_alone_or_once_it_is_moved(region, save):
    select(cube := bpy.data.objects["Cube"])
    assert names_in(save()) == ["Cube"]
    cube.location = 9, 9, 30
    assert "Cube" in names_in(save(use_selection=False))


@pytest.mark.parametrize("how", ["exclude", "hide_viewport"])
def test_collections_that_were_put_out_of_the_way_go_back(region, save, how):
    bpy.data.objects["Wall"].scale.z = 4
    for layer in bpy.context.view_layer.layer_collection.children["Collection"].children["Isle"].children:
        setattr(layer, how, True)
    after = save(use_selection=False)
    assert changed_files(region, after) == {"objects/House.xml"}
    assert changes(region, after) == {"Wall": {"Scale/Z"}}


@pytest.mark.parametrize("chosen", ["Wall", "Isle terrain", "Cube"])
def test_a_part_never_replaces_the_whole(region, save, chosen):
    before = region.read_bytes()
    select(bpy.data.objects[chosen])
    with pytest.raises(RuntimeError, match="Turn off Selected Only"):
        save(region.name)
    assert region.read_bytes() == before


def test_nor_under_a_new_name(region, save):
    renamed = region.rename(region.with_name("backup.oar"))
    select(bpy.data.objects["Wall"])
    with pytest.raises(RuntimeError, match="Turn off Selected Only"):
        save(renamed.name)


@pytest.mark.parametrize(
    ("name", "data"),
    [("in.iar", tar(INVENTORY)), ("in.xml", f"<scene>{HOUSE}{ROCK}</scene>".encode())],
    ids=["iar", "xml"],
)
def test_nor_does_it_in_the_other_formats(save, tmp_path, name, data):
    (path := tmp_path / name).write_bytes(data)
    bpy.ops.import_scene.linkset(filepath=str(path))
    select(bpy.data.objects["Wall"].parent)
    with pytest.raises(RuntimeError, match="Turn off Selected Only"):
        save(name)
    assert path.read_bytes() == data


def test_a_part_replaces_a_file_that_was_not_imported(region, save):
    save(use_selection=False)
    for name in ("Wall", "Rock"):
        select(bpy.data.objects[name])
        assert names_in(save()) == [name]


def test_a_deleted_building_may_leave_the_imported_file(region, save):
    bpy.data.objects.remove(bpy.data.objects["Rock"])
    assert names_in(save(region.name, use_selection=False)) == ["Floor", "Leaf", "Wall"]


def test_contents_that_were_not_imported_are_not_written_over(load, save):
    load(tar(REGION), contents=False)
    with pytest.raises(RuntimeError, match="without Contents"):
        save("build.oar")


def suggested(use_selection):
    return suited_to(scope_of(bpy.context, use_selection, True), Path("My hat.oar")).name


def test_the_suggested_name_suits_what_goes_out(region):
    bpy.ops.mesh.prim_add()
    assert (suggested(False), suggested(True)) == ("build-edited.oar", "My_hat.oar")
    bpy.context.object.prim_attachment.point = "SKULL"
    assert suggested(True) == "My_hat.iar"
    bpy.data.objects["Cube"].select_set(True)
    assert suggested(True) == "My_hat.oar"


def test_one_prim_brings_its_linkset_and_the_report_says_to_merge(region, save, monkeypatch):
    results = []
    monkeypatch.setattr(Operator, "report_result", lambda _, result, lines: results.append(result))
    select(bpy.data.objects["Wall"])
    assert names_in(save(whole_linksets=True)) == ["Floor", "Leaf", "Wall"]
    save(use_selection=False)
    assert ["--mergeReplaceObjects" in result for result in results] == [True, False]
