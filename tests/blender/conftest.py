import bpy
import pytest

from primwright_launcher.inside import enable_addon
from sculpt_addon.blender.core.operators import Operator


@pytest.fixture(scope="session", autouse=True)
def addon():
    enable_addon()


@pytest.fixture(autouse=True)
def own_history(tmp_path_factory, monkeypatch):
    """Exports note what they write, and the developer's cache is no place for that."""
    monkeypatch.setenv("PRIMWRIGHT_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))


@pytest.fixture
def said(monkeypatch):
    """The lines of the last report."""
    lines = []
    monkeypatch.setattr(
        Operator,
        "report_result",
        lambda _, result, warnings: lines.__setitem__(slice(None), [result, *warnings]),
    )
    return lines


@pytest.fixture(autouse=True)
def empty_scene(addon):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    yield
    # Reading `context.tool_settings` in 4.2 and 4.3 ties the context to a scene, which the next test frees.
    assert bpy.context.id_data is None
