"""Runs in a launched Blender: turns the add-on on and, as a program, hands over to its command line."""

import sys

import bpy

import addon_utils  # isort: skip  (the bpy module puts it on the path)


def enable_addon() -> None:
    def fail(error: Exception | None) -> None:
        raise error or RuntimeError("the add-on could not be enabled")

    if "sculpt_addon" not in bpy.context.preferences.addons:  # type: ignore[union-attr]
        addon_utils.enable("sculpt_addon", default_set=True, handle_error=fail)


if __name__ == "__main__":
    from primwright_launcher.stopping import interrupt_when_told

    try:
        interrupt_when_told()
        enable_addon()
        from sculpt_addon.cli import main

        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:  # before the first input was begun
        sys.exit(130)
