"""The outside programs that judge exported files."""

import json
import os
import shutil
import sys
import tempfile

import pytest

from scripts import viewer
from scripts.host import JUDGE_LATER


def require(*programs):
    """Set up the npm packages. A missing program skips the test, except in CI on Linux, where it fails."""
    is_needed = os.environ.get("CI") and sys.platform == "linux"
    for program in ("node", "npm", *programs):
        if shutil.which(program) is None:
            (pytest.fail if is_needed else pytest.skip)(f"needs {program} on the PATH")
    viewer.install_packages()


def gltf_errors(*paths):
    """{path: the Khronos validator's errors}, for those of the files that have any.

    Wine has no Node.js, so there the files are left for the host, whose verdict ends the run.
    """
    if folder := os.environ.get(JUDGE_LATER):
        for path in paths:
            copy_with_side_files(path, tempfile.mkdtemp(prefix=f"{path.stem}-", dir=folder))
        return {}
    require()
    report = json.loads(viewer.run_tool("node", "test/validate.js", *(path.absolute() for path in paths)))
    return {path: errors for path, errors in report.items() if errors}


def copy_with_side_files(model, folder):
    shutil.copytree(
        model.parent, folder, ignore=shutil.ignore_patterns("*.glb", "*.gltf"), dirs_exist_ok=True
    )
    shutil.copy(model, folder)
