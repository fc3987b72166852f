"""Which Blender to use."""

import importlib.util
import os
import re
import shutil
import sys
from pathlib import Path

from . import wheel
from .cache import SetupError, run_step
from .runtime import Blender

OLDEST_RELEASE = (4, 2)
PROBE = "import bpy, sys; print('versions', *bpy.app.version[:2], '%d.%d' % sys.version_info[:2])"
NO_BLENDER = (
    "No Blender was found, and there is no bpy wheel for this machine and Python. "
    "Install Blender 4.2 or newer, and put it on the PATH or set BLENDER to its program."
)


def find_blender() -> Blender:
    if (blender := available_blender()) is None:
        raise SetupError(NO_BLENDER)
    return blender


def available_blender() -> Blender | None:
    """$BLENDER, else this Python's bpy, else an installed Blender that is new enough, else the wheel."""
    if chosen := os.environ.get("BLENDER"):
        if (blender := _supported_program(chosen)) is None:
            raise SetupError(f"BLENDER is {chosen}, which is not Blender 4.2 or newer.")
        return blender
    if importlib.util.find_spec("bpy"):
        return Blender((sys.executable,), wheel.THIS_PYTHON, is_module=True)
    for program in _installed_programs():
        if blender := _supported_program(program):
            return blender
    pythons = sorted([wheel.NEW_PYTHON, wheel.OLD_PYTHON], key=lambda version: version != wheel.THIS_PYTHON)
    return wheel.wheel_blender(pythons[0]) or wheel.wheel_blender(pythons[1])


def _installed_programs() -> list[str]:
    on_path = shutil.which("blender")
    windows = Path(os.environ.get("PROGRAMFILES", "/")).glob("Blender Foundation/*/blender.exe")
    mac = Path("/Applications").glob("Blender*.app/Contents/MacOS/Blender")
    return ([on_path] if on_path else []) + sorted(map(str, [*windows, *mac]), reverse=True)


def _supported_program(program: str) -> Blender | None:
    if shutil.which(program) is None:
        return None
    output = run_step([program, "--background", "--factory-startup", "--python-expr", PROBE])
    found = re.search(r"^versions (\d+) (\d+) ([\d.]+)", output, re.MULTILINE)
    if found is None or (int(found[1]), int(found[2])) < OLDEST_RELEASE:
        return None
    return Blender((program,), found[3])
