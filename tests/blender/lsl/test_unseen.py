"""What an imported prim holds that Blender does not show: a kit sets it, or names it."""

from base64 import b64decode, b64encode
from uuid import UUID

import bpy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from sculpt_addon.formats.lsl.particles import read_particles
from tests.blender.lsl.test_scripts import KEY, in_world
from tests.blender.prims import activate
from tests.linkset_files import MAP, codestream, group, noise, oar, part
from tests.lsl_world import CONSTANTS

# OpenSimulator 0.9.2.2 stored these for the two lists, in the old layout and in the one with glow.
PLAIN = {
    "PART_FLAGS": 0x143,
    "PART_MAX_AGE": 2.5,
    "PART_START_COLOR": (1, 0.6, 0.2),
    "PART_START_ALPHA": 0.8,
    "PART_END_COLOR": (0.2, 0, 0.4),
    "PART_END_ALPHA": 0.2,
    "PART_START_SCALE": (0.25, 0.5, 0),
    "PART_END_SCALE": (1.5, 2, 0),
    "SRC_PATTERN": 8,
    "SRC_MAX_AGE": 0,
    "SRC_BURST_RATE": 0.125,
    "SRC_BURST_RADIUS": 0.75,
    "SRC_BURST_SPEED_MIN": 0.5,
    "SRC_BURST_SPEED_MAX": 1.25,
    "SRC_BURST_PART_COUNT": 7,
    "SRC_OMEGA": (0, -1, 2),
    "SRC_ACCEL": (0.5, 0, -3),
}
GLOWING = {
    "PART_START_GLOW": 0.4,
    "PART_END_GLOW": 0.2,
    "PART_BLEND_FUNC_SOURCE": 7,
    "PART_BLEND_FUNC_DEST": 0,
}
OLD_BLOCK = (
    "AQAAAAAAAAAIAAAAAAgwIADAAIAAQAEHAICAfwCBQIAAgIB+AAAAAAAAAAAAAAAAAAAAC9"
    "liCJshl5k8nslJk+sKlfJDAQAAgAL/mTPMMwBmMwgQMEA="
)
NEW_BLOCK = (
    "RAAAAAEAAAACAAAACAAAAAAIMCAAwACAAEABBwCAgH8AgUCAAICAfgAAAAAAAAAAAAAAAA"
    "AAAAvZYgibIZeZPJ7JSZPrCpXyFgAAAEMBAwCAAv+ZM8wzAGYzCBAwQGYzBwA="
)
SYSTEMS = {
    OLD_BLOCK: PLAIN | {"SRC_INNERANGLE": 0.25, "SRC_OUTERANGLE": 1.5},
    NEW_BLOCK: PLAIN | GLOWING | {"SRC_ANGLE_BEGIN": 0.25, "SRC_ANGLE_END": 1.5},
}
PARTICLES = f"<ParticleSystem>{OLD_BLOCK}</ParticleSystem>"


def holding(fields, name="Box", link=0):
    return part(name, link).replace("<Shape>", f"{fields}<Shape>")


def vector(tag, *values):
    return f"<{tag}>{''.join(f'<{a}>{v}</{a}>' for a, v in zip('XYZW', values, strict=False))}</{tag}>"


def load(tmp_path, *parts, assets=None):
    (tmp_path / "in.oar").write_bytes(oar(group(*parts), assets=assets))
    bpy.ops.import_scene.linkset(filepath=str(tmp_path / "in.oar"))
    bpy.ops.object.select_all(action="SELECT")


@pytest.mark.parametrize("block", SYSTEMS, ids=["old", "glowing"])
def test_particles_are_set_with_their_picture_and_their_target(tmp_path, said, block):
    load(
        tmp_path,
        part("Root", 1),
        holding(f"<ParticleSystem>{block}</ParticleSystem>", "Torch", 2),
        holding(f"<UUID><UUID>{KEY}</UUID></UUID>", "Target", 3),
        assets={f"{MAP}_texture.jp2": codestream(noise(16))},
    )
    root, torch, _ = in_world(tmp_path).prims
    assert torch.particles.pop(CONSTANTS["PSYS_SRC_TEXTURE"]) == "key of Root-particle-upload"
    assert torch.particles.pop(CONSTANTS["PSYS_SRC_TARGET_KEY"]) == "key of link 3"
    wanted = {
        CONSTANTS[f"PSYS_{name}"]: pytest.approx(each, abs=1e-5) for name, each in SYSTEMS[block].items()
    }
    assert torch.particles == wanted and not hasattr(root, "particles") and not said[1:]
    assert np.array_equal(Image.open(tmp_path / "out/Root-particle-upload.png"), noise(16))


