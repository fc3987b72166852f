"""More Blenders, for converting side by side.

A worker is started with this process's own command line, so it has the same add-on and options. It is sent
a line of JSON for each input and answers with one. It writes only into the scratch folder that it is given.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from ..blender.features.batch.models import PROGRAM
from .converting import Converter, Result

_IS_WORKER = "PRIMWRIGHT_WORKER"
_ANSWER = b"primwright answers "  # among whatever Blender prints as it starts


def is_worker() -> bool:
    return _IS_WORKER in os.environ


def serve(convert: Converter) -> int:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the batch, which ends its workers
    with open(0, "rb", closefd=False) as questions:
        for line in questions:
            try:
                *sources, target = map(Path, json.loads(line))
                answer = asdict(convert(sources, target))
            except OSError as error:
                answer = {"unwritable": [error.errno, error.strerror]}
            print(f"\n{_ANSWER.decode()}{json.dumps(answer)}", flush=True)
    return 0


class Worker:
    """Converts as a Converter does. Its Blender starts when it is first needed, and again after a crash."""

    def __init__(self) -> None:
        self._temporary = tempfile.TemporaryDirectory(
            ignore_cleanup_errors=True
        )  # a killed Blender tidies nothing
        self._process: subprocess.Popen[bytes] | None = None
        self._is_stopped = False

    def __call__(self, sources: Sequence[Path], target: Path) -> Result:
        process = self._process = self._process or self._start()
        assert process.stdin and process.stdout
        if self._is_stopped:
            process.kill()
        with suppress(OSError):  # it has died, which the missing answer shows
            process.stdin.write(json.dumps([*map(str, sources), str(target)]).encode() + b"\n")
            process.stdin.flush()
        for line in process.stdout:
            if line.startswith(_ANSWER):
                answer = json.loads(line.removeprefix(_ANSWER))
                if "unwritable" in answer:
                    raise OSError(*answer["unwritable"])
                return Result(**answer)
        self._end()
        return Result(
            errors=["Blender stopped while converting it, perhaps for lack of memory. Use fewer jobs"]
        )

    def stop(self) -> None:
        """From any thread. A conversion that is under way fails at once."""
        self._is_stopped = True
        if process := self._process:
            process.kill()

    def close(self) -> None:
        self._end()
        self._temporary.cleanup()

    def _start(self) -> "subprocess.Popen[bytes]":
        folders = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), self._temporary.name)
        return subprocess.Popen(
            [PROGRAM or sys.executable, *sys.orig_argv[1:]],
            env=os.environ | folders | {_IS_WORKER: "1", "OPENBLAS_NUM_THREADS": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def _end(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()
