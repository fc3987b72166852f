import bpy
import numpy as np
import pytest
from PIL import Image


@pytest.fixture
def load(tmp_path):
    """Import a path, bytes, or an array (south row first) saved as a picture. Gives the object."""

    def load(content, name="land.png", **options):
        path = tmp_path / name
        if isinstance(content, np.ndarray):
            Image.fromarray(np.ascontiguousarray(content[::-1])).save(path)
        elif isinstance(content, bytes):
            path.write_bytes(content)
        else:
            path = content
        assert bpy.ops.import_mesh.height_field(filepath=str(path), **options) == {"FINISHED"}
        return bpy.context.active_object

    return load
