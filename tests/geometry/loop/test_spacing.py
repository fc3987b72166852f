import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sculpt_addon.errors import LimitError, ShapeError
from sculpt_addon.geometry.loop.spacing import Track, count_for_gap, space


def positions(radii, angles, bend=0):
    return np.stack([radii[0] * np.cos(angles), radii[1] * np.sin(angles), -bend * np.cos(angles) ** 2], 1)


def gaps(points, closed=True):
    return np.linalg.norm(np.diff(points, axis=0, append=points[: int(closed)]), axis=1)


@pytest.mark.parametrize("radii", [(1, 1), (10, 1), (1, 10), (0.004, 0.0004), (3, 7)])
def test_chords_are_equal_for_every_count(radii):
    for count in range(3, 256):
        angles = space(Track(radii), count)
        lengths = gaps(positions(radii, angles))
        assert np.ptp(lengths) < 1e-9 * lengths.min(), count
        assert angles[0] == 0 and (np.diff(angles, append=math.tau) > 0).all()
        assert np.allclose(angles[1:] + angles[:0:-1], math.tau)


@given(st.integers(2, 255), st.floats(0.1, 10), st.floats(0.05, 6.2) | st.just(math.tau), st.floats(-2, 2))
def test_chords_are_equal_on_arcs_and_saddles(count, ratio, arc, bend):
    angles = space(Track((ratio, 1), arc, bend), count)
    lengths = gaps(positions((ratio, 1), angles, bend), closed=arc == math.tau)
    assert np.ptp(lengths) <= 1e-9 * lengths.min()
    assert arc == math.tau or angles[[0, -1]] == pytest.approx([-arc / 2, arc / 2])


def test_three_pieces_on_a_thin_ellipse_make_the_equilateral_triangle():
    # With a corner at (a, 0), the others have y = 2 sqrt(3) a b² / (a² + 3 b²).
    assert positions((10, 1), space(Track((10, 1)), 3))[1, 1] == pytest.approx(20 * math.sqrt(3) / 103)


def test_arc_spacing_divides_the_perimeter():
    ends = np.append(space(Track((10, 1)), 37, "ARC"), math.tau)
    arcs = [gaps(positions((10, 1), np.linspace(*pair, 2000)), False).sum() for pair in zip(ends, ends[1:])]  # noqa: B905, RUF007
    assert arcs == pytest.approx([40.63974180 / 37] * 37, rel=1e-5)  # 4 a E(e)


def test_angle_spacing():
    assert space(Track((2, 1)), 8, "ANGLE") == pytest.approx(np.radians(np.arange(0, 360, 45)))


@given(st.integers(14, 255), st.floats(0.2, 5))
def test_the_count_follows_the_gap(count, ratio):
    track = Track((ratio, 1))
    assert count_for_gap(track, gaps(positions(track.radii, space(track, count)))[0]) == count


def test_a_pattern_comes_out_whole():
    assert count_for_gap(Track((1, 1)), math.tau / 25.2, period=2) == 26


@pytest.mark.parametrize(
    ("attempt", "error", "words"),
    [
        (lambda: Track((0, 1)), ShapeError, "radius is zero"),
        (lambda: Track((1, math.nan)), ShapeError, "not a number"),
        (lambda: Track((1, 1), 0), ShapeError, "arc is zero"),
        (lambda: count_for_gap(Track((1, 0.5)), 2.1), ShapeError, "wider than the loop"),
        (lambda: count_for_gap(Track((1, 1), 0.5), 0.6), ShapeError, "wider than the loop"),
        (lambda: count_for_gap(Track((1, 1)), 1e-9), LimitError, "limit is 1,000"),
    ],
)
def test_impossible_settings(attempt, error, words):
    with pytest.raises(error, match=words):
        attempt()
