import json
import struct
import zlib

import bmesh
import bpy
import numpy as np
import pytest
from PIL import Image

from sculpt_addon.blender.core import meshes
from tests.terrains import fractal, heights_of, open_edges

GROUND = fractal(24, 40)
GREYS = (GROUND / 4).astype(np.uint8)
COLORS = np.dstack([GREYS, 255 - GREYS, GREYS[::-1]])


def heights(obj, shape=GROUND.shape):
    return meshes.read_positions(obj.data)[:, 2].reshape(shape)


def faces(obj):
    return [list(face.vertices) for face in obj.data.polygons]


def png(columns, rows, depth, color_type, body):
    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", columns, rows, depth, color_type, 0, 0, 0))
    gamma = chunk(b"gAMA", struct.pack(">I", 25000))
    return b"\x89PNG\r\n\x1a\n" + header + gamma + chunk(b"IDAT", zlib.compress(body)) + chunk(b"IEND", b"")


def tiff(values, tile=None):
    """A deflated TIFF of any sample type and byte order, in one strip or in square tiles."""
    order, (rows, columns), top_down = values.dtype.str[0].replace("|", "<"), values.shape, values[::-1]
    blocks = [top_down]
    if tile:
        padded = np.pad(top_down, [(0, -side % tile) for side in values.shape])
        blocks = [
            padded[y : y + tile, x : x + tile] for y in range(0, rows, tile) for x in range(0, columns, tile)
        ]
    packed = [zlib.compress(block.astype(values.dtype).tobytes()) for block in blocks]
    sizes = [len(block) for block in packed]
    offsets = (8 + np.cumsum([0, *sizes[:-1]])).tolist()
    tags = {256: [columns], 257: [rows], 258: [8 * values.itemsize], 259: [8], 262: [1], 277: [1]}
    tags |= {339: ["uif".index(values.dtype.kind) + 1]}
    tags |= (
        {322: [tile], 323: [tile], 324: offsets, 325: sizes}
        if tile
        else {273: offsets, 278: [rows], 279: sizes}
    )
    body, entries = b"".join(packed), b""
    for tag, numbers in sorted(tags.items()):
        entries += struct.pack(
            f"{order}HHII", tag, 4, len(numbers), 8 + len(body) if numbers[1:] else numbers[0]
        )
        body += struct.pack(f"{order}{len(numbers)}I", *numbers)
    header = (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HI", 42, 8 + len(body))
    return header + body + struct.pack(f"{order}H", len(tags)) + entries + bytes(4)


@pytest.mark.parametrize("quads", [False, True])
def test_the_full_grid(load, quads):
    bpy.context.scene.cursor.location = (1, 2, 3)
    obj = load(GREYS, size=78, z_scale=255, quads=quads)
    mesh, positions = obj.data, meshes.read_positions(obj.data)
    y, x = np.mgrid[:24, :40]
    assert positions == pytest.approx(np.dstack([2 * x, 2 * y, GREYS]).reshape(-1, 3), abs=1e-4)
    assert faces(obj)[:2] == ([[0, 1, 41, 40], [1, 2, 42, 41]] if quads else [[0, 1, 41], [0, 41, 40]])
    assert all(face.use_smooth and face.normal.z > 0 for face in mesh.polygons)
    surface = meshes.read_surface(mesh)
    assert surface.uvs == pytest.approx(positions[surface.corners, :2] / (78, 46), abs=1e-6)
    assert (surface.uvs.min(), surface.uvs.max()) == (0, 1)
    assert not mesh.validate()
    assert (obj.name, tuple(obj.location), obj.select_get()) == ("land", (1, 2, 3), True)


@pytest.mark.parametrize(("color_type", "channels"), [(0, 1), (4, 2), (2, 3), (6, 4)])
def test_sixteen_bit_pictures_keep_every_bit_whatever_their_gamma_and_alpha(load, color_type, channels):
    samples = np.random.default_rng(0).integers(65536, size=(24, 40, channels)).astype(">u2")
    body = b"".join(b"\0" + row.tobytes() for row in samples[::-1])
    expected = samples[..., 0] if channels < 3 else samples[..., :3] @ (0.299, 0.587, 0.114)
    assert heights(load(png(40, 24, 16, color_type, body), z_scale=65535)) == pytest.approx(
        expected, abs=0.02
    )


@pytest.mark.parametrize("kind", ["i1", "<i2", ">i2", ">i4", "<f4", ">f4", "<f8", ">f8"])
@pytest.mark.parametrize("tile", [None, 16])
def test_every_kind_of_tiff_sample(load, kind, tile):
    values = ((GROUND - 400) / (5 if kind == "i1" else 1)).astype(kind)
    assert np.array_equal(heights(load(tiff(values, tile), "land.tif")), values)


def test_exr_keeps_its_floats(load, tmp_path):
    image = bpy.data.images.new("Heights", 40, 24, float_buffer=True, is_data=True)
    image.pixels.foreach_set(np.dstack([GROUND - 300] * 3 + [np.ones_like(GROUND)]).ravel())
    settings = bpy.context.scene.render.image_settings
    settings.file_format, settings.color_depth = "OPEN_EXR", "32"
    image.save_render(str(tmp_path / "land.exr"))
    assert np.array_equal(heights(load(tmp_path / "land.exr")), GROUND - 300)


def test_a_colour_picture_colours_its_own_vertices(load):
    mesh = load(COLORS).data
    assert meshes.read_attribute(mesh, "Color")[:, :3] * 255 == pytest.approx(COLORS.reshape(-1, 3), abs=0.1)
    assert mesh.materials[0].node_tree.nodes["Principled BSDF"].inputs["Base Color"].is_linked


@pytest.mark.parametrize("name", ["paint.png", "paint.gif", "paint.tif"])
@pytest.mark.parametrize("side", [2, 90])
def test_a_second_picture_of_any_size_lies_north_up(load, tmp_path, name, side):
    paint = Image.new("RGB", (side, side), "blue")
    paint.paste("red", (0, 0, side // 2, side // 2))
    paint.save(tmp_path / name)
    mesh = load(GREYS, color_image=str(tmp_path / name), color_mode="VERTEX").data
    colors = meshes.read_attribute(mesh, "Color").reshape(24, 40, 4)
    assert colors[[-1, 0, -1], [0, 0, -1], 0].round().tolist() == [1, 0, 0]
    mesh = load(GREYS, color_image=str(tmp_path / name), color_mode="TEXTURE").data
    image = mesh.materials[0].node_tree.nodes.active.image
    assert image.packed_file
    assert np.reshape(image.pixels, (side, side, 4))[[-1, 0, -1], [0, 0, -1], 0].tolist() == [1, 0, 0]


def test_inversion_and_swapping(load):
    assert heights(load(GREYS, z_scale=255, invert=True)) == pytest.approx(255 - GREYS, abs=1e-4)
    assert heights(load(GROUND + 50, "land.tif", invert=True, flip_rows=True)) == pytest.approx(
        1050 - GROUND[::-1], abs=1e-3
    )


def test_a_step_keeps_true_samples_and_the_whole_ground(load):
    obj = load(GROUND, "land.tif", size=39, z_scale=1, step=5)
    x, y, z = meshes.read_positions(obj.data).T
    assert np.unique(x) == pytest.approx([0, 5, 10, 15, 20, 25, 30, 35, 39])
    assert np.array_equal(z, GROUND[np.rint(y).astype(int), np.rint(x).astype(int)])


def test_removing_terraces_straightens_a_ramp(load):
    ramp = np.tile(np.arange(200) // 20, (9, 1)).astype(np.uint8)
    slopes = np.diff(heights(load(ramp, z_scale=255, smooth_terraces=True), ramp.shape))[:, 40:-40]
    assert slopes == pytest.approx(0.05, abs=0.02)


def test_max_error_is_in_the_units_of_z(load, capfd):
    obj = load(GROUND, "land.tif", size=39, z_scale=0.01, max_error=0.3)
    found = heights_of(meshes.read_positions(obj.data), np.array(faces(obj)), GROUND.shape)
    worst = np.abs(found - GROUND * 0.01).max()
    assert 0.25 < worst <= 0.3
    assert not obj.data.validate()
    assert float(capfd.readouterr().out.split("error of ")[1].split()[0]) == pytest.approx(worst, rel=1e-4)


@pytest.mark.parametrize("options", [{}, {"quads": True}, {"max_error": 20}, {"max_triangles": 300}])
def test_no_data_is_filled_or_left_open(load, options):
    holed = GROUND + 500
    holed[8:12, 10:20] = -32768
    assert meshes.read_positions(load(holed, "land.tif", **options).data)[:, 2].min() >= 500
    obj = load(holed, "land.tif", size=39, z_scale=1, no_data="HOLE", **options)
    assert [obj.ray_cast((x, 9.5, 9999), (0, 0, -1))[0] for x in (8.5, 14, 20.5)] == [True, False, True]
    assert not obj.data.validate()


@pytest.mark.parametrize(
    "options", [{}, {"quads": True}, {"max_error": 40}, {"step": 7}, {"no_data": "HOLE"}]
)
def test_a_solid_base_is_watertight(load, options):
    ground = GROUND.copy()
    ground[0, 5] = np.nan
    obj = load(ground, "land.tif", size=390, z_scale=1, solid=True, base_thickness=100, **options)
    assert open_edges(faces(obj)) == []
    assert not obj.data.validate()
    solid = bmesh.new()
    solid.from_mesh(obj.data)
    assert min(face.calc_area() for face in solid.faces) > 0
    floor = obj.bound_box[0][2]
    assert solid.calc_volume(signed=True) == pytest.approx(390 * 230 * (GROUND.mean() - floor), rel=0.05)


@pytest.mark.parametrize(
    "content", [GREYS, GREYS // 50 + 200, GROUND.astype(np.uint16), GROUND * 9, GROUND / 1e3]
)
def test_defaults_are_well_proportioned_and_in_sight(load, content):
    obj = load(content, "land.tif")
    assert 0.04 < obj.dimensions.z / obj.dimensions.x < 0.3
    views = [area.spaces.active for area in bpy.data.screens["Layout"].areas if area.type == "VIEW_3D"]
    farthest = max(
        np.linalg.norm(np.subtract(corner, views[0].region_3d.view_location)) for corner in obj.bound_box
    )
    assert farthest < views[0].region_3d.view_distance < views[0].clip_end - farthest


def test_a_picture_too_large_is_refused_by_its_header_with_what_would_work(load):
    with pytest.raises(RuntimeError, match=r"land.png: .*Step \(step\) to 3 or more.*Max Error"):
        load(png(16000, 16000, 8, 0, b""))


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"not a picture", {}, "not a picture"),
        (GREYS[:1], {}, "needs 2 x 2"),
        (GREYS, {"color_image": "missing.png"}, "missing.png: there is no such file"),
        (GREYS, {"encoding": "TERRARIUM"}, "8-bit colours"),
        (GREYS, {"no_data_value": "none"}, "Type a number"),
        (png(40, 24, 16, 2, bytes(241 * 24))[:70], {}, "cut short"),
    ],
)
def test_a_failure_leaves_nothing_behind(load, content, options, message):
    with pytest.raises(RuntimeError, match=message):
        load(content, **options)
    assert not [*bpy.data.objects, *bpy.data.meshes, *bpy.data.images, *bpy.data.materials]


def test_real_files(load, samples):
    expected = json.loads((samples / "expected.json").read_text())["terrain"]
    assert expected
    for name, facts in expected.items():
        unit = facts["unit"]
        scale = (
            65535
            if "65535" in unit
            else 255
            if "255" in unit or "index" in unit
            else 1 / facts.get("scal", 1)
        )
        obj = load(samples / name, z_scale=scale, encoding="OPENSIM" if "image rule" in unit else "AUTO")
        z = heights(obj, (facts["height"], facts["width"]))
        found = {"min": z.min(), "max": z.max(), "sw": z[0, 0], "ne": z[-1, -1]}
        for key in (key for key in found if facts[key] is not None):
            assert found[key] == pytest.approx(facts[key], abs=1e-3, rel=1e-6), (name, key)
        bpy.data.meshes.remove(obj.data)
