"""What enabling the add-on adds to Blender's start."""

import argparse
import statistics
import subprocess

from scripts.benchmarks.harness import against, print_table
from scripts.host import chosen_blender


def main(options: argparse.Namespace) -> None:
    command = chosen_blender().module_command("scripts.benchmarks.start_timer")
    outputs = [subprocess.run(command, capture_output=True, text=True, check=True).stdout for _ in range(10)]
    runs = [
        map(float, output.partition("MILLISECONDS")[2].split()[:2]) for output in outputs[1:]
    ]  # one compiles
    ours, blenders = map(statistics.median, zip(*runs, strict=True))
    rows = [[against(ours, 50), f"{blenders:.0f}"]]
    print_table(
        "Enabling the add-on (median of 9)", ["Milliseconds", "Baseline: Blender's own start, CPU ms"], rows
    )
