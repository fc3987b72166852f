import json
import math

import pytest

from sculpt_addon.geometry.prim.tab import Tab, edit, from_tab, has_hidden_values, to_tab, within_limits
from sculpt_addon.geometry.prim.volume import Volume
from tests.prim_reference import DATA, cases, properties

CLAMPS = json.loads((DATA / "prim-clamps.json").read_text("utf-8"))["cases"]


def assert_same_tab(ours, params):
    for mine, wanted in zip(ours, Tab(**properties(params)), strict=True):
        assert mine == pytest.approx(wanted, abs=6e-5)


@pytest.mark.parametrize("case", CLAMPS, ids=lambda case: str(case["input"]))
def test_limits_are_the_viewers(case):
    asked = Tab(**properties(case["input"]))
    volume = from_tab(asked)
    assert_same_tab(within_limits(volume, asked), case["clamped"])
    assert_same_tab(to_tab(volume.limited()), case["stored"])
    assert round(100 * volume.skew) % 256 == case["wire"]["PathSkew"] % 256
    assert round(100 * volume.radius_offset) % 256 == case["wire"]["PathRadiusOffset"] % 256


def test_the_tab_gives_the_viewers_volumes():
    for case in cases():
        volume = from_tab(Tab(**properties(case["params"])))
        assert volume.limited()._asdict() == pytest.approx(case["volume"], abs=3e-5), case["name"]
        assert not has_hidden_values(volume), case["name"]


@pytest.mark.parametrize(
    "volume",
    [
        Volume(path_curve=48, profile_curve=0),
        Volume(path_curve=64),
        Volume(path_curve=128, scale_x=0.3),
        Volume(profile_curve=2),
        Volume(profile_curve=0x14),
        Volume(profile_curve=5),
        Volume(taper_x=0.4, revolutions=2.5, skew=0.1),
        Volume(hollow=0.99),
        Volume(profile_curve=5, path_curve=32, shear_x=0.3, scale_y=0.6),
        Volume(profile_curve=0, path_curve=32, scale_x=0.01, scale_y=1.0),
    ],
)
def test_one_slider_leaves_hidden_values_alone(volume):
    assert has_hidden_values(volume)
    before = to_tab(volume)
    twisted = edit(volume, before, before._replace(twist=(0, math.pi)))
    assert twisted == volume._replace(twist_end=0.5 if volume.is_round else 1)


def test_values_that_are_not_numbers_are_drawn_within_limits():
    wild = Volume(0, math.nan, math.inf, math.nan, 32, -math.inf, *[math.nan] * 12)
    assert all(map(math.isfinite, wild.limited()))
