"""Passing a request to stop on to the Blender that the command started.

A signal sent to the command alone does not reach Blender, and `bwrap` forwards none. So the command holds
Blender's standard input open, and closes it to say "stop".
"""

import os
import signal
import subprocess
import threading
from collections.abc import Sequence
from pathlib import Path

from .cache import SetupError
from .runtime import clean_environment

_IS_WATCHED = "PRIMWRIGHT_STOP_WITH_INPUT"
_BREAK = getattr(signal, "SIGBREAK", None)  # Ctrl+Break, which is how one Windows program stops another
_PATIENCE = 10  # seconds for Blender to come out of its own code and tidy up


def run_until_stopped(command: Sequence[str]) -> int:
    """Returns the exit code. On a signal to stop, raises KeyboardInterrupt once Blender has ended."""

    def interrupt(*_: object) -> None:
        _handle_signals(signal.SIG_IGN)
        raise KeyboardInterrupt

    _handle_signals(signal.SIG_IGN)  # for `bwrap` to inherit, since Blender dies with it
    try:
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, env=clean_environment() | {_IS_WATCHED: "1"}
        )
    except OSError as error:  # a command line holds 32,767 characters on Windows
        raise SetupError(
            f"Blender could not be started ({error.strerror}). If there are many inputs, name their folder."
        ) from error
    try:
        _handle_signals(interrupt)
        return process.wait()
    finally:
        try:
            process.communicate(timeout=_PATIENCE)
        except subprocess.TimeoutExpired:
            process.kill()


def interrupt_when_told() -> None:
    """In Blender: turn the closing of standard input into Ctrl+C, if `run_until_stopped` started it."""

    def watch(descriptor: int) -> None:
        os.read(descriptor, 1)
        signal.raise_signal(signal.SIGINT)

    if not os.environ.pop(_IS_WATCHED, ""):
        return
    if _BREAK:  # it reaches Blender too, and would end it untidily
        signal.signal(_BREAK, lambda *_: signal.raise_signal(signal.SIGINT))
    # On Windows, whatever touches a descriptor that is being read waits, and loading NumPy touches number 0.
    pipe = os.dup(0)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    threading.Thread(target=watch, args=[pipe], daemon=True).start()


def _handle_signals(handler: "signal._HANDLER") -> None:
    for number in filter(None, (signal.SIGINT, signal.SIGTERM, _BREAK)):
        signal.signal(number, handler)
