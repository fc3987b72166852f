from tests.blender.gltf.conftest import export  # noqa: F401
from tests.blender.linkset.conftest import load, notes, save  # noqa: F401
