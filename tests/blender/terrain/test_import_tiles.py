import sys

import bpy
import numpy as np
import pytest
from PIL import Image

from sculpt_addon.blender.core import images, meshes
from sculpt_addon.blender.model.terrain.objects import place_of
from sculpt_addon.formats.terrain import gdal
from tests.elevation_files import SOUTH, UTM, WEST, same, write_raster
from tests.formats.terrain.test_readers import tile as coded
from tests.terrains import fractal, heights_of, open_edges

GROUND = fractal(64)[:40, :48].round()
MESHINGS = [
    {},
    {"quads": True},
    {"max_error": 15},
    {"max_triangles": 400},
    {"step": 5},
    {"step": 3, "max_error": 9},
]


@pytest.fixture
def load_tiles(tmp_path):
    """Four tiles with no shared edge, as a drop on the 3D view gives them. Gives the objects."""
    for x, y in np.ndindex(2, 2):
        part = GROUND[20 * y : 20 * y + 20, 24 * x : 24 * x + 24]
        write_raster(tmp_path / f"{'sn'[y]}{'we'[x]}.tif", part, WEST + 240 * x, SOUTH + 200 * y)

    def load(names=("ne", "sw", "se", "nw"), **options):
        files = [{"name": f"{name}.tif"} for name in names]
        assert bpy.ops.import_mesh.height_field(directory=str(tmp_path), files=files, **options) == {
            "FINISHED"
        }
        return sorted(bpy.context.selected_objects, key=lambda obj: obj.name)

    return load


def welded(objects):
    """The points, in samples, and the triangles of all the objects as one mesh."""
    corners = []
    for obj in objects:
        triangles = meshes.read_faces(obj.data)[0][meshes.read_triangles(obj.data)]
        corners.append((meshes.read_positions(obj.data) + np.array(obj.location))[triangles])
    points = np.concatenate(corners).reshape(-1, 3) / (10, 10, 1)
    points, numbers = np.unique(points.round(3), axis=0, return_inverse=True)
    return points, numbers.reshape(-1, 3)


@pytest.mark.parametrize("options", MESHINGS)
@pytest.mark.parametrize(("tiles", "count"), [("JOIN", 1), ("PIECES", 4)])
def test_tiles_meet_with_no_crack_and_keep_the_error(load_tiles, tiles, count, options):
    objects = load_tiles(tiles=tiles, **options)
    assert len(objects) == count and not any(obj.data.validate() for obj in objects)
    points, faces = welded(objects)
    for edge in open_edges(faces.tolist()):
        x, y, _ = points[list(edge)].T
        assert x[0] == x[1] in (0, 47) or y[0] == y[1] in (0, 39)
    if not {"step", "max_triangles"} & set(options):
        assert same(heights_of(points, faces, GROUND.shape), GROUND, options.get("max_error", 1e-3))
    assert len(faces) <= options.get("max_triangles", np.inf)


@pytest.mark.parametrize("options", MESHINGS[:3])
@pytest.mark.parametrize("tiles", ["JOIN", "PIECES"])
def test_a_missing_tile_is_left_open(load_tiles, tiles, options):
    points, faces = welded(load_tiles(["sw", "se", "nw"], tiles=tiles, **options))
    expected = GROUND.copy()
    expected[20:, 24:] = np.nan
    found = heights_of(points, faces, GROUND.shape)
    found[20, 24] = np.nan  # where the two seams meet
    assert same(found, expected, options.get("max_error", 1e-3))


def test_each_piece_is_a_terrain_that_knows_its_place_and_exports_as_it_is(load_tiles, tmp_path):
    piece = load_tiles(tiles="PIECES")[0]
    assert (piece.name, tuple(piece.location)) == ("ne", (240, 200, 0))
    assert place_of(piece.data.height_field) == ((WEST + 245, SOUTH + 205), (10, 0), (0, 10), UTM)
    bpy.context.view_layer.objects.active = piece
    for obj in bpy.context.selected_objects:
        obj.select_set(obj == piece)
    bpy.ops.export_mesh.height_field(filepath=str(tmp_path / "a.r32"), columns=24, rows=20)
    assert same(np.fromfile(tmp_path / "a.r32", "<f4").reshape(20, 24), GROUND[20:, 24:])


