from types import SimpleNamespace

import bpy
import numpy as np
import pytest
from mathutils import Matrix
from PIL import Image

from sculpt_addon.blender.features.terrain.choosing import own_heights
from sculpt_addon.blender.features.terrain.export_operator import EXPORT_MESH_OT_height_field
from sculpt_addon.blender.model.kinds import is_terrain, is_water
from tests.blender.terrain.grounds import ISLAND, export, real_place
from tests.height_files import archive_ground, square
from tests.terrains import fractal

SCALE = 255 / 9000
REGION = fractal(256, 512) / 17 + 3


def dry_size(heights, water=20):
    """Metres east and north."""
    return (heights > water).any(axis=0).sum(), (heights > water).any(axis=1).sum()


@pytest.mark.parametrize(
    "options", [{}, {"columns": 256}, {"columns": 256, "rows": 256}, {"target": "REGION"}]
)
@pytest.mark.parametrize("scale", [1, 0.001])
def test_a_real_place_keeps_its_proportions_and_meets_the_water(tmp_path, capfd, options, scale):
    real_place(scale=scale)
    heights = square(export(tmp_path / "a.r32", **options))
    assert heights.shape == (256, 256)
    assert dry_size(heights) == pytest.approx((5000 * SCALE, 5000 * SCALE), abs=2.5)
    assert heights.max() == pytest.approx(20 + 893 * SCALE, abs=0.3)
    top = np.unravel_index(heights.argmax(), heights.shape)
    assert top == pytest.approx((127.5 + 300 * SCALE, 127.5 + 600 * SCALE), abs=1.1)
    assert heights[:, 0] == pytest.approx(16)
    assert np.abs(heights - 20).min() > 0.09
    assert "exact" not in capfd.readouterr().out


def test_any_mesh_of_that_size_is_taken_for_a_real_place(tmp_path):
    obj = real_place()
    expected = square(export(tmp_path / "a.r32"))
    obj.data.property_unset("height_field")
    assert square(export(tmp_path / "a.r32")) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("options", "size", "peak"),
    [
        ({"outline": "FILL"}, (5000 * 255 / 6000,) * 2, 20 + 893 * 255 / 6000),
        ({"outline": "STRETCH", "peak_height": 70}, (5000 * SCALE, 5000 * 255 / 6000), 70),
        ({"region_size": 512}, (5000 * 511 / 9000,) * 2, 20 + 893 * 511 / 9000),
        ({"sea_level": 446.5}, (2500 * SCALE,) * 2, 20 + 446.5 * SCALE),
    ],
)
def test_the_choices(tmp_path, options, size, peak):
    real_place(scale=0.01).scale *= 3
    heights = square(export(tmp_path / "a.r32", **options))
    assert dry_size(heights) == pytest.approx(size, abs=3.5)
    assert heights.max() == pytest.approx(peak, abs=0.3)


def test_inland_ground_is_lowered_to_the_water_and_a_deep_sea_is_raised(tmp_path):
    real_place(ISLAND[:, :201] + 1500)
    assert square(export(tmp_path / "a.r32", water_height=30)).min() == pytest.approx(31)
    real_place(np.where(ISLAND > 0, ISLAND, -4000))
    assert square(export(tmp_path / "a.r32")).min() == pytest.approx(0, abs=1e-4)


def test_steep_ground_is_pressed_into_what_the_file_holds(tmp_path):
    real_place(ISLAND * 40)
    assert 500 < square(export(tmp_path / "a.r32")).max() < 508.1
    assert len(export(tmp_path / "a.raw").read_bytes()) == 13 * 256 * 256
    greys = np.asarray(Image.open(export(tmp_path / "a.png", target="REGION")))
    assert (greys.min() / 65535 * 128, greys.max()) == pytest.approx((16, 65535), abs=0.01)


def test_as_it_is_keeps_the_heights(tmp_path):
    real_place()
    assert export(tmp_path / "a.r32", target="PLAIN").read_bytes() == ISLAND.tobytes()


@pytest.mark.parametrize(
    "options", [{}, {"target": "REGION"}, {"region_size": 256}, {"columns": 256, "rows": 256}]
)
def test_a_region_is_left_as_it_is(load, tmp_path, options):
    data = (REGION[:, :256] * 20 - 200).tobytes()
    load(data, "land.r32", size=10)
    assert export(tmp_path / "a.r32", **options).read_bytes() == data


