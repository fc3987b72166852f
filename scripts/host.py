"""The Python that runs beside Blender, for the tests, benchmarks and pictures that start Blenders."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from primwright_launcher import cache
from primwright_launcher.runtime import Blender
from scripts.blenders import CHOICES

ROOT = Path(__file__).resolve().parent.parent
BLENDER_CHOICE = "PRIMWRIGHT_BLENDER_CHOICE"
JUDGE_LATER = "PRIMWRIGHT_JUDGE_LATER"  # under Wine: the folder for glTF files that the host will validate
OLDEST_NUMPY = "numpy==1.26.4"


def chosen_blender() -> Blender:
    """The Blender that the script's --blender option picked."""
    return CHOICES[os.environ.get(BLENDER_CHOICE, "found")]()


def run_on_host(module: str, arguments: Sequence[str], requirements: Sequence[Path], blender: str) -> int:
    """Run `python -m module` with the add-on's libraries, on the numpy of Blender 4.2 where Python allows."""
    files = [*cache.RUNTIME_REQUIREMENTS, *requirements]
    numpy = OLDEST_NUMPY if sys.version_info < (3, 13) else "numpy"
    name = "host-{}.{}-{}".format(*sys.version_info[:2], cache.fingerprint(files))
    python = cache.environment(name, [numpy, *cache.requirement_options(files)])
    variables = {**os.environ, BLENDER_CHOICE: blender, "PYTHONPATH": str(ROOT)}
    return subprocess.call([python, "-m", module, *arguments], env=variables)
