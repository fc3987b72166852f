"""Passing a request to stop on to the Blender that the command started.

A signal sent to the command alone does not reach Blender, and `bwrap` forwards none. So the command holds
Blender's standard input open, and closes it to say "stop".
"""

import os
import signal
import subprocess
import threading
from collections.abc import Sequence

from .runtime import clean_environment

_IS_WATCHED = "PRIMWRIGHT_STOP_WITH_INPUT"
_PATIENCE = 10  # seconds for Blender to come out of its own code and tidy up


def run_until_stopped(command: Sequence[str]) -> int:
    """Returns the exit code. On SIGINT or SIGTERM, raises KeyboardInterrupt once Blender has ended."""

    def interrupt(*_: object) -> None:
        _handle_signals(signal.SIG_IGN)
        raise KeyboardInterrupt

    _handle_signals(signal.SIG_IGN)  # for `bwrap` to inherit, since Blender dies with it
    process = subprocess.Popen(command, stdin=subprocess.PIPE, env=clean_environment() | {_IS_WATCHED: "1"})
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

    def watch() -> None:
        os.read(0, 1)
        signal.raise_signal(signal.SIGINT)

    if os.environ.pop(_IS_WATCHED, ""):
        threading.Thread(target=watch, daemon=True).start()


def _handle_signals(handler: "signal._HANDLER") -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handler)
