"""Mesh upload from the command line and in a real window."""

import json
import shutil

import pytest

from scripts.pictures.window import in_window
from tests.linkset_files import group, oar, part
from tests.outside import upload_scenario
from tests.outside.command_line import listing
from tests.outside.judges import gltf_errors
from tests.uploader import ENDINGS, corners_of, read_kit, volume

TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"


def test_a_folder_of_builds_and_models_gives_a_kit_for_each(run, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "boxes.xml").write_text(group(part(link=1), part(link=2, offset=(1, 0, 0))))
    (folder / "flat.obj").write_text(TETRAHEDRON.partition("f 1 2 4")[0])
    (folder / "peak.obj").write_text(TETRAHEDRON)
    lines = run("upload", "in", "-o", "out/", "--json", "--physics", "box", code=1).stdout.splitlines()
    boxes, flat, peak = map(json.loads, lines)
    assert "it is flat" in flat["errors"][0] and peak["figures"]["triangles"][0] == 4
    assert (boxes["figures"]["source_triangles"], boxes["figures"]["land_impact"]) == (216, 1)
    files = [*(f"{ending}.glb" for ending in ENDINGS), "-finish.lsl", "-instructions.txt"]
    assert listing(tmp_path / "out") == sorted(name + each for name in ("boxes", "peak") for each in files)
    assert gltf_errors(*tmp_path.glob("out/*.glb")) == {}
    (levels,) = read_kit(tmp_path / "out/peak.glb").values()
    assert (volume(corners_of(levels[0])), volume(corners_of(levels[4]))) == pytest.approx((1 / 6, 1))


def test_an_archive_gives_collada_and_can_be_written_again(run, tmp_path):
    for side in (1, 2):
        (tmp_path / "box.oar").write_bytes(oar(group(part(size=(side, 1, 1)))))
        run("upload", "box.oar", "-o", "box.dae")
    (levels,) = read_kit(tmp_path / "box.dae").values()
    assert volume(corners_of(levels[3])) == pytest.approx(2)


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")
def test_the_panel_draws_and_undo_and_escape_work():
    assert "PLAYED" in in_window(upload_scenario.play, size=(1000, 1100))
