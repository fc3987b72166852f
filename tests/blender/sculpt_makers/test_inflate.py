import bpy
import numpy as np
import pytest
from PIL import Image, ImageDraw

from scripts.pictures.paintings import PAINTERS, paint
from sculpt_addon.geometry.sculpt.makers.painting import read_painting
from tests.made_sculpts import area_vectors, covered, overlap, triangles
from tests.viewer_sculpts import load, viewer_points, volume

SIDE = 300


def inflate(path, **options):
    assert bpy.ops.import_mesh.sculpt_painting(filepath=str(path), **options) == {"FINISHED"}
    return bpy.context.selected_objects


def exported(tmp_path, picture, name="painting.png", **saving):
    """The map's points in metres, and the texture that was written beside it."""
    picture.save(tmp_path / name, **saving)
    assert len(inflate(tmp_path / name)) == 1
    bpy.ops.export_mesh.sculpt_map(filepath=str(tmp_path / "map.png"))
    return viewer_points(tmp_path / "map.png", "SPHERE"), load(tmp_path / "map-texture.png")


def in_pixels(points, mask):
    """X and Z, scaled by one factor and centred on the painted shape."""
    y, x = np.nonzero(mask)
    low, high = np.array([x.min(), y.min()]), np.array([x.max(), y.max()]) + 1
    return points[..., ::2] * (high - low).max() + (low + high) / 2


def true_mask(name):
    return np.asarray(paint(name, SIDE))[::-1, :, 3] > 127


def silhouette_match(points, mask):
    return overlap(covered(triangles(in_pixels(points, mask)), SIDE), mask)


@pytest.mark.parametrize("name", PAINTERS)
def test_the_body_has_the_painted_outline_and_wears_the_painting(tmp_path, name):
    picture, mask = paint(name, SIDE), true_mask(name)
    points, texture = exported(tmp_path, picture)
    assert silhouette_match(points, mask) > 0.95
    assert volume(points) > 0.02

    # Seen from the front, a body with no folds shows each part of its outline twice: once from each side.
    seen = np.abs(area_vectors(triangles(points))[:, 1]).sum() / 2
    assert seen == pytest.approx(covered(triangles((points[..., ::2] + 0.5) * 500), 500).mean(), rel=0.03)

    mesh = bpy.context.active_object.data
    mesh.calc_loop_triangles()
    loops = np.array([triangle.loops for triangle in mesh.loop_triangles])
    uvs = np.array([corner.uv for corner in mesh.uv_layers[0].data])[loops].mean(axis=1)
    places = np.array([mesh.vertices[loop.vertex_index].co for loop in mesh.loops])[loops].mean(axis=1)
    x, y = in_pixels(places * bpy.context.active_object.scale, mask).astype(int).T
    u, v = (uvs * len(texture)).astype(int).clip(0, len(texture) - 1).T
    painted = np.asarray(picture)[::-1][y, x].astype(int)
    errors = np.abs(texture[v, u] - painted[:, :3]).max(axis=1)[painted[:, 3] == 255]
    assert (errors < 40).mean() > 0.96


def speckled(picture):
    pen, random = ImageDraw.Draw(picture), np.random.default_rng(1)
    for x, y in random.integers(0, SIDE, (60, 2)):
        pen.ellipse((x, y, x + 2, y + 2), "black")
    return picture


def grainy(picture):
    noise = np.random.default_rng(1).normal(0, 6, (SIDE, SIDE, 3)) + np.linspace(-10, 10, SIDE)[:, None]
    return Image.fromarray((np.asarray(picture.convert("RGB")) + noise).clip(0, 255).astype(np.uint8))


def turned_by_the_camera():
    tags = Image.Exif()
    tags[0x0112] = 6
    return paint("figure", SIDE, "white").convert("RGB").rotate(90), "a.jpg", {"exif": tags}


AS_SAVED = {
    "white": lambda: (paint("figure", SIDE, "white"), "a.png", {}),
    "black": lambda: (paint("figure", SIDE, "black").convert("RGB"), "a.bmp", {}),
    "jpeg": lambda: (paint("figure", SIDE, "#20c040").convert("RGB"), "a.jpg", {"quality": 40}),
    "specks": lambda: (speckled(paint("figure", SIDE, "white")), "a.png", {}),
    "scan": lambda: (grainy(paint("figure", SIDE, "#e8e4d8")), "a.jpg", {}),
    "palette": lambda: (paint("figure", SIDE).quantize(32), "a.png", {}),
    "grey": lambda: (paint("figure", SIDE, "white").convert("L"), "a.tga", {}),
    "large": lambda: (paint("figure", 1300), "a.tga", {}),
    "exif": turned_by_the_camera,
}


@pytest.mark.parametrize("kind", AS_SAVED)
def test_a_painting_as_people_save_it(tmp_path, kind):
    picture, name, saving = AS_SAVED[kind]()
    points, _ = exported(tmp_path, picture, name, **saving)
    assert silhouette_match(points, true_mask("figure")) > 0.94


