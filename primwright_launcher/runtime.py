"""Starting a script in a Blender, whether that is a program or the `bpy` module."""

import json
import os
import signal
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .cache import libraries

PACKAGES = Path(__file__).resolve().parent.parent
ENTRY = Path(__file__).resolve().with_name("entry.py")


@dataclass(frozen=True)
class Blender:
    command: tuple[str, ...]  # starts the Blender program, or a Python that has the bpy module
    python_version: str
    is_module: bool = False

    def module_command(
        self,
        module: str,
        arguments: Sequence[str] = (),
        requirements: Sequence[Path] = (),
        options: Sequence[str] = ("--background",),
    ) -> list[str]:
        """The command that runs `module` as `python -m` would, with the add-on and its libraries importable.

        `options` go to the Blender program.
        """
        folders = [str(folder) for folder in libraries(self.python_version, requirements)]
        job = job_text(module, arguments, folders, str(PACKAGES))
        if self.is_module:
            return [*self.command, "-P", str(ENTRY), job]
        start = ["--factory-startup", "--python-exit-code", "1", "--python", str(ENTRY)]
        return [*self.command, *options, *start, "--", job]

    def run(self, module: str, arguments: Sequence[str] = (), requirements: Sequence[Path] = ()) -> int:
        """Run `module` in the background Blender and return its exit code."""
        command = self.module_command(module, arguments, requirements)
        # Ctrl+C is for the script alone, which tidies up before it stops.
        previous = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            return subprocess.call(command, env=clean_environment())
        finally:
            signal.signal(signal.SIGINT, previous)


def job_text(module: str, arguments: Sequence[str], libraries: list[str], packages: str) -> str:
    """The last argument of `ENTRY`. It is ASCII, so no code page can change it."""
    return json.dumps(
        {"module": module, "arguments": list(arguments), "libraries": libraries, "packages": packages}
    )


def clean_environment() -> dict[str, str]:
    """Our environment, less what would lead Blender's Python to this Python's libraries."""
    ours = {"PYTHONPATH", "PYTHONHOME", "VIRTUAL_ENV"}
    return {name: value for name, value in os.environ.items() if name not in ours}
