from pathlib import Path, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sculpt_addon.errors import FileError
from sculpt_addon.formats.batch import plan
from sculpt_addon.formats.files import replacing, safe_stem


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
    jobs = plan([tmp_path, tmp_path / "a.png"], [".png", ".tga"], tmp_path / "out", [".glb"], "")
    targets = [job.target.relative_to(tmp_path / "out").as_posix() for job in jobs]
    assert targets == ["A.glb", "a-2.glb", "sub/a.glb", "v1.2.glb"]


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
        plan([*map(Path, inputs)], [".png"], Path(out), [".glb", ".obj"], ending)
