import os
import stat
import struct
from pathlib import Path, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sculpt_addon.errors import FileError
from sculpt_addon.formats.batch import plan
from sculpt_addon.formats.files import identity, safe_stem
from sculpt_addon.formats.models import check_whole
from sculpt_addon.formats.writing import replacing, write_file


@given(st.one_of(st.text(), st.sampled_from(["..", "CON", "nul.txt", "a/../b", "C:\\x", "\u6728" * 200])))
def test_any_name_makes_one_plain_file_name(name):
    stem = safe_stem(name)
    assert PureWindowsPath(stem).parts == Path(stem).parts == (stem,)
    assert stem.split(".")[0].upper() not in ("", "CON", "NUL")
    assert len(stem.encode()) <= 151


def test_a_failed_write_keeps_the_old_file(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(ZeroDivisionError), replacing(tmp_path / "a") as scratch:
        scratch.write_text("new")
        raise ZeroDivisionError
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_folder_is_mirrored_and_no_two_inputs_share_an_output(tmp_path):
    for name in ("a.png", "A.TGA", "sub/a.png", "v1.2.png", "notes.txt", "._a.png", "out/old.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    jobs = plan(
        [tmp_path, tmp_path / "a.png"], [".png", ".tga"], tmp_path / "out", [".glb"], "", passed := {}
    )
    targets = [job.target.relative_to(tmp_path / "out").as_posix() for job in jobs]
    assert targets == ["A.glb", "a-2.glb", "sub/a.glb", "v1.2.glb"]
    assert sorted(path.name for paths in passed.values() for path in paths) == ["._a.png", "notes.txt"]


@pytest.mark.parametrize(
    ("inputs", "out", "ending", "cause"),
    [
        ("ab", "x.glb", "", "cannot all"),
        ("a", "x.fbx", "", "must end in"),
        ("a", "x.glb", ".obj", "does not end"),
    ],
)
def test_an_output_that_cannot_be_meant_is_refused(inputs, out, ending, cause):
    with pytest.raises(FileError, match=cause):
        plan([*map(Path, inputs)], [".png"], Path(out), [".glb", ".obj"], ending, {})


posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions and links")


@posix
def test_a_replaced_file_keeps_its_permissions_and_a_link_is_written_through(tmp_path):
    (tmp_path / "store").mkdir()
    real, link = tmp_path / "store/real", tmp_path / "link"
    link.symlink_to("store/real")
    write_file(link, b"first")
    real.chmod(0o604)
    os.utime(real, (0, 0))
    write_file(link, b"second")
    assert (link.is_symlink(), real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (
        True,
        b"second",
        0o604,
    )
    assert real.stat().st_mtime > 0 and identity(link) == identity(real)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["link", "real", "store"]


@posix
def test_what_is_no_ordinary_file_is_never_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "link").symlink_to("pipe")
    with pytest.raises(FileError, match="no ordinary file"):
        write_file(tmp_path / "link", b"new")


def test_one_file_that_cannot_be_replaced_keeps_all_the_old_ones(tmp_path):
    (tmp_path / "a.bin").write_text("old")
    (tmp_path / "a.mtl").mkdir()
    with pytest.raises(FileError, match=r"a\.mtl is a folder"), replacing(tmp_path / "a.obj") as scratch:
        for ending in ".bin", ".mtl", ".obj":
            scratch.with_suffix(ending).write_text("new")
    assert (tmp_path / "a.bin").read_text() == "old" and len([*tmp_path.iterdir()]) == 2


def test_a_protected_folder_is_refused_at_the_first_try(tmp_path, monkeypatch):
    tries = []

    def deny(path, *arguments, **options):
        tries.append(path)
        assert len(tries) == 1
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(os, "mkdir", deny)
    with pytest.raises(FileError, match=r"cannot be written \(Access is denied\)"):
        write_file(tmp_path / "a.png", b"new")


def test_a_pattern_finds_files_in_the_same_order_everywhere(tmp_path):
    for name in ("b[1].png", "B2.png", "a.png", "c.tga"):
        (tmp_path / name).touch()
    jobs = plan([tmp_path / "*.png", tmp_path / "b[1].*"], [".png"], tmp_path / "out", [".glb"], "", {})
    assert [job.source.name for job in jobs] == ["B2.png", "a.png", "b[1].png"]


WHOLE = {  # two triangles
    "a.obj": b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 3 2 1\n",
    "a.stl": bytes(80) + struct.pack("<I", 2) + bytes(100),
    "a.ply": b"ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty float x\nproperty uchar red\n"
    b"element face 2\nproperty list uchar uint vertex_indices\nend_header\n" + bytes(3 * 5 + 2 * 13),
}


@pytest.mark.parametrize("name", WHOLE)
def test_a_model_that_was_cut_anywhere_is_noticed(tmp_path, name):
    (path := tmp_path / name).write_bytes(WHOLE[name])
    check_whole(path, 2, 6)
    assert path.read_bytes() == WHOLE[name]
    for length in range(len(WHOLE[name])):
        path.write_bytes(WHOLE[name][:length])
        with pytest.raises(OSError, match="cut short"):
            check_whole(path, 2, 6)
