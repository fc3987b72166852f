import shutil

import bpy
import pytest

from tests.uploader import read_kit


@pytest.fixture
def upload(tmp_path, exports, request, said):
    """Exports the scene, and reads the files as the uploader would. They also go to the Khronos validator."""

    def upload(name="kit.glb", **options):
        assert bpy.ops.export_scene.mesh_upload(
            filepath=str(tmp_path / name), **{"use_selection": False} | options
        ) == {"FINISHED"}
        folder = exports / f"upload-{len([*exports.glob('upload-*')])}"
        shutil.copytree(tmp_path, folder, ignore=shutil.ignore_patterns("*.blend"))
        return read_kit(tmp_path / name)

    return upload
