"""`export_scene.mesh_upload`, straight from builds and models."""

import io
import math
import random

import bpy
import numpy as np
import pytest
from PIL import Image

from scripts import upload_shapes
from scripts.fit_judge import world_triangles
from scripts.upload_shapes import WALL, hut, prim
from sculpt_addon.blender.model.kinds import is_part
from tests.blender.prims import picture, set_face
from tests.blender.upload.judging import (
    assert_hut_can_be_entered,
    clearance,
    error,
    level_of,
    scene_triangles,
    tree_of,
)
from tests.blender.upload.materials import tiled_material
from tests.uploader import area_vectors, areas, corners_of, first_hits, volume

LIMITS = (0.024, 0.09, 0.17)


def assert_levels_are_near(kit, scale=1):
    for levels in kit.values():
        high, *lower = map(corners_of, levels[:4])
        assert [len(high), *map(len, lower)] == sorted([len(high), *map(len, lower)], reverse=True)
        for level, limit in zip(lower, LIMITS, strict=True):
            assert error(high, level) <= limit * scale


def assert_looks_the_same(source, lean):
    """Rays from all round stop at the same depth."""
    chance, middle = np.random.default_rng(0), source.mean(axis=(0, 1))
    size, before, after = np.ptp(source, axis=(0, 1)).max(), tree_of(source - middle), tree_of(lean - middle)
    targets = source[chance.integers(len(source), size=600)].mean(axis=1) - middle
    for target, way in zip(targets, chance.normal(size=(600, 3)), strict=True):
        way /= np.linalg.norm(way)
        depths = [tree.ray_cast(target - 2 * size * way, way)[3] for tree in (before, after)]
        assert depths[1] == pytest.approx(depths[0], abs=1e-3 * size)


@pytest.mark.parametrize("name", ["hut.glb", "hut.dae"])
def test_a_hut_is_one_lean_mesh_that_can_be_entered(upload, said, name):
    hut()
    source, blocks = scene_triangles(), len(bpy.data.objects) + len(bpy.data.meshes) + len(bpy.data.materials)
    kit = upload(name)
    (levels,) = kit.values()
    assert len(levels[0]) == 5 and len(level_of(kit, 0)) < 0.6 * len(source) and len(level_of(kit, 1)) < 250
    colors = sorted(face.color[:3] for face in levels[0])
    assert colors[-2] == pytest.approx(WALL, abs=1e-3)
    assert_looks_the_same(source, level_of(kit, 0))
    assert_levels_are_near(kit)
    assert_hut_can_be_entered(level_of(kit, 4))
    assert "Estimated land impact" in said[0] and not said[1:]
    assert np.array_equal(scene_triangles(), source)
    assert len(bpy.data.objects) + len(bpy.data.meshes) + len(bpy.data.materials) == blocks


def test_a_physics_mesh_is_open_and_has_no_slivers(upload):
    hut()
    shape = level_of(upload(physics="MESH"), 4)
    assert_hut_can_be_entered(shape)
    widths = 2 * areas(shape) / np.linalg.norm(shape - np.roll(shape, 1, axis=1), axis=2).max(axis=1)
    assert widths.min() > 0.07 and len(shape) < 200


@pytest.mark.parametrize("thickness", [0, 0.2])
def test_a_house_of_one_mesh_can_be_entered(upload, thickness):
    xs, zs = (-2.8, -0.5, 0.5, 2.8), (0.2, 2.5, 3.2)
    points = [(x, y, z) for y in (-2.3, 2.3) for z in zs for x in xs]
    front = [(a, a + 1, a + 5, a + 4) for a in (0, 2, 4, 5, 6)]
    rest = [
        (0, 4, 8, 20, 12),
        (15, 23, 11, 7, 3),
        (12, 20, 23, 15),
        (8, 9, 10, 11, 23, 20),
        (12, 15, 3, 2, 1, 0),
    ]
    mesh = bpy.data.meshes.new("House")
    mesh.from_pydata(points, [], front + rest)
    bpy.context.collection.objects.link(house := bpy.data.objects.new("House", mesh))
    if thickness:
        walls = house.modifiers.new("Walls", "SOLIDIFY")
        walls.thickness, walls.offset, walls.use_even_offset = thickness, 1, True
    assert_hut_can_be_entered(level_of(upload(), 4))


