"""Mending and splitting meshes, and the steps of the fit that need no nearest-point search."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from sculpt_addon.errors import LimitError, ShapeError
from sculpt_addon.geometry.labels import components
from sculpt_addon.geometry.sculpt.fit.knots import pick_grid
from sculpt_addon.geometry.sculpt.fit.mesh import Mesh
from sculpt_addon.geometry.sculpt.fit.parts import Part, find_parts
from sculpt_addon.geometry.sculpt.fit.planes import topology
from sculpt_addon.geometry.sculpt.fit.remesh import even_copy, split_at
from sculpt_addon.geometry.sculpt.fit.rings import find_rings
from sculpt_addon.geometry.sculpt.fit.starts import starting_fields
from sculpt_addon.geometry.sculpt.grid import signed_volume

BAR = [(0, 0, 0), (1, 0, 0), (2, 0, 0)]
FRAME = [(x, y, 0) for x in range(3) for y in range(3) if (x, y) != (1, 1)]
EIGHT = [(x, y, 0) for x in range(5) for y in range(3) if (x, y) not in {(1, 1), (3, 1)}]


def blocks(cells):
    """(T, 3, 3): the outward skin of unit cubes."""
    triangles = []
    for cell in cells:
        for axis in range(3):
            for way in (-1, 1):
                normal, a, b = np.roll(np.eye(3), -axis, axis=0)
                if tuple(cell + way * normal) not in cells:
                    quad = cell + (way * normal + np.array([-a - b, a - b, a + b, b - a])[::way]) / 2
                    triangles += [quad[[0, 1, 2]], quad[[0, 2, 3]]]
    return np.array(triangles)


def parts_of(soup, stitching="AUTO", may_drop=False):
    return find_parts(soup.reshape(-1, 3), np.arange(3 * len(soup)).reshape(-1, 3), stitching, may_drop)


def volume(mesh):
    return np.linalg.det(mesh.positions[mesh.triangles]).sum() / 6


@given(st.sampled_from([BAR, FRAME]), st.integers(0, 1000), st.floats(0, 1), st.integers(-6, 6))
def test_a_shuffled_soup_with_flipped_and_doubled_faces_is_mended(cells, seed, flipped, power):
    random = np.random.default_rng(seed)
    soup = random.permutation(blocks(cells))
    soup = np.where(random.random((len(soup), 1, 1)) < flipped, soup[:, ::-1], soup)
    soup = np.concatenate([soup, soup[: seed % 3]])
    (part,) = parts_of((soup + random.normal(0, 1e-6, soup.shape)) * 10.0**power).kept
    assert (part.handles, part.openings) == (cells == FRAME, 0)
    assert volume(part.mesh) == pytest.approx(len(cells) * 1000.0**power, rel=1e-3)


def test_a_mesh_with_32_bit_triangles_has_the_same_edges_and_even_copy():
    """Blender's indices have 32 bits, and so have NumPy 1's plain integers on Windows."""
    wide = parts_of(blocks(FRAME)).kept[0].mesh
    narrow = Mesh(wide.positions, wide.triangles.astype(np.int32))
    assert narrow.edges.counts.tolist() == [2] * 96
    np.testing.assert_array_equal(narrow.edges.ends, wide.edges.ends)
    np.testing.assert_array_equal(even_copy(narrow).triangles, even_copy(wide).triangles)


def test_two_sided_faces_count_once():
    soup = blocks(BAR)
    (part,) = parts_of(np.concatenate([soup, soup[:, ::-1]])).kept
    assert volume(part.mesh) == pytest.approx(3)


def test_a_wall_between_welded_solids_and_a_fin_are_dropped():
    fin = [[(0.5, 0.5, 0.5), (-0.5, 0.5, 0.5), (0, 1, 1)]]
    found = parts_of(np.concatenate([blocks(BAR[:1]), blocks(BAR[1:]), fin]))
    assert [volume(part.mesh) for part in found.kept] == pytest.approx([3])
    assert found.scraps == 3


@pytest.mark.parametrize("other", [(3, 1, 0), (3, 1, 1), (9, 0, 0)])
def test_solids_that_touch_at_an_edge_or_a_corner_stay_apart(other):
    assert [volume(part.mesh) for part in parts_of(blocks([other, *BAR])).kept] == pytest.approx([3, 1])


def test_a_sealed_hollow_is_left_out_but_a_solid_inside_is_kept():
    outer = blocks(BAR[:1])
    hollow = parts_of(np.concatenate([outer, outer[:, ::-1] / 2]))
    assert (len(hollow.kept), hollow.cavities) == (1, 1)
    assert len(parts_of(np.concatenate([outer, outer / 2])).kept) == 2


def test_small_holes_are_closed_and_large_ones_on_request():
    parts = parts_of(blocks(BAR)[2:])
    (part,) = parts.kept
    assert (parts.holes_closed, part.openings, volume(part.mesh)) == (1, 0, pytest.approx(3))
    pipe = blocks(BAR[:1])[4:]
    assert parts_of(pipe).kept[0].openings == 2
    assert volume(parts_of(pipe, "SPHERE").kept[0].mesh) == pytest.approx(1)


def moebius():
    angles = np.linspace(0, 2 * np.pi, 13)[:, None]
    across = np.array([-0.3, 0.3])
    reach = 1 + across * np.cos(angles / 2)
    a, b = np.dstack([reach * np.cos(angles), reach * np.sin(angles), across * np.sin(angles / 2)]).swapaxes(
        0, 1
    )
    return np.concatenate([np.stack([a[:-1], b[:-1], b[1:]], 1), np.stack([a[:-1], b[1:], a[1:]], 1)])


@pytest.mark.parametrize(
    ("soup", "stitching", "cause"),
    [
        (moebius(), "AUTO", "only one side"),
        (np.zeros((4, 3, 3)), "AUTO", "no faces with any area"),
        (np.full((4, 3, 3), np.nan), "AUTO", "no finite position"),
    ],
)
def test_what_no_sculpt_can_be_is_named(soup, stitching, cause):
    with pytest.raises(ShapeError, match=cause):
        parts_of(soup, stitching)


def test_too_many_parts_are_refused_unless_some_may_be_dropped():
    soup = np.concatenate(blocks(BAR[:1]) + np.arange(257)[:, None, None, None] * 2)
    with pytest.raises(LimitError, match="257 separate parts"):
        parts_of(soup)
    parts = parts_of(soup, may_drop=True)
    assert (len(parts.kept), parts.surplus) == (256, 1)


@settings(max_examples=15)
@given(st.sampled_from([BAR, FRAME, EIGHT]), st.booleans(), st.integers(0, 1000))
def test_the_handles_of_a_lump_are_told_without_cutting_it_off(cells, is_open, seed):
    soup = blocks(cells)
    mesh = parts_of(soup[soup[:, :, 1].max(axis=1) > -0.5] if is_open else soup).kept[0].mesh
    random = np.random.default_rng(seed)
    heights = (mesh.positions - mesh.positions.mean(axis=0)) @ random.normal(size=3) + random.uniform(
        -0.1, 0.1
    )
    split, levels = split_at(mesh, heights)
    assert split.areas.sum() == pytest.approx(mesh.areas.sum())
    assert not (np.ptp(np.sign(levels)[split.triangles], axis=1) == 2).any()
    half = Mesh(split.positions, split.triangles[levels[split.triangles].max(axis=1) > 0]).compact()
    assume(not components(len(half.positions), *half.edges.ends.T).any() and np.abs(heights).min() > 0.02)
    lump = Part.of(half)
    assert topology(mesh, heights > 0) == (lump.handles, lump.openings)


@settings(max_examples=4)
@given(st.sampled_from([BAR, FRAME]), st.integers(0, 1000))
def test_some_start_wraps_a_slanted_block_shape_exactly_and_none_is_inside_out(cells, seed):
    slant = np.eye(3) + np.random.default_rng(seed).uniform(-0.1, 0.1, (3, 3))
    (part,) = parts_of(blocks(cells) @ slant / 4).kept
    outline = even_copy(part.mesh)
    assert volume(outline) == pytest.approx(volume(part.mesh))
    grids = [
        pick_grid(find_rings(outline, field, 160), (33, 33))
        for field in starting_fields(outline, part, "AUTO")
    ]
    shares = np.array([signed_volume(grid) for grid in grids]) / volume(part.mesh)
    assert shares.min() > 0.5
    assert np.abs(shares - 1).min() < 0.01
