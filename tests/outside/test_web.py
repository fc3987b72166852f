"""Web models as three.js draws them, from the command line, and in a real window."""

import json
import shutil

import numpy as np
import pytest

from scripts.benchmarks.harness import in_blender
from scripts.host import ROOT
from scripts.pictures.window import in_window
from scripts.three_pictures import draw, share_changed
from tests.drawn import Drawn, volume
from tests.linkset_files import group, oar, part
from tests.outside import web_scenes
from tests.outside.command_line import listing
from tests.outside.judges import gltf_errors, require
from tests.outside.test_upload import TETRAHEDRON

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


def test_a_folder_of_regions_and_models_gives_a_file_for_each(run, tmp_path):
    (folder := tmp_path / "in").mkdir()
    shutil.copy(ROOT / "examples/island.oar", folder)
    (folder / "junk.glb").write_text("no model")
    (folder / "peak.obj").write_text(TETRAHEDRON)
    lines = run("web", "in", "-o", "out/", "--json", "--texture-size", 64, code=1).stdout.splitlines()
    island, junk, _ = map(json.loads, lines)
    assert listing(tmp_path / "out") == ["island.glb", "peak.glb"] and "cannot open" in junk["errors"][0]
    assert gltf_errors(*tmp_path.glob("out/*.glb")) == {}
    model = Drawn(tmp_path / "out/island.glb")
    assert (island["figures"]["draw_calls"], island["figures"]["triangles"]) == (
        model.calls,
        len(model.corners),
    )
    assert any(name.endswith("terrain") for name in model.objects)
    assert volume(Drawn(tmp_path / "out/peak.glb").corners) == pytest.approx(1 / 6, rel=1e-3)


def test_separate_files_can_be_written_again(run, tmp_path):
    for side in (1, 2):
        (tmp_path / "box.oar").write_bytes(oar(group(part(size=(side, 1, 1)))))
        run("web", "box.oar", "-o", "box.glb", "--separate-files")
    places = json.loads((tmp_path / "box.json").read_bytes())
    assert listing(tmp_path) == sorted(["box.json", "box.oar", *(each["file"] for each in places)])
    assert volume(Drawn(tmp_path / places[0]["file"]).corners) == pytest.approx(2, rel=1e-3)


def test_face_maps_from_an_old_file_are_kept(run, samples, tmp_path):
    run("web", (samples / "gltf/legacy-face-maps-3.4.blend").absolute(), "-o", "old.glb")
    assert {"top", "bottom", "Side Walls"} <= set(Drawn(tmp_path / "old.glb").maps)


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")
def test_the_export_shows_progress_and_stops_on_escape(tmp_path):
    assert "PLAYED" in in_window(web_scenes.play, str(tmp_path), size=(1200, 800))
