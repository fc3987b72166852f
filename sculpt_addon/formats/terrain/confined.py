"""Opening a file with GDAL so that it can reach nothing else.

GDAL is never given a real path. It sees a made-up folder that holds the file and some of its side files.
What could lead it out of there is a path written inside a file, so the places that take one are
checked or blanked.
"""

import io
import os
import struct
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import PurePosixPath
from typing import IO, Any

from ...errors import FileError, PrimwrightError
from .entries import Entry
from .gdal import gdal
from .side_files import as_ascii, side_text, without_file_names
from .tiff_kinds import foreign_texts

_MARGIN = 64  # bytes, so that a word which two reads part is still seen whole
_IMAGINE_ENTRY = struct.Struct("<I8xIII64s")  # next, child, where its data is, how long that is, name
_IMAGINE_LINKS = (b"externalrasterdms", b"rrdnameslist", b"dependentfile")
_MAX_IMAGINE_ENTRIES = 100_000


@contextmanager
def confined(entry: Entry, driver: str, **options: str) -> Iterator[Any]:
    """The rasterio dataset."""
    name = "grid" + (entry.path.suffix.lower() if driver == "EHdr" else ".tif")
    foreign = foreign_texts(entry) if driver == "GTiff" else []
    with gdal() as rasterio, entry.open() as file:
        if driver == "HFA":
            _check_imagine_links(file)
        folder = _Folder(name, entry, file, _side_files(entry, driver, name), foreign)
        rasterio.abc.FileContainer.register(_Folder)
        with ExitStack() as stack:
            stack.callback(folder.raise_failure)
            opened = rasterio.open(f"folder/{name}", driver=driver, opener=folder, **options)
            dataset = stack.enter_context(opened)
            folder.is_watched = False
            if dataset.tags(ns="OVERVIEWS"):  # GDAL would open them on looking for a mask
                raise _names_a_file("overviews")
            yield dataset


def _side_files(entry: Entry, driver: str, name: str) -> dict[str, bytes]:
    texts = {f"{name}.aux.xml": side_text(entry, ".aux.xml")}
    if driver == "EHdr":
        texts["grid.hdr"] = side_text(entry, ".hdr")
        if not texts["grid.hdr"]:
            raise FileError(f"its size is in {entry.path.stem}.hdr, which is missing. Put that beside it")
    return {side: text for side, text in texts.items() if text}


def _names_a_file(purpose: str) -> FileError:
    return FileError(
        f"it names another file for {purpose}, and no other is ever opened. Save it as a plain GeoTIFF"
    )


def _check_imagine_links(file: IO[bytes]) -> None:
    """An .img file is a tree of entries. Some name files, and a name may climb out of the folder."""

    def read(at: int, size: int) -> bytes:
        file.seek(at)
        return file.read(size)

    root = int.from_bytes(read(int.from_bytes(read(16, 4), "little") + 8, 4), "little")
    waiting, seen = [root], {0}
    while waiting:
        if (at := waiting.pop()) in seen:
            continue
        seen.add(at)
        if len(seen) > _MAX_IMAGINE_ENTRIES:
            raise FileError("its header is damaged. Save or fetch it again")
        fields = read(at, _IMAGINE_ENTRY.size).ljust(_IMAGINE_ENTRY.size, b"\0")
        following, child, data, size, name = _IMAGINE_ENTRY.unpack(fields)
        waiting += [following, child]
        if name.lower().startswith(_IMAGINE_LINKS[0]):
            raise _names_a_file("its heights")
        if name.lower().startswith(_IMAGINE_LINKS) and (size > 1 << 20 or b".." in read(data, size)):
            raise _names_a_file("overviews")


class _Folder:
    """rasterio's `FileContainer`."""

    def __init__(
        self, name: str, entry: Entry, file: IO[bytes], sides: dict[str, bytes], foreign: list[bytes]
    ) -> None:
        self._foreign = foreign
        self._files = {name: (file, entry.size)}
        self._files |= {side: (io.BytesIO(data), len(data)) for side, data in sides.items()}
        self.is_watched = True  # while the header is read, in which a coordinate system may lie
        self.failure: BaseException | None = None

    def raise_failure(self) -> None:
        if self.failure:
            raise self.failure

    def mended(self, header: bytes) -> bytes:
        for text in self._foreign:
            header = header.replace(text, as_ascii(text))
        return without_file_names(header)

    def _find(self, path: str) -> tuple[IO[bytes], int]:
        if not self.isfile(path):
            raise FileNotFoundError(path)
        return self._files[PurePosixPath(path).name]

    def open(self, path: str, mode: str = "rb", **_: object) -> "_View":
        if mode.strip("rbt"):
            raise FileNotFoundError(path)
        return _View(self, *self._find(path))

    def isfile(self, path: str) -> bool:
        return path.removeprefix("folder/") in self._files

    def isdir(self, path: str) -> bool:
        return path.rstrip("/") == "folder"

    def ls(self, path: str) -> list[str]:
        return list(self._files)

    def size(self, path: str) -> int:
        return self._find(path)[1]

    def mtime(self, path: str) -> int:
        return 0

    def rm(self, path: str) -> None:
        pass


class _View(io.RawIOBase):
    """A place of its own in a shared file. An error cannot pass through GDAL, so it waits in the folder."""

    def __init__(self, folder: _Folder, file: IO[bytes], size: int) -> None:
        self._folder, self._file, self._size, self._at = folder, file, size, 0

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._at = offset + (0, self._at, self._size)[whence]
        return self._at

    def read(self, size: int = -1) -> bytes:
        if self._folder.failure or not 0 <= self._at < self._size:
            return b""
        try:
            size = min(size, self._size - self._at)
            before, after = (min(self._at, _MARGIN), _MARGIN) if self._folder.is_watched else (0, 0)
            self._file.seek(self._at - before)
            data = self._file.read(before + size + after)
            if self._folder.is_watched:
                data = self._folder.mended(data)[before : before + size]
        except (PrimwrightError, KeyboardInterrupt) as error:
            self._folder.failure, data = error, b""
        except OSError as error:
            self._folder.failure, data = (
                FileError(f"it cannot be read ({error.strerror}). Copy it first"),
                b"",
            )
        self._at += len(data)
        return data
