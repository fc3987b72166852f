"""Linden Lab's binary LLSD, written, and read within limits."""

import io
import struct
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import llsd
from llsd.serde_binary import LLSDBinaryParser

from ...errors import FileError, LimitError


class _CountingParser(LLSDBinaryParser):
    """One byte can ask for a value that takes a hundred, so the size of the data bounds too little."""

    def __init__(self, max_values: int) -> None:
        super().__init__()
        self.values_left = max_values

    def _parse(self) -> Any:
        self.values_left -= 1
        if self.values_left < 0:
            raise LimitError("it holds far more values than any build. Save the build in parts")
        return super()._parse()


@contextmanager
def interpreting(kind: str) -> Iterator[None]:
    """LLSD has no schema, so a damaged file shows as a missing key or a value of the wrong type."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # of the library's way of reading dates
            yield
    except (llsd.LLSDParseError, RecursionError, zlib.error) as error:
        cause = "nested far too deep" if "depth" in str(error) else f"cut short or damaged ({error!s:.80})"
        raise FileError(f"the {kind} is {cause}. Save or download it again") from error
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError, struct.error) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise FileError(f"the {kind} is damaged ({cause:.80}). Save or download it again") from error


def parse_binary(data: bytes, max_values: int) -> tuple[Any, int]:
    """The value at the start of `data`, and where it ends. Call it inside `interpreting`."""
    stream = io.BytesIO(data)
    return _CountingParser(max_values).parse(stream), stream.tell()


def format_binary(value: object) -> bytes:
    """Without the line that names the format."""
    return llsd.format_binary(value).partition(b"\n")[2]


def inflate(data: bytes, max_bytes: int) -> bytes:
    """One whole zlib stream. Call it inside `interpreting`."""
    stream = zlib.decompressobj(zlib.MAX_WBITS | 32)  # as the viewer does, accept a gzip header too
    unpacked = stream.decompress(data, max_bytes + 1)
    if len(unpacked) > max_bytes:
        raise LimitError(
            f"it unpacks to more than the limit of {max_bytes >> 20} MB. Save the build in parts"
        )
    if not stream.eof:
        raise zlib.error("the data ends early")
    return unpacked
