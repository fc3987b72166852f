"""Reading whole files safely, and turning names into file names."""

import hashlib
import os
import re
import stat
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from ..errors import FileError, LimitError

_UNSAFE_IN_NAMES = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*]')
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)", re.IGNORECASE)
_PICTURE_ENDING = re.compile(
    r"\.(png|jpe?g|tga|bmp|tiff?|webp|gif|j2[ck]|jp[2c]|exr|hdr|psd|dds|avif)$", re.I
)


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


def identity(path: Path) -> object:
    """Equal for two paths to one file, whatever their case or links."""
    with suppress(OSError):
        if (status := path.stat()).st_ino:  # which some network drives leave at 0
            return status.st_dev, status.st_ino
    return os.path.normcase(os.path.realpath(path))


def digest(path: Path) -> str:
    """Of the file's bytes. Empty if it is no ordinary file, or cannot be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def quick_digest(path: Path) -> str:
    """Of the file's size and start, which is enough to know a large file under another name."""
    with open_file(path) as file:
        return hashlib.sha256(file.read(1 << 20) + b"%d" % path.stat().st_size).hexdigest()


def safe_stem(name: str) -> str:
    """`name` as a file name that every system accepts and that cannot leave its folder."""
    stem = _UNSAFE_IN_NAMES.sub("_", name).encode(errors="replace")[:150].decode(errors="ignore").strip(". ")
    return f"_{stem}" if not stem or _WINDOWS_DEVICES.match(stem) else stem


def without_picture_ending(name: str) -> str:
    """Other dots are part of the name, as in "Beta v1.2024"."""
    return _PICTURE_ENDING.sub("", name)


def unique_name(name: str, taken: set[str]) -> str:
    """`name`, or `name-2` and so on, unlike all of `taken` whatever the case. It is added to `taken`."""
    candidate, number = name, 1
    while candidate.casefold() in taken:
        number += 1
        candidate = f"{name}-{number}"
    taken.add(candidate.casefold())
    return candidate
