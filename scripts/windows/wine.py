"""Debian's Wine for x86_64, in a root of its own. On arm64, Box64 runs the same root."""

import itertools
import os
import platform
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

from primwright_launcher.cache import SetupError, cache_folder, cached, run_step
from scripts import debian

LOADER, SERVER = "/usr/lib/wine/wine64", "/usr/lib/wine/wineserver64"
ARM_LIBRARIES, ARM_LINKER = "usr/lib/aarch64-linux-gnu", "ld-linux-aarch64.so.1"
# Box64 passes calls to these libraries on to their arm64 builds.
BOX64_PACKAGES = "box64,libfreetype6,libfontconfig1,libgnutls30t64,libgssapi-krb5-2"
UNWANTED_PARTS = (
    "mscoree,mshtml,winemenubuilder.exe,winebus.sys,wineusb.sys,winebth.sys,winex11.drv,winewayland.drv"
)
VARIABLES = {
    "LANG": "C.UTF-8",
    "PATH": "/usr/bin",
    "WINEDEBUG": "-all",
    "WINELOADER": LOADER,
    "WINESERVER": SERVER,
    # Wine's C runtime lacks functions that NumPy calls, so a program's own copy of Microsoft's comes first.
    "WINEDLLOVERRIDES": f"{UNWANTED_PARTS}=;ucrtbase=n,b",
    "BOX64_AVX": "0",  # with it, the sine of a float32 array crashes
    "BOX64_EMULATED_LIBS": "liblzma.so.5",
    "BOX64_LOG": "0",
    "BOX64_NOBANNER": "1",
}
_TURNS = itertools.count()  # programs that run side by side get different cores


def windows_path(path: Path) -> str:
    """What Windows programs call one of the host's files."""
    return str(PureWindowsPath("Z:", path.absolute()))


def check_host() -> None:
    if not debian.has_apt() or platform.machine() not in ("x86_64", "aarch64"):
        raise SetupError(
            "Wine is set up only on Debian, for x86_64 or arm64. On Windows, leave --blender out."
        )
    debian.install_root_tools()


@contextmanager
def new_windows(variables: Mapping[str, str]) -> Iterator[list[str]]:
    """A command prefix that runs a program on a new drive C, with no network and only these `variables`.

    Every process that the program starts ends with it.
    """
    template = cached(f"wine-prefix-{debian.STABLE}", _boot)
    with tempfile.TemporaryDirectory(prefix="running-", dir=cache_folder()) as scratch:
        prefix = Path(scratch) / "prefix"
        shutil.copytree(template, prefix, symlinks=True, copy_function=os.link)
        alone = ["--unshare-pid", "--proc", "/proc"]
        yield [*_enter(prefix, Path(scratch), variables), *alone, *_emulator(), LOADER]


def _boot(prefix: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        start = [*_enter(prefix, Path(scratch), {}), *_emulator()]
        run_step([*start, LOADER, "wineboot", "--init"])
        run_step([*start, SERVER, "--wait"])  # it writes the registry as it ends


def _enter(prefix: Path, scratch: Path, variables: Mapping[str, str]) -> list[str]:
    words = debian.enter(cached(f"wine-{debian.STABLE}", _extract_wine))
    if _emulator():
        words = [*_one_core(), *words, "--ro-bind", str(_box64_root() / ARM_LIBRARIES), f"/{ARM_LIBRARIES}"]
    # Without its capabilities, root too is refused by a protected folder.
    words += ["--unshare-net", "--cap-drop", "ALL", "--dev", "/dev", "--tmpfs", "/run", "--clearenv"]
    # The server's socket goes here. Told of a folder by TMPDIR, Debian's Wine aborts.
    words += ["--bind", str(scratch), f"/run/user/{os.getuid()}"]
    folders = {"WINEPREFIX": prefix, "HOME": scratch}
    for name, value in {**VARIABLES, **folders, **variables}.items():
        words += ["--setenv", name, str(value)]
    return words


def _emulator() -> list[str]:
    return [] if platform.machine() == "x86_64" else [str(_box64_root() / "usr/bin/box64")]


def _one_core() -> list[str]:
    """Arm's cores see each other's writes in a looser order than x86 code expects, which crashes Blender."""
    cores = sorted(os.sched_getaffinity(0))
    return ["taskset", "--cpu-list", str(cores[next(_TURNS) % len(cores)])]


def _box64_root() -> Path:
    options = ["--variant=extract", f"--include={BOX64_PACKAGES}"]
    return cached(f"box64-{debian.STABLE}", lambda root: debian.bootstrap(debian.STABLE, root, *options))


def _extract_wine(root: Path) -> None:
    """Extracting works on any machine because it runs no install scripts, so their work is done here."""
    packages = "wine,wine64,libc-bin"  # the last has the locale, without which file names must be ASCII
    debian.bootstrap(debian.STABLE, root, "--variant=extract", "--arch=amd64", f"--include={packages}")
    for name in ("lib", "lib64"):
        if not (root / name).exists():
            (root / name).symlink_to(f"usr/{name}")
    for mount_point in (*debian.HOST_FOLDERS_IN_USR, ARM_LIBRARIES):
        (root / mount_point).mkdir(exist_ok=True)
    (root / "usr/lib" / ARM_LINKER).symlink_to(f"/{ARM_LIBRARIES}/{ARM_LINKER}")
    server = root / "usr/lib/wine/wineserver"
    server.unlink(missing_ok=True)
    server.symlink_to("wineserver64")
    zlib = bytearray((root / "usr/x86_64-w64-mingw32/lib/zlib1.dll").read_bytes())
    zlib[64:96] = b"Wine builtin DLL".ljust(32, b"\0")
    (root / "usr/lib/x86_64-linux-gnu/wine/x86_64-windows/zlib1.dll").write_bytes(zlib)
