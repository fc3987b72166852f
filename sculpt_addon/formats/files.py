"""Reading and writing whole files safely, and turning names into file names."""

import os
import re
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..errors import FileError, LimitError

_UNSAFE_IN_NAMES = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*]')
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def open_file(path: Path) -> BinaryIO:
    """A file that exists and is not empty, open for reading."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise FileError(f"this is {'a folder' if path.is_dir() else 'no ordinary file'}. Choose a file")
        if status.st_size == 0:
            raise FileError("the file is empty. Save or download it again")
        if path.name != path.name.encode(errors="replace").decode():  # as from an old archive, on Linux
            raise FileError("its name is not UTF-8 text, which Blender needs. Rename it")
        return path.open("rb")
    except (FileNotFoundError, NotADirectoryError) as error:
        raise FileError("there is no such file. Choose a file") from error
    except OSError as error:
        raise FileError(f"it cannot be read ({error.strerror}). Check its permissions") from error


def read_file(path: Path, max_bytes: int) -> bytes:
    with open_file(path) as file:
        size = os.fstat(file.fileno()).st_size
        if size > max_bytes:
            raise LimitError(f"the file has {size >> 20:,} MB, and the limit is {max_bytes >> 20:,} MB")
        return file.read()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch path to write to, and move the result to `path` only when the block succeeds.

    Files written beside the scratch path (a .bin, a .mtl, textures) move too.
    """
    try:
        if path.is_dir():
            raise FileError(f"{path} is a folder. Choose another name")
        with tempfile.TemporaryDirectory(prefix=".primwright-", dir=path.parent) as scratch:
            yield Path(scratch) / path.name
            written = [file for file in Path(scratch).rglob("*") if file.is_file()]
            for file in sorted(written, key=lambda file: file.name == path.name):
                target = path.parent / file.relative_to(scratch)
                target.parent.mkdir(parents=True, exist_ok=True)
                file.replace(target)
    except OSError as error:
        raise _unwritable(path, error) from error


@contextmanager
def making_folder(path: Path) -> Iterator[None]:
    """Make the folder `path`, and take away again whatever of it is new and still empty after the block."""
    missing: list[Path] = []
    try:
        missing += (folder for folder in (path, *path.parents) if not folder.exists())
        path.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise _unwritable(path, error) from error
    finally:
        for folder in missing:
            with suppress(OSError):
                folder.rmdir()


def _unwritable(path: Path, error: OSError) -> FileError:
    return FileError(f"{path} cannot be written ({error.strerror}). Choose another place")


def write_file(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def safe_stem(name: str) -> str:
    """`name` as a file name that every system accepts and that cannot leave its folder."""
    stem = _UNSAFE_IN_NAMES.sub("_", name).encode(errors="replace")[:150].decode(errors="ignore").strip(". ")
    return f"_{stem}" if not stem or _WINDOWS_DEVICES.match(stem) else stem


def unique_name(name: str, taken: set[str]) -> str:
    """`name`, or `name-2` and so on, unlike all of `taken` whatever the case. It is added to `taken`."""
    candidate, number = name, 1
    while candidate.casefold() in taken:
        number += 1
        candidate = f"{name}-{number}"
    taken.add(candidate.casefold())
    return candidate
