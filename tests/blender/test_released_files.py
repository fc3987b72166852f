"""What each release saved, in the oldest Blender, is still whole and live."""

import bpy
import numpy as np
import pytest

from sculpt_addon.blender.core import meshes
from sculpt_addon.blender.model.faces.slots import own_materials
from sculpt_addon.blender.model.faces.store import faces_of
from tests.viewer_sculpts import DATA, load


@pytest.fixture(params=sorted(DATA.glob("releases/*.blend")), ids=lambda path: path.stem)
def saved(request):
    """Makes one of the file's objects the only selected one."""
    bpy.ops.wm.open_mainfile(filepath=str(request.param), load_ui=False)

    def choose(name):
        bpy.ops.object.select_all(action="DESELECT")
        obj = bpy.context.view_layer.objects.active = bpy.data.objects[name]
        obj.select_set(True)
        return obj

    return choose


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
