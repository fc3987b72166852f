"""Meshes in `export_scene.linkset`, read back with none of the add-on's code."""

import random
from base64 import b64decode
from uuid import UUID

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Quaternion

from scripts.fit_judge import world_triangles
from scripts.upload_shapes import WALL, hut, monkey, prim
from tests import linkset_files
from tests.blender.prims import activate, picture, set_face
from tests.blender.upload.judging import assert_hut_can_be_entered, error, wrapped
from tests.blender.upload.materials import tiled_material
from tests.linkset_files import MESH, members_of, stored_faces, stored_groups, stored_vector
from tests.uploader import MeshAsset, corners_of, volume


def sculpt_block(element):
    return b64decode(element.findtext("Shape/ExtraParams")).partition(b"\x30\0\x11\0\0\0")[2][:17]


class Loaded:
    """A mesh prim of an archive."""

    def __init__(self, element, root, files):
        def place(element, tag):
            x, y, z, w = stored_vector(element, "RotationOffset")
            return Matrix.LocRotScale(stored_vector(element, tag), Quaternion((w, x, y, z)), None)

        self.element, self.key = element, str(UUID(bytes=sculpt_block(element)[:16]))
        self.data = files[f"assets/{self.key}_mesh.llmesh"]
        self.asset = MeshAsset(self.data, stored_vector(element, "Scale"))
        within = Matrix() if element is root else place(element, "OffsetPosition")
        self.matrix = np.array(place(root, "GroupPosition") @ within)

    def placed(self, points):
        return points @ self.matrix[:3, :3].T + self.matrix[:3, 3]

    def level(self, number=0):
        return self.placed(corners_of(self.asset.levels[number]))


@pytest.fixture
def save(tmp_path, said):
    """The scene's linksets, each a list of its mesh prims."""

    def save(name="out.oar"):
        assert bpy.ops.export_scene.linkset(
            filepath=str(tmp_path / name), use_selection=False, move_into_region=False
        ) == {"FINISHED"}
        files = members_of(tmp_path / name)
        return [
            [Loaded(each, parts[0], files) for each in parts if sculpt_block(each).endswith(b"\5")]
            for parts in stored_groups(tmp_path / name)
        ]

    return save


def high_of(linksets):
    return np.concatenate([each.level() for linkset in linksets for each in linkset])


@pytest.mark.parametrize("seed", range(4))
def test_a_mesh_stands_where_it_is_shown_under_any_transform(save, seed):
    chance = random.Random(seed)
    bpy.ops.object.empty_add()
    parent = bpy.context.object
    monkey(0)
    bpy.context.object.parent = parent
    for obj in (parent, bpy.context.object):
        obj.location, obj.rotation_euler = ([chance.uniform(0, 9) for _ in range(3)] for _ in range(2))
        obj.scale = [chance.choice([-1, 0.7, 1.3]) for _ in range(3)]
    bpy.context.view_layer.update()
    source, ((loaded,),) = world_triangles(bpy.context.object), save()
    assert error(source, loaded.level()) < 1e-3 and volume(loaded.level()) == pytest.approx(
        volume(source), rel=0.01
    )
    assert len(loaded.asset.levels) == 4 and len(loaded.level(1)) < len(source) / 2
    assert loaded.element.findtext("Name") == "Suzanne" and len(loaded.asset.outer) >= 4


