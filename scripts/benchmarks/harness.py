"""Measuring in fresh Blenders, and printing what was measured."""

import importlib
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

from scripts.host import chosen_blender

RESULT_MARK = "RESULT "


def in_blender(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a module-level function in a fresh, empty Blender with the add-on on. Values travel as JSON."""
    call = [function.__module__, function.__name__, json.dumps(arguments)]
    command = chosen_blender().module_command("scripts.benchmarks.harness", call)
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stdout[-3000:] + done.stderr[-3000:])
    return json.loads(done.stdout.rpartition(RESULT_MARK)[2].splitlines()[0])


def seconds(
    work: Callable[[], object], repeats: int = 1, clock: Callable[[], float] = time.perf_counter
) -> float:
    """The median time of `work`."""
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return statistics.median(times)


def peak_megabytes() -> float:
    """The most memory that this process has held."""
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def against(ratio: float, target: float) -> str:
    return f"{ratio:.2f} (target {target:.3g}{'' if ratio <= target else ', MISSED'})"


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    lines = [header, ["---"] * len(header), *rows]
    print(f"\n### {title}\n", *(f"| {' | '.join(map(str, line))} |" for line in lines), sep="\n", flush=True)


if __name__ == "__main__":
    from scripts.session import start_empty

    start_empty()
    module, name, values = sys.argv[1:]
    print(f"\n{RESULT_MARK}{json.dumps(getattr(importlib.import_module(module), name)(*json.loads(values)))}")
