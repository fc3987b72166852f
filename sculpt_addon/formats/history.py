"""Remembering which files the add-on wrote, so that it may replace those and no others.

The notes are kept in the user's own folder, so that nothing is left among the outputs.
"""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from .files import digest
from .user_folder import user_folder


def note_written(paths: Iterable[Path], export: Path) -> None:
    """`export` is the name that the files were written under, or beside."""
    for path in paths:
        keep(path, "file", {"content": digest(path), "export": _key(export)})


def was_written(path: Path, export: Path | None = None) -> bool:
    """Whether `export` wrote the file, or else any export did, and nobody has changed it since."""
    note = recall(path, "file")
    is_its_own = export is None or note.get("export") == _key(export)
    return bool(note) and is_its_own and note["content"] == digest(path)


def keep(path: Path, kind: str, note: dict[str, Any]) -> None:
    """If a note cannot be kept, its file merely counts as the user's own."""
    with suppress(OSError):
        place = _place(path, kind)
        place.parent.mkdir(parents=True, exist_ok=True)
        place.write_text(json.dumps(note), "ascii")


def recall(path: Path, kind: str) -> dict[str, Any]:
    with suppress(OSError, ValueError):
        return json.loads(_place(path, kind).read_bytes())
    return {}


def _place(path: Path, kind: str) -> Path:
    return user_folder() / "written" / f"{_key(path)}.{kind}"


def _key(path: Path) -> str:
    return hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(path)))).hexdigest()[:32]
