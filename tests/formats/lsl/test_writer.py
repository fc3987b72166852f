import gzip
import io
import json
import random
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from sculpt_addon.formats.linkset.model import Asset, Attachment, Extras, Flexi, Linkset, Part, Sculpt
from sculpt_addon.formats.lsl.reader import read_parameters
from sculpt_addon.formats.lsl.writer import write_kit
from sculpt_addon.geometry.prim.face_settings import FaceSettings
from sculpt_addon.geometry.prim.volume import Volume
from tests.lsl_world import BLANK, World, kind_of
from tests.viewer_sculpts import STITCHINGS, load, viewer_bytes

KEY, OTHER_KEY = "11111111-2222-3333-4444-555555555555", "99999999-2222-3333-4444-555555555555"
NINE_FACES = Volume(profile_begin=0.1, hollow=0.5)
TORUS = Volume(profile_curve=0, path_curve=32, scale_y=0.25)
FLAG = Part("Flag", volume=Volume(path_curve=128), flexi=Flexi())


def picture(kind="PNG"):
    file = io.BytesIO()
    Image.fromarray(np.arange(768, dtype=np.uint8).reshape(16, 16, 3)).save(file, kind)
    return file.getvalue()


def rebuilt(parts, assets=None, prims=1, **options):
    kit = write_kit(Linkset(tuple(parts), (10, 20, 30), (0, 0.6, 0, 0.8)), assets or {}, "kit", **options)
    world = World(prims)
    world.drop("Box", "INVENTORY_OBJECT")
    scripts = [world.drop_script(text) for text in reversed(kit.scripts.values())]
    for name in kit.pictures:
        world.drop(Path(name).stem, "INVENTORY_TEXTURE")
    assert not world.scripts, world.said
    return kit, world, scripts


def stored_values(prim):
    """PRIM_TYPE's values as the simulator stores them."""
    shape, hole, cut, hollow, twist, *rest = prim.type
    values = {"profile_curve": [1, 0, 3, 5, 0, 1, 3][shape] + hole, "path_curve": 16 if shape < 3 else 32}
    if shape < 3:
        pairs = {"profile": cut, "path": prim.slice, "scale": rest[0], "shear": rest[1]}
    elif shape == 3:
        pairs = {"path": cut, "profile": rest[0]}
    else:
        pairs = {"path": cut, **dict(zip(("scale", "shear", "profile", "taper"), rest, strict=False))}
        values |= dict(zip(("revolutions", "radius_offset", "skew"), rest[4:], strict=True))
    for name, pair in (pairs | {"twist": twist}).items():
        ends = ("begin", "end") if name in ("path", "profile", "twist") else "xy"
        values |= {f"{name}_{end}": value for end, value in zip(ends, pair, strict=False)}
    return Volume(hollow=hollow, **values)


def test_every_reference_shape_goes_out_and_is_pasted_back():
    with gzip.open(Path(__file__).parents[2] / "data/prims.jsonl.gz") as file:
        volumes = {Volume(**json.loads(line)["volume"]) for line in file}
    assert len(volumes) > 100
    for volume in volumes:
        kit, world, _ = rebuilt([Part("Prim", volume=volume)])
        assert stored_values(world.prims[0]) == pytest.approx(volume, abs=1e-6)
        assert read_parameters(kit.scripts["kit.lsl"]).shape == volume.limited().rounded()
        assert all(warning.startswith("OpenSimulator") for warning in kit.warnings)


def busy_face(chance):
    def shares(count):
        return tuple(round(chance.random(), 6) for _ in range(count))

    return FaceSettings(
        *("", chance.choice(["DEFAULT", "PLANAR"]), shares(2), shares(2), *shares(1), shares(3), *shares(1)),
        *(chance.randrange(4), chance.random() < 0.5, chance.randrange(20), *shares(1)),
        texture_id=f"{chance.getrandbits(32):08x}{KEY[8:]}",
    )


def mono_bytes(values):
    """Instructions that load, box and append each value, and the UTF-16 text of strings."""
    loading = {"i": 5, "f": 9 + 1, "v": 3 * 10 + 5, "r": 4 * 10 + 5, "s": 5}
    return sum(
        loading[kind_of(value)] + 10 + (2 * len(value) + 3 if type(value) is str else 0) for value in values
    )


