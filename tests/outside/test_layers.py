"""Imports run one way: cli -> blender -> formats -> geometry."""

import ast
import importlib
import importlib.util
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LAYERS = ["errors", "geometry", "formats", "blender", "cli"]
BLENDER_MODULES = {"bpy", "bmesh", "mathutils", "bpy_extras", "gpu", "gpu_extras", "blf", "addon_utils"}
FILES = [path for layer in LAYERS for path in sorted(ROOT.glob(f"sculpt_addon/{layer}/**/*.py"))]
FILES += [path for layer in LAYERS for path in ROOT.glob(f"sculpt_addon/{layer}.py")]


def name_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


def imports(path):
    package = name_of(path).rpartition(".")[0]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level or not node.module.startswith("sculpt_addon"), "an extension imports relatively"
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("path", FILES, ids=name_of)
def test_imports_run_one_way(path):
    layer = name_of(path).split(".")[1]
    for top, second, *_ in (f"{name}.".split(".") for name in imports(path)):
        assert top not in BLENDER_MODULES or layer == "blender"
        if top == "sculpt_addon" and second in LAYERS:
            assert LAYERS.index(second) <= LAYERS.index(layer)
    if layer in ("geometry", "formats"):
        importlib.import_module(name_of(path).removesuffix(".__init__"))
