"""The command line on a folder of heavy inputs, with one job and with two."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from scripts.host import ROOT, chosen_blender

from .harness import against, print_table, seconds

INPUTS = 8


def run(*arguments: object) -> float:
    command = chosen_blender().module_command("primwright_launcher.inside", [*map(str, arguments)])
    return seconds(lambda: subprocess.run(command, capture_output=True, check=True))


def main(options: Any) -> None:
    from PIL import Image

    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "in").mkdir()
        Image.open(ROOT / "examples/island.png").resize((1500, 1500), Image.Resampling.BICUBIC).save(
            folder / "land.png"
        )
        run("prim", "torus", "--twist", 0, 180, "--path-cut", 0, 0.8, "-o", folder / "shape.stl")
        for number in range(INPUTS):
            for file in "land.png", "shape.stl":
                shutil.copy(folder / file, folder / "in" / f"{number}-{file}")
        cases = {
            "`terrain --max-triangles 300000`, 1,500 x 1,500": ("terrain", "--max-triangles", 300_000),
            "`bake`, with a fit for each": ("bake",),
        }
        for label, (command, *more) in cases.items():
            words = command, folder / "in", "-o", folder / command, *more
            one, two, again = (
                run(*words, *extra) for extra in (["--jobs=1"], ["--jobs=2"], ["--skip-unchanged"])
            )
            rows.append([label, f"{one:.1f}", f"{two:.1f}", against(two / one, 0.6), f"{again:.1f}"])
    header = ["Command", "One job, s", "Two jobs, s", "Ratio", "`--skip-unchanged`, s"]
    print_table(f"{INPUTS} inputs on the command line (wall time, with Blender's start)", header, rows)