@pytest.mark.parametrize("picture", [None, b"damaged", "known"])
def test_a_picture_goes_by_its_uuid_and_a_target_outside_is_named(tmp_path, said, picture):
    data = codestream(noise(16)) if picture == "known" else picture
    load(tmp_path, holding(PARTICLES), assets=data and {f"{MAP}_texture.jp2": data})
    (prim,) = in_world(tmp_path, reuse_keys=picture == "known").prims
    assert prim.particles[CONSTANTS["PSYS_SRC_TEXTURE"]] == MAP
    assert said[1:] == ["Particles that aim at something outside the build, left with no target (1): Box"]
    assert KEY not in (tmp_path / "out/build.lsl").read_text("utf-8")


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(st.sampled_from([*SYSTEMS]), st.integers(0, 100), st.binary(max_size=30))
def test_a_damaged_block_gives_particles_or_none(block, cut, rest):
    particles = read_particles(data := b64decode(block)[:cut] + rest)
    assert particles is None or (len(data) >= 86 and UUID(particles.texture or MAP))


def test_a_seat_and_its_menu_are_set(tmp_path, said):
    seat = vector("SitTargetPosition", 0, "0,5", 0.25) + vector("SitTargetOrientation", 0, 0, 0.6, 0.8)
    camera = vector("CameraEyeOffset", -3, 0, 2) + vector("CameraAtOffset", 1, 0, 0)
    menu = '<ClickAction>1</ClickAction><SitName>"Ride"</SitName><TouchName>Ring</TouchName>'
    glass = "<Material>2</Material><Friction>0.2</Friction><Bounce>0.7</Bounce><ClickAction>1</ClickAction>"
    load(tmp_path, holding(menu, "Bike", 1), holding(seat + camera + glass, "Saddle", 2))
    root, saddle = in_world(tmp_path).prims
    assert (root.click_action, root.sit_text, root.touch_text) == (1, '"Ride"', "Ring")
    assert saddle.sit_target == [1, (0, 0.5, 0.25), (0, 0, 0.6, 0.8)]
    assert (saddle.camera, saddle.material, said[1:]) == (((-3, 0, 2), (1, 0, 0)), 2, [])


HELD = {
    f"<SoundID><UUID>{KEY}</UUID></SoundID>": "Sounds",
    f"<CollisionSound><Guid>{KEY}</Guid></CollisionSound>": "Sounds",
    "<ClickAction>2</ClickAction>": "Click actions",
    "<ObjectSaleType>2</ObjectSaleType>": "Sale and pay prices",
    "<PayPrice1>10</PayPrice1>": "Sale and pay prices",
    "<Vehicle><TYPE>2</TYPE></Vehicle>": "Vehicle and motion",
    vector("Force", 0, 0, 9.8): "Vehicle and motion",
    "<Density>200</Density>": "Friction, density",
    "<VolumeDetectActive>true</VolumeDetectActive>": "Touch, drop and sit",
    "<Flags>TemporaryOnRez</Flags>": "Temporary",
}


@pytest.mark.parametrize("fields", HELD, ids=HELD.values())
def test_the_rest_is_named(tmp_path, said, fields):
    load(tmp_path, holding("<Density>bad</Density>", "Root", 1), holding(fields, "Child", 2))
    in_world(tmp_path)
    (line,) = said[1:]
    assert line.startswith(HELD[fields]) and line.endswith("left out (1): Child")


def test_a_reflection_probe_is_named(tmp_path, said):
    load(tmp_path, part(ExtraParams=b64encode(b"\1\x90\0\x09\0\0\0" + bytes(9)).decode()))
    in_world(tmp_path)
    assert said[1].startswith("Reflection probes")


def test_a_clicked_piece_answers_for_its_loop(tmp_path, said):
    load(tmp_path, holding(PARTICLES + next(iter(HELD))))
    bpy.ops.object.prim_loop_add(count=3)
    activate(bpy.context.object.children[1])
    assert sum(hasattr(prim, "particles") for prim in in_world(tmp_path).prims) == 3
    assert any(line.startswith("Sounds, which only an archive carries, left out (3)") for line in said)


def test_an_upload_names_all_of_it(tmp_path, said):
    load(tmp_path, holding(PARTICLES + vector("SitTargetPosition", 0, 0, 1) + next(iter(HELD))))
    bpy.ops.export_scene.mesh_upload(filepath=str(tmp_path / "kit.glb"))
    assert [line.split()[0] for line in said[1:]] == ["Particles,", "Sit", "Sounds,"]
