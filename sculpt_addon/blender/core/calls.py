"""Calling Blender's own operators without their chatter."""

import contextlib
import errno
import io
import os
from typing import Any

import bpy

from ...errors import FileError


def operator_called(idname: str) -> Any:
    group, name = idname.split(".")
    return getattr(getattr(bpy.ops, group), name)


def call(idname: str, **values: object) -> None:
    """Run one of Blender's own operators."""
    try:
        # The glTF add-on logs every step, and Blender prints the traceback of any error in it.
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            result = operator_called(idname)(**values)
    except RuntimeError as error:
        if os.strerror(errno.ENOSPC) in str(error):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)) from error
        raise FileError(_one_line(str(error))) from error
    if "FINISHED" not in result:
        raise FileError(f"Blender's {idname} gave up on it. Check that the file is whole")


def _one_line(message: str) -> str:
    lines = [line.removeprefix("Error: ") for line in message.splitlines() if line.strip()]
    if "Traceback" not in message:
        return "; ".join(lines)
    return next(line for line in reversed(lines) if not line.startswith("Location: "))
