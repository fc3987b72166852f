import io
import math
import re
import struct
from base64 import b64decode
from pathlib import Path
from uuid import UUID

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from sculpt_addon.formats.images import encode_image
from sculpt_addon.formats.linkset import writers
from sculpt_addon.formats.linkset.documents import document_bytes, parse_document
from sculpt_addon.formats.linkset.extra_params import Params, read_extra_params, write_extra_params
from sculpt_addon.formats.linkset.model import Asset, Build, Flexi, Linkset, Part, Region, Sculpt
from sculpt_addon.formats.linkset.packed_volume import ELEMENTS, pack_volume, unpack_volume
from sculpt_addon.formats.linkset.readers import read_build
from sculpt_addon.formats.linkset.texture_entry import read_faces, write_faces
from sculpt_addon.geometry.prim.face_settings import FaceSettings
from tests.linkset_files import MAP, TEXTURE, entry, members_of, noise, stored_faces, stored_groups


@given(st.data())
def test_every_stored_shape_value_comes_back(data):
    def stored(name):
        if name.endswith(("End", "Hollow")) or name in ("PathBegin", "ProfileBegin"):
            return st.integers(0, 65535)
        return st.integers(0, 255) if re.search("Curve|Scale|Shear|Revol", name) else st.integers(-128, 127)

    values = {name: data.draw(stored(name)) for name in ELEMENTS}
    assert pack_volume(unpack_volume(values)) == values


@given(st.lists(st.binary(min_size=22, max_size=22), min_size=9, max_size=9))
def test_every_stored_face_value_comes_back(rows):
    faces = []
    for row in rows:
        u, v, turn = struct.unpack("<3h", row[:6])
        repeats = struct.pack("<f", u / 7), struct.pack("<f", v / 7)
        offsets = (struct.pack("<h", max(value, -32767)) for value in (u, v))
        fields = [
            row[6:],
            row[:4],
            *repeats,
            *offsets,
            struct.pack("<h", turn),
            row[6:7],
            row[7:8],
            row[8:9],
            row[:16],
        ]
        faces.append(read_faces(b"\0".join(fields))[0])
        assert write_faces(faces[-1:]) == b"\0".join(fields)
    assert read_faces(write_faces(faces)) == tuple(faces)


def test_an_edit_keeps_the_faces_that_the_shape_lacks():
    original = b64decode(entry(exceptions=b"\x82\x00\x00\xff\xff\x00"))
    faces = read_faces(write_faces([FaceSettings(glow=1)], original))
    assert (faces[0].glow, faces[7].texture_id, faces[8].color) == (1, TEXTURE, (1, 0, 0))


def test_extra_params_keep_the_blocks_that_we_do_not_read():
    probe = b"\x90\0\x10\0\0\0" + bytes(range(16))
    flexi = Flexi(softness=2, gravity=-0.2, drag=4.5, wind=2, tension=9.5, force=(1, 0, 0))
    data = write_extra_params(Params(flexi=flexi), original=b"\1" + probe)
    assert data == b"\2\x10\0\x10\0\0\0" + bytes([128 + 95, 45, 98, 20]) + struct.pack("<3f", 1, 0, 0) + probe
    assert read_extra_params(data) == Params(flexi=flexi)


def test_faces_as_another_reader_sees_them(tmp_path):
    faces = (
        FaceSettings(texture_id=TEXTURE, color=(1, 0, 0), rotation=2.5 * math.pi, shiny=3, fullbright=True),
        FaceSettings(mapping="PLANAR", offset=(1, -1)),
    )
    writers.write_build(Build([Linkset((Part("Box", faces=faces),))]), tmp_path / "box.xml")
    first, second, *_ = stored_faces(stored_groups(tmp_path / "box.xml")[0][0])
    assert (first[0], first[1], first[6], first[7]) == (
        UUID(TEXTURE).bytes,
        b"\0\xff\xff\0",
        b"\0\x20",
        b"\xe0",
    )
    assert (second[4], second[5], second[8]) == (b"\xff\x7f", b"\x01\x80", b"\2")


@given(
    st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\ufffe\uffff"))
    | st.just("../../x\r\n]]>")
)
def test_names_stay_text(tmp_path_factory, name):
    path = tmp_path_factory.mktemp("names") / "a.oar"
    writers.write_build(Build([Linkset((Part(name, description=name),))]), path)
    ((element,),) = stored_groups(path)
    assert (
        element.findtext("Name")
        == element.findtext("Description")
        == re.sub("[\0-\x08\x0b\x0c\x0e-\x1f]", "\ufffd", name)
    )
    assert all(re.fullmatch(r"archive\.xml|objects/[ -.0-~]+", member) for member in members_of(path))


@pytest.mark.parametrize("side", [4, 64, 256])
def test_sculpt_maps_are_stored_without_loss(tmp_path, side):
    build = Build([Linkset((Part("Rock", sculpt=Sculpt(MAP, 1)),))], {MAP: Asset(encode_image(noise(side)))})
    writers.write_build(build, tmp_path / "a.oar")
    data = members_of(tmp_path / "a.oar")[f"assets/{MAP}_texture.jp2"]
    assert data.startswith(b"\xff\x4f\xff\x51")
    assert np.array_equal(np.asarray(Image.open(io.BytesIO(data)))[::-1], noise(side))


def test_several_regions(tmp_path):
    regions = [
        Region("A", (0, 0), (512, 512), b"a", water_height=3),
        Region("B", (512, 256), (256, 256), b"b", water_height=4),
    ]
    linksets = [
        Linkset((Part(name),), place)
        for name, place in (("In A", (300, 9, 9)), ("In B", (520, 260, 9)), ("Out", (-5, 9, 9)))
    ]
    build = Build(linksets, regions=regions)
    writers.write_build(build, tmp_path / "a.oar")
    assert any(
        name.startswith("regions/3_2_B/objects/In B_008-004-009") for name in members_of(tmp_path / "a.oar")
    )
    assert build.summary.lines()[0].endswith("(1): Out")
    back = read_build(tmp_path / "a.oar")
    assert back.regions == regions
    assert {(one.name, one.position) for one in back.linksets} == {
        (one.name, one.position) for one in linksets
    }


@pytest.mark.parametrize("count", [0, 1, 2])
def test_a_simulator_finds_space_between_the_elements_of_its_settings(tmp_path, count):
    regions = [Region(f"R{n}", (256 * n, 0), (256, 256), b"a", water_height=3) for n in range(count)]
    writers.write_build(Build([Linkset((Part("Box"),))], regions=regions), tmp_path / "a.oar")
    for path in (tmp_path / "a.oar", Path(__file__).parents[3] / "examples/island.oar"):
        documents = [
            data for name, data in members_of(path).items() if re.search(r"archive\.xml|settings/", name)
        ]
        assert documents and not any(b"><" in data for data in documents)


def test_doubled_prefixes_are_mended_only_in_tags():
    root = parse_document(b'<a xmlns:xmlns:xmlns:xsi="u"><b>say xmlns:xmlns:x="1"</b></a>')
    assert root.findtext("b") == 'say xmlns:xmlns:x="1"'


@given(st.text(st.characters(exclude_categories=["Co"], exclude_characters="<&>"), min_size=1))
def test_an_exact_document_gives_back_any_character(text):
    spelled = "".join(f"&#x{ord(character):X};" for character in text)
    written = document_bytes(parse_document(f"<a>{spelled}</a>".encode(), exact=True)).decode()[3:-4]
    assert re.sub(r"&#(x?)(\w+);", lambda it: chr(int(it[2], 16 if it[1] else 10)), written) == text
