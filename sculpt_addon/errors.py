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


class NotAGridError(ShapeError):
    """A mesh cannot be read as a sculpt's grid."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"it is not a sculpt grid: {cause}. Mend that, or fit a sculpt to it instead")


@contextmanager
def naming(subject: str) -> Iterator[None]:
    """Put a file's or an object's name in front of any of our errors raised in the block."""
    try:
        yield
    except PrimwrightError as error:
        error.args = (
            f"{subject}: {error}".encode(errors="replace").decode(),
        )  # a file's name may not be text
        raise
