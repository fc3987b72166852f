"""The first script that a launched Blender runs: sets up imports, then runs the job's module."""

import atexit
import json
import os
import runpy
import shutil
import signal
import sys
from pathlib import Path


def run(module: str) -> None:
    runpy.run_module(module, run_name="__main__")


def run_beside_wheel(module: str) -> None:
    """`run`, then exit without Python's last clean-up, in which the `bpy` wheel is apt to crash."""
    code = 1
    atexit.register(lambda: leave(code))  # before any other, so it is called last
    try:
        run(module)
        code = 0
    except SystemExit as stop:
        code = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
        raise


def leave(code: int) -> None:
    try:
        scratch = Path(sys.modules["bpy"].app.tempdir if "bpy" in sys.modules else "")
        if scratch.name.startswith("blender_"):  # failing a folder of its own, Blender names the system's
            shutil.rmtree(scratch, ignore_errors=True)
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(code)


if __name__ == "__main__":
    job = json.loads(sys.argv[-1])
    sys.path[:0] = job["libraries"]
    # Last, because after `pip install` this folder also holds libraries built for another Python.
    sys.path.append(job["packages"])
    sys.argv = [job["module"], *job["arguments"]]
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Blender exits without flushing, and the code page of a pipe on Windows cannot spell every file's name.
    sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")  # type: ignore[union-attr]
    is_program = "bpy" in sys.modules
    (run if is_program else run_beside_wheel)(job["module"])
