"""A pytest plugin that thins out tests/blender, for machines on which Blender is slow."""

from pathlib import Path

THINNED = Path(__file__).with_name("blender")


def pytest_addoption(parser):
    parser.addoption(
        "--cross-section", action="store_true", help="of each test in tests/blender, run only the first case"
    )


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--cross-section"):
        return
    first_cases = {}
    for item in items:
        test = item.nodeid.partition("[")[0] if THINNED in item.path.parents else item.nodeid
        first_cases.setdefault(test, item)
    kept = set(first_cases.values())
    config.hook.pytest_deselected(items=[item for item in items if item not in kept])
    items[:] = first_cases.values()
