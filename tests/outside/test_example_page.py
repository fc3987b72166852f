"""examples/web/index.html, put together as its guide tells, and served to Chromium from loopback."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from PIL import Image

from scripts import viewer
from scripts.benchmarks.harness import in_blender
from scripts.host import ROOT
from tests.outside.example_models import write_models
from tests.outside.judges import gltf_errors, require

MODELS = ("region.glb", "avatar.glb")
AVATAR, COTTAGE = (475, 300), (320, 255)  # in the window


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    require("chromium")
    folder = tmp_path_factory.mktemp("site")
    in_blender(write_models, str(folder))
    shutil.copy(ROOT / "examples/web/index.html", folder)
    shutil.copytree(viewer.VIEWER, folder / "viewer", ignore=shutil.ignore_patterns("node_modules"))
    shutil.copytree(viewer.VIEWER / "node_modules/three", folder / "node_modules/three")
    return folder


@pytest.fixture
def port(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_port
        server.shutdown()


@pytest.mark.parametrize("is_optimised", [False, True])
def test_the_avatar_stands_in_the_region_and_is_recoloured(site, port, is_optimised, tmp_path):
    for path in (site / name for name in MODELS if is_optimised):
        viewer.run_tool("node", "node_modules/@gltf-transform/cli/bin/cli.js", "optimize", path, path)
    assert gltf_errors(*(site / name for name in MODELS)) == {}
    with viewer.open_browser() as page:
        assert page.visitServer(port).startswith("Drag")
        assert page.click(*AVATAR) == "That is Body in Armature."
        assert page.click(*COTTAGE).endswith(" in Cottage.")
        page.choose("shirt", "#0000ff")
        page.choose("skin", "#ff0000")
        page.screenshot(tmp_path / "page.png")
    picture = np.asarray(Image.open(tmp_path / "page.png").convert("RGB"), int)
    red, green, blue = picture[AVATAR[::-1]]
    assert blue > 150 and max(red, green) < 60 and picture[COTTAGE[::-1]].min() > 150
