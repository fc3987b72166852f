"""Deciding which file each input of a batch is written to."""

import glob
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import FileError
from . import history
from .files import identity, unique_name

PassedOver = dict[str, list[Path]]  # by the reason


class Job(NamedTuple):
    source: Path
    target: Path
    is_named: bool = False  # the user gave the target's name, and so lets it be replaced
    others: tuple[Path, ...] = ()  # more inputs that go into the same target

    @property
    def sources(self) -> tuple[Path, ...]:
        return self.source, *self.others


def plan(
    inputs: Sequence[Path],
    reads: Sequence[str],
    out: Path,
    writes: Sequence[str],
    ending: str,
    passed: PassedOver,
    joins: bool = False,
) -> list[Job]:
    """Folders are searched for the endings `reads`, and their subfolders are repeated under `out`.

    `out` is one file if it ends in one of `writes`. Otherwise it is a folder for files that end in `ending`,
    which is "" if the user chose none. What is left out of a folder goes into `passed`.
    Only with `joins` may several inputs go to one file.
    """
    sources: dict[object, tuple[Path, Path]] = {}
    for given in (path for each in inputs for path in _expanded(each)):
        is_folder = reads and _is_folder(given)
        for source in _search(given, reads, out, passed, set()) if is_folder else [given]:
            sources.setdefault(
                os.path.normcase(os.path.realpath(source)),
                (source, Path(source.name) if source == given else source.relative_to(given)),
            )
    if not sources:
        raise FileError(f"there is no {', '.join(reads)} file in {', '.join(map(str, inputs))}")
    if out.suffix.lower() in writes and not _is_folder(out):
        if len(sources) > 1 and not joins:
            raise FileError(
                f"{len(sources)} inputs cannot all be written to {out}. Give a folder and --format"
            )
        if ending not in ("", out.suffix.lower()):
            raise FileError(f"{out} does not end in {ending}. Leave --format out, or give a folder")
        first, *others = _without_outputs([source for source, _ in sources.values()], inputs, out)
        return [Job(first, out, is_named=True, others=tuple(others))]
    if (os.path.lexists(out) and not _is_folder(out)) or (out.suffix and not ending and not _is_folder(out)):
        raise FileError(f"{out} must end in one of {', '.join(writes)}, or be a folder given with --format")
    taken: set[str] = set()
    return [
        Job(source, out / (unique_name(str(name.parent / name.stem), taken) + (ending or writes[0])))
        for source, name in sources.values()
    ]


def _without_outputs(sources: list[Path], inputs: Sequence[Path], out: Path) -> list[Path]:
    """A folder or a pattern may take in what the same command wrote there before."""
    return [path for path in sources if path in inputs or not history.was_written(path, out)] or sources


def _expanded(given: Path) -> list[Path]:
    """As a Unix shell would, which Windows' do not. Square brackets are common in names, so they stay."""
    if os.path.lexists(given) or not is_pattern(given):
        return [given]
    found = glob.glob(str(given).replace("[", "[[]"), recursive=True)  # noqa: PTH207  (it may be absolute)
    return sorted(map(Path, found), key=lambda path: path.parts) or [given]


def _is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112  (unlike Path's, it raises nothing for a protected place)


def is_pattern(path: Path) -> bool:
    return bool({"*", "?"} & set("".join(path.parts[bool(path.anchor) :])))


def _search(
    folder: Path, endings: Sequence[str], out: Path, passed: PassedOver, above: set[object]
) -> list[Path]:
    """In the same order on every system. What an earlier run wrote into `out` is not looked at."""
    found, above = [], above | {identity(folder)}
    try:
        entries = sorted(folder.iterdir(), key=lambda path: path.name)
    except OSError:
        passed.setdefault("a folder that cannot be read", []).append(folder)
        return []
    for path in entries:
        is_folder = _is_folder(path)
        if path.name.startswith("."):
            passed.setdefault("hidden", []).append(path)
        elif is_folder and identity(path) not in {identity(out), *above}:
            found += _search(path, endings, out, passed, above)
        elif not is_folder and path.name.lower().endswith(tuple(endings)):
            found.append(path)
        elif not is_folder:
            passed.setdefault(f"this command reads no {path.suffix.lower() or 'such'} files", []).append(path)
    return found
