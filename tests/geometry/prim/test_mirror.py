import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from sculpt_addon.geometry.frames import quaternions
from sculpt_addon.geometry.prim.face_settings import FaceSettings
from sculpt_addon.geometry.prim.mirror import mirror_of, mirrored_faces
from sculpt_addon.geometry.prim.refit import Corners
from sculpt_addon.geometry.prim.volume import CIRCLE, HALF_CIRCLE, HOLES, ROUND, SQUARE, TRIANGLE, Volume
from sculpt_addon.geometry.rotations import from_quaternions

SIZE = np.array([1.0, 2.0, 3.0])
FACES = tuple(
    FaceSettings(f"picture {n}", repeats=(n + 1.0, -2.0), offset=(0.1, 0.3), rotation=0.2 * n)
    for n in range(9)
)


def steps(low, high, usual=0):
    return st.just(usual / 100) | st.integers(low, high).map(lambda count: count / 100)


def volumes(profiles, **more):
    curves = [profile | hole for profile in profiles for hole in HOLES.values()]
    return st.builds(
        lambda **values: Volume(**values),
        profile_curve=st.sampled_from(curves),
        **dict.fromkeys(("profile_begin", "path_begin"), steps(0, 40)),
        **dict.fromkeys(("profile_end", "path_end"), steps(50, 100, 100)),
        **dict.fromkeys(("shear_x", "shear_y"), steps(-50, 50)),
        **dict.fromkeys(("twist_begin", "twist_end"), steps(-100, 100)),
        hollow=steps(10, 70),
        **more,
    )


STRAIGHT = volumes([CIRCLE, SQUARE, TRIANGLE], scale_x=steps(5, 195, 100), scale_y=steps(5, 195, 100))
ROUND_ONES = volumes(
    [CIRCLE, SQUARE, TRIANGLE, HALF_CIRCLE],
    path_curve=st.just(ROUND),
    scale_y=steps(5, 50, 25),
    **dict.fromkeys(("taper_x", "taper_y", "skew", "radius_offset"), steps(-60, 60)),
)


def assert_is_a_mirror_image(volume, faces, size=SIZE):
    mirror = mirror_of(volume, 0, bool(size[1] == size[2]))
    assert np.linalg.det(mirror.reflection) == pytest.approx(-1)
    assert mirror.volume == mirror.volume.rounded() or mirror.volume == volume
    fit = mirrored_faces(volume, mirror, faces, size)
    old, new = Corners.of(volume), Corners.of(mirror.volume)
    old_uvs, new_uvs = old.shown(faces, size), new.shown(fit.faces, mirror.size_for(size))
    old_pictures = np.array([face.texture for face in faces])[old.numbers]
    for corner in range(0, len(new.numbers), len(new.numbers) // 60 + 1):
        is_there = np.abs(old.positions - mirror.reflection @ new.positions[corner]).max(axis=1) < 1e-4
        is_there &= old_pictures == fit.faces[new.numbers[corner]].texture
        gaps = old_uvs[is_there] - new_uvs[corner]
        # At a pole, each triangle takes the u of one of its sides, and always of the same one.
        is_pole = volume.profile == HALF_CIRCLE and np.ptp(old.uvs[is_there], axis=0).any()
        assert is_pole or np.abs(gaps - np.rint(gaps)).max(axis=1).min() < 0.003


@settings(max_examples=150, deadline=None, derandomize=True, database=None, phases=[Phase.generate])
@given(STRAIGHT | ROUND_ONES)
def test_every_prim_of_one_revolution_has_a_mirror_image(volume):
    assert_is_a_mirror_image(volume, FACES)


@pytest.mark.parametrize("profile", [CIRCLE, SQUARE, TRIANGLE])
def test_a_spring_winds_the_other_way(profile):
    spring = Volume(profile, 0.05, 0.2, path_curve=ROUND, scale_y=0.2, revolutions=2.005, skew=0.7)
    assert_is_a_mirror_image(spring, FACES)


@settings(max_examples=40, deadline=None, derandomize=True, database=None, phases=[Phase.generate])
@given(ROUND_ONES, st.integers(1, 200))
def test_every_round_spring_with_no_shear_has_a_mirror_image(volume, steps):
    spring = volume._replace(shear_x=0, shear_y=0, revolutions=1 + 0.015 * steps).rounded()
    assert_is_a_mirror_image(spring, FACES, np.array([1.0, 2.0, 2.0]))


@pytest.mark.parametrize("revolutions", [1.75, 2.5, 3.25, 4])
def test_an_oval_spring_of_whole_quarter_turns_has_one(revolutions):
    """With the skew and the radius at limits that lie between two stored steps."""
    spring = Volume(
        SQUARE, 0.1, 0.95, path_curve=ROUND, scale_y=0.22, radius_offset=1, revolutions=revolutions
    )
    assert_is_a_mirror_image(spring, FACES)


def test_planar_mapping_is_mirrored_on_a_cut_box():
    assert_is_a_mirror_image(Volume(SQUARE, 0.125, 0.625), tuple(f._replace(mapping="PLANAR") for f in FACES))


def test_a_plain_box_keeps_its_shape_and_its_numbers():
    mirror = mirror_of(Volume(), axis=1)
    faces = mirrored_faces(Volume(), mirror, (FaceSettings("wood", repeats=(2, 3)),) * 6, SIZE).faces
    assert (mirror.volume, mirror.numbers) == (Volume(), (0, 3, 2, 1, 4, 5))
    assert {(face.repeats, face.offset, face.rotation) for face in faces} == {
        ((-2, 3), (0, 0), 0),
        ((2, -3), (0, 0), 0),
    }


def test_quaternions_of_any_turn():
    turns = np.vstack([np.random.default_rng(1).normal(size=(50, 4)), np.eye(4)])
    turns /= np.linalg.norm(turns, axis=1, keepdims=True)
    assert np.allclose(np.abs((quaternions(from_quaternions(turns)) * turns).sum(axis=1)), 1)
