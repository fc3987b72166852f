"""The command line, as the launcher starts it inside Blender."""

import sys

from .cli import main

sys.exit(main(sys.argv[1:]))