def test_solid_pieces_stand_on_one_floor(load_tiles):
    objects = load_tiles(tiles="PIECES", solid=True, base_thickness=50, max_error=20)
    assert [obj.bound_box[0][2] for obj in objects] == pytest.approx([GROUND.min() - 50] * 4, abs=20)
    assert np.ptp([obj.bound_box[0][2] for obj in objects]) < 1e-3
    assert not any(open_edges([list(face.vertices) for face in obj.data.polygons]) for obj in objects)


def test_tiles_stay_apart_if_asked_and_a_bad_one_is_named(load_tiles, capfd):
    objects = load_tiles(["sw", "lost", "ne"], tiles="APART")
    assert [(obj.name, obj.location.length) for obj in objects] == [("ne", 0), ("sw", 0)]
    assert "lost.tif: there is no such file" in capfd.readouterr().out


def test_crops(load_tiles):
    crop = {"crop_coordinates": "FILE", "crop_center": f"{WEST + 240}, {SOUTH + 200}", "crop_width": 100}
    (obj,) = load_tiles(crop="CENTER", **crop)
    assert same(meshes.read_positions(obj.data)[:, 2].reshape(10, 10), GROUND[15:25, 19:29])
    (obj,) = load_tiles(crop="CORNERS", crop_from="45.1470, 10.2730", crop_to="45.1490 N 10.2770 E")
    assert tuple(obj.dimensions.xy) == pytest.approx((314, 222), abs=20)
    (obj,) = load_tiles(crop="CENTER", crop_width=100)
    assert same(meshes.read_positions(obj.data)[:, 2].reshape(10, 10), GROUND[15:25, 19:29])
    with pytest.raises(RuntimeError, match="To is ''"):
        load_tiles(crop="CORNERS", crop_from="45, 10")


def test_the_folder_of_a_zoom_stands_for_its_tiles(tmp_path):
    for x in range(2):
        (tmp_path / f"9/{x + 40}").mkdir(parents=True)
        Image.fromarray(coded(GROUND[15::-1, 16 * x : 16 * x + 16], "Terrarium")).save(
            tmp_path / f"9/{x + 40}/7.png"
        )
    bpy.ops.import_mesh.height_field(
        filepath=f"{tmp_path}/9/", directory=f"{tmp_path}/9/", files=[{"name": ""}]
    )
    assert same(meshes.read_positions(bpy.context.object.data)[:, 2].reshape(16, 32), GROUND[:16, :32])


def texture_at(obj, u, v):
    pixels = images.read_pixels(obj.data.materials[0].node_tree.nodes.active.image)
    return pixels[int(v * len(pixels)), int(u * pixels.shape[1]), :3]


def test_a_picture_is_shared_out_among_pieces_and_cropped_with_its_heights(load_tiles, tmp_path):
    y, x = np.indices(GROUND.shape)
    Image.fromarray(np.dstack([5 * x, 5 * y, 0 * x]).astype(np.uint8)[::-1]).save(tmp_path / "paint.png")
    paint = {"color_image": str(tmp_path / "paint.png"), "color_mode": "TEXTURE"}
    corners = {"crop_from": f"{WEST + 240} {SOUTH + 200}", "crop_to": f"{WEST + 480} {SOUTH + 400}"}
    for options in ({"tiles": "PIECES"}, {"crop": "CORNERS", "crop_coordinates": "FILE", **corners}):
        obj = load_tiles(**paint, **options)[0]
        assert texture_at(obj, 0.5, 0.5) * 51 == pytest.approx((36, 30, 0), abs=0.7)


