"""Blender as the `bpy` wheel, in a virtual environment in the cache."""

import platform
import shutil
import subprocess
import sys

from .cache import SetupError, environment
from .runtime import Blender

OLD_PYTHON, NEW_PYTHON = "3.11", "3.13"  # bpy 4.2 to 5.0, and 5.1 on
WHEEL_PLATFORMS = {("Linux", "x86_64"), ("Windows", "AMD64"), ("Darwin", "arm64")}
LINUX_LIBRARIES = (
    *("libxi6", "libxkbcommon0", "libxrender1", "libxfixes3", "libxxf86vm1", "libsm6"),
    *("libgl1", "libegl1", "libgomp1"),
)
THIS_PYTHON = "{}.{}".format(*sys.version_info)


class MissingLibrariesError(SetupError):
    """The wheel is there, but the system lacks libraries that it is linked to."""


def wheel_blender(python_version: str, release: str = "") -> Blender | None:
    """The newest wheel for that Python, or the newest of `release`. None if this machine can use neither."""
    if (platform.system(), platform.machine()) not in WHEEL_PLATFORMS:
        return None
    if (python := find_python(python_version)) is None:
        return None
    requirement = f"bpy=={release}.*" if release else "bpy>=4.2"
    interpreter = str(environment(f"bpy-{release or 'newest'}-{python_version}", [requirement], python))
    if platform.system() == "Linux" and not _runs([interpreter], "import bpy, os; os._exit(0)"):
        raise MissingLibrariesError(
            "The bpy wheel does not load. Install the system libraries that it needs, which Debian and "
            f"Ubuntu call {' '.join(LINUX_LIBRARIES)}, or set BLENDER to Blender 4.2 or newer."
        )
    return Blender((interpreter,), python_version, is_module=True)


def find_python(version: str) -> list[str] | None:
    """The command that starts that Python. On Windows only the `py` launcher knows them by number."""
    if version == THIS_PYTHON:
        return [sys.executable]
    for name, *options in ([f"python{version}"], ["py", f"-{version}"]):
        if (program := shutil.which(name)) and _runs([program, *options], "pass"):
            return [program, *options]
    return None


def _runs(python: list[str], code: str) -> bool:
    return subprocess.run([*python, "-c", code], capture_output=True, check=False).returncode == 0
