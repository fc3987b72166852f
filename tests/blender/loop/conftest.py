import bpy
import numpy as np
import pytest
from PIL import Image


@pytest.fixture
def picture(tmp_path):
    path = tmp_path / "print.png"
    Image.fromarray(np.arange(768, dtype=np.uint8).reshape(16, 16, 3)).save(path)
    return str(path)


@pytest.fixture
def panel():
    bpy.ops.mesh.prim_add(shape="BOX", size=(0.01, 0.1, 0.5))
    return bpy.context.object