def test_an_aerial_photograph_is_laid_on_by_its_coordinates(load_tiles, tmp_path):
    y, x = np.indices((250, 200))  # 2 m apart, from 100 m south-west of the ground
    photo = np.array([x, y, 0 * x], np.uint8)
    path = write_raster(tmp_path / "photo.tif", photo, WEST - 100, SOUTH - 100, 2, photometric="RGB")
    paint = {"color_image": str(path), "color_mode": "TEXTURE"}
    corners = {"crop_from": f"{WEST + 100} {SOUTH + 200}", "crop_to": f"{WEST + 200} {SOUTH + 300}"}
    cropped = load_tiles(**paint, crop="CORNERS", crop_coordinates="FILE", **corners)[0]
    assert texture_at(cropped, 0.5, 0.5) * 255 == pytest.approx((125, 175, 0), abs=1.5)
    assert texture_at(cropped, 0, 0) * 255 == pytest.approx((102.5, 152.5, 0), abs=1.5)
    whole = load_tiles(**paint)[0]
    assert texture_at(whole, 0.25, 0.5) * 255 == pytest.approx((111, 150, 0), abs=1.5)
    assert texture_at(whole, 0.9, 0.5)[2] > 0.2  # beyond the photograph


def test_a_plain_terrain_is_coloured_by_height_and_slope(load):
    profile = np.interp(np.arange(200), [0, 80, 120, 199], [0, 0, 90, 90]).astype(np.float32)
    obj = load(np.tile(profile, (50, 1)), "land.tif", size=199, z_scale=1)
    low, cliff, high = (texture_at(obj, u, 0.5) for u in (0.1, 0.5, 0.9))
    assert low.argmax() == 1 and np.ptp(low) > 0.15
    assert np.ptp(cliff) < 0.08 and cliff.mean() < 0.5 < 0.75 < high.mean()
    assert not load(GROUND, "land.tif", color_mode="NONE").data.materials


@pytest.mark.parametrize("has_uvs", [True, False])
def test_a_sculpted_duplicate_is_coloured_afresh_and_its_original_left_alone(load, has_uvs):
    first = load(np.tile(np.arange(90, dtype=np.float32), (50, 1)), "land.tif", size=890, z_scale=1)
    before = texture_at(first, 0.05, 0.5), texture_at(first, 0.95, 0.5)
    bpy.ops.object.duplicate()
    copy = bpy.context.active_object
    copy.rotation_euler.z, copy.scale.x = 1, -2
    for vertex in copy.data.vertices:
        vertex.co.z = 89 - vertex.co.z
    if not has_uvs:
        copy.data.uv_layers.remove(copy.data.uv_layers[0])
    for _ in range(2):
        assert bpy.ops.object.terrain_color() == {"FINISHED"}
    assert np.allclose([texture_at(copy, u, 0.5) for u in (0.95, 0.05)], before, atol=0.03)
    assert np.array_equal(texture_at(first, 0.05, 0.5), before[0])
    assert (len(copy.data.uv_layers), len(bpy.data.images), len(bpy.data.materials)) == (1, 2, 2)


def test_a_material_of_the_users_is_not_replaced(load):
    load(GROUND, "land.tif", color_mode="NONE").data.materials.append(bpy.data.materials.new("Moss"))
    with pytest.raises(RuntimeError, match="material of its own"):
        bpy.ops.object.terrain_color()


def test_the_colours_reach_a_gltf_file(load, exports):
    load(GROUND, "land.tif")
    bpy.ops.export_scene.gltf(filepath=str(path := exports / "plain-terrain.glb"))
    bpy.ops.import_scene.gltf(filepath=str(path))
    theirs = next(
        node for node in bpy.context.object.active_material.node_tree.nodes if node.type == "TEX_IMAGE"
    )
    assert np.array_equal(images.read_pixels(theirs.image), images.read_pixels(bpy.data.images["land"]))


def test_without_gdal_only_elevation_files_are_refused(load, tmp_path, monkeypatch):
    path = write_raster(tmp_path / "survey.tif", GROUND)
    monkeypatch.setitem(sys.modules, "rasterio", None)
    gdal._loaded.cache_clear()
    with pytest.raises(RuntimeError, match=r"survey.tif: .*too old"):
        load(path)
    for name in ("a.png", "a.tif"):
        load(GROUND.astype(np.uint16), name)
    load(GROUND[:, :40].tobytes(), "a.r32")
    load(
        GROUND[:, :40].astype(">i2").tobytes(),
        "N45E007.hgt",
        crop="CENTER",
        crop_center="45.5 7.5",
        crop_width=9e3,
    )
