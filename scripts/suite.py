"""The command line that the benchmarks and the manual's pictures share."""

import argparse
import importlib
import os
import sys
from pathlib import Path

from scripts.blenders import CHOICES
from scripts.host import BLENDER_CHOICE, ROOT, run_on_host


def run_suite(package: str, description: str | None) -> int:
    """Call `main(options)` in the chosen modules of `scripts.<package>`, in the host's environment."""
    folder = ROOT / "scripts" / package
    names = [path.stem for path in sorted(folder.glob("*.py")) if "\ndef main(" in path.read_text("utf-8")]
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of {', '.join(names)} (default: all)")
    parser.add_argument("--blender", choices=CHOICES, default="found", help="which Blender to use")
    parser.add_argument("--samples", type=Path, help="a folder of real files, for the cases that need them")
    parser.add_argument("--region", type=Path, help="a large archive of your own, for the web benchmark")
    options = parser.parse_args()
    if unknown := set(options.names) - set(names):
        parser.error(f"there is no {unknown.pop()}")
    if BLENDER_CHOICE not in os.environ:
        script = f"scripts.{Path(sys.argv[0]).stem}"
        return run_on_host(script, sys.argv[1:], list(folder.glob("requirements.txt")), options.blender)
    for name in options.names or names:
        importlib.import_module(f"scripts.{package}.{name}").main(options)
    return 0
