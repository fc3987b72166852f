import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sculpt_addon.errors import ShapeError
from sculpt_addon.geometry.terrain.region import Fitting, fit_region
from sculpt_addon.geometry.terrain.resampling import with_shape
from tests.terrains import fractal

SIDES = st.integers(2, 60)


@given(rows=SIDES, columns=SIDES, new_rows=SIDES, new_columns=SIDES)
def test_resampling_keeps_a_slope(rows, columns, new_rows, new_columns):
    def slope(rows, columns):
        return np.add.outer(np.linspace(0, 1, rows), np.linspace(0, 2, columns))

    tolerance = 0.13 * (1 / (rows - 1) + 2 / (columns - 1))  # the mean of steps is not quite the slope's
    assert with_shape(slope(rows, columns), (new_rows, new_columns)) == pytest.approx(
        slope(new_rows, new_columns), abs=tolerance
    )


def test_ripples_finer_than_the_new_grid_do_not_become_hills():
    ripples = np.tile(np.sin(np.arange(2000) * 2 * np.pi / 7.9), (4, 1))
    assert np.abs(with_shape(ripples, (4, 256))[:, 1:-1]).max() < 0.03


@given(
    width=st.floats(50, 1e5),
    ratio=st.floats(0.05, 20),
    lowest=st.sampled_from([-5000, -3, 0, 1500]),
    outline=st.sampled_from(["FIT", "FILL", "STRETCH"]),
    peak=st.sampled_from([0, 90]),
    water=st.sampled_from([0, 20, 60]),
)
def test_any_ground_becomes_one_that_a_region_holds(width, ratio, lowest, outline, peak, water):
    fitting = Fitting((64, 64), outline, water, peak=peak, ceiling=508)
    fitted = fit_region(fractal(40, 50) + lowest, (width, width * ratio), fitting)
    assert fitted.heights.shape == (64, 64)
    assert -1e-4 <= fitted.heights.min() <= fitted.heights.max() <= (peak or 508)
    if peak and lowest >= 0:
        assert fitted.heights.max() == pytest.approx(peak, abs=1e-3)


def test_a_peak_under_the_water_is_refused():
    with pytest.raises(ShapeError, match="Highest Point"):
        fit_region(fractal(9), (80, 80), Fitting((16, 16), peak=15))
