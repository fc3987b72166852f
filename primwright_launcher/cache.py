"""The per-user folder that holds fetched Blenders and Python libraries."""

import hashlib
import os
import platform
import secrets
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

_ESSENTIAL = Path(__file__).with_name("requirements.txt")
_ELEVATION = Path(__file__).with_name("elevation-requirements.txt")
RUNTIME_REQUIREMENTS = (_ESSENTIAL, _ELEVATION)
NEWEST_WHEEL_MACOS = "15_0"  # what the most demanding of rasterio's wheels needs


class SetupError(Exception):
    """Something could not be found or fetched. The message says what to do."""


def cache_folder() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
    return Path(os.environ.get("PRIMWRIGHT_CACHE") or Path(base) / "primwright").absolute()


def cached(name: str, fill: Callable[[Path], None]) -> Path:
    """The cache's folder `name`, filled on first use. It appears only once it is whole."""
    folder = cache_folder() / name
    if not folder.exists():
        print(f"primwright: setting up {folder} (first use only)", file=sys.stderr)
        # Not from `tempfile`, which on Windows tries a protected folder two billion times.
        partial = folder.with_name(f"partial-{secrets.token_hex(4)}")
        try:
            partial.mkdir(parents=True)
        except OSError as error:
            raise SetupError(
                f"{folder.parent} cannot be written ({error.strerror}). Point PRIMWRIGHT_CACHE elsewhere."
            ) from error
        try:
            fill(partial)
            if not folder.exists():  # another run may have finished first
                partial.rename(folder)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
    return folder


def run_step(command: Sequence[str | Path]) -> str:
    """Run a setup command and return its output, which is shown only if it fails."""
    words = [str(word) for word in command]
    if shutil.which(words[0]) is None:
        raise SetupError(f"{words[0]} was not found. Install it, or set BLENDER to Blender 4.2 or newer.")
    done = subprocess.run(words, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise SetupError(f"`{' '.join(words)}` failed:\n{(done.stdout + done.stderr)[-3000:]}")
    return done.stdout


def fingerprint(requirements: Sequence[Path]) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in requirements)).hexdigest()[:10]


def requirement_options(requirements: Sequence[Path]) -> list[str]:
    return [f"--requirement={path}" for path in requirements]


def environment(name: str, packages: Sequence[str] = (), python: Sequence[str] = (sys.executable,)) -> Path:
    """The interpreter of a cached virtual environment that holds `packages`."""
    interpreter = "Scripts/python.exe" if os.name == "nt" else "bin/python"

    def fill(folder: Path) -> None:
        run_step([*python, "-m", "venv", folder])
        if packages:
            run_step([folder / interpreter, "-m", "pip", "install", *packages])

    return cached(name, fill) / interpreter


def pip(*arguments: str | Path) -> None:
    run_step([environment("pip"), "-m", "pip", *arguments])


def libraries(python_version: str, further: Sequence[Path] = ()) -> list[Path]:
    """Folders for `sys.path` with the add-on's libraries and `further` ones, built for Blender's Python."""

    def fill(folder: Path) -> None:
        _install(folder, python_version, "--no-deps", *requirement_options([_ESSENTIAL]))
        if further:
            _install(folder, python_version, *requirement_options(further))

    name = f"libraries-{python_version}-{fingerprint([_ESSENTIAL, *further])}"
    return [cached(name, fill), *_elevation_libraries(python_version)]


def _elevation_libraries(python_version: str) -> list[Path]:
    """No folder if they cannot be installed, and the next run tries again.

    An older macOS gets the wheel all the same, as it does from the extension, and so is spared those tries.
    """
    is_mac = platform.system() == "Darwin"
    system = [f"--platform=macosx_{NEWEST_WHEEL_MACOS}_{platform.machine()}"] if is_mac else []

    def fill(folder: Path) -> None:
        _install(folder, python_version, "--no-deps", *system, *requirement_options([_ELEVATION]))

    try:
        return [cached(f"elevation-{python_version}-{fingerprint([_ELEVATION])}", fill)]
    except SetupError as error:
        cause = str(error).strip().splitlines()[-1]
        print(
            f"primwright: going on without rasterio, which reads elevation files ({cause})", file=sys.stderr
        )
        return []


def _install(folder: Path, python_version: str, *arguments: str) -> None:
    target = [f"--target={folder}", f"--python-version={python_version}", "--only-binary=:all:"]
    pip("install", "--no-compile", *target, *arguments)
