"""The viewer's own prims, and a fair comparison with them."""

import gzip
import json
import math
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

from sculpt_addon.geometry.prim.tab import SHAPES, Tab
from sculpt_addon.geometry.prim.volume import HOLES

DATA = Path(__file__).parent / "data"
TOLERANCE = 2e-4


@cache
def cases():
    with gzip.open(DATA / "prims.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]


def properties(params):
    """The reference's Build tab values as `mesh.prim_add` takes them."""
    values = {key: tuple(value) if isinstance(value, list) else value for key, value in params.items()}
    if "twist_degrees" in values:
        values["twist"] = tuple(map(math.radians, values.pop("twist_degrees")))
    return values


def crosses(triangles):
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])


def has_area(triangles):
    longest = np.linalg.norm(triangles - np.roll(triangles, 1, axis=1), axis=2).max(axis=1, initial=0)
    return np.linalg.norm(crosses(triangles), axis=1) > TOLERANCE * longest


def partners(points, others):
    """(len(points), len(others)): whether the two are alike in every coordinate."""
    alike = np.ones((len(points), len(others)), bool)
    for mine, theirs in zip(points.T, others.T, strict=True):
        alike &= np.abs(mine[:, None] - theirs) <= TOLERANCE
    return alike


def assert_same_face(face, ours, label):
    """`ours` is (T, 3, 5): the position and UV of each corner of each triangle."""
    vertices = np.hstack([np.reshape(face["positions"], (-1, 3)), np.reshape(face["uvs"], (-1, 2))])
    theirs = vertices[np.reshape(face["triangles"], (-1, 3))]
    for one, other in (ours, theirs), (theirs, ours):
        points = np.unique(one[has_area(one[..., :3])].reshape(-1, 5), axis=0)
        assert partners(points, np.unique(other.reshape(-1, 5), axis=0)).any(axis=1).all(), f"{label}: points"
    mine, wanted = crosses(ours[..., :3]) / 2, crosses(theirs[..., :3]) / 2
    area = np.linalg.norm(wanted, axis=1).sum()
    assert abs(np.linalg.norm(mine, axis=1).sum() - area) <= TOLERANCE * (1 + area), f"{label}: area"
    assert np.linalg.norm(mine.sum(axis=0) - wanted.sum(axis=0)) <= TOLERANCE * (1 + area), f"{label}: facing"


def is_watertight(surface):
    """Whether every edge is used exactly once in each direction."""
    edges = Counter(
        zip(surface.corners.tolist(), surface.corners[surface.next_corners()].tolist(), strict=True)
    )
    return all(count == 1 and edges[end, start] == 1 for (start, end), count in edges.items())


def is_closed_in_world(volume):
    """A hairline cut has no walls, and a solid sphere none along its axis, which a twist pulls open."""
    span = round(volume.profile_end - volume.profile_begin, 6)
    if volume.profile == 5:
        return span < 1 or volume.hollow > 0 or volume.twist_begin == volume.twist_end == 0
    return not 0.99 <= span < 1


def _values(low, high, *favourites):
    """Builders favour the ends of a slider, where things collapse."""
    return st.sampled_from([*favourites, low, high]) | st.integers(0, 200).map(
        lambda n: low + (high - low) * n / 200
    )


def _pairs(values, default):
    return st.just(default) | st.tuples(values, values)


_CUTS = _pairs(_values(0, 1, 0.25, 0.5, 1 / 3), (0, 1))
LODS = st.sampled_from(["HIGH", "MEDIUM", "LOW", "LOWEST", 31])
tabs = st.builds(
    Tab,
    shape=st.sampled_from(list(SHAPES)),
    path_cut=_CUTS,
    hollow=_values(0, 0.95, 0, 0.5),
    hollow_shape=st.sampled_from(list(HOLES)),
    twist=_pairs(_values(-math.tau, math.tau, 0, math.pi), (0, 0)),
    taper=_pairs(_values(-1, 1, 0), (0, 0)),
    top_shear=_pairs(_values(-0.5, 0.5, 0), (0, 0)),
    slice=_CUTS,
    dimple=_CUTS,
    profile_cut=_CUTS,
    hole_size=_pairs(_values(0.05, 1), (1, 0.25)),
    radius_offset=_values(-1, 1, 0, 0, 0),
    revolutions=_values(1, 4, 1, 1, 1),
    skew=_values(-0.95, 0.95, 0, 0, 0),
)
