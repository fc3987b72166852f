"""Writing files so that an old one is replaced only by a whole new one."""

import ctypes
import errno
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ..errors import FileError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch path to write to, and move the result to `path` only when the block succeeds.

    Files written beside the scratch path (a .bin, a .mtl, textures) move too. A file that is replaced
    keeps its permissions, and a symbolic link is written through.
    """
    try:
        _check_replaceable(path)
        with ExitStack() as scratches:
            scratch = scratches.enter_context(_scratch_folder(path.parent))
            yield scratch / path.name
            # All that can be foreseen to fail comes before the first file is moved.
            moves = [
                _made_ready(file, target, scratches)
                for target, file in pending(scratch / path.name, path).items()
            ]
            for file, target in moves:
                _move(file, target)
    except OSError as error:
        raise _unwritable(path, error) from error


def pending(scratch: Path, path: Path) -> dict[Path, Path]:
    """Inside `replacing`: each file that has been written, by where it is to go. `path` comes last."""
    files = [file for file in scratch.parent.rglob("*") if file.is_file()]
    files.sort(key=lambda file: (file == scratch, file.parts))
    return {path.parent / file.relative_to(scratch.parent): file for file in files}


@contextmanager
def _scratch_folder(parent: Path) -> Iterator[Path]:
    """Not `tempfile`'s. On Windows that retries a protected folder for hours, and makes its files private."""
    folder = parent / f".primwright-{os.urandom(4).hex()}"
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _check_replaceable(target: Path) -> None:
    if target.is_file():
        try:
            target.open("r+b").close()
        except PermissionError as error:
            cause = "it is read-only, or open in another program"
            raise FileError(f"{target} cannot be replaced: {cause}. Choose another name") from error
    elif target.exists():
        raise FileError(
            f"{target} is {'a folder' if target.is_dir() else 'no ordinary file'}. Choose another name"
        )


def _made_ready(file: Path, target: Path, scratches: ExitStack) -> tuple[Path, Path]:
    """The file, safely on the same disk as its target, and the target behind any links."""
    _check_replaceable(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    real = Path(os.path.realpath(target))
    if real.parent.stat().st_dev != file.stat().st_dev:
        file = Path(shutil.copyfile(file, scratches.enter_context(_scratch_folder(real.parent)) / real.name))
    with file.open("r+b") as written:
        os.fsync(written.fileno())  # a network drive may only now say that it is full
    if sys.platform != "win32" and real.exists():
        with suppress(OSError):  # only root may give a file away
            os.chown(file, -1, real.stat().st_gid)
            os.chown(file, real.stat().st_uid, -1)
        with suppress(OSError):  # a FAT disk has no permissions
            shutil.copystat(real, file)
        os.utime(file)
    return file, real


def _move(file: Path, target: Path) -> None:
    """Windows has its own call for keeping a file's access list. Some drives lack it."""
    if sys.platform == "win32" and target.exists():
        ignore_merge_errors = 2
        if ctypes.windll.kernel32.ReplaceFileW(str(target), str(file), None, ignore_merge_errors, None, None):
            return
    file.replace(target)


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
    advice = "Make room on the disk" if error.errno in (errno.ENOSPC, errno.EFBIG) else "Choose another place"
    return FileError(f"{path} cannot be written ({error.strerror or error}). {advice}")


def write_file(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)
