"""The linkset tools, the mannequin and a region's long jobs in a real window."""

import shutil

import pytest

from scripts.pictures.window import in_window
from tests.linkset_files import group, members_of, oar, part
from tests.outside import linkset_scenario

pytestmark = pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")


def test_the_tools_and_the_mannequin_work_with_keys_and_undo(tmp_path):
    assert "PLAYED" in in_window(linkset_scenario.tools, str(tmp_path), size=(1000, 900))


def test_a_fit_outlasts_a_drag_off_the_mannequin():
    assert "PLAYED" in in_window(linkset_scenario.dragging, size=(800, 600))


def test_a_region_stops_on_esc_both_ways(tmp_path):
    huts = [group(*(part(link=n, ProfileHollow=10 * hut) for n in range(1, 7))) for hut in range(1000)]
    (source := tmp_path / "in.oar").write_bytes(oar(*huts))
    assert "PLAYED" in in_window(linkset_scenario.region, str(source), size=(1200, 800))
    assert sum(name.startswith("objects/") for name in members_of(tmp_path / "out.oar")) == 1000
