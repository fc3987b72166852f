"""Files saved by 0.1.0, in which an import's alike prims share a mesh.

The one in `releases/copies` was saved by that release. It holds the example island, a linked duplicate of
one post and of a ring, a fitted loop of a flexible, bevelled panel, and a released skirt.
"""

from collections import defaultdict

import addon_utils
import bpy
import pytest

from sculpt_addon.blender.features import migration
from sculpt_addon.blender.model import stored
from sculpt_addon.blender.model.faces.slots import own_materials
from sculpt_addon.blender.model.kinds import has_faces, is_piece
from sculpt_addon.blender.model.linkset.collect import collect_build
from sculpt_addon.formats.linkset.readers import read_build
from tests.blender.prims import activate, add, reload, set_face
from tests.viewer_sculpts import DATA

COPIES = str(DATA / "releases/copies/0.1.0.blend")
MADE_BY_THE_USER = [{"Mine", "Mine, linked"}, {"Post", "Post, linked"}]


def sharing():
    users = defaultdict(set)
    for obj in bpy.data.objects:
        if obj.type == "MESH" and not is_piece(obj):
            users[obj.data].add(obj.name)
    return sorted((names for names in users.values() if len(names) > 1), key=min)


def opened(path=COPIES):
    bpy.ops.wm.open_mainfile(filepath=path, load_ui=False)


def brought(path=COPIES, link=False):
    with bpy.data.libraries.load(path, link=link) as (there, here):
        here.objects = there.objects
    for obj in here.objects:
        bpy.context.collection.objects.link(obj)
    bpy.context.view_layer.update()


def appended_in_the_browser(path=COPIES):
    with bpy.data.libraries.load(path) as (there, _):
        files = [{"name": name} for name in there.objects]
    bpy.ops.wm.append(directory=f"{path}/Object/", files=files)


def linked_and_made_local(path=COPIES):
    brought(path, link=True)
    assert all(obj.data.library for obj in bpy.data.objects if obj.data)
    bpy.ops.object.make_local(type="ALL")


def opened_before_the_addon_was_on(path=COPIES):
    addon_utils.disable("sculpt_addon", default_set=True)
    try:
        opened(path)
    finally:
        addon_utils.enable("sculpt_addon", default_set=True)


WAYS = [opened, brought, appended_in_the_browser, linked_and_made_local, opened_before_the_addon_was_on]


@pytest.mark.parametrize("way", WAYS)
def test_import_twins_part_and_linked_duplicates_stay(way, tmp_path):
    way()
    assert sharing() == MADE_BY_THE_USER
    assert not any(own_materials(mesh) for mesh in bpy.data.meshes if has_faces(mesh))
    reload(tmp_path)
    assert sharing() == MADE_BY_THE_USER
    bpy.data.objects["Post"].data.prim.hollow = 0.5
    hollow = {obj.name for obj in bpy.data.objects if obj.name.startswith("Post") and obj.data.prim.hollow}
    assert hollow == {"Post", "Post, linked"}


def test_appending_is_noticed_where_blender_has_no_handler_for_it():
    handlers = getattr(bpy.app.handlers, "blend_import_post", [migration.migrate_file])
    handlers.remove(migration.migrate_file)
    try:
        brought()
    finally:
        handlers.append(migration.migrate_file)
    assert sharing() == MADE_BY_THE_USER


def test_a_librarys_materials_are_still_ours():
    brought(link=True)
    assert not any(own_materials(mesh) for mesh in bpy.data.meshes if has_faces(mesh))


def test_a_linked_duplicate_made_after_the_migration_stays_linked(tmp_path):
    opened()
    activate(bpy.data.objects["Post.001"])
    bpy.ops.object.duplicate(linked=True)
    pair = {"Post.001", bpy.context.object.name}
    reload(tmp_path)
    assert pair in sharing()


def test_an_old_loop_is_left_as_it_was_and_still_follows_its_source():
    opened()
    loop, panel = bpy.data.objects["Fitted"], bpy.data.objects["Panel"]
    pieces, mesh = loop.children, panel.data
    bpy.context.view_layer.update()
    assert (panel.data, panel.data.prim.taper[:]) == (mesh, (0, 0))
    panel.modifiers.clear()
    panel.data.prim.hollow = 0.5
    loop.prim_loop.count = 7
    assert set(pieces) < set(loop.children) and not loop.prim_loop.problem
    assert {(*it.modifiers.keys(), it.data.prim.hollow, it.linkset.flexi.wind) for it in loop.children} == {
        ("Flexible", 0.5, 3)
    }


@pytest.mark.parametrize("way", WAYS)
def test_a_real_file_parts_and_exports_as_its_release_did(way, samples):
    way(str(samples / "released-0.1.0/builds.blend"))
    assert sharing() == [{"Mine", "Mine linked"}]

    def parts(build):
        found = [part for linkset in build.linksets for part in linkset.parts]
        return sorted(
            (part.name, part.volume.rounded(), (part.sculpt and part.sculpt.type_byte) or 0) for part in found
        )

    theirs = read_build(samples / "released-0.1.0/builds.oar")
    assert parts(collect_build(bpy.context, bpy.context.scene.objects)) == parts(theirs)


def test_a_material_is_still_ours_however_its_numbers_were_written():
    """Equal records share their text, so which of 3 and 3.0 is stored depends on what Blender did before."""
    mesh = add().data
    set_face(0, color=(1, 0.5, 0), shiny="HIGH", fullbright=True)
    for values in (
        '[1, 0.5, 0], "shiny": 3, "fullbright": true',
        '[1.0, 0.5, 0.0], "shiny": 3.0, "fullbright": 1.0',
    ):
        mesh.materials[0].prim_face.look = f'{{"color": {values}}}'
        assert not own_materials(mesh)


def test_data_from_a_later_release_is_not_written_over(capfd):
    mesh = add().data
    mesh.prim_version = stored.VERSION + 1
    mesh.prim.hollow = 0.5
    assert mesh.prim.hollow == 0 and "a later Primwright" in capfd.readouterr().err
    with pytest.raises(RuntimeError, match="a later Primwright"):
        set_face(color=(1, 0, 0))
