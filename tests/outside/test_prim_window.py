"""The prim panels in a real window, where undo works and a panel that fails to draw is an error."""

import shutil

import pytest

from scripts.host import ROOT
from scripts.pictures.window import in_window
from tests.outside import building_scenario, prim_scenario


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")
def test_panels_draw_and_undo_works():
    assert "PLAYED" in in_window(prim_scenario.play, size=(900, 1200))


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")
def test_many_prims_and_a_skirt_are_edited_with_mouse_and_keys():
    assert "PLAYED" in in_window(prim_scenario.edit_many, str(ROOT / "examples/island.oar"))


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")
@pytest.mark.parametrize("scenario", [building_scenario.hut, building_scenario.skirt])
def test_building_by_hand_needs_no_scrolling_in_1080_lines(scenario):
    assert "PLAYED" in in_window(scenario, size=(1100, 1080))
