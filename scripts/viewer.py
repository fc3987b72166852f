"""Build the viewer's page into one file inside the add-on. Needs Node.js 18 or newer, with npm."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from primwright_launcher.cache import SetupError, fingerprint
from scripts.host import ROOT

VIEWER = ROOT / "viewer"
PAGE = ROOT / "sculpt_addon/blender/features/gltf/viewer.html"


def run_tool(program: str, *arguments: str | Path) -> str:
    """Run node or npm in the viewer's folder, and return what it printed."""
    found = shutil.which(program)
    if found is None:
        raise SetupError(f"{program} was not found. Install Node.js 18 or newer, with npm.")
    command = [found, *map(str, arguments)]
    done = subprocess.run(command, cwd=VIEWER, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise SetupError(f"`{' '.join(command)}` failed:\n{(done.stdout + done.stderr)[-3000:]}")
    return done.stdout


def install_packages() -> None:
    """Run `npm ci`, unless the packages of this lock file are already there."""
    stamp = VIEWER / "node_modules" / f".installed-{fingerprint([VIEWER / 'package-lock.json'])}"
    if not stamp.exists():
        run_tool("npm", "ci", "--include=dev", "--ignore-scripts")
        stamp.touch()


def build_page() -> Path:
    """Write the page that Preview in Browser opens, and return its path."""
    install_packages()
    run_tool("node", "build.js", PAGE)
    return PAGE


def drive(page: Path, *steps: tuple[Any, ...]) -> list[Any]:
    """Use a built page in headless Chromium. viewer/test/drive.js lists the steps."""
    browser = shutil.which("chromium")
    if browser is None:
        raise SetupError("chromium was not found. Install it and put it on the PATH.")
    return json.loads(run_tool("node", "test/drive.js", browser, page, json.dumps(steps, default=str)))


if __name__ == "__main__":
    try:
        print(build_page())
    except SetupError as error:
        sys.exit(str(error))
