"""Primwright: Second Life prims, sculpt maps, terrain and face maps for Blender.

This module imports without Blender, so that `geometry` and `formats` do too.
"""


def register() -> None:
    from .blender import registration

    registration.register(_run_command)


def unregister() -> None:
    from .blender import registration

    registration.unregister()


# Blender's glTF add-on looks for these three names in every enabled add-on, at each export or import.


def _part_hooks() -> object:
    from .blender.features.gltf.exporting import ExportHooks

    return ExportHooks()


def _appearance_hooks() -> object:
    from .blender.features.gltf.appearance import AppearanceHooks

    return AppearanceHooks()


glTF2ExportUserExtensions = (_part_hooks, _appearance_hooks)


def glTF2_post_export_callback(settings: dict) -> None:
    from .blender.features.gltf.exporting import check_finished

    check_finished(settings)


def glTF2ImportUserExtension() -> object:
    from .blender.features.gltf.importing import ImportHooks

    return ImportHooks()


def _run_command(arguments: list[str]) -> int:
    from .cli import main

    return main(arguments)
