"""The viewer's page in headless Chromium and Firefox, opened from a file and judged by its pixels."""

import base64
import io
import json
import os
import subprocess

import numpy as np
import pytest
from PIL import Image

from scripts import viewer
from scripts.host import chosen_blender
from tests.glb import Glb
from tests.outside.judges import gltf_errors, require
from tests.outside.optimisers.village import FIRS, write_merged

BROWSERS = os.environ.get("PRIMWRIGHT_BROWSERS", "chromium firefox-esr").split()
RED, GREEN, BLUE = range(3)
RIGHT = "</script><b>right"
# Places in the window, as (x, y).
TILES = {"left": (200, 380), RIGHT: (400, 400), "textured": (200, 180), "Corner": (530, 85)}
MIDDLE, NOTHING = (300, 300), (20, 300)
GALLERY_PALETTE = {
    "lower": ["#ff8000", 0.6],
    "top left": ["#00c0ff", 1],
    "Corner": ["#ff00ff", 0.9],
    "twin/lower": ["#ffff00", 1],
}


@pytest.fixture(scope="module")
def built():
    require()
    return viewer.build_page()


@pytest.fixture(scope="module")
def models(built, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    subprocess.run(chosen_blender().module_command("tests.outside.make_models", [str(folder)]), check=True)
    viewer.run_tool("node", "test/compress.js", folder)
    return folder


@pytest.fixture(scope="module", params=BROWSERS)
def browser(request, models):
    """The page is slow to start without a graphics card, so the tests share one: a preview from Blender."""
    require(request.param, *["Xvfb"] * (request.param != "chromium"))
    with viewer.open_browser(request.param) as browser:
        browser.visit(models / "preview.html")
        browser.opened()
        browser.preview_rows = browser.rows()
        yield browser


@pytest.fixture
def page(browser):
    browser.resize(*viewer.WINDOW)
    browser.click(*NOTHING)  # which takes the keyboard out of any box
    return browser


@pytest.fixture
def look(browser, tmp_path):
    def photograph():
        browser.photograph(tmp_path / "view.png")
        return pixels(tmp_path / "view.png")

    return photograph


def pixels(path):
    return np.asarray(Image.open(path).convert("RGB"), int)


def at(picture, place):
    return picture[place[1], place[0]]


def is_mostly(channel, colors):
    return colors[..., channel] > np.delete(colors, channel, -1).max(-1) + 50


def changed(first, second, least=8):
    """Which pixels differ."""
    return np.abs(first - second).max(-1) > least


def middle_of(mask):
    return tuple(int(np.median(axis)) for axis in np.nonzero(mask)[::-1])


def palette_of(page):
    return json.loads(page.text("#palette"))


@pytest.mark.parametrize("name", ["parts", "page"])
def test_what_needs_no_browser(name):
    require()
    viewer.run_tool("node", "--test", f"test/{name}.test.js")


def test_the_page_names_its_source_and_carries_its_libraries_licences(built):
    text = built.read_text("utf-8")
    assert "The readable source is the folder `viewer`" in text[:500]
    libraries = ["three/LICENSE", "three-mesh-bvh/LICENSE", "meshoptimizer/LICENSE.md"]
    for path in ["LICENSE", "page/draco-license.txt", *(f"node_modules/{name}" for name in libraries)]:
        assert (viewer.VIEWER / path).read_text("utf-8") in text


# Tints


def test_a_preview_from_blender_holds_the_selection_with_all_its_parts(browser):
    assert browser.preview_rows == [RIGHT, "left", "textured", "Corner"]


def test_one_part_is_recoloured_at_a_time(page, models, look):
    page.open(models / "tiles.glb")
    before = look()
    page.tint("left", "#ff0000")
    one = look()
    page.paste({"textured": ["#00ff00", 1], "Corner": ["#0000ff", 1]})
    more = look()
    assert is_mostly(RED, at(one, TILES["left"])) and not is_mostly(RED, at(before, TILES["left"]))
    assert is_mostly(GREEN, at(more, TILES["textured"])) and is_mostly(BLUE, at(more, TILES["Corner"]))
    for picture, untouched in ((one, [RIGHT, "textured", "Corner"]), (more, ["left", RIGHT])):
        assert not any(at(changed(picture, before, 1), TILES[name]) for name in untouched)
    assert page.click(*TILES[RIGHT]) == f"That is {RIGHT}."
    assert page.click(*TILES["Corner"]) == "That is Corner."
    assert page.evaluate("document.querySelector('b')") is None


def test_the_cottages_roof_is_tinted_alone_and_saved(page, models, look, tmp_path):
    roof = "Roof.001/Face 1"

    def look_at_the_roof(path):
        page.open(path)
        page.type("/cottage roof")
        page.press(roof, 2)
        assert page.click(*MIDDLE) == f"That is {roof} in Cottage."
        page.scroll(*MIDDLE, 1000)  # until the firs and the lighthouse are in view
        page.point(800, 5)
        return look()

    before = look_at_the_roof(models / "island.glb")
    page.tint(roof, "#ff0000")
    own = changed(look(), before)
    assert palette_of(page) == {roof: ["#ff0000", 1]}
    assert at(own, MIDDLE) and np.abs(np.argwhere(own) - 300).max() < 60
    page.paste({roof: ["#ff0000", 1], "Face 1": ["#ffff00", 0.5]})
    shown = look()
    assert is_mostly(RED, at(shown, MIDDLE)) and changed(shown, before).sum() > 5 * own.sum()
    page.save("Save model", tmp_path / "saved.glb")
    assert gltf_errors(tmp_path / "saved.glb") == {}
    assert changed(look_at_the_roof(tmp_path / "saved.glb"), shown).mean() < 0.002


def test_an_object_with_no_parts_is_listed_by_its_name_and_tinted_whole(page, models, look):
    page.open(models / "bare.glb")
    assert page.evaluate("document.querySelector('#list .name').textContent") == "Crate"
    assert page.click(*MIDDLE) == "That is Crate."
    page.tint("Crate", "#ff0000")
    assert is_mostly(RED, at(look(), MIDDLE)) and palette_of(page) == {"Crate": ["#ff0000", 1]}


def test_swatches_show_the_parts_colours_and_the_slider_starts_from_them(page, models, look):
    page.open(models / "tiles.glb")
    in_srgb = "#bcaa95"  # of 0.5, 0.4, 0.3
    assert [page.value(f"Colour of {name}") for name in TILES] == [in_srgb, in_srgb, "#000000", in_srgb]
    before = look()
    page.choose("Weight of left", 0.7)
    assert palette_of(page) == {"left": [in_srgb, 0.7]}
    assert not changed(look(), before, 2).any()
    page.tint("textured", "#123456")
    page.press("Reset textured")
    assert page.value("Colour of textured") == "#000000"


def test_undo_takes_back_a_drag_a_paste_and_reset_all(page, models, look):
    page.open(models / "tiles.glb")
    plain = look()
    page.tint("left", "#100000", "#800000", "#ff0000")
    page.choose("Weight of left", 0.9, 0.5)
    page.paste({"Corner": ["#0000ff", 1]})
    tinted = look()
    page.press("Reset all")
    page.press("Reset all")  # which changes nothing, and is no step
    assert not changed(look(), plain, 1).any()
    page.press("Undo")
    assert not changed(look(), tinted, 1).any() and changed(tinted, plain).any()
    steps = [{"left": ["#ff0000", 0.5]}, {"left": ["#ff0000", 1]}, {}, {}]
    for palette in steps:
        page.keys("Control+z")
        assert palette_of(page) == palette
    page.press("Redo")
    page.keys("Control+y")
    assert palette_of(page) == steps[0]
    page.tint("textured", "#00ff00")
    page.keys("Control+Shift+Z")
    assert set(palette_of(page)) == {"left", "textured"}
    page.open(models / "tiles.glb")
    page.press("Undo")
    assert palette_of(page) == {}


def test_the_part_that_is_pointed_at_is_highlighted_on_the_model_and_in_the_list(page, models, look):
    page.open(models / "tiles.glb")
    before = look()
    for point, name in ((page.point, "left"), (page.point, "Corner"), (page.hover, "textured")):
        point(*TILES[name] if name != "textured" else [name])
        marked = changed(look(), before)
        assert [other for other, place in TILES.items() if at(marked, place)] == [name]
        assert page.rows(".pointed") == [name]
    page.point(*NOTHING)
    assert not changed(look(), before, 1).any()
    assert page.rows(".pointed") == [] and palette_of(page) == {}


def test_pointing_passes_through_holes_and_follows_an_animation(page, models):
    page.open(models / "gallery.glb")
    leaf, hole, rigged, beside = (500, 190), (465, 190), (200, 490), (60, 460)
    assert page.click(*leaf) == "That is cut-out/lower."
    assert page.click(*hole) == page.click(*beside) == "There is no part there."
    assert page.click(*rigged) == "That is rigged/lower in Armature."
    page.play("Aside")
    page.hold("Shift", 200)
    page.point(*NOTHING)
    assert page.click(*beside) == "That is rigged/lower in Armature."
    assert page.click(*rigged) == "There is no part there."


# Palettes


def test_a_mistake_in_a_palette_is_named_and_loses_nothing(page, models, look):
    page.open(models / "tiles.glb")
    page.tint("left", "#ff0000")
    page.press("Copy as JSON")
    before = look()
    mistakes = {
        '{"lfet":["#aa3300",0.9]}': 'no part called "lfet". Did you mean "left"?',
        '{"<b>":["#aa3300",0.9]}': 'no part called "<b>". The',
        "5": "not 5",
        "null": "not null",
        '["left"]': 'not ["left"]',
        '{"left": "#aa3300"}': '"left" needs a colour and a weight',
        '{"left": ["reddish", 1]}': 'not "reddish"',
        '{"Corner": ["#aa3300", 1], "left": ["#aa3300", 2]}': 'weight of "left"',
        '{"left": ["#aa3300", 1]': "not JSON",
    }
    for text, named in mistakes.items():
        assert named in page.paste(text)
        assert page.text("#palette") == text
    assert not changed(look(), before, 1).any()

    page.paste({"Corner": ["#00ff00", 1]})
    page.press("Copy as JSON")
    page.press("Palette as JSON")
    page.keys("Control+End")
    page.type("x")
    page.press("Copy as JSON")
    assert page.status().endswith("Nothing was copied.") and page.text("#palette").endswith("}x")
    assert json.loads(page.clipboard()) == {"Corner": ["#00ff00", 1]}


def test_a_paste_applies_at_once_and_typing_on_leaving_the_box(page, models):
    page.open(models / "tiles.glb")
    page.press("Palette as JSON")
    assert page.paste({"left": ["#00ff00", 0.5]}) == "The palette is applied."
    assert page.rows(".tinted") == ["left"]
    page.keys("Control+z")
    assert page.rows(".tinted") == []
    page.keys("Control+y", "Control+a")
    page.type('{"Corner":["blue"]}')
    assert page.rows(".tinted") == ["left"]
    page.keys("Tab")
    assert palette_of(page) == {"Corner": ["#0000ff", 1]}
    assert '"hair"' in page.paste({"hair": ["#00ff00", 1], "textured": ["#00ff00", 1]})
    page.press("Apply the rest")
    assert palette_of(page) == {"textured": ["#00ff00", 1]}


# Saving and opening


def test_a_saved_picture_is_the_view_without_the_highlight(page, models, look, tmp_path):
    page.open(models / "tiles.glb")
    page.tint("left", "#ff0000")
    shown = look()
    page.touch([TILES[RIGHT]])  # whose highlight stays
    assert page.save("Save picture", tmp_path / "saved.png") == "tiles.png"
    saved = Image.open(tmp_path / "saved.png").convert("RGB")
    assert saved.size == (2048, 2048)
    assert changed(np.asarray(saved.resize((600, 600)), int), shown).mean() < 0.02
    assert not changed(look(), shown, 1).any()


@pytest.mark.parametrize(
    ("name", "extensions"),
    [
        ("gallery.glb", []),
        ("embedded.gltf", []),
        ("draco.glb", ["KHR_draco_mesh_compression"]),
        ("meshopt.glb", ["EXT_meshopt_compression", "KHR_mesh_quantization", "EXT_texture_webp"]),
    ],
)
def test_a_model_opens_and_is_saved_as_it_is_shown(page, models, look, tmp_path, name, extensions):
    page.open(models / "gallery.glb")
    plain = look()
    page.open(models / name)
    assert changed(look(), plain, 24).mean() < 0.02
    assert page.paste(GALLERY_PALETTE) == "The palette is applied."
    shown, parts = look(), page.rows(".row")
    assert changed(shown, plain, 24).mean() > 0.3
    saved = tmp_path / "saved.glb"
    assert page.save("Save model", saved) == f"{name.partition('.')[0]}-recoloured.glb"
    assert gltf_errors(saved) == {}

    page.open(saved)  # with no tints, the page draws it as plain three.js does
    assert changed(look(), shown, 8).mean() < 0.01  # a quarter of one card is more
    assert page.rows(".row") == parts
    page.paste({"Corner": ["#000000", 1], "twin/lower": ["#000000", 1]})
    assert 0.05 < changed(look(), shown, 24).mean() < 0.25
    before, after = Glb(models / ("gallery.glb" if name == "embedded.gltf" else name)).json, Glb(saved).json
    assert all(set(extensions) <= set(file.get("extensionsRequired", [])) for file in (before, after))
    assert after["animations"] == before["animations"] and after["skins"] == before["skins"]
    rigged = next(after["meshes"][node["mesh"]] for node in after["nodes"] if "skin" in node)
    assert all(len(piece["targets"]) == 1 for piece in rigged["primitives"])


def test_a_texture_too_large_for_a_canvas_is_saved_whole(page, models, tmp_path):
    model, picture = Glb(models / "tiles.glb"), Image.new("RGB", (32000, 8), "red")
    picture.paste("blue", (24000, 0, 32000, 8))
    picture.save(data := io.BytesIO(), "PNG")
    model.json["images"] = [{"uri": f"data:image/png;base64,{base64.b64encode(data.getvalue()).decode()}"}]
    page.open(model.save(tmp_path / "wide.glb"))
    page.paste({"textured": ["#ffffff", 0.05]})
    page.save("Save model", tmp_path / "saved.glb")
    saved = Glb(tmp_path / "saved.glb")
    view = saved.json["bufferViews"][saved.json["images"][1]["bufferView"]]
    row = pixels(io.BytesIO(saved.binary[view["byteOffset"] :][: view["byteLength"]]))[0]
    assert [is_mostly(channel, row).mean() for channel in (RED, BLUE)] == pytest.approx(
        [0.75, 0.25], abs=0.01
    )


def with_instance_colors(path):
    model = Glb(path)
    accessors, views = model.json["accessors"], model.json["bufferViews"]
    (instancing,) = (each for node in model.json["nodes"] for each in node.get("extensions", {}).values())
    colors = np.random.default_rng(0).uniform(0.3, 1, (len(FIRS), 3)).astype("<f4")
    instancing["attributes"]["_COLOR_0"] = len(accessors)
    accessors.append({"bufferView": len(views), "componentType": 5126, "type": "VEC3", "count": len(colors)})
    views.append({"buffer": 0, "byteOffset": len(model.binary), "byteLength": colors.nbytes})
    model.binary += colors.tobytes()
    model.json["buffers"][0]["byteLength"] = len(model.binary)
    return model.save(path)


def test_merged_objects_and_instances_are_saved_apart_and_keep_their_names(page, look, tmp_path):
    own = {"Fir 2/needles": ["#ff0000", 1], "Barn/roof": ["#ff0000", 1], "Shed/Moss": ["#ff0000", 1]}
    write_merged(tmp_path / "merged.glb")
    page.open(with_instance_colors(tmp_path / "merged.glb"))
    plain = look()
    page.paste(own)
    places = changed(look(), plain)
    page.paste(own | {"trunk": ["#0000ff", 0.5]})
    shown = look()
    page.save("Save model", tmp_path / "saved.glb")
    assert gltf_errors(tmp_path / "saved.glb") == {}
    page.open(tmp_path / "saved.glb")
    assert not changed(look(), shown, 2).any()
    page.paste({name: ["#00ff00", 1] for name in own})
    assert (changed(look(), shown) != places).sum() < 0.1 * places.sum()


def test_files_that_cannot_be_shown_get_their_cause(page, models, tmp_path):
    start = '{"asset": {"version": "2.0"}'
    damaged = (models / "tiles.glb").read_bytes().replace(b"PNG", b"png")
    draco = (models / "draco.glb").read_bytes().replace(b"DRACO\x02", b"DRACO\x09")
    basis = {
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_texture_basisu"],
        "extensionsRequired": ["KHR_texture_basisu"],
    }
    document = json.loads((models / "embedded.gltf").read_text("utf-8"))
    textures = [{"extensions": {"KHR_texture_basisu": {"source": 0}}} for _ in document["textures"]]
    files = {
        "<b>junk.glb": (b"no model at all", "<b>junk.glb: it is not a glTF model"),
        "empty.gltf": (f"{start}}}".encode(), "no scene"),
        "bare.gltf": (f'{start}, "scenes": [{{}}]}}'.encode(), "no parts"),
        "texture.glb": (damaged, "textures are damaged"),
        "draco.glb": (draco, "is damaged"),
        "ktx.gltf": (json.dumps(document | basis | {"textures": textures}).encode(), "KTX2"),
        "apart.gltf": (json.dumps(document | {"buffers": [{"uri": "apart.bin"}]}).encode(), "apart.bin"),
    }
    for name, (data, cause) in files.items():
        (tmp_path / name).write_bytes(data)
        assert cause in page.drop(tmp_path / name)


# Getting about


@pytest.fixture
def hut(page, models, look):
    """Where in the village a red hut stands, far from the middle. The grass is green."""
    page.open(models / "village.glb")
    page.paste({"grass": ["#00c000", 1], "Hut 63/roof": ["#ff0000", 1], "Hut 63/walls": ["#ff0000", 1]})
    return middle_of(is_mostly(RED, look()))


def test_the_wheel_zooms_to_the_pointer_and_a_double_click_focuses(page, hut, look):
    whole = look()
    for _ in range(4):
        page.scroll(*hut, -300)
    page.point(800, 5)
    near = is_mostly(RED, look())
    assert at(near, hut) and near.sum() > 10 * is_mostly(RED, whole).sum()
    page.press("Reset view")
    assert not changed(look(), whole, 1).any()
    assert page.click(*hut, 2).startswith("That is Hut 63/")  # through the invisible wall
    page.point(800, 5)
    near = is_mostly(RED, look())
    assert at(near, MIDDLE) and near.sum() > 50 * is_mostly(RED, whole).sum()
    page.orbit(100)
    page.point(800, 5)
    turned = is_mostly(RED, look())
    assert at(turned, MIDDLE) and (turned != near).any()


def test_a_walk_follows_the_ground(page, hut, look):
    whole = look()
    page.press("Walk")
    start = look()
    assert changed(start, whole).mean() > 0.5
    page.scroll(*MIDDLE, -1300)  # about 26 m uphill, where eyes that kept their height would be underground
    page.point(800, 5)
    before = look()
    assert is_mostly(GREEN, before[-30:]).mean() > 0.5 and changed(before, start).mean() > 0.1
    for key in ("e", "s", "a", "ArrowLeft", "v"):
        page.hold(key, 200)
        before, earlier = look(), before
        assert changed(before, earlier).any(), key
    page.keys("Escape", "Home")
    assert not changed(look(), whole, 1).any()


def test_everything_can_be_done_with_the_keyboard(page, hut, look):
    whole = look()
    for key in ("ArrowLeft", "ArrowUp", "Shift+ArrowRight", "+", "-", "w"):
        page.keys(key)
        assert changed(look(), whole).mean() > 0.02, key
        page.keys("Home")
    page.type("/hut 299 roof")
    page.keys("Enter", "Enter", "Escape", "+", "ArrowUp", "Enter")
    assert page.status() == "That is Hut 299/roof."
    assert page.evaluate("document.activeElement.getAttribute('aria-label')") == "Colour of Hut 299/roof"
    page.keys("Tab", "Tab", "ArrowLeft")
    assert palette_of(page)["Hut 299/roof"] == ["#ffffff", 0.99]
    page.keys("Delete")
    assert "Hut 299/roof" not in palette_of(page)


def test_a_long_list_folds_searches_and_makes_only_the_rows_in_sight(page, hut):
    assert page.rows(".row")[:5] == ["Face maps of all objects", "grass", "roof", "walls", "Ground"]
    page.press("grass")
    page.keys("End", "ArrowUp", "ArrowRight", "ArrowDown", "ArrowDown")
    assert page.rows(".row")[-3:] == ["Hut 299", "Hut 299/roof", "Hut 299/walls"]
    assert page.evaluate("document.querySelectorAll('.row').length") < 30
    page.type("/no such")
    assert page.rows(".row") == []
    page.click(*hut)
    assert page.rows(".picked")[0].startswith("Hut 63/")


def test_a_phone_has_room_for_the_list_and_answers_to_touch(page, models, look):
    def is_in_sight(selector):
        box = page.evaluate(f"document.querySelector('{selector}').getBoundingClientRect().toJSON()")
        return box["height"] > 0 and min(box["x"], box["y"], 390 - box["right"], 720 - box["bottom"]) >= 0

    page.resize(390, 720, True)
    page.open(models / "village.glb")
    page.paste({"Hut 63/roof": ["#ff0000", 1], "Hut 63/walls": ["#ff0000", 1]})
    whole = is_mostly(RED, look())
    x, y = middle_of(whole)
    assert len(page.rows(".row")) >= 8
    page.touch([[x - 15, y, x - 60, y], [x + 15, y, x + 60, y]])
    assert is_mostly(RED, look()).sum() > 4 * whole.sum()
    page.press("Reset view")
    assert page.touch([[x, y]]).startswith("That is Hut 63/") and page.rows(".picked")
    page.doubleTap(x, y)
    assert page.touch([[195, 158]]).startswith("That is Hut 63/")

    page.press("Walk")
    before = look()
    page.touch([[100, 100, 200, 100]])
    assert changed(look(), before).mean() > 0.1
    if page.evaluate(
        "matchMedia('(any-pointer: coarse)').matches"
    ):  # only Chromium can pretend to have a touch screen
        before = look()
        button = page.evaluate("document.querySelector('[data-move=back]').getBoundingClientRect().toJSON()")
        page.touch([[button["x"] + 20, button["y"] + 20]], 300)
        assert changed(look(), before).mean() > 0.02
    for pane, control in (("Palette", "#copy"), ("More", "#save-model"), ("Parts", "#undo")):
        page.press(pane)
        assert is_in_sight(control) and is_in_sight("#status")
    assert "no part called" in page.paste({"x" * 5000: ["#aa3300", 1]})
    assert is_in_sight("#status") and is_in_sight("#palette")


def test_the_relm_avatar_recolours_walks_and_is_saved(page, samples, look, tmp_path):
    chest, belly = (300, 170), (300, 235)
    page.open(samples / "gltf/relm-avatars.glb")
    assert (page.click(*chest), page.click(*belly)) == ("That is top-01.", "That is top-02.")
    page.click(*NOTHING)
    before = look()
    page.tint("top-01", "#0000ff")
    after = look()
    assert is_mostly(BLUE, at(after, chest)) and not is_mostly(BLUE, at(before, chest))
    assert not at(changed(after, before, 1), belly)
    page.save("Save model", tmp_path / "saved.glb")
    page.open(tmp_path / "saved.glb")
    assert not changed(look(), after, 2).any()
    page.play("walking")
    page.press("Pause")
    assert changed(look(), after, 50).mean() > 0.01
