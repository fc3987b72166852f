"""Imports run one way, cli -> features -> model -> core -> formats -> geometry, and never in a circle."""

import ast
import graphlib
import importlib
import importlib.util
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2] / "sculpt_addon"
LAYERS = [
    *("errors", "report", "geometry", "formats"),
    *("blender.core", "blender.model", "blender.features", "blender.registration", "cli"),
]
BLENDER_MODULES = {
    "bpy",
    "_bpy",
    "bmesh",
    "mathutils",
    "bpy_extras",
    "gpu",
    "gpu_extras",
    "blf",
    "addon_utils",
}


def name_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


PATHS = {name_of(path): path for path in sorted(ROOT.rglob("*.py"))}
TREES = {name: ast.parse(path.read_text(encoding="utf-8")) for name, path in PATHS.items()}
MODULES = [name for name in PATHS if name not in ("__init__", "blender")]
IN_BLENDER = [name for name in MODULES if name.startswith("blender.")]


def imports(name):
    """Our own modules, and the top names of others. Imports inside functions count too."""
    package = ".".join(PATHS[name].relative_to(ROOT.parent).parent.parts)
    ours, others = set(), set()
    for node in ast.walk(TREES[name]):
        if isinstance(node, ast.Import):
            others |= {alias.name.split(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            others.add(node.module.split(".")[0])
        elif isinstance(node, ast.ImportFrom):
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            for full in (f"{base}.{alias.name}".removeprefix("sculpt_addon.") for alias in node.names):
                ours.add(full if full in PATHS else full.rpartition(".")[0])
    return ours - {name}, others


def layer_of(name):
    return next(number for number, layer in enumerate(LAYERS) if f"{name}.".startswith(f"{layer}."))


@pytest.mark.parametrize("name", MODULES)
def test_imports_run_one_way(name):
    ours, others = imports(name)
    assert "sculpt_addon" not in others, "an extension imports relatively"
    assert name in IN_BLENDER or not others & BLENDER_MODULES
    assert [each for each in ours if layer_of(each) > layer_of(name)] == []
    if name.startswith("blender.features."):
        assert {each.split(".")[2] for each in ours if each.startswith("blender.features.")} <= {
            name.split(".")[2]
        }
    if name.startswith(("geometry", "formats")):
        importlib.import_module(f"sculpt_addon.{name}")


def test_no_files_import_each_other_in_a_circle():
    graphlib.TopologicalSorter({name: imports(name)[0] for name in MODULES}).prepare()


def test_no_folders_import_each_other_in_a_circle():
    """Within each folder, a subfolder counts as one."""
    graph = defaultdict(set)
    for name in MODULES:
        for other in imports(name)[0]:
            first, second = name.split("."), other.split(".")
            depth = next(
                (n for n, pair in enumerate(zip(first, second, strict=False), 1) if pair[0] != pair[1]), 0
            )
            if depth:
                graph[tuple(first[:depth])].add(tuple(second[:depth]))
    graphlib.TopologicalSorter(graph).prepare()


def test_the_model_has_no_interface_and_the_core_no_prims():
    for name in IN_BLENDER:
        classes = [node for node in ast.walk(TREES[name]) if isinstance(node, ast.ClassDef)]
        bases = {ast.unparse(base).split(".")[-1] for node in classes for base in node.bases}
        if name.startswith("blender.model"):
            assert not bases & {"Operator", "Importer", "Exporter", "Panel", "SidebarPanel", "Menu"}, name
        if name.startswith("blender.core"):
            assert not [
                each for each in imports(name)[0] if {"prim", "sculpt", "linkset"} & set(each.split("."))
            ]


def test_nothing_looks_at_the_call_stack():
    for name, tree in TREES.items():
        attributes = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
        assert not attributes & {"_getframe", "f_back", "f_code", "extract_stack"}, name
        assert not imports(name)[1] & {"inspect", "dis"}, name


def test_few_parameters_are_of_any_type():
    hints = [
        ast.unparse(node.annotation)
        for name in IN_BLENDER
        for node in ast.walk(TREES[name])
        if isinstance(node, ast.arg) and node.annotation
    ]
    assert sum("Any" in hint for hint in hints) / len(hints) < 0.15
