import gzip
import io
import json
import struct
import zlib

import bpy
import numpy as np
import pytest
from PIL import Image, ImageCms, PngImagePlugin

from sculpt_addon.blender.core import meshes
from tests.viewer_sculpts import DATA, MAPS, STITCHINGS, farthest, load, reference_grids, save, viewer_bytes

CASES = [json.loads(line) for line in gzip.decompress((DATA / "sculpts.jsonl.gz").read_bytes()).splitlines()]
BLOB = MAPS / "blob-64x64.png"


def imported(path, **options):
    assert bpy.ops.import_mesh.sculpt_map(filepath=str(path), **options) == {"FINISHED"}
    return bpy.context.active_object


def bytes_of(obj):
    return np.rint((meshes.read_positions(obj.data) + 0.5) * 255).astype(int)


def canonical(triangles):
    """Triangles that have area, as rows that keep their winding, in an order that ignores their own."""
    keys = np.rint((triangles[..., :3] + 0.5) * 255).astype(np.int64) @ (1 << 16, 1 << 8, 1)
    keys = (keys << 24) + np.rint(triangles[..., 3:] * 997.1).astype(np.int64) @ (1 << 12, 1)
    values = np.rint((triangles[..., :3] + 0.5) * 255)
    solid = np.cross(values[:, 1] - values[:, 0], values[:, 2] - values[:, 0]).any(axis=1)
    turn = (keys.argmin(axis=1)[:, None] + np.arange(3)) % 3
    keys, triangles = np.take_along_axis(keys, turn, 1), np.take_along_axis(triangles, turn[..., None], 1)
    return triangles[solid][np.lexsort(keys[solid].T)]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_every_triangle_is_the_viewers(case):
    obj = imported(MAPS / case["map"], **{key: case[key] for key in ("stitching", "mirror", "invert", "lod")})
    surface, face = meshes.read_surface(obj.data), case["faces"][0]
    ours = np.column_stack([surface.positions[surface.corners], surface.uvs])[surface.triangle_corners()]
    theirs = np.column_stack([face["positions"], face["uvs"]])[face["triangles"]]
    np.testing.assert_allclose(canonical(ours), canonical(theirs), atol=2e-5)
    assert not obj.data.validate()
    assert all(face.use_smooth for face in obj.data.polygons)
    euler = len(obj.data.vertices) - len(obj.data.edges) + len(obj.data.polygons)
    assert euler == {"SPHERE": 2, "PLANE": 1}.get(case["stitching"], 0)
    assert np.sum(surface.face_sizes != 4) == (
        2 * (case["columns"] - 1) if case["stitching"] == "SPHERE" else 0
    )


def test_every_size_reads_the_viewers_pixels(tmp_path):
    assert len(CASES) == 188
    assert len(reference_grids()) == 9 * 9 * 4
    for (width, height, lod), case in reference_grids().items():
        path = tmp_path / f"{width}x{height}.tga"
        y, x = np.mgrid[:height, :width]
        # A gentle sheet, rough enough in blue that neighbouring pixels differ.
        pixels = np.dstack([x * 255 // (width - 1), y * 255 // (height - 1), x % 4 + y % 4 * 4]).astype(
            np.uint8
        )
        obj = imported(path if path.exists() else save(pixels, path), stitching="PLANE", lod=lod)
        expected = pixels[np.ix_(case["pixel_rows"], case["pixel_columns"])]
        np.testing.assert_array_equal(bytes_of(obj), expected.reshape(-1, 3))
        assert not obj.data.validate()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.png", {"icc_profile": ImageCms.ImageCmsProfile(ImageCms.createProfile("LAB")).tobytes()}),
        ("a.tga", {}),
        ("a.tga", {"rle": True, "orientation": 1}),
        ("a.bmp", {}),
        ("a.tif", {"compression": "tiff_lzw"}),
        ("a.webp", {"lossless": True, "exact": True}),
        ("a.jp2", {}),
        ("a.j2c", {"no_jp2": True}),
        ("misnamed.tga", {"format": "PNG"}),
    ],
)
@pytest.mark.parametrize("alpha", [None, 0, 77])
def test_format_alpha_and_profile_change_no_byte(tmp_path, name, options, alpha):
    pixels = load(BLOB)
    path = save(
        pixels if alpha is None else np.dstack([pixels, np.full((64, 64), alpha, np.uint8)]),
        tmp_path / name,
        **options,
    )
    obj = imported(path, stitching="CYLINDER")
    obj.data.sculpt.stitching = "PLANE"  # by way of the packed map
    np.testing.assert_array_equal(bytes_of(obj), viewer_bytes(pixels, "PLANE").reshape(-1, 3))