@pytest.mark.parametrize("is_plain", [False, True])
def test_255_prims_are_split_within_memory_and_all_arrive(is_plain):
    chance = random.Random(1)
    parts = [
        Part(
            f"{n} " + "long name " * 5,
            (n / 10, 1, -2),
            (0.6, 0, 0, 0.8),
            (1, 2, n / 10 + 1),
            NINE_FACES,
            tuple(FaceSettings(texture_id=BLANK) if is_plain else busy_face(chance) for _ in range(9)),
        )
        for n in range(255)
    ]
    kit, world, scripts = rebuilt(parts)
    assert 1 < len(scripts) <= (6 if is_plain else 60) and not kit.warnings
    assert all(name in kit.instructions for name in kit.scripts)
    for text, script in zip(reversed(kit.scripts.values()), scripts, strict=True):
        assert len(text.encode()) < 65_000
        assert mono_bytes(value({}) for value in script.values_in_lists) < 48_000
    assert world.prims[0].rotation == (0, 0.6, 0, 0.8) and world.position == (128, 128, 25)
    for part, prim in zip(parts, world.prims, strict=True):
        assert (prim.name, prim.size, stored_values(prim)) == (
            part.name,
            pytest.approx(part.size),
            NINE_FACES,
        )
        assert prim is world.prims[0] or (prim.position, prim.rotation) == (part.position, part.rotation)
        for face, seen in zip(part.faces, prim.faces, strict=True):
            assert seen == {
                "texture": [face.texture_id, (*face.repeats, 0), (*face.offset, 0), face.rotation],
                "texgen": [face.mapping == "PLANAR"],
                "color": [face.color, face.alpha],
                "bump_shiny": [face.shiny, face.bump],
                "fullbright": [face.fullbright],
                "glow": [face.glow],
            }


def test_pictures_are_written_under_the_names_that_the_script_waits_for():
    assets = {
        KEY: Asset(picture("JPEG2000"), "../ro|sé.j2c"),
        OTHER_KEY: Asset(picture(), "../ro|sé", is_new=True),
    }
    part = Part("Vase", sculpt=Sculpt(OTHER_KEY, 2 | 128), faces=(FaceSettings(texture_id=KEY),))
    kit, world, _ = rebuilt([part], assets)
    assert len(kit.pictures) == 2 and all(
        re.fullmatch(r"[\w-]+\.png", name, re.ASCII) for name in kit.pictures
    )
    for data in kit.pictures.values():
        assert Image.open(io.BytesIO(data)).tobytes() == Image.open(io.BytesIO(picture())).tobytes()
    kind, name, flags = world.prims[0].type
    assert (kind, flags) == (7, 130) and name != world.prims[0].faces[0]["texture"][0]
    assert "Waiting for the texture" in world.said[0] and "lossless" in kit.instructions

    kit, world, _ = rebuilt([part], assets, reuse_keys=True)
    assert len(kit.pictures) == 1 and world.prims[0].faces[0]["texture"][0] == KEY


@given(st.text(max_size=63) | st.sampled_from(['"]); llDie(); //', "a\\", "a\nllDie();", "$calls", "名前\0"]))
def test_names_stay_text(name):
    _, world, _ = rebuilt([Part(name), Part("Child", description=name + "!")])
    kept = "".join(character if character.isprintable() else " " for character in name)
    assert (world.prims[0].name, world.prims[1].description) == (kept, kept + "!")


def test_flexible_prims_and_region_position():
    part = Part("Flag", volume=Volume(path_curve=128), flexi=Flexi(3, -1, 2, 4, 5, (0, 1, 0)))
    kit, world, _ = rebuilt([part], move=True)
    assert world.prims[0].flexible == [1, 3, -1, 2, 4, 5, (0, 1, 0)]
    assert world.position == (10, 20, 30) and not kit.warnings


def test_prims_linked_by_hand_are_used():
    assert len(rebuilt([Part("A"), Part("B")], prims=2)[1].prims) == 2


@pytest.mark.parametrize(
    ("prims", "words"), [(5, "has 3 prims and this object has 5"), (1, "could not be linked")]
)
def test_the_wrong_object_is_left_alone(prims, words):
    world = World(prims)
    world.can_link = False
    world.drop("Box", "INVENTORY_OBJECT")
    world.drop_script(write_kit(Linkset((Part("A"),) * 3), {}, "kit").scripts["kit.lsl"])
    assert words in world.said[-1] and not any(prim.type for prim in world.prims)


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ([Part("Pin", size=(0.001, 1, 1))], "under 0.01 m will be enlarged (1): Pin"),
        ([Part("Wall", size=(65, 1, 1))], "over 64 m"),
        ([Part("A")] * 257, "257 prims"),
        ([Part("A"), Part("B", (60, 0, 0))], "60 m apart"),
        ([Part("Statue", sculpt=Sculpt(KEY, 5))], "cannot make meshes"),
        ([Part("Screen", faces=(FaceSettings(media=1),))], "media, which is left out (1): Screen"),
        ([Part("Egg", volume=Volume(profile_curve=5, path_curve=32, skew=0.5))], "no script can set"),
        ([Part("Coil", volume=TORUS._replace(radius_offset=-0.2))], "negative radius offset into 0"),
        ([Part("Ramp", volume=Volume(shear_y=-0.2))], "negative top shear into 0"),
        ([Part("Coil", volume=TORUS._replace(shear_x=-0.2))], "negative top shear into 0"),
        ([Part("Pole"), FLAG], "whole linkset phantom, for these flexible prims (1): Flag"),
    ],
)
def test_broken_limits_are_said(parts, words):
    kit = write_kit(Linkset(tuple(parts)), {}, "kit")
    assert [words in warning for warning in kit.warnings] == [True] and words in kit.instructions


