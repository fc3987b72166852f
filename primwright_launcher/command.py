"""The `primwright` command."""

import sys

from .cache import SetupError
from .find import find_blender
from .stopping import run_until_stopped


def main() -> int:
    try:
        return run_until_stopped(find_blender().module_command("primwright_launcher.inside", sys.argv[1:]))
    except SetupError as error:
        print(f"primwright: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
