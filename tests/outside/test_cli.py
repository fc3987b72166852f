import json
import os
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from scripts.host import ROOT, chosen_blender
from tests.outside.judges import gltf_errors
from tests.viewer_sculpts import load, viewer_bytes

MAPS = ROOT / "examples/sculpt-maps"


def command(*arguments):
    return chosen_blender().module_command("primwright_launcher.inside", [*map(str, arguments)])


@pytest.fixture
def run(tmp_path):
    def call(*arguments, code=0):
        done = subprocess.run(command(*arguments), cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == code, done.stdout + done.stderr
        assert "Traceback" not in done.stdout + done.stderr
        return done

    return call


def listing(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def obj_positions(path):
    """Z up again."""
    rows = [line.split()[1:4] for line in path.read_text().splitlines() if line.startswith("v ")]
    return np.array(rows, float)[:, [0, 2, 1]] * (1, -1, 1)


def test_the_readmes_command_gives_a_valid_model(tmp_path):
    words = next(
        line for line in (ROOT / "README.md").read_text("utf-8").splitlines() if "run.py" in line
    ).split()
    subprocess.run(
        [sys.executable, *words[1 : words.index("-o") + 1], tmp_path / "a.glb"], cwd=ROOT, check=True
    )
    assert gltf_errors(tmp_path / "a.glb") == {}


def test_a_folder_with_bad_files_goes_to_models_and_back(run, tmp_path):
    shutil.copytree(MAPS, tmp_path / "in/sub")
    (tmp_path / "in/cut.png").write_bytes((MAPS / "vase.png").read_bytes()[:999])
    (tmp_path / "in/empty.tga").touch()
    lines = run("sculpt", "in", "-o", "models", "--format", "blend", "--mirror", code=1).stderr.splitlines()
    assert [line.split(": ")[1:3] for line in lines] == [
        [
            "in/cut.png",
            "the picture is cut short or damaged (image file is truncated). Save or fetch it again",
        ],
        ["in/empty.tga", "the file is empty. Save or download it again"],
    ]
    assert listing(tmp_path / "models") == ["sub/knot.blend", "sub/pumpkin.blend", "sub/vase.blend"]
    assert "Mirror on" in run("bake", "models", "-o", "maps", "--format", "tga").stdout
    for path in MAPS.iterdir():
        np.testing.assert_array_equal(load(tmp_path / "maps/sub" / f"{path.stem}.tga"), load(path))


@pytest.mark.parametrize("name", ["a.GLB", "a.gltf", "a.obj", "a.ply"])
def test_a_grid_survives_each_format(run, tmp_path, name):
    run("sculpt", MAPS / "pumpkin.png", "-o", name)
    run("bake", name, "-o", "again.png")
    again, original = tmp_path / "again.png", MAPS / "pumpkin.png"
    np.testing.assert_array_equal(*(viewer_bytes(load(path), "SPHERE") for path in (again, original)))
    sizes = [json.loads(Image.open(path).info["primwright"])["size"] for path in (again, original)]
    np.testing.assert_allclose(*sizes, atol=1e-4)


def test_an_input_is_never_overwritten(run, tmp_path):
    run("sculpt", MAPS / "vase.png", "-o", "a.glb")
    shutil.copy(MAPS / "knot.png", tmp_path / "a.png")
    assert "overwrite the input" in run("bake", "a.glb", "-o", ".", "--logo", "a.png", code=1).stderr
    assert (tmp_path / "a.png").read_bytes() == (MAPS / "knot.png").read_bytes()


def test_an_unwritable_target_and_a_wrong_option_get_a_line(run, tmp_path):
    (tmp_path / "file").touch()
    assert "cannot be written" in run("sculpt", MAPS / "vase.png", "-o", "file/a.glb", code=1).stderr
    assert "choose from high" in run("sculpt", "a.png", "-o", "a.glb", "--lod", "ultra", code=2).stderr
    assert listing(tmp_path) == ["file"]


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_an_interrupted_run_leaves_only_whole_files(tmp_path):
    (tmp_path / "in").mkdir()
    for index in range(200):
        shutil.copy(MAPS / "vase.png", tmp_path / f"in/{index}.png")
    words = [sys.executable, ROOT / "scripts/run.py", "sculpt", "in", "-o", "out"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(words, cwd=tmp_path, start_new_session=True, **pipes) as process:
        next(line for line in process.stdout if line.startswith("[3/"))
        os.killpg(process.pid, signal.SIGINT)
        errors = process.communicate(timeout=60)[1]
    assert (process.returncode, errors.strip()) == (
        130,
        "primwright: stopped. The files written so far are whole.",
    )
    written = list((tmp_path / "out").iterdir())
    assert 3 <= len(written) < 200
    assert gltf_errors(max(written, key=os.path.getmtime)) == {}
    assert {path.suffix for path in written} == {".glb"}
