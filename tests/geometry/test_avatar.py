"""The figures are those of the viewer's skeleton: the sums of its joints' offsets, written out."""

import numpy as np
import pytest

from sculpt_addon.geometry.avatar.body import body, point_frame
from sculpt_addon.geometry.avatar.points import POINTS

PELVIS = np.array([0, 0, 1.067])
CHEST = PELVIS + np.sum([(0, 0, 0.084), (-0.015, 0, 0.205)], axis=0)
NECK = CHEST + np.array([-0.01, 0, 0.251])
RIGHT_WRIST = CHEST + np.sum(
    [(-0.021, -0.085, 0.165), (0, -0.079, 0), (0, -0.248, 0), (0, -0.205, 0)], axis=0
)


def test_every_point_of_the_viewer_is_there():
    assert sorted(POINTS) == list(range(1, 56))
    assert [number for number, point in POINTS.items() if not point.position] == list(range(31, 39))


@pytest.mark.parametrize(
    ("number", "joint", "offset"),
    [
        (10, PELVIS, (0, 0, -0.15)),
        (1, CHEST, (0.15, 0, -0.1)),
        (39, NECK, (0, 0, 0)),
        (2, NECK, (0, 0, 0.076 + 0.15)),
        (6, RIGHT_WRIST, (0, -0.08, -0.02)),
    ],
)
def test_places(number, joint, offset):
    assert point_frame(POINTS[number])[:3, 3] == pytest.approx(joint + offset, abs=1e-6)


def test_the_chest_is_turned_as_in_the_viewer():
    """Its quaternion there is (0.5, 0.5, 0.5, 0.5), which takes X to Y, Y to Z and Z to X."""
    assert point_frame(POINTS[1])[:3, :3] == pytest.approx(np.eye(3)[:, [1, 2, 0]])


def test_the_body_has_the_default_avatars_size_and_faces_outwards():
    positions, normals, triangles = body()
    assert positions.min(axis=0) == pytest.approx((-0.144, -0.84, 0), abs=0.01)
    assert positions.max(axis=0) == pytest.approx((0.22, 0.84, 1.873), abs=0.01)
    assert 0.05 < np.linalg.det(positions[triangles]).sum() / 6 < 0.1  # cubic metres
    assert (normals[positions.argmax(axis=0), range(3)] > 0).all()
