"""A skirt: its Length, Flexible and colour, and what is kept when it is joined or exported."""

import tarfile
from xml.etree import ElementTree

import bpy
import numpy as np
import pytest

from sculpt_addon.blender.core import meshes
from sculpt_addon.blender.core.scene import select_only
from sculpt_addon.blender.model.faces.store import faces_of
from tests.blender.prims import add, set_face
from tests.viewer_sculpts import DATA


def skirt(**settings):
    bpy.ops.object.prim_skirt_add(**{"count": 8} | settings)
    return bpy.context.object


def join():
    bpy.ops.object.prim_loop_join()
    return bpy.context.object


def unbent(loop):
    """(N, 5) the place and UV of each corner of the outer faces."""
    bpy.context.view_layer.update()
    rows = []
    for piece in loop.children:
        surface, matrix = meshes.read_surface(piece.data), np.array(piece.matrix_world)
        is_outside = surface.corner_numbers() == 2
        places = surface.positions[surface.corners] @ matrix[:3, :3].T + matrix[:3, 3]
        rows.append(np.hstack([places, surface.uvs])[is_outside])
    return np.vstack(rows)


def assert_alike(first, second):
    """The second may have more rings."""
    assert np.abs(first[:, None] - second).max(axis=2).min(axis=1).max() < 2e-3


def assert_hangs_from_waist(loop):
    assert all(piece.linkset.flexi.enabled and piece.matrix_basis[2][2] < 0 for piece in loop.children)


def test_length_keeps_the_waist_and_matches_a_new_skirt():
    first, second = skirt(length=0.4), skirt(length=0.9)
    waist = unbent(first)[:, 2].max()
    assert first.prim_loop.length == pytest.approx(0.4)
    first.prim_loop.length = 0.9
    assert unbent(first)[:, 2].max() == pytest.approx(waist, abs=1e-4)
    assert first.prim_attachment.position[:] == pytest.approx(second.prim_attachment.position[:], abs=1e-5)
    second.location = first.location
    assert_alike(unbent(first), unbent(second))


@pytest.mark.parametrize("way", ["operator", "loop", "piece"])
def test_flexible_panels_hang_from_the_waist_and_keep_the_picture(picture, way):
    stiff, loop = skirt(picture=picture), skirt(picture=picture, flexible=way == "operator")
    if way == "loop":
        loop.prim_loop.flexible = True
    elif way == "piece":
        loop.children[3].linkset.flexi.enabled = True
    assert loop.prim_loop.flexible and not (stiff.prim_loop.flexible or loop.prim_loop.problem)
    assert_hangs_from_waist(loop)
    assert_alike(unbent(stiff), unbent(loop))
    for is_on in False, True:
        loop.prim_loop.flexible = is_on
        assert {piece.linkset.flexi.enabled for piece in loop.children} == {is_on}
    assert_hangs_from_waist(loop)


def test_a_panels_own_picture_and_taper_stay_upright(panel, picture):
    panel.data.prim.taper = 0, 0.5
    set_face(texture=picture, repeats=(2, 1), offset=(0.1, 0.3), rotation=0.4)
    bpy.ops.object.prim_loop_add(count=6, flare=0.3)
    loop = bpy.context.object
    before = unbent(loop)
    loop.prim_loop.flexible = True
    assert_hangs_from_waist(loop)
    assert_alike(before, unbent(loop))


def test_the_hem_droops_and_the_waist_stays():
    def ends(loop):
        """The greatest distance from the axis of the waist's corners, and of the hem's."""
        depsgraph, rows = bpy.context.evaluated_depsgraph_get(), []
        for piece in loop.children:
            drawn = zip(piece.data.vertices, piece.evaluated_get(depsgraph).data.vertices, strict=True)
            rows += [
                ((piece.matrix_world @ at.co).z, (piece.matrix_world @ now.co).xy.length) for at, now in drawn
            ]
        heights, reaches = np.transpose(rows)
        return reaches[heights > heights.max() - 0.02].max(), reaches[heights < heights.min() + 0.02].max()

    loop = skirt(flare=0.6)
    waist, hem = ends(loop)
    loop.prim_loop.flexible = True
    assert ends(loop)[0] == pytest.approx(waist, abs=1e-3) and waist < ends(loop)[1] < hem - 0.05
    drooped = ends(loop)[1]
    loop.children[0].linkset.flexi.gravity = 2
    loop.prim_loop.count = 8
    assert ends(loop)[1] < drooped - 0.05
    loop.prim_loop.flexible = False
    assert ends(loop) == pytest.approx((waist, hem), abs=1e-5)


def test_a_flexible_bell_has_one_tier():
    loop = skirt(poof=0.5, flexible=True)
    assert len(loop.children) == 8
    assert_hangs_from_waist(loop)


