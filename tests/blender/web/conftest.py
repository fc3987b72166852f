import base64
import itertools
import re
from functools import partial

import bpy
import pytest

from sculpt_addon.blender.features.gltf import preview
from tests.drawn import Drawn


@pytest.fixture
def web(exports, request, said):
    """Exports the scene as a web model, to where the Khronos validator will find it."""
    numbers = itertools.count()

    def web(**options):
        path = exports / "web-{}-{}.glb".format(re.sub(r"\W", "_", request.node.name), next(numbers))
        assert bpy.ops.export_scene.web_model(filepath=str(path), **{"use_selection": False} | options) == {
            "FINISHED"
        }
        return Drawn(path)

    return web


@pytest.fixture
def ordinary(tmp_path):
    """Exports the scene with Blender's own exporter, as the judge of what it shows."""

    def ordinary(**options):
        bpy.ops.export_scene.gltf(filepath=str(tmp_path / "ordinary.glb"), export_apply=True, **options)
        return Drawn(tmp_path / "ordinary.glb")

    return ordinary


@pytest.fixture
def previewed(exports, request, tmp_path, monkeypatch, said):
    """Previews the selection in a blank page, and gives the model that is in it."""
    (tmp_path / "blank.html").write_bytes(preview.MODEL_SLOT)
    monkeypatch.setattr(preview, "PAGE", tmp_path / "blank.html")

    def previewed():
        bpy.ops.export_scene.browser_preview(filepath=str(page := tmp_path / "page.html"), open_browser=False)
        path = exports / "preview-{}.glb".format(re.sub(r"\W", "_", request.node.name))
        path.write_bytes(base64.b64decode(page.read_bytes().removeprefix(preview.MODEL_SLOT)))
        return Drawn(path)

    return previewed


@pytest.fixture(params=["web", "previewed"])
def either(request):
    """The selection as a web model, and in another run as a preview."""
    make = request.getfixturevalue(request.param)
    return partial(make, use_selection=True) if request.param == "web" else make
