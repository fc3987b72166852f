"""The three.js module's types, and the pixels that each renderer draws with it."""

import shutil

from scripts import viewer
from tests.outside.judges import require


def test_tsc_accepts_the_types():
    require()
    viewer.run_tool("node", "--test", "test/module/types.test.js")


def test_each_renderer_draws_the_documented_colours(monkeypatch):
    require("chromium")
    monkeypatch.setenv("CHROMIUM", shutil.which("chromium"))
    viewer.run_tool("node", "--test", "test/module/pixels.test.js")