def test_an_oblong_is_not_squashed_into_a_square(load, tmp_path):
    load((ISLAND / 893 * 65535).astype(np.uint16), size=255, z_scale=60)
    heights = square(export(tmp_path / "a.r32", columns=256, rows=256))
    assert dry_size(heights, 30) == pytest.approx((2500 * SCALE,) * 2, abs=2)
    assert heights.max() == pytest.approx(60, abs=1)


def test_regions_are_files_counted_from_the_north_or_one_archive(tmp_path):
    real_place()
    export(tmp_path / "a.r32", split=(3, 0))
    whole = np.block([[square(tmp_path / f"a_x{x}_y{y}.r32") for x in range(3)] for y in (1, 0)])
    assert dry_size(whole) == pytest.approx((5000 * 767 / 9000,) * 2, abs=7)
    assert np.abs(np.diff(whole, axis=0)).max() < 0.6
    heights, waters = archive_ground(export(tmp_path / "a.oar", split=(3, 2)))
    assert np.array_equal(heights, whole)
    assert waters == {20}


def test_an_oblong_region_is_cut_into_squares_for_a_simulator(load, tmp_path):
    load(REGION.tobytes(), "land.r32")
    assert export(tmp_path / "a.r32").read_bytes() == REGION.tobytes()
    export(tmp_path / "a.r32", split=(2, 1))
    assert (tmp_path / "a_x1_y0.r32").read_bytes() == REGION[:, 256:].tobytes()
    bpy.ops.export_scene.linkset(filepath=str(tmp_path / "b.oar"))
    for path in (export(tmp_path / "a.oar"), tmp_path / "b.oar"):
        assert np.array_equal(archive_ground(path)[0], REGION)


def test_a_tile_never_replaces_a_file_of_the_users(tmp_path):
    real_place()
    for peak in (40, 50):
        export(tmp_path / "a.r32", split=(2, 1), peak_height=peak)
    before = (tmp_path / "a_x0_y0.r32").read_bytes()
    (tmp_path / "a_x1_y0.r32").write_bytes(b"mine")
    with pytest.raises(RuntimeError, match="in the way"):
        export(tmp_path / "a.r32", split=(2, 1))
    assert [(tmp_path / f"a_x{x}_y0.r32").read_bytes() for x in (0, 1)] == [before, b"mine"]


@pytest.mark.parametrize("unit", [1, 0.01])
def test_the_panel_shows_what_the_export_writes(tmp_path, unit):
    source = real_place()
    bpy.context.scene.unit_settings.scale_length, source.scale = unit, (1 / unit,) * 3
    options = {"split": (2, 1), "sea_level": 100, "peak_height": 60, "water_height": 25}
    expected, _ = archive_ground(export(tmp_path / "a.oar", **options))
    assert bpy.ops.object.terrain_make_region(**options) == {"FINISHED"}
    shown = bpy.context.visible_objects
    assert (sum(map(is_terrain, shown)), sum(map(is_water, shown)), source in shown) == (2, 2, False)
    bpy.ops.export_scene.linkset(filepath=str(tmp_path / "b.oar"), use_selection=False)
    for path in (tmp_path / "b.oar", export(tmp_path / "c.oar")):
        heights, waters = archive_ground(path)
        assert heights == pytest.approx(expected, abs=0 if unit == 1 else 1e-4)
        assert [*waters] == pytest.approx([25])


def test_a_real_place_is_not_stretched_into_a_build_s_archive(tmp_path):
    real_place()
    with pytest.raises(RuntimeError, match="Make Region"):
        bpy.ops.export_scene.linkset(filepath=str(tmp_path / "a.oar"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"region_size": 300}, "multiple of 256"),
        ({"split": (200, 200)}, "past the limit"),
        ({"split": (4, 4), "region_size": 4096}, "past the limit"),
        ({"peak_height": 10}, "Highest Point"),
    ],
)
def test_what_cannot_be_is_refused_and_nothing_changes(options, cause):
    source = real_place()
    with pytest.raises(RuntimeError, match=cause):
        bpy.ops.object.terrain_make_region(**options)
    assert bpy.context.visible_objects == [source] == bpy.data.objects[:]


