"""The order of see-through triangles, judged by rays from all round."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sculpt_addon.geometry.web.batches import Batch
from sculpt_addon.geometry.web.blending import back_to_front, split_by_place
from sculpt_addon.geometry.web.primitive import NORMAL, POSITION, Copies, Primitive

OCTAHEDRON = Primitive(
    dict.fromkeys((POSITION, NORMAL), np.vstack([np.eye(3), -np.eye(3)])),
    np.array([(0, 1, 2), (1, 3, 2), (3, 4, 2), (4, 0, 2), (1, 0, 5), (3, 1, 5), (4, 3, 5), (0, 4, 5)]),
    0,
)
PANE = Primitive(OCTAHEDRON.attributes, np.array([(0, 1, 3), (3, 4, 0), (3, 1, 0), (0, 4, 3)]), 0)


def copies_of(primitive, scales, places):
    matrices = np.tile(np.eye(4), (len(scales), 1, 1))
    matrices[:, :3, :3] *= np.reshape(scales, (-1, 1, 1))
    matrices[:, :3, 3] = places
    return Copies(primitive, matrices, np.arange(len(scales)))


def share_in_order(primitive, random):
    """Of the rays that meet the fronts of several triangles, those that meet later ones sooner."""
    corners, verdicts = primitive.positions[primitive.triangles], []
    first, second = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    for target, eye in zip(random.normal(0, 0.3, (60, 3)), random.normal(0, 20, (60, 3)), strict=True):
        frames = np.stack([first, second, np.broadcast_to(eye - target, first.shape)], axis=2)
        u, v, depth = np.linalg.solve(frames, (eye - corners[:, 0])[..., None])[..., 0].T
        met = depth[(u > 0) & (v > 0) & (u + v < 1) & (depth > 0) & (np.linalg.det(frames) > 0)]
        verdicts += [(np.diff(met) < 0).all()] * (len(met) > 1)
    return np.mean(verdicts)


@given(st.integers(0, 999))
def test_parallel_panes_and_nested_shells_are_right_from_everywhere(seed):
    random = np.random.default_rng(seed)
    places = np.column_stack([random.uniform(-1, 1, (6, 2)), random.permutation(6) / 2 - 1])
    panes = copies_of(PANE, random.uniform(3, 5, 6), places)
    shells = copies_of(OCTAHEDRON, random.permutation(6) + 1, 0)
    for copies in panes, shells:
        assert share_in_order(back_to_front(copies.merged()), random) == 1
    assert share_in_order(panes.merged(), random) < 1


def test_spare_calls_part_what_lies_far_apart_and_lose_nothing():
    places = np.repeat([(0, 0, 0), (90, 0, 0), (0, 0, 50)], 4, axis=0) + np.random.default_rng(0).random(
        (12, 3)
    )
    batch = Batch([copies_of(PANE, np.ones(12), places)])
    groups = sorted(each.members[0].numbers.tolist() for each in split_by_place([batch], 2))
    assert groups == np.arange(12).reshape(3, 4).tolist()
    assert len(split_by_place([batch], 99)) == 12
