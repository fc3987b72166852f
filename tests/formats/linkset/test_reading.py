import json
import zlib
from uuid import UUID

import llsd
import numpy as np
import pytest

from sculpt_addon.formats.linkset import limits, readers
from sculpt_addon.formats.linkset.mesh_asset import read_mesh_asset
from sculpt_addon.formats.linkset.model import PLYWOOD, Flexi, Sculpt
from sculpt_addon.formats.linkset.readers import read_build
from tests.linkset_files import CONTROL, MAP, TEXTURE, binary, entry, group, mesh_asset, oar, part, tar

NAME = "Café «Ærø»"
HUT = group(
    part(NAME, 1), part("Third", 3, at=(0, 0, 0), offset=(0, 0, 2)), part("Second", 2, PathShearY=211)
)


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setattr(readers, "uuid4", lambda: UUID(int=0))  # so that two readings can be equal

    def read(data):
        (tmp_path / "build").write_bytes(data.encode() if isinstance(data, str) else data)
        return read_build(tmp_path / "build")

    return read


def test_samples_have_the_expected_counts(samples):
    files = {
        name: facts
        for name, facts in json.loads((samples / "expected.json").read_text("utf-8"))["linksets"].items()
        if "prims" in facts
    }
    assert len(files) >= 20
    for name, facts in files.items():
        build = read_build(samples / name)
        parts = [part for linkset in build.linksets for part in linkset.parts]
        sculpts = [part.sculpt for part in parts if part.sculpt]
        found = {
            "objects": len(build.linksets),
            "prims": len(parts),
            "sculpts": sum(not sculpt.is_mesh for sculpt in sculpts),
            "mesh_prims": sum(sculpt.is_mesh for sculpt in sculpts),
            "distinct_sculpt_maps": len({sculpt.asset for sculpt in sculpts if not sculpt.is_mesh}),
            "flexi_prims": sum(part.flexi is not None for part in parts),
            "largest_linkset": max((len(linkset.parts) for linkset in build.linksets), default=0),
            "texture_assets": sum(not asset.is_mesh for asset in build.assets.values()),
            "mesh_assets": sum(asset.is_mesh for asset in build.assets.values()),
            "water_height": build.regions and build.regions[0].water_height,
        }
        assert found == found | {key: facts[key] for key in found if key in facts}, name


def test_parts_come_in_link_order(read):
    (hut,) = read(oar(HUT)).linksets
    assert [part.name for part in hut.parts] == [NAME, "Second", "Third"]
    assert (hut.position, hut.parts[0].position, hut.parts[2].position) == (
        (10, 20, 30),
        (0, 0, 0),
        (0, 0, 2),
    )
    assert hut.parts[1].volume.shear_y == -0.45


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("declared", "encoding"),
    [
        *(
            ("", encoding)
            for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32")
        ),
        *(("utf-16", encoding) for encoding in ("utf-8", "utf-16")),
        ("utf-8", "utf-16"),
        ("ISO-8859-1", "latin-1"),
        ("ISO-8859-1", "utf-8-sig"),
        ("windows-1252", "cp1252"),
    ],
)
def test_encodings_and_line_ends_change_nothing(read, declared, encoding, line_end):
    text = (declared and f'<?xml version="1.0" encoding="{declared}"?>') + f"\n{HUT}\n\0"
    assert read(text.replace("\n", line_end).encode(encoding)).linksets == read(HUT).linksets


def test_names_stay_text(read):
    build = read(group(part("a&#x0;b\x01 &quot;&lt;/Name&gt;/..\\ 日本語 &#x1F600; &amp;#0;")))
    assert build.linksets[0].name == 'a\ufffdb\ufffd "</Name>/..\\ 日本語 😀 &#0;'


def test_both_flavours_and_decimal_commas_agree(read):
    inventory = group(f"<RootPart>{part(size=('0,5', 1, 1))}</RootPart>", f"<Part>{part(link=2)}</Part>")
    assert read(inventory).linksets == read(group(part(size=(0.5, 1, 1)), part(link=2))).linksets


