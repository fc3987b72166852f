"""Web models as three.js draws them, from the command line, and in a real window."""

import shutil

import numpy as np
import pytest

from scripts.benchmarks.harness import in_blender
from scripts.pictures.window import in_window
from scripts.three_pictures import draw, share_changed
from tests.outside import web_scenes
from tests.outside.judges import require

VIEWS = {
    "camp": [{"from": [136, 29, -116], "to": [128, 27, -128], "seconds": seconds} for seconds in (0, 1.3)],
    "panes": [{"from": [x, 1, z], "to": [0, 0, 0]} for x, z in ((0, 8), (0, -8), (4, 7), (-5, -6))],
    "robot": [
        {"from": [4, 4, 8], "to": [0, 2, 0], "seconds": 0.6, "clip": clip} for clip in ("Dance", "Wave")
    ],
}


@pytest.fixture(scope="module")
def drawn(tmp_path_factory, request):
    require("chromium")
    folder, samples = tmp_path_factory.mktemp("web"), request.config.getoption("--samples")
    in_blender(web_scenes.write_all, str(folder), samples and str(samples.absolute()))
    jobs = {file: VIEWS[file.stem.removesuffix("-web")] for file in sorted(folder.iterdir())}
    return {file.stem: drawing for file, drawing in draw(jobs, (400, 250)).items()}


@pytest.mark.parametrize("name", VIEWS)
def test_it_looks_like_blenders_own_export_in_fewer_draw_calls(name, drawn):
    if name not in drawn:
        pytest.skip("needs --samples")
    plain, web = drawn[name], drawn[f"{name}-web"]
    assert (plain.pictures != plain.pictures[0, 0, 0]).any(axis=3).mean() > 0.05, "the model is in view"
    assert not np.array_equal(*web.pictures[:2])
    assert share_changed(plain, web).max() < 0.01 and web.calls < plain.calls


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")
def test_the_export_shows_progress_and_stops_on_escape(tmp_path):
    assert "PLAYED" in in_window(web_scenes.play, str(tmp_path), size=(1200, 800))
