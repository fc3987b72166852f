"""The outside programs that judge exported files."""

import json
import os
import shutil

import pytest

from scripts import viewer


def require(*programs):
    """Set up the npm packages. A missing program skips the test, except in CI, where it fails."""
    for program in ("node", "npm", *programs):
        if shutil.which(program) is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {program} on the PATH")
    viewer.install_packages()


def gltf_errors(*paths):
    """{path: the Khronos validator's errors}, for those of the files that have any."""
    require()
    report = json.loads(viewer.run_tool("node", "test/validate.js", *(path.absolute() for path in paths)))
    return {path: errors for path, errors in report.items() if errors}
