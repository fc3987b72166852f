import itertools
import re

import bpy
import pytest

from tests.drawn import Drawn


@pytest.fixture
def web(exports, request, said):
    """Exports the scene as a web model, to where the Khronos validator will find it."""
    numbers = itertools.count()

    def web(**options):
        path = exports / "web-{}-{}.glb".format(re.sub(r"\W", "_", request.node.name), next(numbers))
        assert bpy.ops.export_scene.web_model(filepath=str(path), **{"use_selection": False} | options) == {
            "FINISHED"
        }
        return Drawn(path)

    return web


@pytest.fixture
def ordinary(tmp_path):
    """Exports the scene with Blender's own exporter, as the judge of what it shows."""

    def ordinary(**options):
        bpy.ops.export_scene.gltf(filepath=str(tmp_path / "ordinary.glb"), export_apply=True, **options)
        return Drawn(tmp_path / "ordinary.glb")

    return ordinary
