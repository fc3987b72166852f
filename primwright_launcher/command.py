"""The `primwright` command."""

import sys

from .cache import SetupError
from .find import find_blender


def main() -> int:
    try:
        return find_blender().run("primwright_launcher.inside", sys.argv[1:])
    except SetupError as error:
        print(f"primwright: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
