import bpy
import pytest

from sculpt_addon.blender.core.operators import Operator


@pytest.fixture
def notes(monkeypatch):
    """The summary's lines from the latest import or export."""
    latest = []
    report = Operator.report_result

    def listen(operator, result, lines):
        latest[:] = lines
        report(operator, result, lines)

    monkeypatch.setattr(Operator, "report_result", listen)
    return latest


@pytest.fixture
def load(tmp_path, notes):
    def load(data, **options):
        (tmp_path / "build.oar").write_bytes(data.encode() if isinstance(data, str) else data)
        assert bpy.ops.import_scene.linkset(filepath=str(tmp_path / "build.oar"), **options) == {"FINISHED"}
        bpy.context.view_layer.update()
        return list(notes)

    return load


@pytest.fixture
def save(tmp_path):
    def save(name="out.oar", **options):
        assert bpy.ops.export_scene.linkset(filepath=str(tmp_path / name), **options) == {"FINISHED"}
        return tmp_path / name

    return save
