"""Build the viewer's page into one file inside the add-on. Needs Node.js 18 or newer, with npm."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from primwright_launcher.cache import SetupError, fingerprint
from scripts.host import ROOT
from scripts.screen import virtual_screen

VIEWER = ROOT / "viewer"
PAGE = ROOT / "sculpt_addon/blender/features/gltf/viewer.html"
WINDOW = (950, 600)


def _find(program: str) -> str:
    found = shutil.which(program)
    if found is None:
        wanted = (
            "Node.js 18 or newer, with npm" if program in {"node", "npm"} else "it and put it on the PATH"
        )
        raise SetupError(f"{program} was not found. Install {wanted}.")
    return found


def run_tool(program: str, *arguments: str | Path) -> str:
    """Run node or npm in the viewer's folder, and return what it printed."""
    command = [_find(program), *map(str, arguments)]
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


class Browser:
    """A headless browser. Its methods are the actions in viewer/test/drive.js."""

    def __init__(self, driver: "subprocess.Popen[str]") -> None:
        self._driver = driver

    def __getattr__(self, action: str) -> Callable[..., Any]:
        return partial(self._do, action)

    def _do(self, *step: Any) -> Any:
        assert self._driver.stdin and self._driver.stdout
        print(json.dumps(step, default=str), file=self._driver.stdin, flush=True)
        answer = json.loads(self._driver.stdout.readline() or '{"faults": ["The browser has stopped"]}')
        if answer["faults"]:
            raise SetupError(f"{step[0]} failed: " + "\n".join(answer["faults"]))
        return answer["result"]


@contextmanager
def open_browser(program: str = "chromium") -> Iterator[Browser]:
    """Start `chromium` or `firefox-esr`, with a view of 600 by 600 pixels beside the page's panel."""
    with ExitStack() as stack:
        variables = dict(os.environ)
        if program.startswith("firefox"):  # which has no WebGL without a screen, even when headless
            variables["DISPLAY"] = stack.enter_context(virtual_screen(WINDOW))
        downloads = stack.enter_context(tempfile.TemporaryDirectory())
        command = [_find("node"), "test/drive.js", _find(program), downloads]
        pipe = subprocess.PIPE
        driver = subprocess.Popen(
            command, cwd=VIEWER, env=variables, stdin=pipe, stdout=pipe, encoding="utf-8"
        )
        browser = Browser(stack.enter_context(driver))
        browser.resize(*WINDOW)
        yield browser


def drive(page: Path, *steps: tuple[Any, ...]) -> list[Any]:
    """Take some steps on a built page in Chromium, and return what each gave."""
    with open_browser() as browser:
        browser.visit(page)
        return [getattr(browser, action)(*values) for action, *values in steps]


if __name__ == "__main__":
    try:
        print(build_page())
    except SetupError as error:
        sys.exit(str(error))
