import tarfile

import numpy as np
import pytest

from sculpt_addon.formats.linkset.mesh_asset import read_contents
from sculpt_addon.formats.linkset.mesh_writer import volume_for, write_mesh_asset
from sculpt_addon.formats.linkset.packed_volume import pack_volume
from sculpt_addon.geometry.lean.triangles import Triangles
from sculpt_addon.geometry.prim.volume import CIRCLE, Volume
from sculpt_addon.geometry.upload.model import Upload
from sculpt_addon.geometry.upload.physics import box_round, given_shape
from tests.made_triangles import placed_prim, random_turn
from tests.uploader import MeshAsset, areas, corners_of

CAN = placed_prim(Volume(CIRCLE), (4, 1, 0.5), (7, 8, 9), random_turn(2))


def test_an_independent_reader_finds_the_same_triangles():
    CAN.uvs[:] = CAN.uvs * 5 - 2
    upload = Upload((CAN, CAN[CAN.looks == 1], CAN, CAN), "BOX", box_round(CAN))
    asset = MeshAsset(write_mesh_asset(upload, 4), CAN.size)
    assert [[face is not None for face in level] for level in asset.levels[:2]] == [
        [1, 1, 1, 0],
        [0, 1, 0, 0],
    ]
    for number, face in enumerate(asset.levels[0][:3]):
        own = CAN[CAN.looks == number]
        assert face.corners == pytest.approx(own.positions - upload.middle, abs=1e-4)
        assert face.normals == pytest.approx(own.normals, abs=5e-3)
        assert face.uvs == pytest.approx(own.uvs, abs=2e-4)
    assert np.abs(asset.outer) == pytest.approx(np.tile(CAN.size / 2, (8, 1)), abs=1e-4)


@pytest.mark.parametrize(
    ("kind", "hulls", "weight"), [("HULL", 1, 0.04 * 9), ("HULLS", 2, 0.04 * 18), ("MESH", 0, None)]
)
def test_the_physics_blocks_and_their_weights(kind, hulls, weight):
    high = Triangles.joined([placed_prim(Volume(), at=(3 * n, 0, 0), piece=n, look=0) for n in range(2)])
    upload = Upload((high,) * 4, kind, given_shape(kind, high, high))
    data = write_mesh_asset(upload, 1)
    asset, impact = MeshAsset(data, high.size), read_contents(data).impact(high.size, "PRIM")
    assert len(asset.hulls) == hulls and impact.is_estimate == (kind == "MESH")
    assert impact.download == pytest.approx(asset.download_weight())
    if weight:
        assert impact.physics == pytest.approx(weight) and not asset.physics_mesh
    else:
        assert areas(corners_of(asset.physics_mesh)).sum() == pytest.approx(12, abs=0.01)


@pytest.mark.parametrize(
    ("count", "stored"),
    {
        1: (48, 32, 150, 0, 0),
        2: (48, 32, 150, 27500, 0),
        3: (48, 16, 100, 0, 0),
        4: (48, 16, 100, 27500, 0),
        5: (51, 16, 100, 0, 0),
        6: (49, 16, 100, 0, 0),
        7: (49, 16, 100, 27500, 0),
        8: (49, 16, 100, 0, 9375),
    }.items(),
)
def test_the_hidden_shape_is_the_one_that_opensimulator_gives_an_upload(count, stored):
    packed = pack_volume(volume_for(count))
    assert (
        tuple(
            packed[name]
            for name in ("ProfileCurve", "PathCurve", "PathScaleY", "ProfileHollow", "ProfileBegin")
        )
        == stored
    )


def test_real_uploads_are_weighed(samples):
    with tarfile.open(samples / "linksets/iar/ElfEars.iar") as archive:
        assets = [archive.extractfile(each).read() for each in archive if each.name.endswith(".llmesh")]
    assert len(assets) == 2
    for data in assets:
        asset, impact = MeshAsset(data, (2, 3, 1)), read_contents(data).impact((2, 3, 1), "CONVEX")
        assert impact[:2] == pytest.approx((asset.download_weight(), 0.04 * (len(asset.outer) + 1)))
