"""Debian's Blender, in a root of its own in the cache. The host's package sources are left alone."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from .cache import SetupError, cached, run_step
from .runtime import Blender

STABLE, UNSTABLE = "trixie", "sid"
ROOT_PACKAGES = "blender,python3-numpy,python3-requests,python3-cattr,libegl1,libgl1,libgl1-mesa-dri"
SYSTEM_FOLDERS = ("usr", "etc", "bin", "sbin", "lib", "lib64")


def has_apt() -> bool:
    return shutil.which("apt-get") is not None


def install_packages(packages: Sequence[str]) -> None:
    if os.geteuid() != 0:
        raise SetupError(f"Run `sudo apt-get install {' '.join(packages)}`, then try again.")
    run_step(["apt-get", "update"])
    run_step(["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "--yes", *packages])


def debian_blender(suite: str) -> Blender:
    if not (shutil.which("mmdebstrap") and shutil.which("bwrap")):
        install_packages(["mmdebstrap", "bubblewrap", "debian-archive-keyring"])
    root = cached(f"debian-{suite}", lambda folder: _bootstrap(suite, folder))
    python_version = (root / "usr/bin/python3").readlink().name.removeprefix("python")
    return Blender((*_enter(root), "/usr/bin/blender"), python_version)


def _bootstrap(suite: str, folder: Path) -> None:
    # A host that accepts a dated package index, as mirrors need, must accept it in the root too.
    settings = run_step(["apt-config", "dump", "Acquire::Check-Valid-Until", "Acquire::Check-Date"])
    options = [f"--aptopt={line}" for line in settings.splitlines()]
    # Going through an archive leaves the files owned by the user, root or not.
    archive = folder.with_name("root.tar")
    run_step(["mmdebstrap", "--variant=apt", f"--include={ROOT_PACKAGES}", *options, suite, archive])
    run_step(["tar", "--extract", "--exclude=./dev", f"--file={archive}", f"--directory={folder}"])
    (folder / "etc/mtab").symlink_to("/proc/self/mounts")  # for the file browser


def _enter(root: Path) -> list[str]:
    """A command prefix that sees the root's system folders and all the host's other folders."""
    words = ["bwrap", "--die-with-parent"]
    for name in SYSTEM_FOLDERS:
        words += ["--ro-bind-try", str(root / name), f"/{name}"]
    others = [path for path in Path("/").iterdir() if path.name not in SYSTEM_FOLDERS and path.is_dir()]
    for path in [*others, Path("/usr/local"), Path("/usr/src")]:
        words += ["--dev-bind-try", str(path), str(path)]
    # Blender takes the first Python on the PATH for its own.
    return [*words, "--setenv", "PATH", "/usr/bin:/bin"]
