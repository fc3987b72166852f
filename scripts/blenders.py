"""The Blenders that a checkout's scripts can use. Unlike the installed command, they may call on apt."""

from collections.abc import Callable

from primwright_launcher import find, wheel
from primwright_launcher.cache import SetupError
from primwright_launcher.runtime import Blender
from scripts import debian


def found_blender() -> Blender:
    """The one that the installed command would use, or else Debian's."""
    return _or_debians(find.available_blender, debian.STABLE)


def oldest_blender() -> Blender:
    """The oldest supported release that this machine can fetch."""
    release = "{}.{}".format(*find.OLDEST_RELEASE)
    return _or_debians(lambda: wheel.wheel_blender(wheel.OLD_PYTHON, release), debian.STABLE)


def newest_blender() -> Blender:
    """The newest release that this machine can fetch."""
    return _or_debians(lambda: wheel.wheel_blender(wheel.NEW_PYTHON), debian.UNSTABLE)


CHOICES = {"found": found_blender, "oldest": oldest_blender, "newest": newest_blender}


def _or_debians(preferred: Callable[[], Blender | None], suite: str) -> Blender:
    try:
        blender = preferred()
    except wheel.MissingLibrariesError:
        if not debian.has_apt():
            raise
        debian.install_packages(wheel.LINUX_LIBRARIES)
        blender = preferred()
    if blender is None and not debian.has_apt():
        raise SetupError(find.NO_BLENDER)
    return blender or debian.debian_blender(suite)
