"""The errors that users see. A message gives the cause, then what to do."""

from collections.abc import Iterator
from contextlib import contextmanager


class PrimwrightError(Exception):
    """A fault in the input or the settings, never in the add-on. Operators report these."""


class FileError(PrimwrightError):
    """A file cannot be read or written, or is not what it should be."""


class LimitError(PrimwrightError):
    """The input is past a stated limit."""


class ShapeError(PrimwrightError):
    """A mesh, a selection or some settings cannot give the shape that was asked for."""


@contextmanager
def naming(subject: str) -> Iterator[None]:
    """Put a file's or an object's name in front of any of our errors raised in the block."""
    try:
        yield
    except PrimwrightError as error:
        raise type(error)(f"{subject}: {error}") from error
