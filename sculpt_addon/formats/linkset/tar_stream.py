"""The members of a tar file, gzipped or not, read once from front to back and never written to disk."""

import gzip
import tarfile
import zlib
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

from ...errors import FileError, LimitError
from . import limits

_BLOCK = 1 << 16
_DAMAGED = "the archive is cut short or damaged ({}). Save or download it again"
_BOMB = "the archive unpacks to hundreds of times its size, which no build does. Save it again"


class _Metered:
    """Counts what is unpacked, tar's own headers included, and stops a bomb early."""

    def __init__(self, file: BinaryIO) -> None:
        is_gzipped = file.read(2) == b"\x1f\x8b"
        file.seek(0)
        self.source: Any = gzip.GzipFile(fileobj=file) if is_gzipped else file
        self.unpacked = 0
        self.allow(0)

    def allow(self, size: int) -> None:
        """Let the next `size` bytes be read, and the headers after them."""
        self.stop_at = self.unpacked + size + (16 << 20)

    def read(self, size: int) -> bytes:
        data = self.source.read(size)
        self.unpacked += len(data)
        if self.unpacked > self.stop_at:
            raise LimitError("the archive has a header or padding of absurd size. Save it again")
        return data


def members(file: BinaryIO, is_kept: Callable[[str], bool]) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content; a folder's name ends in a slash.

    Those that the caller will hold on to uncompressed, `is_kept`, have tighter limits.
    """
    stream = _Metered(file)
    try:
        with tarfile.open(
            fileobj=stream, mode="r|", bufsize=_BLOCK, encoding="utf-8", errors="surrogateescape"
        ) as tar:  # type: ignore[call-overload]
            kept = flat = 0
            for count, member in enumerate(tar, 1):
                _check_member(member, count)
                if _is_terrain(member):
                    flat += member.size
                elif is_kept(member.name):
                    kept += member.size
                _check_totals(stream.unpacked + member.size - flat, kept, flat, file.tell())
                stream.allow(member.size)
                if member.isfile():
                    yield member.name, tar.extractfile(member).read()
                elif member.isdir():
                    yield f"{member.name}/", b""
            _check_end(tar.fileobj)
    except (tarfile.TarError, OSError, EOFError, zlib.error, RecursionError, ValueError) as error:
        raise FileError(_DAMAGED.format(error)) from error


def _is_terrain(member: tarfile.TarInfo) -> bool:
    """Flat ground shrinks a thousand times, so terrain has a limit of its own."""
    return member.name.split("/")[-2:-1] == ["terrains"]


def _check_member(member: tarfile.TarInfo, count: int) -> None:
    if count > limits.MAX_MEMBERS:
        raise LimitError(f"it holds more files than the limit of {limits.MAX_MEMBERS:,}. Save it in parts")
    most = limits.MAX_TERRAIN_BYTES if _is_terrain(member) else limits.MAX_MEMBER_BYTES
    if not 0 <= member.size <= most:
        sizes = f"{member.size >> 20:,} MB, and the limit is {most >> 20} MB"
        raise LimitError(f"{member.name!r:.120} unpacks to {sizes}. Save the build in parts")


def _check_totals(total: int, kept: int, terrain: int, packed: int) -> None:
    for size, ratio in ((total, limits.MAX_RATIO), (kept, limits.MAX_ASSET_RATIO)):
        if size > limits.ALLOWANCE_BYTES + ratio * packed:
            raise LimitError(_BOMB)
    for kind, size, most in (
        ("assets", max(kept, packed), limits.MAX_ASSET_BYTES),
        ("terrain", terrain, limits.MAX_TERRAIN_BYTES),
    ):
        if size > most:
            raise LimitError(f"it holds more {kind} than the limit of {most >> 20:,} MB. Save it in parts")


def _check_end(rest: Any) -> None:
    """tarfile takes a cut or a bad header for the end. Reading on also checks gzip's checksum."""
    padding = rest.read(_BLOCK)
    if not padding:
        raise tarfile.ReadError("its end is missing")
    while padding:
        if padding.strip(b"\0"):
            raise tarfile.ReadError("a file's header is unreadable")
        padding = rest.read(_BLOCK)
