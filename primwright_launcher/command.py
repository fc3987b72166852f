"""The `primwright` command."""

import sys
from collections.abc import Callable

from .cache import SetupError
from .find import find_blender
from .runtime import Blender
from .stopping import run_until_stopped


def main(find: Callable[[], Blender] = find_blender) -> int:
    try:
        return run_until_stopped(find().module_command("primwright_launcher.inside", sys.argv[1:]))
    except SetupError as error:
        print(f"primwright: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
