"""The options of Fit on the command line."""

import json

import pytest
from PIL import Image


@pytest.mark.parametrize(("budget", "maps"), [(0, 3), (2, 2)])
def test_max_sculpts_reaches_the_fit(run, tmp_path, budget, maps):
    lines = []
    for number, size in enumerate((3, 2, 1)):
        corners = (0, 0, 0), (size, 0, 0), (0, size, 0), (0, 0, size)
        lines += [f"v {x + 9 * number} {y} {z}" for x, y, z in corners]
        lines += ["f -4 -2 -3", "f -4 -3 -1", "f -4 -1 -2", "f -3 -2 -1"]
    (tmp_path / "three.obj").write_text("\n".join(lines))
    done = run("bake", "three.obj", "-o", "map.png", "--map-size", "16x16", "--max-sculpts", budget, "--json")
    assert len([*tmp_path.glob("map*.png")]) == len(json.loads(done.stdout)["outputs"]) == maps


def test_colours_are_carried_with_only_json_on_the_output(run, tmp_path):
    corners = "v 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0\nv 0 0 1 1 0 0\n"  # painted red
    (tmp_path / "red.obj").write_text(corners + "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
    options = "--map-size", "16x16", "--transfer-colors", "--texture-size", 128, "--json"
    assert len(json.loads(run("bake", "red.obj", "-o", "map.png", *options).stdout)["outputs"]) >= 1
    assert Image.open(tmp_path / "map-texture.png").getcolors() == [(128 * 128, (255, 0, 0))]
