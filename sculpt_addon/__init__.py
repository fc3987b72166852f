"""Primwright: Second Life prims, sculpt maps, terrain and face maps for Blender.

This module imports without Blender, so that `geometry` and `formats` do too.
"""


def register() -> None:
    from .blender import registration

    registration.register(_run_command)


def unregister() -> None:
    from .blender import registration

    registration.unregister()


def _run_command(arguments: list[str]) -> int:
    from .cli import main

    return main(arguments)