def test_a_linked_parented_and_mirrored_place_is_made_as_it_is_shown(tmp_path):
    source = real_place()
    expected = square(export(tmp_path / "a.r32"))[:, ::-1]
    bpy.data.libraries.write(str(tmp_path / "library.blend"), {source.data})
    bpy.data.batch_remove([source, source.data])
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (there, here):
        here.meshes = there.meshes
    obj, parent = bpy.data.objects.new("Isle", here.meshes[0]), bpy.data.objects.new("Parent", None)
    for each in (obj, parent):
        bpy.context.collection.objects.link(each)
    obj.parent, parent.scale, parent.location = parent, (-0.1, 0.1, 0.1), (5, 6, 7)
    obj.select_set(True)
    bpy.ops.object.terrain_make_region()
    assert square(export(tmp_path / "a.r32")) == pytest.approx(expected, abs=0.01)


def test_an_archive_takes_the_water_where_it_is_shown(tmp_path):
    real_place()
    bpy.ops.object.terrain_make_region()
    bpy.context.object.children[0].location.z = 22.5
    assert archive_ground(export(tmp_path / "a.oar"))[1] == {22.5}
    assert archive_ground(export(tmp_path / "a.oar", water_height=30))[1] == {30}


def test_a_small_picture_is_not_drowned_in_an_archive(load, tmp_path):
    load((ISLAND / 893 * 65535).astype(np.uint16))
    assert dry_size(archive_ground(export(tmp_path / "a.oar"))[0]) == pytest.approx((142, 142), abs=3)


def test_every_file_has_the_water_that_is_shown(tmp_path):
    real_place()
    bpy.ops.object.terrain_make_region()
    terrain, (water,) = bpy.context.object, bpy.context.object.children
    terrain.data.height_field.water_height = 25
    assert water.location.z == 25
    assert archive_ground(export(tmp_path / "a.oar", water_height=25))[1] == {25}
    water.location.z = 30.2
    assert set(export(tmp_path / "a.raw").read_bytes()[2::13]) == {30}
    assert archive_ground(export(tmp_path / "a.oar", water_height=25))[1] == {25}


def test_a_place_cropped_to_a_region_s_size_still_meets_the_water(tmp_path):
    heights = REGION[:, :256] + 400
    real_place(heights, scale=1 / 30).data.height_field.z_scale = 1
    bpy.ops.object.terrain_make_region()
    assert square(export(tmp_path / "a.r32")) == pytest.approx(21 + (heights - heights.min()) / 30, abs=1e-3)


def test_a_region_that_comes_out_flat_says_what_to_set(capfd):
    real_place(ISLAND / 20)
    bpy.ops.object.terrain_make_region()
    assert "Warning: True to scale it rises only 1.3 m" in capfd.readouterr().out


def test_a_sculpted_region_is_coloured_afresh():
    def colors():
        (node,) = (node for node in terrain.active_material.node_tree.nodes if node.type == "TEX_IMAGE")
        return np.array(node.image.pixels)

    real_place()
    bpy.ops.object.terrain_make_region()
    terrain = bpy.context.object
    before = colors()
    bpy.ops.object.terrain_color()
    assert np.array_equal(colors(), before)
    terrain.data.transform(Matrix.Translation((0, 0, 60)))
    bpy.ops.object.mode_set(mode="SCULPT")
    bpy.ops.object.terrain_color()
    assert np.abs(colors() - before).mean() > 0.03


def test_the_suggested_name_can_be_typed_at_opensimulator_s_console():
    real_place(name="Isle of Man")
    bpy.ops.object.terrain_make_region()
    unused = SimpleNamespace(filepath="", extensions=(), filename_ext=".r32")
    assert EXPORT_MESH_OT_height_field.suggested_path(unused, bpy.context).name == "Isle_of_Man_terrain.r32"


def test_the_dialog_gives_the_places_own_heights_however_it_is_shown():
    real_place(ISLAND + 1200, scale=0.01).scale = 2, 2, 5
    bpy.context.view_layer.update()
    assert own_heights(bpy.context).endswith("1,200 to 2,093 m")
