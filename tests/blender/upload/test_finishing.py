"""The scripts that go with an upload, run on the object that the uploader would make."""

import math

import bpy
import numpy as np
import pytest

from scripts.upload_shapes import prim
from tests.blender.prims import picture, set_face
from tests.lsl_world import BLANK, World
from tests.uploader import corners_of

UPLOADED = "11111111-2222-3333-4444-555555555555"


class Rezzed(World):
    """Its parts are in the order that the files do not have."""

    def __init__(self, kit):
        super().__init__(len(kit))
        bounds = [
            (np.min(high := corners_of(levels[0]), (0, 1)), np.max(high, (0, 1))) for levels in kit.values()
        ][::-1]
        for each, (low, high), levels in zip(self.prims, bounds, [*kit.values()][::-1], strict=True):
            each.type, each.size, each.uploaded = "mesh", tuple((high - low).tolist()), levels[0]
            each.position = tuple(((low + high - sum(bounds[0])) / 2).tolist())

    def finish(self, folder):
        for file in sorted(folder.iterdir(), key=lambda file: file.suffix != ".lsl"):
            if file.suffix == ".lsl":
                self.drop_script(file.read_text("utf-8"))
            elif file.stem.endswith("-upload"):
                self.drop(file.stem, "INVENTORY_MATERIAL" if file.suffix == ".glb" else "INVENTORY_TEXTURE")
        assert not self.scripts, self.said
        return self.prims

    def llGetLinkPrimitiveParams(self, script, link, rules):
        part = self.prims[max(link, 1) - 1]
        return [{7: part.size, 33: self.position if link == 1 else part.position, 17: UPLOADED}[rules[0]]]

    def llGetLinkNumberOfSides(self, script, link):
        return len(self.prims[link - 1].uploaded)

    def llGetObjectPrimCount(self, script, key):
        return len(self.prims)

    def llGetKey(self, script):
        return UPLOADED

    def llList2Vector(self, script, values, index):
        return values[index]

    def llVecDist(self, script, first, second):
        return math.dist(first, second)

    def llAbs(self, script, value):
        return abs(value)


def test_each_face_of_each_part_gets_its_own_glow(upload, tmp_path):
    for number in range(16):  # which gives two parts of one size
        prim("BOX", (2 * number, 0, 0), (1, 1, 1), (number / 20, 0, 0))
        set_face(glow=number / 20, fullbright=number % 2 == 0)
    parts = Rezzed(upload(physics="HULLS")).finish(tmp_path)
    assert [len(part.uploaded) for part in parts] == [8, 8]
    for part in parts:
        assert part.physics_shape == 0
        for face, settings in zip(part.uploaded, part.faces, strict=False):
            assert settings["glow"][0] == settings["color"][0][0] == pytest.approx(face.color[0], abs=1e-3)
            assert settings["fullbright"] == [round(20 * face.color[0]) % 2 == 0]


def test_alpha_mode_maps_and_animation(upload, tmp_path):
    prim("BOX", (0, 0, 0), (1, 1, 1), (1, 1, 1))
    set_face(0, texture=picture(tmp_path, color=(1, 2, 3, 200)), alpha_mode="MASK", alpha_cutoff=100)
    set_face(1, normal_texture=picture(tmp_path, "bumps.png"), repeats=(2, 2), normal_repeats=(6, 6))
    set_face(2, texture=picture(tmp_path, "water.png", (0, 0, 255)), repeats=(3, 3), animation_rate=2)
    (part,) = Rezzed(upload(physics="NONE")).finish(tmp_path)
    assert part.phantom and part.faces[0]["alpha_mode"] == [2, 100]
    assert part.faces[1]["normal"][:2] == ["kit-bumps-upload", (3, 3, 0)]
    assert part.animation[1] == 2 and part.faces[2]["texture"][:2] == [UPLOADED, (3, 3, 0)]
    assert np.ptp(part.uploaded[2].uvs) == pytest.approx(1)
    assert "kit-bumps-upload.png" in (tmp_path / "kit-instructions.txt").read_text("utf-8")


def test_every_animation_keeps_running(upload, said, tmp_path):
    """A prim has only one, so the mesh is split."""
    for x, face, rate in (0, 0, 2), (2, 1, 5), (4, -1, 7):
        prim("BOX", (x, 0, 0), (1, 1, 1), (1, 1, 1))
        set_face(face, texture=picture(tmp_path), animation_rate=rate)
    parts = Rezzed(upload()).finish(tmp_path)
    running = {}
    for part in parts:
        _, number, *_, rate = part.animation
        running[rate] = len(corners_of(part.uploaded if number < 0 else [part.uploaded[number]]))
    assert (running, said[1:]) == ({2: 2, 5: 2, 7: 12}, [])


def test_missing_textures_stay_apart_and_come_back_by_their_ids(upload, tmp_path, samples):
    bpy.ops.import_scene.linkset(filepath=str(samples / "linksets/llsd-xml/exec_desk.xml"))
    (part,) = Rezzed(upload()).finish(tmp_path)
    assert {face.get("texture", [BLANK])[0][:8] for face in part.faces} >= {"abd0c4eb", "8fc3452d"}
    assert not any(face.picture for face in part.uploaded)


@pytest.mark.parametrize(("metallic", "files"), [(0, 7), (1, 9)])
def test_a_pbr_material_is_a_further_upload_only_if_it_adds_something(upload, tmp_path, metallic, files):
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.data.materials.append(material := bpy.data.materials.new("Steel"))
    if material.node_tree is None:
        material.use_nodes = True
    material.node_tree.nodes["Principled BSDF"].inputs["Metallic"].default_value = metallic
    (part,) = Rezzed(upload()).finish(tmp_path)
    assert len([*tmp_path.iterdir()]) == files
    assert part.faces[0].get("material") == (["kit-material_1-upload"] if metallic else None)
