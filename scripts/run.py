"""The command line, from a checkout: python scripts/run.py --help"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from primwright_launcher.command import main
from scripts.blenders import found_blender

if __name__ == "__main__":
    sys.exit(main(found_blender))