@pytest.mark.parametrize(("physics", "most"), [("AUTO", 44), ("HULL", 44), ("BOX", 12), ("NONE", 12)])
def test_something_small_gets_one_hull(upload, physics, most):
    upload_shapes.monkey(0)
    shape = level_of(upload(physics=physics), 4)
    assert most - 20 < len(shape) <= most
    heights = np.einsum("ti,nti->nt", area_vectors(shape), shape.reshape(-1, 1, 3) - shape[:, 0])
    assert heights.max() < 1e-6, "it is not convex"


@pytest.mark.parametrize("seed", range(6))
def test_random_builds_keep_their_shape_at_every_level(upload, seed):
    chance = random.Random(seed)
    for _ in range(chance.randint(1, 8)):
        shape = chance.choice(["BOX", "CYLINDER", "PRISM", "SPHERE", "TORUS", "TUBE", "RING"])
        size = [chance.choice([0.02, 0.3, 1, 3]) * chance.choice([1, 1, -1]) for _ in range(3)]
        place, turn = ([chance.uniform(-1, 1) for _ in range(3)] for _ in range(2))
        settings = prim(shape, place, size, (chance.randint(0, 2) / 2, 0, 0), turn).data.prim
        settings.hollow, settings.path_cut = chance.choice([0, 0.6]), (chance.choice([0, 0.3]), 1)
        settings.twist = 0, chance.choice([0, 0, 1.5])
    source, kit = scene_triangles(), upload(physics=["HULLS", "MESH"][seed % 2])
    assert_looks_the_same(source, level_of(kit, 0))
    assert_levels_are_near(kit)


def test_the_slider_trades_error_for_triangles(upload):
    upload_shapes.monkey(1)
    usual, coarse = upload(), upload(error=8)
    assert_levels_are_near(usual)
    assert_levels_are_near(coarse, 2)
    assert len(level_of(coarse, 1)) < 0.7 * len(level_of(usual, 1)) < 0.1 * len(level_of(usual, 0))


def test_a_picture_on_a_wall_is_seen_at_every_level(upload):
    prim("BOX", (0, 0, 0), (4, 0.2, 3), (1, 1, 1))
    prim("BOX", (0, -0.1, 0), (2.5, 0.02, 2), (1, 0, 0))
    (levels,) = upload().values()
    for faces in levels[:4]:
        is_red = np.concatenate([[face.color[1] == 0] * len(face.corners) for face in faces])
        starts = np.array([(x, -5, z) for x in (-0.4, 0.41) for z in (-0.3, 0.33)])
        assert is_red[first_hits(corners_of(faces), starts, np.array([0, 1.0, 0]))[0]].all()


@pytest.mark.parametrize("name", ["kit.glb", "kit.dae"])
def test_placement_goes_into_the_uvs_and_the_picture_comes_along(upload, tmp_path, name):
    for x, placing in enumerate(
        [{"repeats": (3, 2), "offset": (0.25, 0)}, {"mapping": "PLANAR", "rotation": 0.5}]
    ):
        prim("BOX", (2 * x, 0, 0), (1, 2, 3), (1, 1, 1))
        set_face(texture=picture(tmp_path), **placing)
    bpy.context.view_layer.update()
    shown = {
        (*np.round(obj.matrix_world @ obj.data.vertices[loop.vertex_index].co, 3), *np.round(uv.vector, 3))
        for obj in bpy.data.objects
        for loop, uv in zip(obj.data.loops, obj.data.uv_layers[0].uv, strict=True)
    }
    ((face,), *_), = upload(name).values()  # fmt: skip
    written = np.concatenate([face.corners, face.uvs], axis=2).reshape(-1, 1, 5)
    assert (
        len(face.corners) == 24 and np.abs(written - np.array([*shown])).max(axis=2).min(axis=1).max() < 2e-3
    )
    assert Image.open(io.BytesIO(face.picture)).convert("RGB").getpixel((0, 0)) == (200, 100, 50)


