import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from scripts.host import ROOT
from tests.outside.command_line import MAPS, listing
from tests.outside.judges import gltf_errors
from tests.viewer_sculpts import DATA, load, save, viewer_bytes, viewer_points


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
            str(Path("in/cut.png")),
            "the picture is cut short or damaged (image file is truncated). Save or fetch it again",
        ],
        [str(Path("in/empty.tga")), "the file is empty. Save or download it again"],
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


def test_broken_models_get_a_line_each_and_leave_no_folder(run, tmp_path):
    (tmp_path / "in/sub").mkdir(parents=True)
    for ending in ("blend", "glb", "obj", "ply", "stl"):
        (tmp_path / f"in/sub/a.{ending}").write_text("<html>Not found</html>" * 9)
    lines = run("bake", "in", "-o", "maps-1.0/", code=1).stderr.splitlines()
    assert len(lines) == 5
    assert all(line.endswith(("Save or fetch it again", "the file is whole")) for line in lines)
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_an_unwritable_target_and_a_wrong_option_get_a_line(run, tmp_path):
    (tmp_path / "file").touch()
    assert "cannot be written" in run("sculpt", MAPS / "vase.png", "-o", "file/a.glb", code=1).stderr
    assert "choose from high" in run("sculpt", "a.png", "-o", "a.glb", "--lod", "ultra", code=2).stderr
    assert listing(tmp_path) == ["file"]


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize(("send", "number"), [("killpg", signal.SIGINT), ("kill", signal.SIGTERM)])
def test_an_interrupted_run_leaves_only_whole_files(tmp_path, send, number, jobs):
    (tmp_path / "in").mkdir()
    for index in range(200):
        shutil.copy(MAPS / "vase.png", tmp_path / f"in/{index}.png")
    words = [sys.executable, ROOT / "scripts/run.py", "sculpt", "in", "-o", "out", "--jobs", jobs]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(words, cwd=tmp_path, start_new_session=True, **pipes) as process:
        next(line for line in process.stdout if line.startswith("[3/"))
        getattr(os, send)(process.pid, number)
        errors = process.communicate(timeout=60)[1]
    assert (process.returncode, errors.strip()) == (
        130,
        "primwright: stopped. The files written so far are whole.",
    )
    written = list((tmp_path / "out").iterdir())
    assert 3 <= len(written) < 200
    assert gltf_errors(max(written, key=os.path.getmtime)) == {}
    assert {path.suffix for path in written} == {".glb"}


def test_a_prim_takes_its_angles_in_degrees(run, tmp_path):
    run("prim", "Box", "--size", 2, 2, 4, "--twist", 0, 45, "--lod", "lowest", "-o", "box.obj")
    positions = obj_positions(tmp_path / "box.obj")
    top = positions[positions[:, 2] > 1.999]
    assert np.abs(top[:, :2]).max() == pytest.approx(2**0.5, abs=1e-3)
    assert "not between 0 and 0.95" in run("prim", "box", "--hollow", 50, "-o", "a.glb", code=2).stderr


def test_a_mesh_with_no_grid_is_fitted_in_place(run, tmp_path):
    run("prim", "box", "--size", 1, 2, 3, "--slice", 0.5, 1, "-o", "box.stl")
    run("bake", "box.stl", "-o", "box.png")
    points = viewer_points(tmp_path / "box.png", "SPHERE").reshape(-1, 3)
    np.testing.assert_allclose(
        [points.min(axis=0), points.max(axis=0)], [(-0.5, -1, 0), (0.5, 1, 1.5)], atol=0.02
    )


@pytest.mark.parametrize("name", ["hills.gltf", "hills.obj"])
def test_terrain_keeps_its_texture_apart_from_its_input(run, tmp_path, name):
    y, x = np.mgrid[:9, :17]
    original = save((x * y).astype(np.uint8), tmp_path / "hills.png").read_bytes()
    run(
        "terrain",
        "hills.png",
        "--size",
        16,
        "--color-image",
        "hills.png",
        "--color-mode",
        "texture",
        "-o",
        name,
    )
    assert (tmp_path / "hills.png").read_bytes() == original
    (texture,) = (tmp_path / "hills_textures").iterdir()
    assert f"hills_textures/{texture.name}" in (tmp_path / name.replace(".obj", ".mtl")).read_text()


def test_the_largest_part_of_a_model_takes_the_outputs_name(run, tmp_path):
    corners = [
        f"v {x * side + side * 4} {y * side} {z * side}"
        for side in (1, 3)
        for x, y, z in [(0, 0, 0), *np.eye(3, dtype=int)]
    ]
    faces = [
        f"f {a + n} {b + n} {c + n}"
        for n in (0, 4)
        for a, b, c in [(1, 3, 2), (1, 2, 4), (2, 3, 4), (3, 1, 4)]
    ]
    (tmp_path / "two.obj").write_text("\n".join(corners + faces))
    run("bake", "two.obj", "-o", "map.png", "--map-size", "16x16")
    assert listing(tmp_path) == ["map-2.png", "map.png", "two.obj"]
    assert np.ptp(viewer_points(tmp_path / "map.png", "SPHERE")[..., 0]) == pytest.approx(3, abs=0.3)


def test_a_real_region_becomes_a_valid_model_with_its_textures(run, tmp_path, samples):
    run("linkset", samples / "linksets/oar/faraway.oar", "-o", "region.glb")
    assert gltf_errors(tmp_path / "region.glb") == {}
    document = glb_document(tmp_path / "region.glb")
    assert sum("mesh" in node for node in document["nodes"]) >= 2473
    assert len(document["images"]) > 20 and len(document["meshes"]) < 400


def test_face_maps_from_before_blender_4_reach_gltf(run, tmp_path):
    run("gltf", next(DATA.rglob("legacy-face-maps-3.4.blend")), "-o", "old.glb", "--no-export-normals")
    (mesh,) = glb_document(tmp_path / "old.glb")["meshes"]
    assert sorted(mesh["extras"]["facemaps"]) == ["Side Walls", "bottom", "top"]
    assert "NORMAL" not in mesh["primitives"][0]["attributes"]


def glb_document(path):
    data = path.read_bytes()
    return json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])


def test_every_command_explains_itself(run):
    names = re.findall(r"^    (\w+) ", run("--help").stdout, re.M)
    assert names == ["sculpt", "bake", "prim", "terrain", "linkset", "upload", "web", "gltf"]
    assert "--max-error" in run("terrain", "--help").stdout


def test_alike_prims_share_a_mesh_in_a_model_but_not_in_a_file_for_editing(run, tmp_path):
    island, sizes = ROOT / "examples/island.oar", {}
    run("linkset", island, "--no-land", "-o", "direct.glb")
    run("linkset", island, "--no-land", "-o", "island.blend")
    run("gltf", "island.blend", "-o", "edited.glb")
    for name in "direct", "edited":
        document = glb_document(tmp_path / f"{name}.glb")
        sizes[name] = len(document["meshes"]) / sum("mesh" in node for node in document["nodes"])
    assert sizes["direct"] < 0.5 and sizes["edited"] == 1
