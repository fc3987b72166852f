"""The options of Fit on the command line."""

import json

import pytest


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
