from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.cross_section", "tests.time_limit"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--samples", type=Path, help="a folder of real files")
    parser.addoption("--exports", type=Path, help="where tests in Blender leave files for outside judges")


@pytest.fixture(scope="session")
def samples(request):
    """The folder of other people's files, which is no part of the project."""
    return request.config.getoption("--samples") or pytest.skip("needs --samples")


@pytest.fixture(scope="session")
def exports(request, tmp_path_factory):
    """Every .glb and .gltf left in this folder is put through the Khronos validator in the outside stage."""
    return request.config.getoption("--exports") or tmp_path_factory.mktemp("exports")