def test_a_piece_that_cannot_be_flexible_is_refused():
    add("TORUS")
    bpy.ops.object.prim_loop_add()
    settings = bpy.context.object.prim_loop
    settings.flexible = True
    assert not settings.flexible and "box, cylinder or prism" in settings.problem


def test_a_skirt_of_the_first_release_takes_both_settings():
    bpy.ops.wm.open_mainfile(filepath=str(DATA / "releases/0.1.0.blend"), load_ui=False)
    loop = bpy.data.objects["Skirt"]
    before = unbent(loop)
    loop.prim_loop.flexible = True
    assert_hangs_from_waist(loop)
    assert_alike(before, unbent(loop))
    loop.prim_loop.length = 0.8
    assert [piece.scale.z for piece in loop.children] == pytest.approx([0.8] * 6)


@pytest.mark.parametrize("fit", [False, True])
@pytest.mark.parametrize("is_wrapped", [False, True])
def test_every_panel_bends_at_all_its_rings_through_any_change(picture, fit, is_wrapped):
    def assert_rings(count):
        bpy.context.view_layer.update()
        heights = [meshes.read_positions(piece.data)[:, 2].round(4) for piece in loop.children]
        assert {len(np.unique(each)) for each in heights} == {count}
        assert {len(piece.modifiers) for piece in loop.children} == {count == 9}

    loop = skirt(flexible=True, fit=fit, picture=picture * is_wrapped)
    settings = loop.prim_loop
    for owner, name, value in [
        (lambda: settings, "count", 11),
        (lambda: loop.children[1].data.prim, "hollow", 0.3),
        (lambda: settings, "length", 0.8),
        (lambda: settings, "picture", None),
        (lambda: settings, "fit", not fit),
    ]:
        assert_rings(9)
        setattr(owner(), name, value)
    assert_rings(9)
    settings.flexible = False
    assert_rings(2 if settings.fit else 4)  # the viewer cuts up only a box with no taper


def test_join_to_mesh_leaves_the_picture_where_the_drooping_panels_have_it(picture):
    loop = skirt(flare=1.0, flexible=True, picture=picture)
    depsgraph, rows = bpy.context.evaluated_depsgraph_get(), []
    for piece in loop.children:
        surface = meshes.read_surface(piece.evaluated_get(depsgraph).data)
        matrix = np.array(piece.matrix_basis)
        places = surface.positions[surface.corners] @ matrix[:3, :3].T + matrix[:3, 3]
        rows.append(np.hstack([places, surface.uvs])[surface.corner_numbers() == 2])
    joined = join()
    surface = meshes.read_surface(joined.data)
    assert_alike(np.vstack(rows), np.hstack([surface.positions[surface.corners], surface.uvs]))
    assert "rest_position" not in joined.data.attributes
    assert not any(piece.add_rest_position_attribute for piece in loop.children)


def test_a_joined_skirt_is_worn_as_its_loop_was():
    worn = skirt().prim_attachment
    worn.position, worn.rotation = (0.01, 0, -0.1), (0, 0.2, 0)
    joined = join().prim_attachment
    assert joined.point == "PELVIS"
    assert (*joined.position, *joined.rotation) == pytest.approx((0.01, 0, -0.1, 0, 0.2, 0), abs=1e-5)


@pytest.mark.parametrize("is_wrapped", [False, True])
@pytest.mark.parametrize("is_clicked", [False, True], ids=["as added", "one panel"])
def test_the_faces_panel_colours_the_whole_skirt(picture, is_wrapped, is_clicked):
    loop = skirt(flexible=True, picture=picture * is_wrapped)
    before = unbent(loop)
    if is_clicked:
        select_only(bpy.context, [loop.children[3]])
    bpy.context.scene.selected_faces.color = 1, 0, 0
    assert_alike(before, unbent(loop))
    loop.prim_loop.count = 10
    assert {face.color for piece in loop.children for face in faces_of(piece.data)} == {(1, 0, 0)}


def test_a_clicked_panel_brings_the_whole_skirt_into_either_export(tmp_path):
    select_only(bpy.context, [skirt().children[3]])
    bpy.ops.export_scene.linkset(filepath=str(tmp_path / "skirt.iar"))
    bpy.ops.export_scene.lsl_script(filepath=str(tmp_path / "skirt.lsl"))
    with tarfile.open(tmp_path / "skirt.iar") as archive:
        (name,) = (name for name in archive.getnames() if name.endswith("_object.xml"))
        assert len([*ElementTree.parse(archive.extractfile(name)).iter("SceneObjectPart")]) == 9
    assert "integer PRIMS = 9;" in (tmp_path / "skirt.lsl").read_text()
