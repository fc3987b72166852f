"""Run the tests: first those inside Blender, then those outside it.

Outside run the tests that start programs (tests/outside) and, again, those that need no Blender.
Options that are not listed go to pytest.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from primwright_launcher.cache import SetupError
from scripts.blenders import CHOICES
from scripts.host import ROOT, run_on_host

INSIDE = ("tests/geometry", "tests/formats", "tests/blender")
OUTSIDE = ("tests/geometry", "tests/formats", "tests/outside")
REQUIREMENTS = [ROOT / "tests/requirements.txt"]


def selected(paths: list[str], folders: tuple[str, ...]) -> list[str]:
    return [path for path in paths if path.startswith(folders)] if paths else list(folders)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--blender", choices=CHOICES, default="found", help="which Blender to test in")
    parser.add_argument("--samples", type=Path, help="a folder of real files; without it their tests skip")
    parser.add_argument("--only", choices=["inside", "outside"], help="run one of the two stages")
    options, rest = parser.parse_known_args()
    paths = [word for word in rest if word.startswith("tests/")]
    if strays := [path for path in paths if not path.startswith(INSIDE + OUTSIDE)]:
        parser.error(f"no tests in {strays[0]}")
    flags = [word for word in rest if word not in paths]
    if options.samples:
        flags.append(f"--samples={options.samples.resolve(strict=True)}")
    os.chdir(ROOT)
    codes = []
    with tempfile.TemporaryDirectory() as exports:
        flags.append(f"--exports={exports}")
        if options.only != "outside" and (inside := selected(paths, INSIDE)):
            codes.append(CHOICES[options.blender]().run("pytest", [*inside, *flags], REQUIREMENTS))
        if options.only != "inside" and (outside := selected(paths, OUTSIDE)):
            codes.append(run_on_host("pytest", [*outside, *flags], REQUIREMENTS, options.blender))
    return int(any(codes) or not codes)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except SetupError as error:
        sys.exit(str(error))
