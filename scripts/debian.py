"""Debian's programs, in roots of their own in the cache. The host's package sources are left alone."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from primwright_launcher.cache import SetupError, cached, run_step
from primwright_launcher.runtime import Blender

STABLE, UNSTABLE = "trixie", "sid"
BLENDER_PACKAGES = "blender,python3-numpy,python3-requests,python3-cattr,libegl1,libgl1,libgl1-mesa-dri"
SYSTEM_FOLDERS = ("usr", "etc", "bin", "sbin", "lib", "lib64")
HOST_FOLDERS_IN_USR = ("usr/local", "usr/src")


def has_apt() -> bool:
    return shutil.which("apt-get") is not None


def install_packages(packages: Sequence[str]) -> None:
    if os.geteuid() != 0:
        raise SetupError(f"Run `sudo apt-get install {' '.join(packages)}`, then try again.")
    run_step(["apt-get", "update"])
    run_step(["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "--yes", *packages])


def install_root_tools() -> None:
    if not (shutil.which("mmdebstrap") and shutil.which("bwrap")):
        install_packages(["mmdebstrap", "bubblewrap", "debian-archive-keyring"])


def debian_blender(suite: str) -> Blender:
    def fill(folder: Path) -> None:
        bootstrap(suite, folder, "--variant=apt", f"--include={BLENDER_PACKAGES}")
        (folder / "etc/mtab").symlink_to("/proc/self/mounts")  # for the file browser

    install_root_tools()
    root = cached(f"debian-{suite}", fill)
    python_version = (root / "usr/bin/python3").readlink().name.removeprefix("python")
    # Blender takes the first Python on the PATH for its own.
    return Blender((*enter(root), "--setenv", "PATH", "/usr/bin:/bin", "/usr/bin/blender"), python_version)


def bootstrap(suite: str, folder: Path, *options: str) -> None:
    """Fill `folder` with a root. `options` go to mmdebstrap."""
    # A host that accepts a dated package index, as mirrors need, must accept it in the root too.
    settings = run_step(["apt-config", "dump", "Acquire::Check-Valid-Until", "Acquire::Check-Date"])
    apt_options = [f"--aptopt={line}" for line in settings.splitlines()]
    # Going through an archive leaves the files owned by the user, root or not.
    archive = folder / "root.tar"
    run_step(["mmdebstrap", *options, *apt_options, suite, archive])
    run_step(["tar", "--extract", "--exclude=./dev", f"--file={archive}", f"--directory={folder}"])
    archive.unlink()


def enter(root: Path) -> list[str]:
    """The start of a `bwrap` command that sees the root's system folders and all the host's other folders."""
    words = ["bwrap", "--die-with-parent"]
    for name in SYSTEM_FOLDERS:
        words += ["--ro-bind-try", str(root / name), f"/{name}"]
    others = [path for path in Path("/").iterdir() if path.name not in SYSTEM_FOLDERS and path.is_dir()]
    for path in [*others, *(Path("/", name) for name in HOST_FOLDERS_IN_USR)]:
        words += ["--dev-bind-try", str(path), str(path)]
    return words