def test_a_mapping_node_goes_into_the_uvs(upload, tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    before = np.ptp([uv.vector[:] for uv in bpy.context.object.data.uv_layers[0].uv], axis=0)
    tiled_material(bpy.context.object, picture(tmp_path), (4, 2, 1))
    ((face,), *_), = upload().values()  # fmt: skip
    assert np.ptp(face.uvs, axis=(0, 1)) == pytest.approx(before * (4, 2), abs=1e-4) and face.picture


def test_an_openexr_texture_goes_as_a_png(upload, tmp_path):
    image = bpy.data.images.new("Light", 4, 4, float_buffer=True)
    image.pixels.foreach_set(np.tile(np.float32([0.216, 0, 1, 1]), 16))
    image.filepath_raw, image.file_format = str(tmp_path / "light.exr"), "OPEN_EXR"
    image.save()
    bpy.data.images.remove(image)
    bpy.ops.mesh.primitive_cube_add()
    tiled_material(bpy.context.object, str(tmp_path / "light.exr"), (1, 1, 1))
    shown = 255 * (1.055 * bpy.data.images["light.exr"].pixels[0] ** (1 / 2.4) - 0.055), 0, 255
    (levels,) = upload().values()
    assert Image.open(io.BytesIO(levels[0][0].picture)).getpixel((0, 0))[:3] == pytest.approx(shown, abs=1)


def test_clear_faces_go_and_hide_nothing(upload):
    prim("BOX", (0, 0, 0), (1, 1, 1), (1, 0, 0))
    prim("BOX", (0, 0, 0), (2, 2, 2), (0, 1, 0))
    assert len(level_of(upload(), 0)) == 12 and len(level_of(upload(drop_buried=False), 0)) == 24
    set_face(0, alpha=0.5)
    assert len(level_of(upload(), 0)) == 24
    set_face(alpha=0)
    assert np.ptp(level_of(upload(), 0), axis=(0, 1)) == pytest.approx((1, 1, 1))


def test_many_looks_and_great_length_give_several_parts(upload):
    for number in range(12):
        prim("BOX", (2 * number, 0, 0), (1, 1, 1), (number / 12, 0, 0))
    assert sorted(len(levels[0]) for levels in upload().values()) == [4, 8]
    bpy.data.batch_remove(bpy.data.objects)
    prim("BOX", (0, 0, 0), (150, 3, 3), WALL)
    kit = upload()
    assert len(kit) == 3 and volume(level_of(kit, 0)) == pytest.approx(1350, rel=1e-4)


def test_modifiers_instances_mirrors_hidden_prims_and_units(upload):
    bpy.context.scene.unit_settings.scale_length = 0.5
    root = bpy.data.objects.new("Build", None)
    bpy.context.collection.objects.link(root)
    mirrored, hidden = prim("PRISM", (0, 0, 0), (-1, 1, 1), WALL), prim("BOX", (0, 3, 0), (1, 1, 1), WALL)
    row = hidden.modifiers.new("Row", "ARRAY")
    row.relative_offset_displace = 2, 0, 0
    bpy.ops.mesh.primitive_cube_add(size=30)
    cutter, kept = bpy.context.object, bpy.data.collections.new("Kept")
    kept.objects.link(bpy.data.objects.new("Cube", cutter.data))
    bpy.ops.object.collection_instance_add(collection="Kept", location=(0, 6, 0))
    bpy.context.object.scale = (1 / 30, -1 / 30, 1 / 30)
    for obj in (mirrored, hidden, cutter, bpy.context.object):
        obj.parent = root
    hidden.hide_viewport = cutter.hide_viewport = True
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj == root)
    high = level_of(upload(use_selection=True), 0)
    assert volume(high) == pytest.approx((3 + 3 * math.sqrt(3) / 16) / 8, rel=1e-4)


def test_text_curves_and_sculpts(upload):
    bpy.ops.object.text_add()
    bpy.context.object.data.extrude = 0.1
    bpy.ops.mesh.sculpt_add()
    bpy.context.object.location.y = 3
    source = world_triangles(*bpy.data.objects)
    kit = upload()
    assert areas(level_of(kit, 0)).sum() == pytest.approx(areas(source).sum(), rel=1e-3)
    assert_levels_are_near(kit)


def rigged():
    bpy.ops.object.armature_add()
    rig = bpy.context.object
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.modifiers.new("Rig", "ARMATURE").object = rig


