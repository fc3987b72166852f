"""A virtual screen, for programs that need one. Linux only, with Xvfb."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def virtual_screen(size: tuple[int, int], *options: str) -> Iterator[str]:
    """Yields the value for DISPLAY. `options` go to Xvfb."""
    server = ["Xvfb", "-displayfd", "1", "-screen", "0", "{}x{}x24".format(*size), *options]
    with subprocess.Popen(server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as screen:
        assert screen.stdout
        try:
            yield f":{screen.stdout.readline().strip()}"
        finally:
            screen.terminate()
