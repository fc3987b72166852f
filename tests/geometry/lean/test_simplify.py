"""With a search by brute force in the place of Blender's, so that these run on every NumPy."""

import numpy as np
import pytest

from sculpt_addon.geometry.lean.triangles import Triangles
from sculpt_addon.geometry.prim.volume import CIRCLE, Volume
from sculpt_addon.geometry.upload.making import Model, Settings, make_uploads
from tests.made_triangles import placed_prim, random_turn
from tests.uploader import area_vectors


def brute_force(positions, triangles):
    corners = positions[triangles]
    normals, sides = area_vectors(corners), np.roll(corners, -1, axis=1) - corners
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-30

    def nearest(points):
        arms = points[:, None, None] - corners
        shares = ((arms * sides).sum(axis=3) / ((sides**2).sum(axis=2) + 1e-30)).clip(0, 1)
        is_over = ((arms * np.cross(normals[:, None], sides)).sum(axis=3) > 0).all(axis=2)
        heights = np.where(is_over, (arms[:, :, 0] * normals).sum(axis=2), 1e9)
        gaps = np.concatenate(
            [
                arms - shares[..., None] * sides,
                (heights[..., None] * (normals + ~is_over[..., None]))[:, :, None],
            ],
            axis=2,
        )
        gaps = gaps.reshape(len(points), -1, 3)
        best = (gaps**2).sum(axis=2).argmin(axis=1)
        return best // 4, points - gaps[np.arange(len(points)), best]

    return lambda points: tuple(
        map(np.concatenate, zip(*map(nearest, np.array_split(points, 1 + len(points) // 500)), strict=True))
    )


def farthest(own, other):
    weights = np.concatenate([np.eye(3), np.random.default_rng(0).dirichlet([0.5] * 3, 12)])
    points = (weights @ own.positions).reshape(-1, 3)
    places = brute_force(other.positions.reshape(-1, 3), np.arange(3 * len(other)).reshape(-1, 3))(points)[1]
    return np.linalg.norm(points - places, axis=1).max()


@pytest.mark.parametrize("physics", ["HULLS", "MESH"])
def test_levels_stay_within_their_error_and_fill_the_bounds(physics):
    post = placed_prim(Volume(CIRCLE), (0.8, 0.8, 3), turn=random_turn(1), look=0)
    stud = placed_prim(Volume(), (0.1,) * 3, post.positions[0, 0], piece=1, look=1)
    shelf = placed_prim(Volume(), (2, 1, 0.05), (0.5, 0, 0), piece=2, look=0)
    model = Model(Triangles.joined([post, stud, shelf]), np.ones(2, bool), np.ones(2, bool))
    (upload,) = make_uploads(model, Settings(8, physics), brute_force)
    radius = np.linalg.norm(upload.high.size) / 2
    for level, share in zip(upload.levels[1:], (0.048, 0.18, 0.34), strict=True):
        assert max(farthest(level, upload.high), farthest(upload.high, level)) <= share * radius
        assert len(level) < len(upload.high) / 2 and set(level.looks) == {0, 1}
    assert upload.physics == physics and farthest(upload.shape, upload.high) < 0.4
    assert all(each.bounds == pytest.approx(upload.high.bounds) for each in (*upload.levels, upload.shape))
