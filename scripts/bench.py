"""Run the benchmarks, each beside its baseline, and print Markdown tables."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from scripts.suite import run_suite

if __name__ == "__main__":
    sys.exit(run_suite("benchmarks", __doc__))
