"""A batch replaces only what it may, says all that it knows, and can be resumed."""

import json
import os
import shutil
import signal
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from scripts.host import ROOT
from tests.outside.command_line import MAPS, listing


def results(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def contents(folder):
    return {name: (folder / name).read_bytes() for name in listing(folder)}


@pytest.mark.skipif(os.name == "nt", reason="limits the size of files as POSIX does")
@pytest.mark.parametrize("name", ["a.obj", "a.stl", "a.ply", "a.glb", "a.gltf", "a.blend"])
def test_a_model_that_cannot_be_written_whole_fails_with_a_line_and_keeps_the_old_file(run, tmp_path, name):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)  # or it would end some Blenders as they start

    (tmp_path / name).write_text("old")
    done = run("terrain", ROOT / "examples/island.png", "-o", name, code=1, preexec_fn=limit)
    (line,) = [line for line in done.stderr.splitlines() if "ftruncate" not in line]  # Blender 5.2's own
    assert (
        f"{name} cannot be written" in line
        and line.endswith("Make room on the disk")
        and "0 converted, 1 failed" in done.stdout
    )
    assert contents(tmp_path) == {name: b"old"}


def test_only_an_earlier_runs_files_and_named_ones_are_replaced(run, tmp_path):
    original = Path(shutil.copy(MAPS / "vase.png", tmp_path)).read_bytes()
    run("sculpt", ".", "-o", "./", "--lod", "low")
    run("sculpt", ".", "-o", "./", "--lod", "medium")
    assert "vase.png was left as it is" in run("bake", ".", "-o", "./", code=1).stderr
    assert (tmp_path / "vase.png").read_bytes() == original
    (tmp_path / "vase.glb").write_bytes(b"worked on")
    assert "has been changed since" in run("sculpt", ".", "-o", "./", code=1).stderr
    assert contents(tmp_path) == {"vase.glb": b"worked on", "vase.png": original}
    run("sculpt", ".", "-o", "./", "--overwrite")
    run("bake", "vase.glb", "-o", "vase.png", "--alpha", "clear")
    assert (tmp_path / "vase.png").read_bytes() != original


def test_naming_a_model_does_not_name_the_files_beside_it(run, tmp_path):
    (tmp_path / "a.mtl").write_text("mine")
    assert "a.mtl was left as it is" in run("prim", "box", "-o", "a.obj", code=1).stderr
    assert contents(tmp_path) == {"a.mtl": b"mine"}


def test_a_file_of_the_users_that_already_holds_the_result_stays_theirs(run, tmp_path):
    run("prim", "box", "-o", "first/", "--format", "stl")
    (tmp_path / "first").rename(tmp_path / "moved")
    run("prim", "box", "-o", "moved/", "--format", "stl")
    assert (
        "left as it is"
        in run("prim", "box", "--hollow", 0.5, "-o", "moved/", "--format", "stl", code=1).stderr
    )


def test_guesses_gaps_errors_and_files_passed_over_are_told(run, tmp_path):
    heights = np.random.default_rng(1).uniform(0, 20, (32, 32)).astype("<f4")
    heights[3, 4:9] = np.nan
    (tmp_path / "in").mkdir()
    heights.tofile(tmp_path / "in/land.r32")
    for name in "notes.txt", ".hidden.r32":
        (tmp_path / "in" / name).touch()
    said = run("terrain", "in", "-o", "out", "--max-error", 5).stdout
    for words in "read as", "5 samples with no data filled", "with an error of", "notes.txt", ".hidden.r32":
        assert words in said
    done = run("terrain", "in", "-o", "out", "--max-error", 5, "--json")
    (result,) = results(done)
    figures = result["figures"]
    assert (figures["columns"], figures["no_data"], figures["highest"]) == (32, 5, np.nanmax(heights))
    assert 0 < figures["error"] <= 5 and figures["triangles"] == figures["faces"] < 2 * 31 * 31
    assert "notes.txt" in done.stderr


