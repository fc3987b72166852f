"""Deciding which file each input of a batch is written to."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import FileError
from .files import unique_name


class Job(NamedTuple):
    source: Path
    target: Path


def plan(
    inputs: Sequence[Path], reads: Sequence[str], out: Path, writes: Sequence[str], ending: str
) -> list[Job]:
    """Folders are searched for the endings `reads`, and their subfolders are repeated under `out`.

    `out` is one file if it ends in one of `writes`. Otherwise it is a folder for files that end in `ending`,
    which is "" if the user chose none.
    """
    sources: dict[Path, tuple[Path, Path]] = {}
    for given in inputs:
        for source in _search(given, reads, out) if reads and given.is_dir() else [given]:
            sources.setdefault(
                source.resolve(),
                (source, Path(source.name) if source == given else source.relative_to(given)),
            )
    if not sources:
        raise FileError(f"there is no {', '.join(reads)} file in {', '.join(map(str, inputs))}")
    if out.suffix.lower() in writes and not out.is_dir():
        if len(sources) > 1:
            raise FileError(
                f"{len(sources)} inputs cannot all be written to {out}. Give a folder and --format"
            )
        if ending not in ("", out.suffix.lower()):
            raise FileError(f"{out} does not end in {ending}. Leave --format out, or give a folder")
        return [Job(source, out) for source, _ in sources.values()]
    if out.is_file() or (out.suffix and not ending and not out.is_dir()):
        raise FileError(f"{out} must end in one of {', '.join(writes)}, or be a folder given with --format")
    taken: set[str] = set()
    return [
        Job(source, out / (unique_name(str(name.parent / name.stem), taken) + (ending or writes[0])))
        for source, name in sources.values()
    ]


def _search(folder: Path, endings: Sequence[str], out: Path) -> list[Path]:
    """Leaves out hidden files, and what an earlier run wrote into an output folder inside this one."""
    nested_out = out.resolve() if folder.resolve() in out.resolve().parents else None
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.name.lower().endswith(tuple(endings))
        and not path.is_dir()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and nested_out not in path.resolve().parents
    ]
