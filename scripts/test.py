"""Run the tests: first those inside Blender, then those outside it.

Outside run the tests that start programs (tests/outside) and, again, those that need no Blender.
Options that are not listed go to pytest.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from primwright_launcher.cache import SetupError
from scripts.blenders import CHOICES
from scripts.host import JUDGE_LATER, ROOT, run_on_host
from scripts.windows.python import windows_command
from scripts.windows.wine import windows_path

INSIDE = ("tests/geometry", "tests/formats", "tests/blender")
OUTSIDE = ("tests/geometry", "tests/formats", "tests/outside")
VALIDATOR = "tests/outside/test_validator.py"
REQUIREMENTS = [ROOT / "tests/requirements.txt"]


def selected(paths: list[str], folders: tuple[str, ...]) -> list[str]:
    return [path for path in paths if path.startswith(folders)] if paths else list(folders)


def run_natively(inside: list[str], outside: list[str], flags: list[str], blender: str) -> Iterator[int]:
    """Yields the exit code of each stage."""
    if inside:
        yield CHOICES[blender]().run("pytest", [*inside, *flags], REQUIREMENTS)
    if outside:
        yield run_on_host("pytest", [*outside, *flags], REQUIREMENTS, blender)


def forget_compiled_tests() -> None:
    """Wine and the host may share them, but not their paths. Hypothesis seeds a test from its source."""
    for path in (ROOT / "tests").rglob("*-pytest-*.pyc"):
        path.unlink()


def run_under_wine(inside: list[str], outside: list[str], flags: list[str], exports: Path) -> Iterator[int]:
    """The stages run side by side. They have the same Python, so no test is in both."""
    variables = {JUDGE_LATER: windows_path(exports)}
    options = ["--time-limit=240", f"--deselect={VALIDATOR}", *flags]
    stages = [paths for paths in (inside, [path for path in outside if path not in inside]) if paths]
    with ExitStack() as stack:
        forget_compiled_tests()
        stack.callback(forget_compiled_tests)
        held_back = stack.enter_context(tempfile.TemporaryFile())
        processes = []
        for paths, output in zip(stages, (None, held_back), strict=False):
            command = stack.enter_context(
                windows_command("pytest", [*paths, *options], REQUIREMENTS, variables)
            )
            process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
            stack.enter_context(process)
            stack.callback(process.kill)
            processes.append(process)
        yield from (process.wait() for process in processes)
        held_back.seek(0)
        print(held_back.read().decode(errors="replace"), end="", flush=True)
    if any(exports.iterdir()):
        yield run_on_host("pytest", [VALIDATOR, "-q", f"--exports={exports}"], REQUIREMENTS, "found")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument(
        "--blender",
        choices=[*CHOICES, "windows"],
        default="found",
        help="which Blender to test in; windows is the oldest bpy wheel for Windows, under Wine",
    )
    parser.add_argument("--samples", type=Path, help="a folder of real files; without it their tests skip")
    parser.add_argument("--only", choices=["inside", "outside"], help="run one of the two stages")
    options, rest = parser.parse_known_args()
    flags = [word for word in rest if not word.startswith(("tests/", f"tests{os.sep}"))]
    paths = [word.replace(os.sep, "/") for word in rest if word not in flags]
    if strays := [path for path in paths if not path.startswith(INSIDE + OUTSIDE)]:
        parser.error(f"no tests in {strays[0]}")
    inside = [] if options.only == "outside" else selected(paths, INSIDE)
    outside = [] if options.only == "inside" else selected(paths, OUTSIDE)
    is_wine = options.blender == "windows"
    spelled = windows_path if is_wine else str
    if options.samples:
        flags.append(f"--samples={spelled(options.samples.resolve(strict=True))}")
    os.chdir(ROOT)
    with tempfile.TemporaryDirectory() as exports:
        flags.append(f"--exports={spelled(Path(exports))}")
        if is_wine:
            codes = list(run_under_wine(inside, outside, flags, Path(exports)))
        else:
            codes = list(run_natively(inside, outside, flags, options.blender))
    return int(any(codes) or not codes)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except SetupError as error:
        sys.exit(str(error))
