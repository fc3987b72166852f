import bpy
import pytest

import addon_utils  # isort: skip  (the bpy module puts it on the path)


@pytest.fixture(scope="session", autouse=True)
def addon():
    def fail(error):
        raise error

    addon_utils.enable("sculpt_addon", default_set=True, handle_error=fail)


@pytest.fixture(autouse=True)
def empty_scene(addon):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
