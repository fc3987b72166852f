"""A photograph's metadata reaches nothing that is handed on, and its pixels do."""

import base64
import io
import re

import bpy
import numpy as np
import pytest
from PIL import Image

from sculpt_addon.blender.core.images import read_pixels
from sculpt_addon.blender.features.batch.models import save_model
from sculpt_addon.blender.features.gltf import preview
from sculpt_addon.blender.model.faces.textures import open_texture
from tests.blender.sculpt.test_import import BLOB, imported
from tests.glb import Glb
from tests.photographs import KINDS, PIXELS, SECRET, photograph


@pytest.fixture(params=KINDS)
def shown(request, tmp_path):
    """The pixels that Blender shows, top row first, of a photograph on a selected sculpt."""
    path = tmp_path / f"photo{request.param}"
    path.write_bytes(photograph(request.param))
    imported(BLOB, texture=str(path))
    return as_bytes(bpy.data.images[path.name])


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def as_bytes(image):
    return np.rint(read_pixels(image)[::-1, :, :3] * 255)


def assert_plain(data, shown):
    assert SECRET not in data
    np.testing.assert_allclose(Image.open(io.BytesIO(data)).convert("RGB"), shown, atol=1)


def picture_in(path):
    assert SECRET not in path.read_bytes()
    model = Glb(path)
    view = model.json["bufferViews"][model.json["images"][0]["bufferView"]]
    return model.binary[view["byteOffset"] :][: view["byteLength"]]


def test_a_kit(shown, out):
    bpy.ops.export_scene.lsl_script(filepath=str(out / "kit.lsl"))
    (file,) = out.glob("*photo*")
    assert_plain(file.read_bytes(), shown)


def test_the_texture_beside_a_map(shown, out):
    bpy.ops.export_mesh.sculpt_map(filepath=str(out / "map.png"))
    (file,) = out.glob("map-texture.*")
    assert_plain(file.read_bytes(), shown)
    assert Image.open(file).format == KINDS[file.suffix]


@pytest.mark.parametrize("name", ["model.gltf", "model.obj"])
def test_a_model_with_textures_beside_it(shown, out, name):
    save_model(out / name)
    (file,) = (out / "model_textures").iterdir()
    assert_plain(file.read_bytes(), shown)


def test_a_binary_model(shown, out, exports, request):
    save_model(out / "model.glb")
    assert_plain(picture_in(out / "model.glb"), shown)
    model = Glb(out / "model.glb")
    positions = model.array(model.mesh()["primitives"][0]["attributes"]["POSITION"])
    np.testing.assert_allclose((positions + 0.5) * 255, np.rint((positions + 0.5) * 255), atol=1e-3)
    (exports / f"photograph{request.node.callspec.id}.glb").write_bytes(model.path.read_bytes())


def test_the_preview(shown, out, monkeypatch):
    (out / "viewer.html").write_bytes(preview.MODEL_SLOT + b"</script>")
    monkeypatch.setattr(preview, "PAGE", out / "viewer.html")
    bpy.ops.export_scene.browser_preview(filepath=str(out / "page.html"), open_browser=False)
    (out / "model.glb").write_bytes(base64.b64decode(re.search(">(.*)<", (out / "page.html").read_text())[1]))
    assert_plain(picture_in(out / "model.glb"), shown)


def reopened(out):
    save_model(out / "model.blend", compress=False)
    assert SECRET not in (out / "model.blend").read_bytes()
    bpy.ops.wm.open_mainfile(filepath=str(out / "model.blend"))
    return next(image for image in bpy.data.images if "photo" in image.name)


def test_a_blend_file(shown, out):
    np.testing.assert_array_equal(as_bytes(reopened(out)), shown)


def test_a_sixteen_bit_picture_keeps_its_depth(tmp_path, out):
    (tmp_path / "photo.tif").write_bytes(photograph(".tif", PIXELS[..., 0].astype(np.uint16) * 251))
    image = open_texture(tmp_path / "photo.tif")
    image.use_fake_user = True
    before = read_pixels(image)
    np.testing.assert_allclose(read_pixels(reopened(out)), before, atol=1e-6)


def test_a_photograph_that_a_model_only_points_to_is_left_alone(tmp_path, out):
    (tmp_path / "photo.jpg").write_bytes(photograph(".jpg"))
    imported(BLOB, texture=str(tmp_path / "photo.jpg"))
    bpy.data.images["photo.jpg"].unpack(method="REMOVE")
    save_model(out / "model.gltf", export_keep_originals=True)
    assert "../photo.jpg" in (out / "model.gltf").read_text()
    assert (tmp_path / "photo.jpg").read_bytes() == photograph(".jpg")