def test_patterns_are_expanded_and_json_has_a_result_for_each_input(run, tmp_path):
    from PIL import Image

    Image.open(MAPS / "vase.png").save(tmp_path / "vase [木].bmp")
    (tmp_path / "bad.bmp").write_text("no picture")
    bad, vase, nothing = results(run("sculpt", "*.bmp", "*.tga", "-o", "out", "--json", code=1))
    assert (bad["input"], bad["status"], bad["outputs"]) == ("bad.bmp", "failed", [])
    assert "not a picture" in bad["errors"][0] and "no file matches" in nothing["errors"][0]
    assert (vase["status"], vase["outputs"]) == ("converted", [str(Path("out/vase [木].glb"))])
    assert vase["figures"]["is_guessed"] and "judged from the pixels" in vase["notes"][0]
    assert "vase [木].glb" in run("sculpt", "vase [木].*", "-o", "out").stdout


def test_jobs_give_the_files_and_the_report_of_one(run, tmp_path):
    (tmp_path / "in").mkdir()
    for number, path in enumerate(sorted(MAPS.iterdir()) * 2):
        shutil.copy(path, tmp_path / f"in/{number}.png")
    (tmp_path / "in/1.png").write_text("no picture")
    one = run("sculpt", "in", "-o", "out", "--mirror", "--json", code=1)
    (tmp_path / "out").rename(tmp_path / "one")
    three = run("sculpt", "in", "-o", "out", "--mirror", "--json", "--jobs", 3, code=1)
    assert results(three) == results(one) and len(results(one)) == 6
    assert contents(tmp_path / "out") == contents(tmp_path / "one")


@pytest.mark.skipif(sys.platform != "linux", reason="finds the worker in /proc")
def test_a_worker_that_dies_costs_one_input(run, tmp_path):
    import threading
    from contextlib import suppress

    def kill_the_worker():
        while not is_over.wait(0.05):
            for process in Path("/proc").glob("[0-9]*"):
                with suppress(OSError):
                    if (process / "cwd").resolve() == tmp_path and b"PRIMWRIGHT_WORKER" in (
                        process / "environ"
                    ).read_bytes():
                        return os.kill(int(process.name), 9)

    for number in range(4):
        shutil.copy(MAPS / "vase.png", tmp_path / f"{number}.png")
    is_over = threading.Event()
    threading.Thread(target=kill_the_worker).start()
    try:
        done = run("sculpt", ".", "-o", "out", "--jobs", 2, code=1)
    finally:
        is_over.set()
    assert "Blender stopped" in done.stderr and len(listing(tmp_path / "out")) == 3


def test_skip_unchanged_redoes_only_what_has_changed(run, tmp_path):
    def statuses(*options):
        done = run(
            "sculpt", "in", "-o", "out", "--texture", "skin.png", "--skip-unchanged", "--json", *options
        )
        return [result["status"] for result in results(done)]

    shutil.copytree(MAPS, tmp_path / "in")
    shutil.copy(MAPS / "vase.png", tmp_path / "skin.png")
    run("sculpt", "in", "-o", "out", "--texture", "skin.png")
    (tmp_path / "out/knot.glb").unlink()
    shutil.copy2(MAPS / "knot.png", tmp_path / "in/pumpkin.png")
    (tmp_path / "in/vase.png").touch()
    written = (tmp_path / "out/vase.glb").stat().st_mtime_ns
    assert statuses() == ["converted", "converted", "unchanged"]
    assert (tmp_path / "out/vase.glb").stat().st_mtime_ns == written
    shutil.copy(MAPS / "knot.png", tmp_path / "skin.png")
    assert statuses() == ["converted"] * 3 == statuses("--mirror")


def test_skip_unchanged_sees_the_files_that_a_model_names(run, tmp_path):
    run("sculpt", MAPS / "pumpkin.png", "-o", "a.gltf")
    run("bake", "a.gltf", "-o", "a.png")
    assert "(unchanged)" in run("bake", "a.gltf", "-o", "a.png", "--skip-unchanged").stdout
    (tmp_path / "a.bin").unlink()
    run("bake", "a.gltf", "-o", "a.png", "--skip-unchanged", code=1)


def test_a_texture_of_another_output_is_not_replaced(run, tmp_path):
    def convert(color, name, code=0):
        Image.new("RGB", (4, 4), color).save(tmp_path / "wood.png")
        run("sculpt", MAPS / "pumpkin.png", "--texture", "wood.png", "-o", name, code=code)
        return Image.open(tmp_path / "a_textures/wood.png").getpixel((0, 0))

    assert convert("red", "a.obj") == convert("blue", "a.gltf", code=1) == (255, 0, 0)
    assert convert("blue", "a.obj") == (0, 0, 255)
