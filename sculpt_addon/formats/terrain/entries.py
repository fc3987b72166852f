"""The files that a chosen path stands for: itself, or those that it packs."""

import gzip
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import IO, Any, cast

from ...errors import FileError, LimitError
from ..files import open_file
from . import EXTENSIONS

MAX_FILE_BYTES = 2 << 30  # of a file that is read whole
MAX_PACKED_BYTES = 1 << 30
MAX_TILES = 4096
_KEPT_IN_MEMORY = 64 << 20
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)
# What downloads pack beside the heights: counts of scenes, masks, errors and shaded views.
_NOT_HEIGHTS = re.compile(r"[_.-](num|stk|msk|edm|flm|hem|wbm|acm|src|qa|hs|hillshade|thumb|browse)$", re.I)
_PREVIEWS = (".png", ".jpg", ".jpeg", ".gif")


@dataclass(frozen=True)
class Entry:
    path: PurePath  # a packed file's goes on from its archive's
    size: int
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    beside: Callable[[str], "Entry | None"] = lambda name: None  # the file of that name in its folder

    @classmethod
    def of_bytes(cls, path: PurePath, data: bytes) -> "Entry":
        return cls(path, len(data), lambda: nullcontext(io.BytesIO(data)))

    @property
    def kind(self) -> str:
        """Pictures may have any ending."""
        return EXTENSIONS.get(self.path.suffix.lower(), "PICTURE")

    def read(self, limit: int = MAX_FILE_BYTES) -> bytes:
        if self.size > limit:
            raise LimitError(f"the file has {self.size >> 20:,} MB, and the limit is {limit >> 20:,} MB")
        with self.open() as file:
            return file.read(self.size)

    def side_file(self, ending: str) -> "Entry | None":
        """The ending takes the place of this file's own, or follows it."""
        stems = (self.path.name,) if ending in (".aux.xml", ".msk") else (self.path.stem, self.path.name)
        names = (stem + spelled for stem in stems for spelled in (ending, ending.upper()))
        return next(filter(None, map(self.beside, names)), None)


def unpacked(entry: Entry) -> list[Entry]:
    if entry.kind == "ZIP":
        return _zipped(entry)
    return [_gzipped(entry) if entry.kind == "GZIP" else entry]


def file_entry(path: Path) -> Entry:
    def beside(name: str) -> Entry | None:
        other = path.with_name(name)
        is_there = os.path.isfile(other) and other.stat().st_size  # noqa: PTH113  (a name may be too long)
        return file_entry(other) if is_there else None

    with open_file(path) as file:
        return Entry(path, os.fstat(file.fileno()).st_size, partial(open_file, path), beside)


def _gzipped(packed: Entry) -> Entry:
    with packed.open() as file:
        if file.read(2) != b"\x1f\x8b":  # browsers unpack a download and keep its name
            return Entry(packed.path.with_suffix(""), packed.size, packed.open, packed.beside)
        file.seek(max(packed.size - 4, 0))
        size = _admitted(int.from_bytes(file.read(), "little"))

    @contextmanager
    def unpack() -> Iterator[Any]:
        with packed.open() as file, _Unpacking(partial(gzip.open, file), size) as unpacking:
            yield unpacking

    return Entry(packed.path.with_suffix(""), size, unpack, packed.beside)


def _zipped(packed: Entry) -> list[Entry]:
    relay = _Relay(packed)
    with relay.opened(), _unpacking():
        archive = zipfile.ZipFile(cast(IO[bytes], relay))
    members = {_inner_path(member): member for member in archive.infolist() if member.file_size}
    by_name = {str(path).lower(): path for path in members}

    @contextmanager
    def unpack(member: zipfile.ZipInfo) -> Iterator[Any]:
        with relay.opened(), _Unpacking(partial(archive.open, member), member.file_size) as unpacking:
            yield unpacking

    def entry(path: PurePosixPath) -> Entry:
        def beside(name: str) -> Entry | None:
            other = by_name.get(str(path.parent / name).lower())
            return entry(other) if other else None

        size = _admitted(members[path].file_size)
        return Entry(PurePath(packed.path, *path.parts), size, partial(unpack, members[path]), beside)

    return [entry(path) for path in _height_files(sorted(members))]


def _admitted(size: int) -> int:
    if size > MAX_PACKED_BYTES:
        raise LimitError(
            f"it unpacks to over {MAX_PACKED_BYTES >> 20:,} MB, or is cut short. Unpack it first"
        )
    return size


def _inner_path(member: zipfile.ZipInfo) -> PurePosixPath:
    """It only ever names the member, and is kept from seeming to start at a root or a drive."""
    return PurePosixPath(member.filename.replace("\\", "/").replace(":", "_").lstrip("/"))


def _height_files(paths: list[PurePosixPath]) -> list[PurePosixPath]:
    found = [
        path
        for path in paths
        if EXTENSIONS.get(path.suffix.lower(), "ZIP") not in ("ZIP", "GZIP")
        and not path.name.startswith("._")  # macOS adds those
    ]
    found = [path for path in found if not _NOT_HEIGHTS.search(path.stem)] or found
    found = [path for path in found if path.suffix.lower() not in _PREVIEWS] or found
    if not found:
        raise FileError("the archive holds no height file. If it holds other archives, unpack it first")
    if len(found) > MAX_TILES:
        raise LimitError(f"it holds {len(found):,} files, and the limit is {MAX_TILES:,}. Unpack some")
    return found


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise FileError(f"the archive is cut short, damaged or locked ({error}). Fetch it again") from error


class _Relay:
    """An archive's file, open only while a member is read. Its list is read just once."""

    def __init__(self, packed: Entry) -> None:
        self._packed = packed
        self._files: list[IO[bytes]] = []

    @contextmanager
    def opened(self) -> Iterator[None]:
        with self._packed.open() as file:
            self._files.append(file)
            try:
                yield
            finally:
                self._files.pop()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._files[-1], name)


class _Unpacking(io.RawIOBase):
    """A packed file that can be read in any order. It is unpacked once, as far as it is read."""

    def __init__(self, open_stream: Callable[[], Any], size: int) -> None:
        self._store = SpooledTemporaryFile(_KEPT_IN_MEMORY)  # noqa: SIM115
        self._size, self._unpacked, self._at = size, 0, 0
        with _unpacking():
            self._stream = open_stream()

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._at = offset + (0, self._at, self._size)[whence]
        return self._at

    def read(self, size: int = -1) -> bytes:
        end = self._size if size < 0 else min(self._at + size, self._size)
        if end <= self._at:
            return b""
        with _unpacking():
            while self._unpacked < end:
                self._unpack_more()
        self._store.seek(self._at)
        size, self._at = end - self._at, end
        return self._store.read(size)

    def _unpack_more(self) -> None:
        self._store.seek(self._unpacked)
        count = self._store.write(self._stream.read(min(1 << 20, self._size - self._unpacked)))
        self._unpacked += count
        if count == 0 or (self._unpacked == self._size and self._stream.read(1)):  # which checks its sum
            raise EOFError("it is not of the length that it notes")

    def close(self) -> None:
        self._store.close()
        super().close()