def test_a_texture_and_its_uvs_come_back_in_an_import(save, tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    tiled_material(bpy.context.object, picture(tmp_path), (4, 4, 1))
    ((loaded,),) = save("out.iar")
    assert np.ptp(loaded.asset.levels[0][0].uvs, axis=(0, 1)) == pytest.approx((3, 4), abs=1e-3)
    assert f"assets/{UUID(bytes=stored_faces(loaded.element)[0][0])}_texture.jp2" in members_of(
        tmp_path / "out.iar"
    )
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.import_scene.linkset(filepath=str(tmp_path / "out.iar"))
    assert bpy.context.object.dimensions[:] == pytest.approx((2, 2, 2), abs=1e-3)
    assert save()[0][0].data == loaded.data


def test_copies_and_instances_share_an_asset(save):
    monkey(0)
    first = bpy.context.object
    bpy.ops.object.duplicate()
    second = bpy.context.object
    second.location.x, second.rotation_euler.z, second.scale = 5, 1, (1.1,) * 3
    bpy.data.collections.new("Kept").objects.link(first)
    bpy.ops.object.collection_instance_add(collection="Kept", location=(0, 9, 0))
    linksets = save()
    shown = world_triangles(first, second)
    assert len(linksets) == 3 and len({each.key for (each,) in linksets}) == 1
    assert (
        error(np.concatenate([shown, world_triangles(first) + np.array([0, 9, 0])]), high_of(linksets)) < 1e-3
    )


def test_a_scene_with_a_floor_text_a_cutter_and_a_rig(save, said):
    bpy.ops.mesh.primitive_plane_add(size=100)
    bpy.ops.object.text_add(location=(0, 0, 1))
    bpy.context.object.modifiers.new("Thick", "SOLIDIFY")
    shown = world_triangles(*bpy.data.objects)
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.hide_set(True)
    bpy.ops.mesh.primitive_circle_add()
    bpy.ops.object.armature_add()
    rig = bpy.context.object
    monkey(0)
    bpy.context.object.modifiers.new("Rig", "ARMATURE").object = rig
    floor, text = save()
    assert (len(floor), len(text)) == (4, 1) and error(shown, high_of([floor, text])) < 1e-4
    assert {(line.split()[0], line.split()[-1]) for line in said} >= {
        ("Hidden", "Cube"),
        ("Meshes", "Circle"),
        ("Rigged", "Suzanne"),
    }


def test_what_gives_no_mesh_gives_no_file(save, tmp_path):
    bpy.ops.mesh.primitive_circle_add()
    with pytest.raises(RuntimeError, match="no faces"):
        save()
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.scale = 1, 0, 0
    with pytest.raises(RuntimeError, match=r"no size, left out \(2"):
        save()
    bpy.data.batch_remove(bpy.data.objects)
    bpy.ops.mesh.primitive_cube_add(size=5000)
    with pytest.raises(RuntimeError, match=r"Cube: .* the limit is"):
        save()
    with pytest.raises(RuntimeError, match=r"a mesh can go into an \.oar"):
        save("out.xml")
    assert not [*tmp_path.iterdir()]


def test_an_upload_brings_its_own_levels_and_hulls(save):
    hut()
    sources = list(bpy.data.objects)
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.mesh_upload_make(beside=False, error=8)
    high = bpy.context.object
    bpy.data.batch_remove(sources)
    bpy.ops.object.mesh_upload_show(level="LOWEST")
    ((loaded,),) = save()
    assert error(world_triangles(high.mesh_upload.low), loaded.level(2)) < 1e-3
    assert loaded.element.findtext("PhysicsShapeType") == "0"
    assert_hut_can_be_entered(loaded.placed(wrapped(loaded.asset.hulls)))
    high.mesh_upload.physics = "NONE"
    ((loaded,),) = save()
    assert loaded.element.findtext("PhysicsShapeType") == "2" and "Phantom" in loaded.element.findtext(
        "Flags"
    )


def test_an_edited_prim_keeps_its_face_numbers_and_its_place_in_the_linkset(save, said):
    root, edited = prim("BOX", (0, 0, 0), (1, 1, 1), WALL), prim("BOX", (3, 0, 0), (1, 2, 3), WALL)
    set_face(4, glow=0.2)
    set_face(5, alpha=0)
    edited.parent, edited.linkset.description = root, "Dented"
    edited.modifiers.new("Row", "ARRAY").relative_offset_displace = 2, 0, 0
    assert save() == [[]]
    edited.data.vertices[0].co.x -= 0.4
    edited.data.update()
    ((loaded,),) = save()
    assert error(world_triangles(edited), loaded.level()) < 1e-3 and not said[1:]
    assert [face[9] for face in stored_faces(loaded.element)[:6]] == [b"\0"] * 4 + [b"\x33", b"\0"]
    assert len(loaded.asset.levels[0]) == 6 and loaded.asset.levels[0][0].normals[..., 2].min() > 0.9
    assert (loaded.element.findtext("Description"), loaded.element.findtext("LinkNum")) == ("Dented", "2")


@pytest.mark.parametrize("is_reshaped", [True, False])
def test_an_uploaded_mesh_keeps_its_bytes_until_it_is_edited(save, tmp_path, is_reshaped):
    part = linkset_files.part("Sail", ExtraParams=linkset_files.sculpt_block(MESH, 5))
    data = linkset_files.oar(
        linkset_files.group(part), assets={f"{MESH}_mesh.llmesh": linkset_files.mesh_asset()}
    )
    (tmp_path / "in.oar").write_bytes(data)
    bpy.ops.import_scene.linkset(filepath=str(tmp_path / "in.oar"))
    activate(sail := bpy.data.objects["Sail"])
    set_face(1, repeats=(2, 2))
    for mode in ("EDIT", "OBJECT"):
        bpy.ops.object.mode_set(mode=mode)
    bpy.ops.export_scene.linkset(filepath=str(tmp_path / "same.oar"))
    assert members_of(tmp_path / "same.oar")[f"assets/{MESH}_mesh.llmesh"] == linkset_files.mesh_asset()
    if is_reshaped:
        sail.data.vertices[0].co.z = 0.5
    else:
        for uv in sail.data.uv_layers[0].uv:
            uv.vector.x += 0.25
    sail.data.update()
    ((loaded,),) = save()
    assert loaded.key != MESH and loaded.asset.levels[0][0] is None
    assert (
        error(
            world_triangles(sail) - world_triangles(sail).mean(axis=1),
            loaded.level() - loaded.level().mean(axis=1),
        )
        < 1e-3
    )
    assert np.ptp(loaded.asset.levels[0][1].uvs, axis=(0, 1)) == pytest.approx((4, 2), abs=1e-3)


def slanted(obj):
    head = bpy.data.objects.new("Head", None)
    bpy.context.collection.objects.link(head)
    obj.parent, obj.rotation_euler, head.scale = head, (0.3, 0.2, 0.7), (1, 2, 1)


def oval_spring():
    bpy.ops.mesh.prim_add(shape="TUBE", size=(1, 2, 3), profile_cut=(0.1, 0.95), revolutions=1.3)
    return bpy.context.object


@pytest.mark.parametrize("case", ["slanted", "mirrored", "Mirror modifier", "slanted copies", "unwrapped"])
def test_what_no_prim_can_show_goes_out_as_a_mesh(save, said, tmp_path, case):
    obj = oval_spring() if case.lower().startswith("mirror") else prim("BOX", (0, 0, 0), (1, 2, 3), WALL)
    obj.location = 20, 20, 20
    if case == "slanted":
        slanted(obj)
    elif case == "mirrored":
        obj.scale.x *= -1
    elif case == "Mirror modifier":
        obj.modifiers.new("Mirror", "MIRROR")
    elif case == "slanted copies":
        array = obj.modifiers.new("Array", "ARRAY")
        bpy.ops.object.empty_add(location=(24, 20, 20), rotation=(0, 0, 0.5))
        array.count, array.use_object_offset, array.offset_object = 3, True, bpy.context.object
    else:
        set_face(texture=picture(tmp_path))
        for corner in obj.data.uv_layers[0].data:
            corner.uv.x *= corner.uv.y
    bpy.context.view_layer.update()
    shown = world_triangles(obj)
    assert error(shown, high_of(save())) < 0.002
    assert sum(map(len, stored_groups(tmp_path / "out.oar"))) == 1
    assert [line for line in said if "written as meshes (1)" in line]
    bpy.ops.export_scene.linkset(filepath=str(tmp_path / "out.xml"), use_selection=False)
    assert [line for line in said if line.endswith(obj.name) and "meshes" not in line]


@pytest.mark.parametrize("kind", ["flexible", "missing mesh", "missing map", "mesh"])
def test_a_slanted_prim_stays_one_if_a_mesh_would_lose_more(save, said, tmp_path, kind):
    block = linkset_files.sculpt_block(MESH, 1 if kind == "missing map" else 5)
    part = linkset_files.part() if kind == "flexible" else linkset_files.part(ExtraParams=block)
    assets = {f"{MESH}_mesh.llmesh": linkset_files.mesh_asset()} if kind == "mesh" else {}
    (tmp_path / "in.oar").write_bytes(linkset_files.oar(linkset_files.group(part), assets=assets))
    bpy.ops.import_scene.linkset(filepath=str(tmp_path / "in.oar"))
    slanted(obj := bpy.data.objects["Box"])
    obj.linkset.flexi.enabled = kind == "flexible"
    bpy.ops.export_scene.linkset(filepath=str(tmp_path / "out.oar"), use_selection=False)
    ((element,),) = stored_groups(tmp_path / "out.oar")
    assert (sculpt_block(element)[:16] == UUID(MESH).bytes) == kind.startswith("missing")
    written = "as meshes" if kind == "mesh" else "square"
    assert f"Prims slanted by an uneven scale, written {written} (1): Box" in said
