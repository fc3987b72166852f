"""Materials and textures in a web model, judged by Blender's own exporter."""

import bpy
import numpy as np
import pytest
from PIL import Image

from tests.blender.prims import add, picture, set_face
from tests.blender.web.judging import cube, mapped, noise, own_material
from tests.photographs import KINDS, SECRET, photograph

RAMP = np.arange(32) * 8
DEFAULTS = {"metallicFactor": 1, "roughnessFactor": 1, "alphaMode": "OPAQUE", "doubleSided": False}
TINT = {"color": (0.9, 0.5, 0.2)}
LOOKS = {
    "plain": TINT,
    "shiny and clear": TINT | {"shiny": "MEDIUM", "alpha": 0.5},
    "texture": TINT | {"texture": "solid"},
    "blended": {"texture": "soft"},
    "masked": {"texture": "soft", "alpha_mode": "MASK", "alpha_cutoff": 100},
    "alpha ignored": {"texture": "soft", "alpha_mode": "NONE"},
    "emissive mask": TINT | {"texture": "soft", "alpha_mode": "EMISSIVE"},
    "bright": TINT | {"texture": "soft", "fullbright": True, "alpha": 0.7},
    "glow": TINT | {"texture": "solid", "glow": 0.3},
    "bright glow": {"texture": "solid", "glow": 0.3, "fullbright": True},
    "maps": {
        "normal_texture": "solid",
        "specular_texture": "other",
        "specular_color": (0.5, 0.2, 1),
        "gloss": 90,
    },
    "maps apart": {
        "texture": "other",
        "normal_texture": "solid",
        "normal_repeats": (3, 2),
        "repeats": (2, 2),
    },
    "animated": {"texture": "solid", "animation_columns": 4, "animation_rows": 2},
    "pbr": {
        "pbr_base_texture": "soft",
        "pbr_base_repeats": (2, 3),
        "pbr_normal_texture": "solid",
        "pbr_metallic_roughness_texture": "other",
        "pbr_metallic": 0.4,
        "pbr_color": (0.2, 0.3, 0.4),
        "pbr_alpha_mode": "MASK",
        "pbr_alpha_cutoff": 0.3,
        "pbr_double_sided": True,
    },
    "pbr emission": {"pbr_emissive_texture": "solid", "pbr_emission": (1, 0.5, 0), "glow": 0.5},
    "pbr glow": {"pbr_base_texture": "solid", "pbr_color": (0.2, 0.3, 0.4), "glow": 0.5},
}


def described(model, fields, path=""):
    """Each value by its path, with pixels in the place of a texture's index."""
    flat = {}
    for key, value in fields.items():
        if key.endswith("Texture"):
            flat[key] = np.array(model.picture(value).convert("RGB")) / 255
            moved = value.get("extensions", {}).get("KHR_texture_transform", {})
            flat[f"{key} place"] = [
                *moved.get("offset", (0, 0)),
                *moved.get("scale", (1, 1)),
                moved.get("rotation", 0),
            ]
        elif isinstance(value, dict) and key != "extras":
            flat |= described(model, value, key) | ({key: True} if path == "extensions" else {})
        elif key not in ("name", "extras"):
            flat[key] = value
    return flat if path else DEFAULTS | {"baseColorFactor": [1, 1, 1, 1]} | flat


@pytest.mark.parametrize("look", LOOKS)
def test_a_face_has_the_material_that_blenders_exporter_gives_it(look, web, ordinary, tmp_path):
    files = {
        "solid": noise(tmp_path, "solid.png"),
        "other": noise(tmp_path, "other.png", seed=1),
        "soft": noise(tmp_path, "soft.png", alpha=RAMP, seed=2),
    }
    mapped()
    set_face(
        **{key: files[value] if key.endswith("texture") else value for key, value in LOOKS[look].items()}
    )
    ours, theirs = (described(model, model.material("Box", "Face 1")) for model in (web(), ordinary()))
    if "KHR_materials_unlit" in theirs:
        theirs["roughnessFactor"] = 1
    assert ours.keys() == theirs.keys()
    for key, value in theirs.items():
        assert ours[key] == (value if isinstance(value, str | bool) else pytest.approx(value, abs=0.005)), key


