import numpy as np
import pytest

from sculpt_addon.geometry.terrain.relief import relief_colors
from tests.terrains import fractal


@pytest.mark.parametrize("rows", [2, 48, 49, 50, 97])
def test_the_colours_turn_with_the_ground(rows):
    ground = fractal(rows, 60)
    colors = relief_colors(ground, (59, rows - 1), 0.02)
    assert np.array_equal(relief_colors(ground.T, (rows - 1, 59), 0.02), colors.swapaxes(0, 1))
    assert len(np.unique(colors.reshape(-1, 3), axis=0)) > 9


@pytest.mark.filterwarnings("error")
def test_level_ground_and_ground_with_hardly_a_height_are_one_colour():
    sparse = np.full((3, 3000), np.nan, np.float32)
    sparse[1, 1] = 5
    for ground in (np.full((9, 9), 21, np.float32), sparse):
        assert len(np.unique(relief_colors(ground, (8, 8), 1).reshape(-1, 3), axis=0)) == 1
