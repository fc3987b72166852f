"""Prims as loose triangles."""

import numpy as np

from sculpt_addon.geometry.frames import transform
from sculpt_addon.geometry.lean.triangles import Triangles
from sculpt_addon.geometry.prim.refit import Corners
from sculpt_addon.geometry.prim.sweep import prim_surface


def random_turn(seed):
    turn = np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))[0]
    return turn * np.linalg.det(turn)


def placed_prim(volume, size=(1, 1, 1), at=(0, 0, 0), turn=None, piece=0, look=None):
    """Its looks are its face numbers, unless one is given."""
    corners, triangles = Corners.of(volume), prim_surface(volume).triangle_corners()
    looks = corners.numbers[triangles[:, 0]].astype(np.int64)
    arrays = (each[triangles].astype(float) for each in corners[:3])
    mesh = Triangles(
        *arrays, looks if look is None else np.full_like(looks, look), np.full_like(looks, piece)
    )
    return mesh.moved(transform((np.eye(3) if turn is None else turn) * size, np.array(at)))
