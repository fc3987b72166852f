"""Blender's real exporter, altered in the ways that a later release might alter it."""

import functools
import importlib
import sys

import bpy
import pytest

from tests.blender.face_maps.making import add_group, add_map, cube
from tests.glb import Glb


def exporter_modules():
    bpy.ops.export_scene.gltf(filepath=f"{bpy.app.tempdir}/load-the-modules.glb")
    return [importlib.import_module(name) for name in list(sys.modules) if name.startswith("io_scene_gltf2.")]


def without_closure(monkeypatch):
    creator = next(
        module.PrimitiveCreator for module in exporter_modules() if "PrimitiveCreator" in vars(module)
    )
    original = creator.set_function
    monkeypatch.setattr(creator, "set_function", lambda self: functools.partial(original(self)))


def changing_hooks(change):
    def alter(monkeypatch):
        for module in exporter_modules():
            if original := vars(module).get("export_user_extensions"):
                monkeypatch.setattr(module, "export_user_extensions", functools.partial(change, original))

    return alter


def without(lost):
    return changing_hooks(lambda call, hook, *rest: lost not in hook and call(hook, *rest))


CHANGES = {
    "no closure": without_closure,
    "no attributes hook": without("gather_attributes_change"),
    "no mesh hook": without("gather_mesh_hook"),
    "no last hook": without("gather_gltf_extensions_hook"),
    "no hooks": without(""),
    "other arguments": changing_hooks(lambda call, hook, settings, *rest: call(hook, settings, None, *rest)),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_user_gets_a_plain_error_and_the_file_that_they_named(change, monkeypatch, tmp_path):
    obj = cube()
    CHANGES[change](monkeypatch)
    path = tmp_path / "model.glb"
    bpy.ops.export_scene.gltf(filepath=str(path))  # with no parts, nothing is at stake
    add_map(obj, "top", [5])
    add_group(obj, "some", {0: 1})
    obj.name = "Newer"
    bpy.context.scene.frame_set(7)
    with pytest.raises(RuntimeError, match=r"^Error: The export lacks face maps and vertex groups") as caught:
        bpy.ops.export_scene.gltf(filepath=str(path))
    assert "Traceback" not in str(caught.value)
    assert Glb(path).node()["name"] == "Newer" and list(tmp_path.iterdir()) == [path]
    assert bpy.context.scene.frame_current == 7


@pytest.mark.parametrize("change", ["no closure", "no hooks"])
def test_an_older_file_with_its_parts_is_kept(change, monkeypatch, tmp_path):
    add_map(cube(), "top", [5])
    path, taken = tmp_path / "model.glb", tmp_path / "model.1.glb"
    bpy.ops.export_scene.gltf(filepath=str(path))
    old = path.read_bytes()
    taken.write_text("the user's")
    CHANGES[change](monkeypatch)
    for ending in (r"The older file is kept as model\.2\.glb", "in the export dialog"):
        with pytest.raises(RuntimeError, match=f"{ending}$"):
            bpy.ops.export_scene.gltf(filepath=str(path))
    assert (tmp_path / "model.2.glb").read_bytes() == old and taken.read_text() == "the user's"
    assert len(list(tmp_path.iterdir())) == 3
