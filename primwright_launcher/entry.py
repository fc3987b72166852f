"""The first script that a launched Blender runs: sets up imports, then runs the job's module."""

import json
import runpy
import signal
import sys

if __name__ == "__main__":
    job = json.loads(sys.argv[-1])
    sys.path.insert(0, job["libraries"])
    # Last, because after `pip install` this folder also holds libraries built for another Python.
    sys.path.append(job["packages"])
    sys.argv = [job["module"], *job["arguments"]]
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]  # Blender exits without flushing
    runpy.run_module(job["module"], run_name="__main__")
