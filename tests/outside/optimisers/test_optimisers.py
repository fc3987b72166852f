"""Parts after the real gltf-transform and gltfpack, as three.js and Blender read them, judged by position."""

import json
import shutil
import subprocess
from collections import Counter

import numpy as np
import pytest

from scripts import viewer
from scripts.host import chosen_blender
from tests.glb import Glb
from tests.outside.judges import gltf_errors, require
from tests.outside.optimisers.village import ROWS, row_at, weight_at, write_merged

TRANSFORM, PACK = "node_modules/@gltf-transform/cli/bin/cli.js", "node_modules/gltfpack/cli.js"
# Name -> the command, and an extension that shows that it did its work
TOOLS = {
    "optimize": (f"{TRANSFORM} optimize IN OUT", "EXT_meshopt_compression"),
    "optimize-draco": (f"{TRANSFORM} optimize IN OUT --compress draco", "KHR_draco_mesh_compression"),
    "join": (f"{TRANSFORM} join IN OUT", None),
    "gltfpack": (f"{PACK} -i IN -o OUT", "KHR_mesh_quantization"),
    "gltfpack-ke": (f"{PACK} -i IN -o OUT -ke", "KHR_mesh_quantization"),
    "gltfpack-cc-ke-kn": (f"{PACK} -i IN -o OUT -cc -ke -kn", "EXT_meshopt_compression"),
}
USES = {
    "ordinary": list(TOOLS),
    "web": list(TOOLS),
    "merged": ["optimize", "optimize-draco", "gltfpack-cc-ke-kn"],
}
FILES = [f"{model}-{tool}" for model, tools in USES.items() for tool in ("raw", *tools)]
WITH_OBJECTS = [
    "ordinary-raw",
    "ordinary-gltfpack-cc-ke-kn",
    *(name for name in FILES if not name.startswith("ordinary") and name != "web-gltfpack"),
]


def in_blender(*arguments):
    command = chosen_blender().module_command(
        "tests.outside.optimisers.in_blender", list(map(str, arguments))
    )
    subprocess.run(command, check=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    require()
    folder = tmp_path_factory.mktemp("optimised")
    in_blender("export", folder / "ordinary-raw.glb", folder / "web-raw.glb")
    write_merged(folder / "merged-raw.glb")
    for model, tools in USES.items():
        for tool in tools:
            command, extension = TOOLS[tool]
            paths = {"IN": folder / f"{model}-raw.glb", "OUT": folder / f"{model}-{tool}.glb"}
            viewer.run_tool("node", *(paths.get(word, word) for word in command.split()))
            assert extension is None or extension in Glb(paths["OUT"]).json["extensionsUsed"]
    return folder


@pytest.fixture(scope="module")
def in_three_js(folder):
    require("chromium")
    paths = [folder / f"{name}.glb" for name in FILES]
    found = viewer.run_tool("node", "test/module/read.js", shutil.which("chromium"), *paths)
    return dict(zip(FILES, json.loads(found), strict=True))


@pytest.fixture(scope="module")
def imported(folder):
    """Debian's Blender has no decoders, so the files are unpacked first."""
    (unpacked := folder / "unpacked").mkdir()
    viewer.run_tool("node", "test/module/unpack.js", unpacked, *(folder / f"{name}.glb" for name in FILES))
    in_blender("import", *unpacked.iterdir())
    return {name: json.loads((unpacked / f"{name}.json").read_text()) for name in FILES}


def assert_parts_in_place(found):
    areas = Counter()
    for triangle in found["triangles"]:
        corners = np.array(triangle["corners"])
        x, y = corners.mean(axis=0)
        assert triangle["faceMap"] == ROWS[row_at(y)][2][int(x)], triangle
        areas[row_at(y), triangle["faceMap"]] += abs(np.linalg.det(corners[1:] - corners[0])) / 2
    assert areas == pytest.approx(
        Counter((row, name) for row, each in enumerate(ROWS) for name in each[2]), 0.02
    )
    for (x, y), weights in found["vertices"]:
        for group in ("Moss", "Soot", "moss"):
            assert weights.pop(group, 0) == pytest.approx(weight_at(group, round(x), y), abs=0.001)
        assert not weights


def test_the_sources_are_valid_and_the_tools_merge_them(folder):
    assert not gltf_errors(*folder.glob("*-raw.glb"))
    nodes = {tool: Glb(folder / f"ordinary-{tool}.glb").json["nodes"] for tool in ("raw", *TOOLS)}
    counts = {tool: sum("mesh" in node for node in each) for tool, each in nodes.items()}
    assert max(counts[tool] for tool in ("optimize", "join", "gltfpack", "gltfpack-ke")) < counts["raw"]
    optimised = Glb(folder / "ordinary-optimize.glb").json
    assert "EXT_mesh_gpu_instancing" in optimised["extensionsUsed"]
    assert all(material["name"].startswith("Palette") for material in optimised["materials"])


@pytest.mark.parametrize("name", FILES)
def test_three_js_finds_each_part_in_its_place(in_three_js, name):
    assert_parts_in_place(in_three_js[name]["given the file"])
    if not name.endswith("gltfpack"):  # which leaves names only in `asset`
        assert_parts_in_place(in_three_js[name]["given the scene"])
        assert_parts_in_place(in_three_js[name]["rebuilt"])


@pytest.mark.parametrize("name", WITH_OBJECTS)
def test_three_js_finds_each_object_in_its_place(in_three_js, name):
    for triangle in in_three_js[name]["given the scene"]["triangles"]:
        obj, linkset, *_ = ROWS[row_at(triangle["corners"][0][1])]
        assert (triangle["object"], triangle["linkset"]) == (obj, linkset)
        assert triangle["faceMap"] is None or triangle["ownPart"] == f"{obj}/{triangle['faceMap']}"


@pytest.mark.parametrize("name", FILES)
def test_blender_restores_each_part_in_its_place_and_nothing_else(imported, name):
    assert_parts_in_place(imported[name])
    assert not imported[name]["junk"]