def test_no_background_bleeds_into_the_texture(tmp_path):
    picture = Image.new("RGB", (800, 800), "white")
    ImageDraw.Draw(picture).ellipse((100, 100, 700, 700), (200, 0, 0))
    _, texture = exported(tmp_path, picture.reduce(4))
    assert np.abs(texture - np.array([200, 0, 0])).max() < 12


def test_a_line_drawing_of_a_disc_makes_a_ball(tmp_path):
    picture = Image.new("RGB", (200, 200), "white")
    ImageDraw.Draw(picture).ellipse((20, 20, 180, 180), outline="black", width=2)
    picture.save(tmp_path / "ring.png")
    (ball,) = inflate(tmp_path / "ring.png", thickness=2**0.5, size=2)
    radii = [np.linalg.norm(vertex.co * ball.scale) for vertex in ball.data.vertices]
    assert radii == pytest.approx(np.ones(len(radii)), abs=0.04)


@pytest.mark.parametrize(
    ("background", "options", "is_ring"),
    [
        ("#00000000", {}, True),
        ("#00000000", {"map_size": "64x128"}, True),
        ("white", {}, False),
        ("white", {"hole": "OPEN"}, True),
    ],
)
def test_a_painted_ring_becomes_a_torus_if_its_hole_is_one(tmp_path, background, options, is_ring):
    picture = Image.new("RGBA", (200, 200), background)
    ImageDraw.Draw(picture).ellipse((20, 20, 179, 179), outline="red", width=40)
    picture.save(tmp_path / "ring.png")
    (body,) = inflate(tmp_path / "ring.png", size=4, **options)
    assert body.data.sculpt.stitching == ("TORUS" if is_ring else "SPHERE")
    if is_ring:
        bpy.ops.export_mesh.sculpt_map(filepath=str(tmp_path / "map.png"))
        points = viewer_points(tmp_path / "map.png", "TORUS")
        x, y, z = points.T
        assert np.abs(np.hypot(np.hypot(x, z) - 1.5, y) - 0.5).max() < 0.06
        assert volume(points) > 0


def test_a_row_without_texture_has_no_area(tmp_path):
    """The viewer's last two rows of a 64 x 128 map share v = 1, which wraps to the far end's paint."""
    paint("fish", 128).save(tmp_path / "fish.png")
    inflate(tmp_path / "fish.png", map_size="64x128")
    bpy.ops.export_mesh.sculpt_map(filepath=str(tmp_path / "map.png"))
    assert not np.ptp(viewer_points(tmp_path / "map.png", "SPHERE")[-2:], axis=(0, 1)).any()


def test_paint_spreads_past_its_edge_wherever_that_lies():
    pixels = np.zeros((256, 256, 4), np.uint8)
    pixels[20:236, 127:160], pixels[20:60, 20:160] = (0, 0, 0, 255), (255, 0, 0, 255)
    assert read_painting(pixels).colors[100:230, 124:163].max() == 0


def test_separate_shapes_keep_their_places(tmp_path):
    picture = Image.new("RGBA", (200, 100))
    ImageDraw.Draw(picture).rectangle((0, 0, 79, 99), "red")
    ImageDraw.Draw(picture).ellipse((160, 0, 199, 39), "blue")
    picture.save(tmp_path / "two.png")
    places = sorted(obj.location[:] for obj in inflate(tmp_path / "two.png", size=2))
    assert np.array(places) == pytest.approx(np.array([(-0.6, 0, 0), (0.8, 0, 0.3)]), abs=0.02)


@pytest.mark.parametrize("map_size", ["8x8", "32x32", "128x32", "16x256", "32x256", "512x8"])
def test_any_map_size_gives_an_outward_body(tmp_path, map_size):
    paint("fish", 128).save(tmp_path / "fish.png")
    inflate(tmp_path / "fish.png", map_size=map_size)
    bpy.ops.export_mesh.sculpt_map(filepath=str(tmp_path / "map.png"))
    assert volume(viewer_points(tmp_path / "map.png", "SPHERE")) > 0.02


def test_the_painting_is_never_overwritten(tmp_path):
    painting = target = "star.png"
    paint("star", 64).save(tmp_path / painting)
    before = (tmp_path / painting).read_bytes()
    inflate(tmp_path / painting, map_size="32x32")
    with pytest.raises(RuntimeError, match="made from"):
        bpy.ops.export_mesh.sculpt_map(filepath=str(tmp_path / target))
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


@pytest.mark.parametrize(
    ("pixels", "message"),
    [
        (np.zeros((50, 50, 4)), "no painted shape"),
        (np.full((50, 50, 3), 255), "no painted shape"),
        (np.zeros((1, 1, 3)), "no painted shape"),
        (np.random.default_rng(0).integers(0, 255, (80, 80, 3)), "neither clear nor one plain"),
        (np.tile(np.pad(np.full((10, 10), 255), 5), (5, 5)), "limit is 16"),
    ],
)
def test_a_picture_with_no_usable_shape_is_refused(tmp_path, pixels, message):
    Image.fromarray(pixels.astype(np.uint8)).save(tmp_path / "bad.png")
    with pytest.raises(RuntimeError, match=f"bad.png: .*{message}"):
        inflate(tmp_path / "bad.png")
    assert not bpy.data.objects and not bpy.data.images