def png(width, height, depth, rows):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def test_sixteen_bits_are_cut_to_their_high_bytes(tmp_path):
    deep = (load(BLOB)[::-1].astype(np.uint16) * 256 + 250).astype(">u2")
    (tmp_path / "deep.png").write_bytes(png(64, 64, 16, b"".join(b"\0" + row.tobytes() for row in deep)))
    obj = imported(tmp_path / "deep.png", stitching="PLANE")
    np.testing.assert_array_equal(bytes_of(obj), viewer_bytes(load(BLOB), "PLANE").reshape(-1, 3))


def test_gamma_is_ignored_and_reported(tmp_path, capfd):
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"gAMA", struct.pack(">I", 100_000))
    obj = imported(save(load(BLOB), tmp_path / "a.png", pnginfo=chunks), stitching="PLANE")
    np.testing.assert_array_equal(bytes_of(obj), viewer_bytes(load(BLOB), "PLANE").reshape(-1, 3))
    assert "gamma" in capfd.readouterr().out


@pytest.mark.parametrize(
    ("size", "uploaded"), [((100, 120), (64, 128)), ((112, 113), (64, 128)), ((33, 3), (32, 4))]
)
def test_other_sizes_are_scaled_as_an_upload_would(tmp_path, capfd, size, uploaded):
    y, x = np.mgrid[: size[1], : size[0]]
    clear = np.dstack([x * 255 // (size[0] - 1), y * 255 // (size[1] - 1), 200 + 0 * x, 0 * x]).astype(
        np.uint8
    )
    obj = imported(save(clear, tmp_path / "a.png"))
    assert tuple(obj.data.sculpt.map.size) == uploaded
    assert set(bytes_of(obj)[:, 2]) == {200}
    assert "scaled to {} x {}".format(*uploaded) in capfd.readouterr().out


BAD_FILES = {
    "empty": (lambda path: path.write_bytes(b""), "empty"),
    "missing": (lambda path: None, "no such file"),
    "text": (lambda path: path.write_text("not a picture at all, only some words"), "not a picture"),
    "cut": (lambda path: path.write_bytes(BLOB.read_bytes()[:3000]), "cut short"),
    "large": (lambda path: path.write_bytes(png(9000, 9000, 8, b"")), "limit"),
    "huge": (lambda path: path.write_bytes(png(60000, 60000, 8, b"")), "too large"),
    "grey": (lambda path: Image.open(BLOB).convert("L").save(path), "viewer would refuse.*greyscale"),
    "flat": (lambda path: Image.new("RGB", (64, 64), "red").save(path), "viewer would refuse.*no area"),
    "noise": (
        lambda path: save(np.random.default_rng(1).choice(np.uint8([0, 255]), (64, 64, 3)), path),
        "viewer would refuse.*tangled",
    ),
}


@pytest.mark.parametrize("kind", BAD_FILES)
def test_bad_input_gets_one_line_and_leaves_nothing(tmp_path, kind):
    write, cause = BAD_FILES[kind]
    write(tmp_path / "bad.png")
    with pytest.raises(RuntimeError, match=rf"^Error: bad.png: .*{cause}.*\n$"):
        imported(tmp_path / "bad.png")
    assert not [*bpy.data.objects, *bpy.data.meshes, *bpy.data.images, *bpy.data.materials]


def test_settings_rebuild_live_after_the_file_is_gone_and_the_blend_reopened(tmp_path):
    path = save(load(BLOB), tmp_path / "blob.tga")
    imported(path)
    path.unlink()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    mesh = bpy.data.objects["blob"].data
    options = {"stitching": "TORUS", "mirror": True, "invert": True, "lod": "MEDIUM"}
    for name, value in options.items():
        setattr(mesh.sculpt, name, value)
    live, fresh = meshes.read_surface(mesh), meshes.read_surface(imported(BLOB, **options).data)
    for field in ("positions", "corners", "uvs"):
        np.testing.assert_array_equal(getattr(live, field), getattr(fresh, field))


def test_a_hand_edit_is_not_lost_to_a_setting():
    mesh = imported(BLOB).data
    mesh.vertices[40].co.x = 3
    mesh.sculpt.lod = "LOW"
    assert (len(mesh.vertices), mesh.vertices[40].co.x) == (994, 3)


def test_a_live_change_that_the_viewer_refuses_shows_its_ball(tmp_path):
    obj = imported(save(load(MAPS / "sheet-16x16.png")[::4, ::4], tmp_path / "a.png"), stitching="PLANE")
    obj.data.sculpt.stitching = "SPHERE"
    np.testing.assert_allclose(np.linalg.norm(meshes.read_positions(obj.data), axis=1), 0.3, atol=1e-6)


def test_points_render_in_their_map_colours(tmp_path):
    from scripts.pictures.studio import render

    obj = imported(BLOB, build="POINTS", stitching="SPHERE", mirror=True, lod="LOWEST")
    expected = viewer_bytes(load(BLOB), "SPHERE", "LOWEST")
    assert not obj.data.polygons
    assert farthest(expected, meshes.read_attribute(obj.data, "Color")[:, :3] * 255) < 0.01
    with meshes.evaluated_mesh(bpy.context, obj) as shown:
        assert shown.color_attributes.active_color_name == "Color"  # which Solid shading shows
    render(tmp_path / "dots.png", (500, 500), samples=2)
    found = [
        np.abs(load(tmp_path / "dots.png") - color).max(axis=2).min() <= 1
        for color in expected.reshape(-1, 3)
    ]
    assert np.mean(found) > 0.9


@pytest.mark.parametrize("stitching", STITCHINGS)
@pytest.mark.parametrize("name", ["blob-64x64.png", "vase-8x512.png", "blob-512x8.png", "doughnut-8x8.png"])
def test_nurbs_is_one_surface_on_the_control_vertices(name, stitching):
    obj = imported(MAPS / name, build="NURBS", stitching=stitching)
    (spline,) = obj.data.splines
    wraps = stitching != "PLANE", stitching == "TORUS"
    expected = viewer_bytes(load(MAPS / name), stitching)
    expected = expected[:, ::-1][: len(expected) - wraps[1], : expected.shape[1] - wraps[0]]
    expected = np.roll(expected, (int(wraps[1]), int(wraps[0])), axis=(0, 1))
    assert (obj.type, spline.type, spline.use_cyclic_u, spline.use_cyclic_v) == ("SURFACE", "NURBS", *wraps)
    net = np.reshape([point.co for point in spline.points], (spline.point_count_v, spline.point_count_u, 4))
    np.testing.assert_allclose((net[..., :3] + 0.5) * 255, expected, atol=1e-3)
    assert len(bpy.data.scenes) == len(bpy.data.objects) == 1


@pytest.mark.parametrize("flags", [{}, {"mirror": True}, {"invert": True}])
def test_nurbs_faces_as_the_mesh_does(flags):
    def volume(build):
        with meshes.evaluated_mesh(bpy.context, imported(BLOB, build=build, **flags)) as mesh:
            return sum(face.center.dot(face.normal) * face.area for face in mesh.polygons) / 3

    assert volume("NURBS") == pytest.approx(volume("MESH"), rel=0.05)


def test_nurbs_follows_its_settings_until_it_is_edited():
    curve = imported(BLOB, build="NURBS").data
    curve.sculpt.lod = "LOW"
    assert (curve.splines[0].point_count_u, curve.splines[0].point_count_v) == (8, 9)
    curve.splines[0].points[3].co.x = 2
    curve.sculpt.lod = "HIGH"
    assert curve.splines[0].points[3].co.x == 2


def test_known_stitchings_of_real_maps_are_found(samples):
    known = json.loads((samples / "expected.json").read_text())["sculpt_maps"]
    known = {
        name: entry["stitching_from_xml"] for name, entry in known.items() if entry.get("stitching_from_xml")
    }
    assert len(known) == 15
    assert {name: imported(samples / name).data.sculpt.stitching.lower() for name in known} == known


def test_a_doubled_row_gives_a_crisp_edge_as_in_the_viewer(tmp_path):
    y, x = np.mgrid[:16, :16]
    wall, floor = np.maximum(y - 10, 0) * 50, np.minimum(y, 8) * 30
    mesh = imported(
        save(np.dstack([wall, x * 17, floor]).astype(np.uint8), tmp_path / "a.png"), stitching="PLANE"
    ).data
    for face in (face for face in mesh.polygons if face.area > 0):
        assert all(
            mesh.corner_normals[corner].vector.dot(face.normal) > 0.9999 for corner in face.loop_indices
        )


def test_a_mesh_and_points_turn_into_each_other():
    obj = imported(BLOB)
    obj.data.sculpt.build = "POINTS"
    assert (len(obj.data.vertices), len(obj.data.polygons), len(obj.modifiers)) == (994, 0, 1)
    obj.data.sculpt.build = "MESH"
    assert (len(obj.data.polygons), len(obj.modifiers), len(obj.data.color_attributes)) == (1024, 0, 0)


def test_another_map_can_be_chosen_and_is_packed():
    mesh = imported(BLOB, stitching="PLANE").data
    mesh.sculpt.map = bpy.data.images.load(str(MAPS / "doughnut-64x64-alpha.png"))
    expected = viewer_bytes(load(MAPS / "doughnut-64x64-alpha.png"), "PLANE").reshape(-1, 3)
    np.testing.assert_array_equal(bytes_of(bpy.context.object), expected)
    assert mesh.sculpt.map.packed_file


@pytest.mark.parametrize("build", ["MESH", "NURBS"])
def test_a_texture_is_packed_and_outlives_a_rebuild(build):
    obj = imported(BLOB, build=build, texture=str(MAPS / "sheet-16x16.png"))
    obj.data.sculpt.lod = "LOW"
    (image,) = [node.image for node in obj.active_material.node_tree.nodes if node.type == "TEX_IMAGE"]
    assert (image.name, bool(image.packed_file)) == ("sheet-16x16.png", True)


def test_a_grey_jpeg_2000_texture_with_alpha_opens(tmp_path):
    Image.new("LA", (8, 8), (51, 102)).save(tmp_path / "grey.j2c")
    imported(BLOB, texture=str(tmp_path / "grey.j2c"))
    assert bpy.data.images["grey.j2c.png"].pixels[:4] == pytest.approx((0.2, 0.2, 0.2, 0.4))


def test_a_fifth_jpeg_2000_component_is_ignored(tmp_path):
    """Pillow writes four. A fifth needs only its entry in the header, and an empty packet."""
    file = io.BytesIO()
    Image.open(BLOB).convert("RGBA").save(file, "JPEG2000", no_jp2=True, num_resolutions=1)
    data = bytearray(file.getvalue())
    data[-2:-2] = b"\0"
    tile = data.index(b"\xff\x90\0\x0a") + 6
    struct.pack_into(">I", data, tile, struct.unpack_from(">I", data, tile)[0] + 1)
    data[54:54] = b"\x07\x01\x01"
    struct.pack_into(">H", data, 4, 38 + 3 * 5)
    struct.pack_into(">H", data, 40, 5)
    (tmp_path / "five.j2c").write_bytes(data)
    np.testing.assert_array_equal(bytes_of(imported(tmp_path / "five.j2c")), bytes_of(imported(BLOB)))


def test_a_cut_short_jpeg_2000_map_is_drawn_a_little_coarser():
    cut, whole = (bytes_of(imported(DATA / f"cases/{name}-cone.j2c")) for name in ("cut-short", "whole"))
    assert np.abs(cut - whole).max() <= 3