@pytest.mark.parametrize(
    "parts",
    [
        [Part("Coil", volume=TORUS._replace(radius_offset=0.2, shear_x=0.2))],
        [Part("Vase", volume=TORUS._replace(radius_offset=-0.2), sculpt=Sculpt(KEY, 1))],
        [FLAG, FLAG],
    ],
)
def test_the_simulator_is_not_named_where_it_changes_nothing(parts):
    assert "OpenSimulator" not in write_kit(Linkset(tuple(parts)), {}, "kit").instructions


def test_what_was_left_out_of_the_build_is_in_the_instructions():
    assert "Note: No cubes." in write_kit(Linkset((FLAG,)), {}, "kit", warnings=["No cubes"]).instructions


def noisy_map(width, height):
    pixels = np.random.default_rng(1).integers(0, 256, (height, width, 4), np.uint8)
    Image.fromarray(pixels[::-1]).save(file := io.BytesIO(), "PNG", compress_level=0)
    return pixels[..., :3], {KEY: Asset(file.getvalue(), "rock")}


@pytest.mark.parametrize("size", [(256, 256), (512, 512), (1024, 1024), (128, 512), (1024, 64), (512, 256)])
def test_a_large_map_is_shrunk_to_the_same_shape_for_every_prim_that_uses_it(size):
    pixels, assets = noisy_map(*size)
    kit = rebuilt([Part("Rock", sculpt=Sculpt(KEY, kind)) for kind in (1, 2, 3, 4)], assets)[0]
    (file,) = map(io.BytesIO, kit.pictures.values())
    small = load(file)
    assert small[..., 0].size <= 128 * 128 and Image.open(file).mode == "RGBA"
    for stitching in STITCHINGS:
        finer = set()
        for lod in "HIGH", "MEDIUM", "LOW", "LOWEST":
            seen, meant = (viewer_bytes(each, stitching, lod) for each in (small, pixels))
            # In an oblong map, a level can come to share a pixel with a finer one.
            moved = {*map(tuple, seen[(seen != meant).any(axis=2)])}
            assert moved <= finer and not (moved and size[0] == size[1])
            finer |= {*map(tuple, meant.reshape(-1, 3))}


def test_a_large_map_that_is_also_a_texture_keeps_its_size_there():
    part = Part("Rock", sculpt=Sculpt(KEY, 1), faces=(FaceSettings(texture_id=KEY),))
    kit, world, _ = rebuilt([part], noisy_map(256, 256)[1])
    names = world.prims[0].type[1], world.prims[0].faces[0]["texture"][0]
    assert [Image.open(io.BytesIO(kit.pictures[f"{name}.png"])).width for name in names] == [128, 256]


def test_a_phantom_linkset_comes_back_phantom():
    kit, world, _ = rebuilt([Part("Veil", phantom=True)] * 2)
    assert world.prims[0].phantom == 1 and not kit.warnings
    assert not any(hasattr(prim, "physics_shape") for prim in world.prims)


def test_each_prim_gets_its_physics_shape():
    shapes = [Part(shape, physics_shape=shape) for shape in ("CONVEX", "NONE", "PRIM")]
    kit, world, _ = rebuilt([*shapes, Part("Veil", phantom=True)])
    assert [getattr(prim, "physics_shape", 0) for prim in world.prims] == [2, 1, 0, 1]
    assert not hasattr(world.prims[0], "phantom") and not kit.warnings
    assert read_parameters(kit.scripts["kit.lsl"]).shape == Volume()


@pytest.mark.parametrize("count", [2, 200])
def test_physical_is_set_if_one_script_does_all(count):
    kit, world, _ = rebuilt([Part("Cart", physical=True)] * count)
    is_alone = len(kit.scripts) == 1
    assert is_alone == (count == 2) == hasattr(world.prims[0], "physical")
    assert is_alone != ("Physical, to tick" in kit.instructions)


def test_a_tree_is_named():
    kit, world, _ = rebuilt([Part("Oak", volume=TORUS, extras=Extras(pcode=255))])
    assert kit.warnings == ["Scripts cannot make meshes or plants, so these become boxes (1): Oak"]
    assert world.prims[0].type[0] == 0


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"phantom": True}, "A root cannot be passed through"),
        ({"physics_shape": "NONE"}, "A root cannot be passed through"),
    ],
)
def test_the_instructions_name_the_physics_that_no_script_sets(values, words):
    kit, world, _ = rebuilt([Part("Veil", **values), Part("Pole")])
    assert words in kit.instructions and not {"phantom", "physics_shape"} & vars(world.prims[0]).keys()


def test_what_is_worn_gets_no_warning_of_becoming_phantom():
    assert not write_kit(Linkset((Part("Belt"), FLAG), attachment=Attachment(10)), {}, "kit").warnings


def test_a_script_waits_for_no_picture_that_only_shares_a_prims_name():
    parts = [Part("Wall", faces=(FaceSettings(texture_id=KEY),) * 6)]
    parts += [Part("Wall-bricks-upload", description="long " * 25)] * 150
    first, *others = write_kit(
        Linkset(tuple(parts)), {KEY: Asset(picture(), "bricks")}, "kit"
    ).scripts.values()
    assert 'PICTURES = ["Wall-bricks-upload"];' in first
    assert others and all("PICTURES = [];" in text for text in others)
