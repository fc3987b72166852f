"""The limit on the time of a test, in a pytest of its own."""

import subprocess
import sys

from scripts.host import ROOT

HANGS = """
def test_loop():
    while True: pass
def test_next(): pass
def test_native(): sum(range(10**18))
"""


def run_pytest(*arguments):
    """This Python may have pytest only through `sys.path`."""
    code = f"import sys; sys.path[:] = {sys.path!r}; import pytest; sys.exit(pytest.main())"
    return subprocess.run([sys.executable, "-c", code, *arguments], cwd=ROOT, capture_output=True, text=True)


def test_a_hang_fails_its_test_and_one_in_native_code_ends_the_run(tmp_path):
    (tmp_path / "test_hangs.py").write_text(HANGS, "utf-8")
    done = run_pytest("-p", "tests.time_limit", "--time-limit=4", "-v", tmp_path / "test_hangs.py")
    assert done.returncode == 1
    assert "test_loop FAILED" in done.stdout
    assert "test_next PASSED" in done.stdout
    assert "in test_native" in done.stderr
