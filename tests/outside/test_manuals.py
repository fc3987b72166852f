"""The command lines and the JavaScript of today's manual, and of each release's."""

import shlex
import shutil
import sys

import pytest

from scripts import viewer
from scripts.benchmarks.harness import in_blender
from tests.manuals import ROOT, examples
from tests.outside import manual_avatar
from tests.outside.judges import require

COMMANDS = {
    page: lines
    for page, blocks in examples("sh").items()
    if (lines := [line for line in "".join(blocks).splitlines() if line.startswith("primwright ")])
}
# What an example takes for granted: a page that can fetch the model, and a pointer over it.
PAGE = """
import * as THREE from "three";
import { readFileSync } from "node:fs";
globalThis.ProgressEvent = class {};
THREE.DefaultLoadingManager.setURLModifier(
  (name) => `data:model/gltf-binary;base64,${readFileSync(new URL(name, import.meta.url), "base64")}`,
);
const [raycaster, pointer] = [new THREE.Raycaster(), new THREE.Vector2()];
const camera = new THREE.PerspectiveCamera();
camera.position.set(0.1, 0.2, 5);
camera.updateMatrixWorld();
"""


@pytest.mark.skipif(sys.platform == "win32", reason="a dozen starts of Blender take too long under Wine")
@pytest.mark.parametrize("page", COMMANDS)
def test_the_commands_run(page, run, tmp_path):
    """One that names a file of the reader's own must get as far as missing it."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for line in COMMANDS[page]:
        _, command, source, *rest = shlex.split(line, comments=True)
        is_there = command == "prim" or (tmp_path / source).exists()
        done = run(command, source, *rest, code=0 if is_there else 1)
        assert is_there or "no such file" in done.stderr


def test_the_script_of_the_first_release_still_tints_and_picks(tmp_path):
    require()
    in_blender(manual_avatar.write, str(tmp_path / "avatar.glb"))
    shutil.copy(viewer.VIEWER / "parts.js", tmp_path)
    shutil.copytree(viewer.VIEWER / "parts", tmp_path / "parts")  # the changelog's upgrade step
    shutil.copytree(
        viewer.VIEWER / "node_modules/three",
        tmp_path / "node_modules/three",
        ignore=shutil.ignore_patterns("src", "libs"),
    )
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (code,) = examples("js")["0.1.0 docs/viewer.md"]
    (tmp_path / "game.js").write_text(f"{PAGE}{code}console.log(JSON.stringify(parts.palette));")
    assert viewer.run_tool("node", tmp_path / "game.js").split() == ["hair", '{"hair":["#aa3300",0.9]}']
