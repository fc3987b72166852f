"""An export of several files, of which the user named only one."""

import hashlib
import os
from pathlib import Path

from ..errors import FileError
from . import history
from .files import digest, unique_name
from .writing import replacing


class ExportFiles:
    """Gathers the files, under names that replace nothing but an earlier export of the same name."""

    def __init__(self, named: Path) -> None:
        self.named = named
        self.contents: dict[str, bytes] = {}  # by file name
        self.notes: list[str] = []  # of each file that was in the way
        self._taken = {named.stem.casefold()}  # stems, because an upload is known by that alone

    def add_named(self, data: bytes) -> str:
        self.contents[self.named.name] = data
        return self.named.name

    def add_exactly(self, name: str, data: bytes) -> None:
        """A file beside the named one that is of no use under another name."""
        if not self._is_free(path := self.named.with_name(name), data):
            raise FileError(
                f"{path} is in the way, and is not this export's to replace. Move it, or choose another name"
            )
        self.contents[name] = data

    def add(self, stem: str, suffix: str, data: bytes) -> str:
        """A file beside the named one. Returns its name, which has a number if it needs one."""
        first = name = unique_name(stem, self._taken) + suffix
        while not self._is_free(self.named.with_name(name), data):
            name = unique_name(stem, self._taken) + suffix
        if name != first:
            self.notes.append(f"{first} is not this export's to replace, so {name} is written instead")
        self.contents[name] = data
        return name

    def _is_free(self, path: Path, data: bytes) -> bool:
        """A file of the user's may be shared. One of another export may not, as that may change it."""
        if not os.path.lexists(path) or history.was_written(path, self.named):
            return True
        return not history.was_written(path) and digest(path) == hashlib.sha256(data).hexdigest()

    def write(self) -> list[Path]:
        """All or none. Returns those that are now the export's own, for `history.note_written`."""
        paths = {self.named.with_name(name): data for name, data in self.contents.items()}
        own = [
            path
            for path in paths
            if path == self.named or not os.path.lexists(path) or history.was_written(path, self.named)
        ]
        if own:
            with replacing(own[0]) as scratch:
                for path in own:
                    scratch.with_name(path.name).write_bytes(paths[path])
        return own
