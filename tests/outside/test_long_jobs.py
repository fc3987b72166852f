"""Long jobs in a real window: they show progress, stop on Esc, and can be undone and redone."""

import shutil

import pytest

from scripts.pictures.window import in_window
from tests.outside import job_scenario

pytestmark = pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")


def test_a_fit_is_stopped_finished_redone_and_undone(tmp_path):
    assert "PLAYED" in in_window(job_scenario.fit, str(tmp_path), size=(900, 600))


def test_an_import_from_the_file_browser_is_a_job(tmp_path):
    assert "PLAYED" in in_window(job_scenario.terrain, str(tmp_path), size=(1200, 800))


def test_nothing_changes_the_scene_under_a_job(tmp_path):
    assert "PLAYED" in in_window(job_scenario.interruptions, str(tmp_path), size=(900, 600))


def test_a_sculpt_is_painted_on_and_baked():
    assert "PLAYED" in in_window(job_scenario.paint_and_bake, size=(900, 600))