def not_finite():
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.data.attributes["position"].data.foreach_set("vector", np.full(24, np.nan, np.float32))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (bpy.ops.object.light_add, "No prim, sculpt or mesh"),
        (lambda: bpy.ops.mesh.primitive_circle_add(), "no faces"),
        (lambda: bpy.ops.mesh.primitive_grid_add(rotation=(1, 2, 3)), "flat"),
        (lambda: prim("BOX", (0, 0, 0), (1, 0, 1), WALL), "flat"),
        (lambda: prim("BOX", (0, 0, 0), (1, 0, 0), WALL), "no area"),
        (lambda: (prim("BOX", (0, 0, 0), (1, 1, 1), WALL), set_face(alpha=0)), "clear"),
        (lambda: prim("BOX", (0, 0, 0), (1e-4,) * 3, WALL), "millimetre"),
        (lambda: prim("BOX", (0, 0, 0), (1e30, 1, 1), WALL), "limit is 240 m"),
        (lambda: prim("BOX", (0, 0, 0), (241, 1, 1), WALL), "limit is 240 m"),
        (not_finite, "Cube: some of its vertices"),
        (rigged, "Cube: it is rigged"),
        (bpy.ops.object.armature_add, "rigged"),
    ],
)
def test_what_cannot_be_uploaded_gets_a_message_and_no_file(upload, tmp_path, make, message):
    make()
    with pytest.raises(RuntimeError, match=message) as raised:
        upload()
    assert "Traceback" not in str(raised.value) and not [*tmp_path.iterdir()]


def test_only_an_earlier_export_is_replaced(upload, tmp_path):
    prim("BOX", (0, 0, 0), (1, 1, 1), WALL)
    upload(), upload()
    assert len([*tmp_path.iterdir()]) == 7
    (tmp_path / "kit_LOD1.glb").write_bytes(b"mine")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    bpy.context.object.scale.x = 2
    for name, message in (
        ("kit.glb", "kit_LOD1.glb is in the way"),
        ("a.obj", "End the name"),
        ("a_PHYS.glb", "Leave off"),
    ):
        with pytest.raises(RuntimeError, match=message):
            upload(name)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("name", ["llsd-xml/exec_desk.xml", "oar/India.oar"])
def test_real_builds_lose_over_half_their_triangles(upload, samples, name):
    bpy.ops.import_scene.linkset(filepath=str(samples / "linksets" / name))
    source = world_triangles(*(obj for obj in bpy.data.objects if is_part(obj)))
    kit = upload(use_selection=True)
    assert len(level_of(kit, 0)) <= 0.45 * len(source)
    assert_looks_the_same(source, level_of(kit, 0))
    assert_levels_are_near(kit)


def test_the_round_hut_of_the_guide(upload, said, tmp_path):
    bpy.ops.mesh.prim_add(shape="CYLINDER", size=(4, 4, 2.5), path_cut=(0.05, 0.95), hollow=0.9)
    set_face(texture=picture(tmp_path))
    bpy.ops.mesh.prim_add(shape="CYLINDER", size=(5, 5, 1.5), taper=(1, 1))
    set_face(color=(1, 0.2, 0.2))
    bpy.context.object.location.z = 2
    (levels,) = upload().values()
    wall, roof = levels[0]
    assert wall.picture and roof.color == pytest.approx((1, 0.2, 0.2, 1))
    assert clearance(corners_of(levels[4]), (4, 0, 0), (0, 0, 0)) > 0.3
    assert said[0].endswith("See kit-instructions.txt") and not said[1:]
    steps = (tmp_path / "kit-instructions.txt").read_text("utf-8")
    assert steps.index("Analyze") < steps.index("Include textures") < steps.index("Do not skip this")


def test_a_click_on_a_loop_uploads_all_of_it(upload):
    bpy.ops.object.prim_skirt_add(flexible=False)
    whole = level_of(upload(physics="BOX"), 0)
    piece = next(obj for obj in bpy.context.scene.objects if is_part(obj))
    bpy.ops.object.select_all(action="DESELECT")
    piece.select_set(True)
    assert np.array_equal(level_of(upload(physics="BOX", use_selection=True), 0), whole)
