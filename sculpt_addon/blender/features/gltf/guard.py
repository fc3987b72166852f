"""Telling the user what became of an export's parts. The exporter logs a hook's exception and carries on."""

import functools
import itertools
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy

from ....formats.gltf import FACE_MAP_NAMES, GROUP_NAMES

Settings = dict[str, Any]
_NAMES = re.compile(f'"({FACE_MAP_NAMES}|{GROUP_NAMES})":'.encode())


class Guard:
    """One for each export."""

    def __init__(self, has_parts: Callable[[], bool]) -> None:
        self.settings: Settings = {}
        self.failed = False
        self._has_parts = has_parts
        self._warnings: set[str] = set()

    def hook(self, work: Callable[..., None]) -> Callable[..., None]:
        def call(*arguments: Any) -> None:
            self.settings = arguments[-1]
            self.guarded(work)(*arguments)

        return call

    def guarded(self, work: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(work)
        def call(*arguments: Any, **options: Any) -> None:
            try:
                work(*arguments, **options)
            except Exception as error:  # noqa: BLE001  (a changed exporter can raise anything)
                self.fail_if_file_has_parts(f"{type(error).__name__}: {error}")

        return call

    def warn(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            self.settings["log"].warning(message, popup=True)

    def fail_if_file_has_parts(self, cause: str) -> None:
        if self._has_parts():
            self.fail(cause)

    def fail(self, cause: str) -> None:
        """Report an error, which a script gets as an exception. The export is the exporter's, and runs on."""
        if self.failed:
            return
        self.failed = True
        copy = _keep_copy(Path(self.settings["gltf_filepath"]))
        self.settings["log"].error(
            "The export lacks face maps and vertex groups: Primwright cannot add them with the glTF "
            f"exporter of Blender {bpy.app.version_string} ({cause}). Update Primwright, or untick both "
            "under Parts in the export dialog" + (f". The older file is kept as {copy.name}" if copy else ""),
            popup=True,
        )


def _keep_copy(path: Path) -> Path | None:
    """Of an older .glb with its parts, which this Blender could not write again."""
    try:
        if path.suffix.lower() != ".glb" or not _NAMES.search(path.read_bytes()):
            return None
        copies = (path.with_stem(f"{path.stem}.{number}") for number in itertools.count(1))
        return Path(shutil.copy2(path, next(copy for copy in copies if not copy.exists())))
    except OSError:  # most often there is no older file
        return None
