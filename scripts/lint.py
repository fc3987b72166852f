"""Run ruff on all the code and mypy on the source. With --fix, ruff first mends what it can."""

import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from primwright_launcher import cache
from scripts.host import ROOT

if __name__ == "__main__":
    files = [*cache.RUNTIME_REQUIREMENTS, ROOT / "scripts/lint-requirements.txt"]
    python = cache.environment(f"lint-{cache.fingerprint(files)}", cache.requirement_options(files))
    fix = [["ruff", "check", "--fix-only"], ["ruff", "format"]] if "--fix" in sys.argv else []
    steps = [*fix, ["ruff", "check"], ["ruff", "format", "--check"], ["mypy"]]
    sys.exit(max(subprocess.call([python, "-m", *step], cwd=ROOT) for step in steps))
