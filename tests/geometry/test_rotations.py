import numpy as np

from sculpt_addon.geometry.rotations import euler_angles, from_quaternions


def test_euler_angles_give_the_same_turn():
    turns = np.random.default_rng(0).integers(-2, 3, (300, 4)) + np.random.default_rng(1).normal(
        0, 1e-7, (300, 4)
    )
    turns /= np.linalg.norm(turns, axis=1, keepdims=True)
    (cx, cy, cz), (sx, sy, sz) = (f(euler_angles(from_quaternions(turns)).T / 2) for f in (np.cos, np.sin))
    back = [
        sx * cy * cz - cx * sy * sz,
        cx * sy * cz + sx * cy * sz,
        cx * cy * sz - sx * sy * cz,
        cx * cy * cz + sx * sy * sz,
    ]
    assert np.allclose(np.abs((np.transpose(back) * turns).sum(axis=1)), 1, 0, 1e-10)
