import contextlib
import gzip
import struct
import tarfile
import tracemalloc
import zlib
from uuid import UUID

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sculpt_addon.errors import FileError, LimitError, PrimwrightError
from sculpt_addon.formats.linkset import limits
from sculpt_addon.formats.linkset.mesh_asset import read_mesh_asset
from sculpt_addon.formats.linkset.readers import read_build
from tests.formats.linkset.test_reading import viewer_prim
from tests.linkset_files import MAP, binary, group, mesh_asset, oar, part, sculpt_block, tar

OBJECT = group(part(), part(link=2, ExtraParams=sculpt_block(MAP, 1)))
BACKUP = binary({"linkset": [[MAP]], "prim": {MAP: viewer_prim("texture", name="Box")}})
PLAIN = oar(OBJECT, OBJECT, zipped=False)
ZEROS = gzip.compress(bytes(8 << 20))  # gzip streams may follow one another


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("bad") / "build"

    def read(data, **options):
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return read_build(path, **options)

    return read


def header(name, size, kind=tarfile.REGTYPE):
    member = tarfile.TarInfo(name)
    member.size, member.type = size, kind
    return gzip.compress(member.tobuf(tarfile.GNU_FORMAT))


@pytest.mark.parametrize(
    "data", [oar(OBJECT), zlib.compress(BACKUP), OBJECT.encode()], ids=["oar", "oxp", "xml"]
)
def test_every_cut_is_refused(read, data):
    for length in [*range(0, len(data), 13), len(data) - 1]:
        with pytest.raises(FileError):
            read(data[:length])


def test_a_plain_tar_cut_between_files_is_refused(read):
    for length in range(512, len(PLAIN.rstrip(b"\0")) + 512, 512):
        with pytest.raises(FileError, match="cut short"):
            read(PLAIN[:length])


@pytest.mark.parametrize("filling", [b"\0", b"x"])
def test_a_damaged_header_is_not_taken_for_the_end(read, filling):
    at = PLAIN.index(b"objects/1.xml")
    with pytest.raises(FileError, match="damaged"):
        read(PLAIN[:at] + filling * 512 + PLAIN[at + 512 :])


def test_the_checksum_is_checked(read):
    with pytest.raises(FileError, match="CRC"):
        read(gzip.compress(PLAIN, 0).replace(b"<X>10", b"<X>11"))


def test_a_damaged_object_is_named_and_can_be_skipped(read):
    data = oar(OBJECT, OBJECT[:-30])
    with pytest.raises(FileError, match=r"objects/1\.xml.*Skip Damaged"):
        read(data)
    build = read(data, skip_damaged=True)
    assert (build.prim_count, build.summary.lines()) == (2, ["Damaged files, left out (1): 1.xml"])


BOMBS = {
    "one member": lambda: header("objects/a.xml", 4 << 30) + ZEROS * 512,
    "many assets": lambda: b"".join(
        header(f"assets/{UUID(int=n)}_texture.jp2", 8 << 20) + ZEROS for n in range(500)
    ),
    "large assets": lambda: b"".join(
        header(f"assets/{UUID(int=n)}_texture.jp2", 64 << 20) + ZEROS * 8 for n in range(9)
    ),
    "terrain": lambda: b"".join(header(f"regions/{n}/terrains/a.r32", 8 << 20) + ZEROS for n in range(500)),
    "unread members": lambda: (header("junk", 8 << 20) + ZEROS) * 500,
    "long name": lambda: header("name", 4 << 30, tarfile.GNUTYPE_LONGNAME) + ZEROS * 512,
    "padding": lambda: oar(OBJECT) + ZEROS * 512,
    "backup": lambda: zlib.compress(bytes(100 << 20)),
    "values": lambda: zlib.compress(b"[" + struct.pack(">i", 1 << 20) + b"!" * (1 << 20) + b"]"),
    "nested xml": lambda: "<scene>" + "<a>" * 2_000_000,
    "nested llsd xml": lambda: "<llsd>" + "<array>" * 1000 + "</array>" * 1000 + "</llsd>",
    "nested object": lambda: oar("<SceneObjectGroup>" * 100_000),
    "flat xml": lambda: "<scene>" + "<a/>" * 11_000_000,
}


@pytest.mark.parametrize("name", BOMBS)
def test_bombs_are_refused_in_little_memory(read, name, monkeypatch):
    monkeypatch.setattr(limits, "MAX_VALUES", 10_000)  # tracing makes each value slow
    data = BOMBS[name]()
    tracemalloc.start()
    try:
        with pytest.raises(LimitError):
            read(data)
        assert tracemalloc.get_traced_memory()[1] < 300 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zlib.compress(b"[\0\0\0\1" * 100_000), "nested"),
        ('<!DOCTYPE scene [<!ENTITY a "aaaa">]><scene>&a;</scene>', "DOCTYPE"),
        ("<html></html>", "<html>, not a build"),
        ("<llsd><array/></llsd>", "not a backup"),
        (b"PK\3\4", "zip"),
        (tar({"notes.txt": "hello"}), "neither a region nor an inventory"),
        (group(part("Caf\xe9")).encode("latin-1"), "not UTF-8"),
        (group(part(PathSkew="much")), "damaged value"),
        (group(part("Lid", TextureEntry="AAAA")), "'Lid': its face settings are cut short"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_cause_is_named(read, data, cause):
    with pytest.raises(FileError, match=cause):
        read(data)


def test_too_many_prims(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PRIMS", 3)
    with pytest.raises(LimitError, match="limit of 3"):
        read(oar(OBJECT, OBJECT))


@settings(max_examples=100)
@given(st.lists(st.tuples(st.floats(0, 0.999), st.integers(0, 255)), min_size=1, max_size=3))
def test_changed_bytes_raise_only_our_errors(read, changes):
    def changed(data):
        data = bytearray(data)
        for share, value in changes:
            data[int(share * len(data))] = value
        return bytes(data)

    for data in (
        changed(OBJECT.encode()),
        zlib.compress(changed(BACKUP)),
        changed(PLAIN[:4096]) + PLAIN[4096:],
    ):
        with contextlib.suppress(PrimwrightError):
            assert read(data).prim_count <= 4
    with contextlib.suppress(PrimwrightError):
        assert read_mesh_asset(changed(mesh_asset()), "HIGH")[1] == 2