def test_a_scene_keeps_its_places_and_a_coalesced_object_its_offsets(read):
    assert read(f"<scene>{HUT}</scene>").linksets[0].position == (10, 20, 30)
    groups = [group(part(), attributes=f' offsetx="{x}" offsety="1" offsetz="0"') for x in (1, 4)]
    build = read(f"<CoalescedObject>{''.join(groups)}</CoalescedObject>")
    assert [linkset.position for linkset in build.linksets] == [(0, 0, 0), (3, 0, 0)]


def test_face_masks_of_two_bytes(read):
    build = read(group(part(TextureEntry=entry(exceptions=b"\x82\x01\x00\xff\xff\x33", media=3))))
    faces = build.linksets[0].parts[0].faces
    assert [number for number, face in enumerate(faces) if face.color == (1, 0, 0)] == [0, 8]
    assert (faces[8].alpha, faces[1].alpha, faces[1].mapping, faces[1].media) == (0.8, 1, "PLANAR", 1)


def test_places_that_are_not_numbers_are_reset(read):
    build = read(oar(group(part(at=("NaN", 0, 0), turn=(0, 0, 0, 0), size=("Infinity", 1, 1)))))
    (linkset,) = build.linksets
    assert (linkset.position, linkset.rotation, linkset.parts[0].size) == (
        (0, 0, 0),
        (0, 0, 0, 1),
        (0.5,) * 3,
    )
    assert "not numbers" in build.summary.lines()[0]


def test_archives_packed_in_other_ways(read):
    by_hand = {
        "./isle/objects/._a.xml": b"\0\5",
        "./isle/objects/.DS_Store": b"\0",
        "./isle/objects/a/b.xml": HUT,
    }
    for data in (oar(HUT, zipped=False), tar(by_hand | {"./isle/archive.xml": CONTROL.format("")})):
        assert read(data).linksets == read(oar(HUT)).linksets


@pytest.mark.parametrize(
    ("side", "row", "east"),
    [(256, "{}<region/>{}", 512), (512, "{}<region/>{}", 512), (512, "{}{}", 512), (256, "{}{}", 256)],
)
def test_regions_lie_on_their_grid(read, side, row, east):
    west_region, east_region = (
        f"<region><dir>{name}</dir><size_in_meters>{side},{side}</size_in_meters></region>" for name in "we"
    )
    control = CONTROL.format(f"<regions><row>{row.format(west_region, east_region)}</row></regions>")
    build = read(
        tar({"regions/w/objects/a.xml": HUT, "regions/e/objects/a.xml": HUT, "archive.xml": control})
    )
    assert [region.corner for region in build.regions] == [(0, 0), (east, 0)]
    assert [linkset.position for linkset in build.linksets] == [(10, 20, 30), (east + 10, 20, 30)]


def test_a_regions_object_assets_stay_hidden(read):
    members = {
        f"assets/{MAP}_object.xml": HUT,
        f"assets/{TEXTURE}_object.xml": "<cut",
        "objects/a.xml": group(part()),
    }
    assert read(tar(members | {"archive.xml": CONTROL.format("")})).prim_count == 1


def test_inventory_items_do_not_overlap(read):
    quarter = (0, 0, 0.5**0.5, 0.5**0.5)
    items = {
        f"assets/{UUID(int=n)}_object.xml": group(part(f"{n}", size=(n, 1, 2), turn=quarter))
        for n in range(1, 9)
    }
    linksets = read(tar({"archive.xml": CONTROL.format("")} | items)).linksets
    centres = np.array([linkset.position for linkset in linksets])
    halves = np.array([(0.5, n / 2, 1) for n in range(1, 9)])
    overlaps = (np.abs(centres[:, None] - centres) < halves[:, None] + halves).all(axis=2)
    assert (overlaps == np.eye(8)).all()
    assert np.allclose(centres[:, 2], 1)


