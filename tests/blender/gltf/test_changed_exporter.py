"""Blender's real exporter, altered in the ways that a later release might alter it."""

import functools
import importlib
import sys

import bpy
import pytest

from tests.blender.face_maps.making import add_group, add_map, cube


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
def test_the_user_gets_a_plain_error_and_keeps_the_old_file(change, monkeypatch, tmp_path):
    obj = cube()
    CHANGES[change](monkeypatch)
    path = tmp_path / "model.glb"
    bpy.ops.export_scene.gltf(filepath=str(path))  # with no parts, nothing is at stake
    old = path.read_bytes()
    add_map(obj, "top", [5])
    add_group(obj, "some", {0: 1})
    bpy.context.scene.frame_set(7)
    with pytest.raises(RuntimeError, match=r"^Error: No file was written: Primwright cannot") as caught:
        bpy.ops.export_scene.gltf(filepath=str(path))
    assert "Traceback" not in str(caught.value)
    assert path.read_bytes() == old
    assert bpy.context.scene.frame_current == 7


def test_no_side_files_are_written_either(monkeypatch, tmp_path):
    add_map(cube(), "top", [5])
    without_closure(monkeypatch)
    with pytest.raises(RuntimeError, match="No file was written"):
        bpy.ops.export_scene.gltf(filepath=str(tmp_path / "model.gltf"), export_format="GLTF_SEPARATE")
    assert not list(tmp_path.iterdir())
