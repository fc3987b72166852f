"""The route that starts the `bpy` wheel. Any Python will do to check how it ends."""

import subprocess
import sys

import pytest

from primwright_launcher.runtime import Blender
from primwright_launcher.wheel import THIS_PYTHON

START = """
import atexit, os, sys
class Crash:
    def __del__(self, abort=os.abort): abort()
sys.in_the_last_clean_up = Crash()
atexit.register(print, "tidied", end="")
"""


@pytest.mark.parametrize(
    ("ending", "code", "said"),
    [
        ("", 0, ""),
        ("sys.exit()", 0, ""),
        ("sys.exit(130)", 130, ""),
        ("sys.exit('why')", 1, "why"),
        ("1 / 0", 1, "ZeroDivisionError"),
    ],
)
def test_the_scripts_exit_code_is_kept_from_a_crash_at_shutdown(tmp_path, ending, code, said):
    (tmp_path / "job.py").write_text(START + ending)
    python = Blender((sys.executable,), THIS_PYTHON, is_module=True)
    command = python.module_command("job")
    done = subprocess.run(
        command, env={"PYTHONPATH": str(tmp_path)}, capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stdout) == (code, "tidied")
    assert said in done.stderr
