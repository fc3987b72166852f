"""Render the manual's pictures and take its screenshots, into docs/images."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from scripts.suite import run_suite

if __name__ == "__main__":
    sys.exit(run_suite("pictures", __doc__))
