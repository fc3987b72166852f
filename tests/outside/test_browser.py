"""The viewer in three.js and headless Chromium, judged by its pixels."""

import subprocess

import numpy as np
import pytest
from PIL import Image

from scripts import viewer
from scripts.host import chosen_blender
from tests.outside.judges import require

RIGHT = "</script><b>right"
# Where the page shows the tiles, as (x, y).
TILES = {"left": (220, 380), RIGHT: (380, 380), "textured": (220, 220), "Corner": (440, 150)}


@pytest.fixture(scope="module")
def page():
    require("chromium")
    return viewer.build_page()


def pixels(path):
    return np.asarray(Image.open(path).convert("RGB"), int)


def at(picture, place):
    return picture[place[1], place[0]]


def is_mostly(channel, color):
    return color[channel] > np.delete(color, channel).max() + 50


def test_the_module():
    require()
    viewer.run_tool("node", "--test", "test/parts.test.js")


def test_the_page_carries_the_licence_of_three_js(page):
    assert (viewer.VIEWER / "node_modules/three/LICENSE").read_text("utf-8") in page.read_text("utf-8")


def test_a_preview_from_blender_recolours_one_part_at_a_time(page, tmp_path):
    preview = tmp_path / "preview.html"
    subprocess.run(chosen_blender().module_command("tests.outside.make_preview", [str(preview)]), check=True)
    shots = [tmp_path / f"{name}.png" for name in ("before", "one", "more", "reset", "orbited")]
    _, names, found, _, _, _, palette, *_ = viewer.drive(
        preview,
        ("opened",),
        ("parts",),
        ("click", *TILES[RIGHT]),
        ("photograph", shots[0]),
        ("tint", "left", "#ff0000"),
        ("photograph", shots[1]),
        ("copy",),
        ("paste", {"textured": ["#00ff00", 1], "Corner": ["#0000ff", 1]}),
        ("photograph", shots[2]),
        ("press", "Reset all"),
        ("photograph", shots[3]),
        ("orbit", 60),
        ("photograph", shots[4]),
    )
    assert names == [RIGHT, "left", "textured", "Corner"]
    assert found == f"That is {RIGHT}."
    assert palette == {"left": ["#ff0000", 1]}
    before, one, more, reset, orbited = map(pixels, shots)
    assert is_mostly(0, at(one, TILES["left"])) and not is_mostly(0, at(before, TILES["left"]))
    assert is_mostly(1, at(more, TILES["textured"])) and is_mostly(2, at(more, TILES["Corner"]))
    for picture, untouched in ((one, [RIGHT, "textured", "Corner"]), (more, ["left", RIGHT])):
        for name in untouched:
            assert np.abs(at(picture, TILES[name]) - at(before, TILES[name])).max() <= 1
    assert np.abs(reset - before).max() <= 1
    assert np.abs(orbited - before).max() > 50


def test_the_relm_avatar_recolours_and_walks(page, samples, tmp_path):
    chest, belly = (300, 205), (300, 255)
    shots = [tmp_path / f"{name}.png" for name in ("before", "after", "walking")]
    _, names, on_chest, on_belly, *_ = viewer.drive(
        page,
        ("drop", samples / "gltf/relm-avatars.glb"),
        ("parts",),
        ("click", *chest),
        ("click", *belly),
        ("photograph", shots[0]),
        ("tint", "top-01", "#0000ff"),
        ("photograph", shots[1]),
        ("play", "walking"),
        ("press", "Pause"),
        ("photograph", shots[2]),
    )
    assert len(names) == 15
    assert (on_chest, on_belly) == ("That is top-01.", "That is top-02.")
    before, after, walking = map(pixels, shots)
    assert is_mostly(2, at(after, chest)) and not is_mostly(2, at(before, chest))
    assert np.abs(at(after, belly) - at(before, belly)).max() <= 1
    assert (np.abs(walking - after).max(axis=2) > 50).mean() > 0.01


def test_files_that_cannot_be_shown_get_their_cause(page, tmp_path):
    start = '{"asset": {"version": "2.0"}'
    files = {
        "junk.glb": ("no model at all", "not a glTF model"),
        "draco.gltf": (start + ', "extensionsUsed": ["KHR_draco_mesh_compression"]}', "compressed"),
        "empty.gltf": (start + "}", "no scene"),
        "bare.gltf": (start + ', "scenes": [{}]}', "no parts"),
    }
    for name, (text, _) in files.items():
        (tmp_path / name).write_text(text)
    messages = viewer.drive(page, *(("drop", tmp_path / name) for name in files))
    for message, (_, cause) in zip(messages, files.values(), strict=True):
        assert cause in message
