"""What each release saved, in the oldest Blender, is still whole and live."""

from pathlib import Path

import bpy
import numpy as np
import pytest

from sculpt_addon.blender.core import meshes
from sculpt_addon.blender.model.effects.droop import droop_of
from sculpt_addon.blender.model.faces.slots import own_materials
from sculpt_addon.blender.model.faces.store import faces_of
from sculpt_addon.blender.model.terrain.objects import place_of
from sculpt_addon.blender.model.upload.reading import is_as_made, stale_levels
from tests.drawn import Drawn
from tests.linkset_files import members_of
from tests.lossless import changes, prims
from tests.viewer_sculpts import DATA, load

FILES = sorted(DATA.glob("releases/*.blend"))
since_0_2 = pytest.mark.parametrize("saved", FILES[1:], ids=lambda path: path.stem, indirect=True)


@pytest.fixture(params=FILES, ids=lambda path: path.stem)
def saved(request):
    """Makes one of the file's objects the only selected one."""
    bpy.ops.wm.open_mainfile(filepath=str(request.param), load_ui=False)

    def choose(name):
        bpy.ops.object.select_all(action="DESELECT")
        obj = bpy.context.view_layer.objects.active = bpy.data.objects[name]
        obj.select_set(True)
        return obj

    return choose


@pytest.mark.parametrize("path", sorted(DATA.glob("releases/*.png")), ids=lambda path: path.stem)
def test_an_exported_map_comes_back_in_its_place(path):
    bpy.ops.import_mesh.sculpt_map(
        filepath=str(DATA.parents[1] / "examples/sculpt-maps/knot.png"), mirror=True
    )
    knot = bpy.context.object
    knot.scale, knot.location, knot.rotation_euler = (1, 2, 3), (4, 5, 6), (0, 0, 0.5)
    bpy.ops.import_mesh.sculpt_map(filepath=str(path))
    bpy.context.view_layer.update()
    again = bpy.context.object
    assert (again.data.sculpt.stitching, again.data.sculpt.mirror) == ("TORUS", True)
    places = [[obj.matrix_world @ vertex.co for vertex in obj.data.vertices] for obj in (knot, again)]
    np.testing.assert_allclose(*places, atol=1e-4)


def test_a_prim_keeps_its_shape_and_faces_and_still_rebuilds(saved):
    mesh = saved("Tube").data
    before = meshes.read_surface(mesh)
    faces = faces_of(mesh)
    assert (mesh.prim.shape, mesh.prim.lod, mesh.prim.hollow) == ("TUBE", "LOW", pytest.approx(0.4))
    assert (faces[1].mapping, faces[1].repeats, faces[1].texture) == ("PLANAR", (2, 3), "vase.png")
    assert (faces[2].color, faces[2].shiny) == ((1, 0.5, 0), 3)
    assert not own_materials(mesh)
    mesh.prim.hollow = 0
    assert len(mesh.vertices) < len(before.positions)
    mesh.prim.hollow = 0.4
    np.testing.assert_allclose(meshes.read_surface(mesh).uvs, before.uvs, atol=1e-5)


def test_sculpts_keep_their_maps_and_still_rebuild(saved, tmp_path):
    mesh = saved("knot").data
    assert (mesh.sculpt.stitching, mesh.sculpt.mirror, mesh.sculpt.lod) == ("TORUS", True, "MEDIUM")
    mesh.sculpt.lod = "HIGH"
    assert len(mesh.polygons) == 1024
    bpy.ops.export_mesh.sculpt_map(filepath=str(tmp_path / "knot.png"))
    assert load(tmp_path / "knot.png").shape == (256, 16, 3)
    curve = saved("pumpkin").data
    curve.sculpt.lod = "LOWEST"
    assert len(curve.splines[0].points) == 6 * 7


def test_a_loop_still_follows_its_count(saved):
    skirt = saved("Skirt")
    assert (skirt.prim_loop.count, bool(skirt.prim_loop.picture.packed_file)) == (6, True)
    skirt.prim_loop.count = 9
    assert (skirt.prim_loop.problem, len(skirt.children)) == ("", 9)


def test_terrain_keeps_its_grid(saved):
    record = saved("island").data.height_field
    assert (record.rows, record.columns) == (256, 256)


def test_a_linkset_goes_out_again(saved, tmp_path):
    pieces = saved(bpy.data.objects["Tower"].parent.name).children
    bpy.ops.export_scene.linkset(filepath=str(tmp_path / "tower.xml"))
    assert (tmp_path / "tower.xml").read_text("utf-8").count("<Shape>") == len(pieces) > 1


def test_face_maps_reach_gltf(saved, tmp_path):
    saved("Cube")
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "cube.glb"), use_selection=True)
    assert b'"facemaps":["Whole"]' in (tmp_path / "cube.glb").read_bytes()


@since_0_2
def test_an_imported_archive_still_goes_back_as_it_came(saved, tmp_path):
    saved("Cube").select_set(False)
    for name in bpy.context.scene["camp"]:
        bpy.data.objects[name].select_set(True)
    bpy.ops.export_scene.linkset(filepath=str(tmp_path / "camp.oar"))
    before = Path(bpy.data.filepath).with_suffix(".oar")
    assert changes(before, tmp_path / "camp.oar") == {}
    assets = [
        {name: data for name, data in members_of(each).items() if name.startswith("assets/")}
        for each in (before, tmp_path / "camp.oar")
    ]
    assert assets[0] == assets[1] != {}


@since_0_2
def test_looks_are_still_ours_and_effects_still_drawn(saved, tmp_path):
    camp = [bpy.data.objects[name] for name in bpy.context.scene["camp"]]
    meshes = [obj for obj in camp if obj.type == "MESH"]
    assert not any(own_materials(obj.data) for obj in meshes) and any(map(droop_of, meshes))
    faces = [face for obj in meshes for face in faces_of(obj.data)]
    assert all(any(getattr(face, field) for face in faces) for field in ("pbr", "normal", "animation"))
    bpy.ops.export_scene.web_model(filepath=str(tmp_path / "all.glb"), use_selection=False)
    document = Drawn(tmp_path / "all.glb").json
    assert document["extensions"]["KHR_lights_punctual"]["lights"] and document["animations"]


@since_0_2
def test_a_skirt_is_still_worn_and_flexible(saved, tmp_path):
    saved("Skirt")
    bpy.ops.export_scene.linkset(filepath=str(tmp_path / "skirt.iar"))
    root, *panels = prims(tmp_path / "skirt.iar")
    assert (
        root["Shape/LastAttachPoint"] == "10"
        and [each["Shape/FlexiEntry"] for each in panels] == ["true"] * 6
    )


@since_0_2
def test_an_upload_keeps_its_levels_and_settings(saved):
    high = saved("Upload")
    upload = high.mesh_upload
    assert (upload.error, upload.physics, stale_levels(bpy.context, high)) == (6, "BOX", [])
    assert all(map(is_as_made, (upload.medium, upload.low, upload.lowest, upload.shape)))


@since_0_2
def test_terrains_keep_their_place_and_their_layout(saved, tmp_path):
    place = place_of(saved("hill").data.height_field)
    assert tuple(place.origin) == (400_015, 5_100_015) and "32" in place.crs
    saved("unity")
    bpy.ops.export_mesh.height_field(filepath=str(tmp_path / "unity.raw"))
    assert np.array_equal(np.fromfile(tmp_path / "unity.raw", "<u2"), 60 * np.arange(33 * 33))
