"""Every example runs, in today's manual and in each release's."""

import re
import shutil
import tomllib

import bpy
import pytest

from sculpt_addon.blender.registration import MODULES
from tests.manuals import PAGES, ROOT, examples

EXAMPLES, PASTES = examples("python"), examples("lsl")


@pytest.mark.parametrize("page", EXAMPLES)
def test_the_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for number, code in enumerate(EXAMPLES[page], 1):
        exec(compile(code, f"{page}, example {number}", "exec"), names)
    assert "bpy" in names, "a page's first example imports what it needs"


@pytest.mark.parametrize("page", PASTES)
def test_the_lsl_examples_can_be_pasted(page):
    for text in "\n".join(PASTES[page]).strip().split("\n\n"):
        assert bpy.ops.object.prim_paste_lsl(text=text) == {"FINISHED"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_exist(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_scripting_page_lists_every_operator():
    classes = [cls for module in MODULES for cls in module.FEATURE.classes]
    listed = set(re.findall(r"`([\w.]+)`", (ROOT / "docs/scripting.md").read_text("utf-8")))
    assert {cls.bl_idname for cls in classes if issubclass(cls, bpy.types.Operator)} - listed == set()


def test_the_two_version_numbers_agree_with_the_changelog():
    manifest, project = (
        tomllib.loads((ROOT / name).read_text("utf-8"))
        for name in ("blender_manifest.toml", "pyproject.toml")
    )
    assert manifest["version"] == project["project"]["version"]
    assert f"## {manifest['version']}" in (ROOT / "CHANGELOG.md").read_text("utf-8")
