"""The route that starts the `bpy` wheel. Any Python will do to check how it ends."""

import os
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


def run_job(folder, code, **variables):
    (folder / "job.py").write_text(code, "utf-8")
    command = Blender((sys.executable,), THIS_PYTHON, is_module=True).module_command("job")
    environment = os.environ | {"PYTHONPATH": str(folder), **variables}
    return subprocess.run(command, env=environment, capture_output=True, encoding="cp1252", check=False)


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
    done = run_job(tmp_path, START + ending)
    assert (done.returncode, done.stdout) == (code, "tidied")
    assert said in done.stderr


def test_a_name_that_the_code_page_lacks_is_still_printed(tmp_path):
    done = run_job(tmp_path, "print('é壺.png')", PYTHONIOENCODING="cp1252")
    assert (done.returncode, done.stdout) == (0, "é\\u58fa.png\n")