def test_a_cut_out_needs_no_sorting_but_glass_stays_blended(web, tmp_path):
    mapped()
    cut = noise(tmp_path, "cut.png", alpha=255 * (RAMP > 99))
    set_face(0, texture=cut)
    set_face(1, texture=cut, alpha=0.5)
    set_face(2, texture=noise(tmp_path, "glass.png", alpha=RAMP))
    model = web()
    modes = [model.material("Box", f"Face {number}").get("alphaMode") for number in range(4)]
    assert modes == ["MASK", "BLEND", "BLEND", None]


def test_a_picture_of_one_colour_is_a_tint_and_equal_pictures_are_stored_once(web, tmp_path):
    mapped()
    set_face(0, texture=picture(tmp_path, color=(255, 188, 0)), color=(188 / 255, 1, 1))
    set_face(1, texture=noise(tmp_path, "one.png"))
    set_face(2, texture=noise(tmp_path, "two.tga"), shiny="LOW")
    model = web()
    assert (model.calls, len(model.json["images"])) == (3, 1)
    assert model.colors[model.maps == "Face 0"][0, 0] == pytest.approx((0.503, 0.503, 0, 1), abs=0.001)


def test_textures_are_capped_and_the_finest_shrink_first(web, tmp_path):
    for seed, side in enumerate((10, 0.1)):
        add(size=(side,) * 3).location.x = 20 * seed
        set_face(texture=noise(tmp_path, f"{seed}.png", 1200, seed=seed))

    def sides(**options):
        model = web(**options)
        pictures = [
            model.picture(model.material(name)["pbrMetallicRoughness"]["baseColorTexture"])
            for name in ("Box", "Box.001")
        ]
        assert {each.format for each in pictures} == {"WEBP"}
        expected = np.array(Image.open(tmp_path / "0.png").resize(pictures[0].size), float)
        assert np.abs(np.array(pictures[0]) - expected).mean() < 3
        return [each.width for each in pictures]

    assert (sides(), sides(texture_size=300), sides(texture_megapixels=1.1)) == (
        [1024] * 2,
        [300] * 2,
        [1024, 256],
    )


def test_a_palette_keeps_its_exact_colours(web, tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (128, 128, 3), np.uint8)
    Image.fromarray(pixels).save(tmp_path / "palette.png")
    tree = (material := own_material()).node_tree
    node = tree.nodes.new("ShaderNodeTexImage")
    node.image, node.interpolation = bpy.data.images.load(str(tmp_path / "palette.png")), "Closest"
    tree.links.new(node.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])
    cube(material=material)
    model = web(texture_megapixels=0.01)
    assert (
        np.array(model.picture(model.material("Cube")["pbrMetallicRoughness"]["baseColorTexture"])) == pixels
    ).all()


@pytest.mark.parametrize("suffix", KINDS)
def test_a_photograph_leaves_its_metadata_and_its_path_behind(suffix, web, tmp_path):
    (path := tmp_path / f"holiday{suffix}").write_bytes(photograph(suffix))
    mapped()
    set_face(texture=str(path))
    model = web()
    data = model.path.read_bytes()
    assert len(model.json["images"]) == 1 and SECRET not in data and b"holiday" not in data


@pytest.mark.parametrize("keep", [0, 100])
def test_a_missing_or_damaged_texture_is_named_and_the_rest_is_written(keep, web, said, tmp_path):
    mapped()
    set_face(0, texture=noise(tmp_path))
    image, path = bpy.data.images["noise.png"], tmp_path / "noise.png"
    image.unpack(method="REMOVE")
    path.write_bytes(path.read_bytes()[:keep]) if keep else path.unlink()
    assert len(web().corners) == 12
    assert said[1:] == ["Textures that are missing or damaged, left out (1): noise.png"]


def test_paint_that_is_not_yet_saved_is_exported(web, tmp_path):
    mapped()
    set_face(texture=noise(tmp_path))
    bpy.data.images["noise.png"].pixels[:] = (0, 1, 0, 1) * 32 * 32
    assert web().colors[0, 0] == pytest.approx((0, 1, 0, 1))
