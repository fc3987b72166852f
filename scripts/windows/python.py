"""Windows Python with the oldest supported `bpy` wheel, whose NumPy has 32-bit integers by default."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from primwright_launcher import cache
from primwright_launcher.find import OLDEST_RELEASE
from primwright_launcher.runtime import ENTRY, job_text
from primwright_launcher.wheel import OLD_PYTHON
from scripts.host import OLDEST_NUMPY, ROOT
from scripts.windows import wine
from scripts.windows.wine import windows_path

HERE = Path(__file__).resolve().parent
RELEASE = "{}.{}".format(*OLDEST_RELEASE)
FOR_WINDOWS = ("--platform=win_amd64", f"--python-version={OLD_PYTHON}", "--only-binary=:all:")
WINDOWS_ONLY = ("colorama",)  # pip chooses dependencies by the host's system


@contextmanager
def windows_command(
    module: str, arguments: Sequence[str], requirements: Sequence[Path], variables: Mapping[str, str]
) -> Iterator[list[str]]:
    """As `Blender.module_command`. A launcher that the module starts installs from wheels on the disk."""
    wine.check_host()
    python = cache.cached(f"windows-{OLD_PYTHON}-bpy-{RELEASE}", _install_python)
    fetched = _fetch([*cache.RUNTIME_REQUIREMENTS, *requirements])
    settings = {
        "WINEPATH": f"{windows_path(python)};{windows_path(python / 'Library/bin')}",
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": windows_path(fetched / "wheels"),
    }
    job = job_text(module, arguments, [windows_path(fetched / "libraries")], windows_path(ROOT))
    with wine.new_windows({**settings, **variables}) as start:
        yield [*start, windows_path(python / "python.exe"), "-P", windows_path(ENTRY), job]


def _install_python(folder: Path) -> None:
    tools = [HERE / "requirements.txt"]
    host = cache.environment(f"conda-{cache.fingerprint(tools)}", cache.requirement_options(tools))
    cache.run_step([host, HERE / "conda_python.py", OLD_PYTHON, folder])
    target = f"--target={folder / 'Lib/site-packages'}"
    cache.pip("install", "--no-compile", target, *FOR_WINDOWS, f"bpy=={RELEASE}.*", OLDEST_NUMPY)


def _fetch(requirements: Sequence[Path]) -> Path:
    """A folder with the required libraries as `wheels`, and installed as `libraries`."""
    wanted = [*FOR_WINDOWS, *cache.requirement_options(requirements), *WINDOWS_ONLY, OLDEST_NUMPY]

    def fill(folder: Path) -> None:
        cache.pip("download", f"--dest={folder / 'wheels'}", *wanted)
        source = ["--no-index", f"--find-links={folder / 'wheels'}"]
        cache.pip("install", "--no-compile", f"--target={folder / 'libraries'}", *source, *wanted)

    return cache.cached(f"windows-libraries-{cache.fingerprint(requirements)}", fill)