def viewer_prim(faces_key, **more):
    path = dict.fromkeys(
        ("begin", "shear_x", "shear_y", "twist_begin", "radius_offset", "taper_x", "taper_y", "skew"), 0.0
    )
    path |= {
        "curve": 32,
        "end": 1.0,
        "scale_x": 1.0,
        "scale_y": 0.25,
        "twist": -0.30000001,
        "revolutions": 1.0,
    }
    face = {
        "imageid": UUID(TEXTURE),
        "colors": [1.0, 0.5, 0.0, 1.0],
        "scales": 2.0,
        "scalet": -1.0,
        "offsets": 0.0,
    }
    face |= {"offsett": 0.5, "imagerot": 1.0, "bump": 0x85, "fullbright": 1, "media_flags": 2, "glow": 0.2}
    volume = {"path": path, "profile": {"curve": 0x21, "begin": 0.0, "end": 1.0, "hollow": 0.5}}
    return {
        "position": [1.0, 2.0, 3.0],
        "rotation": [0.0, 0.0, 0.0, 1.0],
        "scale": [1.0, 2.0, 3.0],
        "volume": volume,
        faces_key: [face],
        **more,
    }


def test_viewer_backups_of_all_three_kinds(read):
    flexible = {
        "simulate_lod": 1,
        "tension": 2.0,
        "air_friction": 3.0,
        "gravity": 4.0,
        "wind_sensitivity": 5.0,
        "user_force": [6.0, 7.0, 8.0],
    }
    extra = {
        "name": "Leaf",
        "parent": "1",
        "sculpt": {"texture": UUID(MAP), "type": 0x83},
        "flexible": flexible,
    }
    root, leaf = viewer_prim("textures", name="Root"), viewer_prim("textures", **extra)
    prims = {MAP: viewer_prim("texture", name="Root"), TEXTURE: viewer_prim("texture", **extra)}
    files = [
        zlib.compress(binary({"linkset": [[UUID(MAP), UUID(TEXTURE)]], "prim": prims})),
        llsd.format_pretty_xml({"Objects": [{"Object": [root, leaf], "ObjectPos": [0.0, 0.0, 0.0]}]}),
        llsd.format_xml({"data": [{"root_position": [9.0, 9.0, 9.0], "group_body": {"0": leaf, "1": root}}]}),
    ]
    for data in files:
        (linkset,) = read(data).linksets
        child = linkset.parts[1]
        assert (linkset.name, linkset.position, child.position) == ("Root", (0, 0, 0), (1, 2, 3))
        assert (child.sculpt, child.flexi) == (Sculpt(MAP, 0x83), Flexi(1, 4, 3, 5, 2, (6, 7, 8)))
        assert (child.volume.twist_end, child.volume.hole, child.volume.scale_y) == (-0.3, 0x20, 0.25)
        face = child.faces[0]
        assert (face.bump, face.shiny, face.fullbright, face.mapping, face.repeats) == (
            5,
            2,
            True,
            "PLANAR",
            (2, -1),
        )


def test_a_prim_that_the_viewer_withheld_is_plywood(read):
    build = read(zlib.compress(binary({"linkset": [[MAP]], "prim": {MAP: viewer_prim("other")}})))
    assert build.linksets[0].parts[0].faces[5].texture_id == PLYWOOD
    assert "not allowed" in build.summary.lines()[0]


def test_flat_terrain_is_no_bomb(read, monkeypatch):
    monkeypatch.setattr(limits, "ALLOWANCE_BYTES", 1 << 20)
    side = 2048
    data = tar({"terrains/Sea.r32": bytes(4 * side * side)})
    assert len(read(data).regions[0].terrain) == 4 * side * side


@pytest.mark.parametrize(("mirror", "invert"), [(False, False), (True, False), (False, True), (True, True)])
def test_mesh_assets(mirror, invert):
    surface, count = read_mesh_asset(mesh_asset(), "LOW", mirror, invert)
    a, b, c = corners = surface.positions[surface.corners]
    assert (count, surface.face_numbers.tolist()) == (2, [1])
    assert corners[surface.uvs[:, 0] == 2].tolist() == [[-0.5 if mirror else 0.5, -0.5, 0]]
    assert np.cross(b - a, c - a)[2] == (-0.75 if invert else 0.75)
    assert np.allclose(surface.normals, (0, 0, -1 if invert else 1), atol=1e-4)
