import shutil

import numpy as np
import pytest

from scripts.pictures.window import in_window
from tests.outside.sculpt_terrain import raise_and_export
from tests.terrains import fractal


@pytest.mark.skipif(shutil.which("Xvfb") is None, reason="needs Xvfb")
def test_sculpting_counts_while_still_in_sculpt_mode(tmp_path):
    heights = fractal(16) / 100 + 20
    heights.tofile(tmp_path / "land.r32")
    if "NO BRUSHES" in in_window(raise_and_export, str(tmp_path), size=(640, 480)):
        pytest.skip("this Blender has no brushes")
    assert np.fromfile(tmp_path / "sculpted.r32", "<f4") == pytest.approx(heights.ravel() + 2, abs=1e-4)
