import itertools
import re

import bpy
import pytest

from tests.glb import Glb


@pytest.fixture
def export(exports, request):
    """Export the scene to where the Khronos validator will find it."""
    numbers = itertools.count()

    def run(**options):
        path = exports / "{}-{}.glb".format(re.sub(r"\W", "_", request.node.name), next(numbers))
        bpy.ops.export_scene.gltf(filepath=str(path), **options)
        return Glb(path)

    return run


@pytest.fixture
def shown_warnings(monkeypatch):
    """The warnings that the glTF add-on is asked to show to the user."""
    from io_scene_gltf2.io.imp import gltf2_io_gltf

    shown = []
    monkeypatch.setattr(
        gltf2_io_gltf.Log, "warning", lambda _, text, popup=False: popup and shown.append(text)
    )
    return shown
