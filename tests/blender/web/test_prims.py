"""Prims in a web model: what is merged, instanced and dropped, and that the rest is drawn as it was."""

import gzip

import bpy
import numpy as np
import pytest

from tests.blender.prims import activate, picture, set_face
from tests.blender.web.judging import assert_alike, mapped, noise, tree_of
from tests.drawn import areas, volume

SHAPES = ("BOX", "CYLINDER", "PRISM", "SPHERE", "TORUS", "TUBE", "RING")


def placed(shape="BOX", at=(0, 0, 0), **properties):
    obj = mapped(shape, **properties)
    obj.location = at
    return obj


def copied(obj, at, linked=True):
    copy = obj.copy()
    copy.data, copy.location = obj.data if linked else obj.data.copy(), at
    bpy.context.collection.objects.link(copy)
    return copy


@pytest.mark.parametrize("seed", range(6))
def test_a_random_build_is_drawn_as_blenders_exporter_draws_it(seed, web, ordinary):
    random, objects = np.random.default_rng(seed), []
    for number in range(7):
        obj = placed(SHAPES[number], hollow=random.choice([0, 0.5]), size=random.uniform(0.2, 2, 3))
        set_face(color=random.uniform(0, 1, 3))
        set_face(
            0,
            color=random.uniform(0, 1, 3),
            alpha=random.choice([1, 0.5]),
            shiny=random.choice(["NONE", "HIGH"]),
        )
        objects += [obj, copied(obj, (0, 0, 0), random.random() < 0.5)]
    for number, obj in enumerate(objects):
        obj.location, obj.rotation_euler = (9 * number, *random.uniform(-3, 3, 2)), random.uniform(0, 6, 3)
        obj.scale = np.array(obj.scale) * random.choice([1, 1, -1], 3)
    holder = bpy.data.objects.new("Holder", None)
    bpy.context.collection.objects.link(holder)
    holder.scale = 1, -1.5, 0.7  # which shears and mirrors
    for obj in objects[::3]:
        obj.parent = holder
    model = web()
    assert_alike(model, ordinary(export_image_format="NONE"))
    assert set(model.linksets[model.objects == objects[0].name]) == {"Holder"}
    assert set(model.linksets[model.objects == objects[1].name]) == {objects[1].name}


def test_boxes_that_differ_only_in_tint_are_one_draw_call(web):
    for number in range(20):
        placed(at=(2 * number, 0, 0))
        set_face(color=(number / 20, 0.5, 0.02))
    model = web()
    assert (model.calls, len(model.corners), len(model.json["materials"])) == (1, 20 * 12, 1)
    assert len(np.unique(model.colors.reshape(-1, 4), axis=0)) == 20
    assert model.colors[..., 2] == pytest.approx(0.02 / 12.92, rel=0.01)
    assert set(model.maps) == {f"Face {number}" for number in range(6)}


def test_a_texture_lies_where_it_did(web, ordinary, tmp_path):
    placed(size=(3, 2, 1), taper=(0.5, 0))
    set_face(texture=noise(tmp_path), repeats=(3, 2), rotation=0.4, offset=(0.1, 0.2))
    set_face(2, mapping="PLANAR")
    model, before = web(), ordinary()
    tree = tree_of(model.corners)
    for corners, uvs in zip(before.corners, before.uvs, strict=True):
        found = tree.find_nearest(corners.mean(axis=0))[2]
        sides = model.corners[found, 1:] - model.corners[found, 0]
        shares = np.linalg.lstsq(sides.T, corners.mean(axis=0) - model.corners[found, 0], rcond=None)[0]
        uv = model.uvs[found, 0] + shares @ (model.uvs[found, 1:] - model.uvs[found, 0])
        assert uv == pytest.approx(uvs.mean(axis=0), abs=0.01)


def test_invisible_faces_are_dropped(web, tmp_path):
    placed()
    set_face(0, alpha=0)
    set_face(1, texture=picture(tmp_path, color=(9, 9, 9, 0)))
    set_face(2, texture=noise(tmp_path, alpha=np.arange(32)), alpha_mode="MASK", alpha_cutoff=200)
    set_face(3, texture=picture(tmp_path, "lit.png", (9, 9, 9, 0)), alpha_mode="NONE")
    model = web()
    assert set(model.maps) == {"Face 3", "Face 4", "Face 5"} and "images" not in model.json


def test_nothing_is_written_if_nothing_can_be_seen(tmp_path):
    placed()
    set_face(alpha=0)
    (path := tmp_path / "model.glb").write_text("earlier")
    with pytest.raises(RuntimeError, match="invisible"):
        bpy.ops.export_scene.web_model(filepath=str(path))
    assert path.read_text() == "earlier"


@pytest.mark.parametrize(("face", "is_kept"), [({}, False), ({"alpha": 0.5}, True), ({"alpha": 0}, True)])
def test_a_prim_inside_another_is_dropped_unless_it_can_be_seen(face, is_kept, web):
    inner = placed("SPHERE", size=(0.5, 0.5, 0.5))
    placed(size=(2, 2, 2))
    set_face(1, **face or {"color": (1, 0, 0)})
    assert (inner.name in web().objects) == is_kept


def test_what_spins_neither_buries_nor_is_buried(web):
    inner, outer = placed(at=(0.9, 0, 0), size=(0.1, 0.1, 0.1)), placed(size=(2, 0.5, 0.5))
    outer.linkset.spin.velocity, outer.linkset.spin.enabled = (0, 0, 1), True
    assert inner.name in web().objects


@pytest.mark.parametrize("linked", [True, False])
def test_many_copies_are_instances_that_keep_their_names(linked, web, ordinary):
    first, random = placed("TORUS"), np.random.default_rng(1)
    for number in range(1, 60):
        copy = copied(first, (5 * number, 0, 300), linked)
        copy.rotation_euler, copy.scale = random.uniform(0, 6, 3), random.uniform(1, 2, 3)
    copy.scale = 2, 2, 0.02
    copied(first, (0, 9, 0)).scale = -1, 1, 1
    model = web()
    assert model.calls == 2 and "EXT_mesh_gpu_instancing" in model.json["extensionsRequired"]
    assert len(set(model.objects)) == 61 and model.path.stat().st_size < 100_000
    assert_alike(model, ordinary())


def test_a_region_keeps_its_millimetres_and_has_no_cracks(web):
    for at in (0, 0, 20), (255, 255, 4000):
        placed(at=at, size=(4, 4, 1))
        set_face(0, shiny="HIGH")
        placed(at=np.add(at, (0, 0, 0.496)), size=(1, 1, 0.01))
    model = web()
    for wall, sign in ("Box", "Box.001"), ("Box.002", "Box.003"):
        tops = [model.corners[model.objects == name][..., 2].max() for name in (wall, sign)]
        assert tops[1] - tops[0] == pytest.approx(0.001, abs=0.0005)
        assert len(np.unique(model.corners[model.objects == wall].reshape(-1, 3).round(5), axis=0)) == 8


def test_a_ring_of_a_centimetre_keeps_its_shape(web, ordinary):
    placed("TORUS", (100, 100, 30), size=(0.01, 0.01, 0.01))
    assert_alike(web(), ordinary(), 2e-5)


def test_lengths_are_metres(web):
    bpy.context.scene.unit_settings.scale_length = 0.01
    placed(size=(1, 2, 3))
    assert volume(web().corners) == pytest.approx(6, rel=1e-3)


def test_spin_is_an_animation_about_the_same_axis(web, ordinary):
    wheel = placed("CYLINDER", (3, 4, 5))
    wheel.rotation_euler = 0.3, 0.5, 0
    wheel.linkset.spin.velocity, wheel.linkset.spin.enabled = (0, 2, 0), True
    bpy.context.scene.frame_set(7)
    model = web()
    assert_alike(model, ordinary())
    ((sampler,),) = (clip["samplers"] for clip in model.json["animations"])
    assert model.array(sampler["input"])[-1] == pytest.approx(np.pi)
    assert model.array(sampler["output"])[1] == pytest.approx((0, 0, -(0.5**0.5), 0.5**0.5), abs=1e-4)


def test_lights_hover_text_and_droop_are_as_in_blenders_export(web, ordinary):
    lamp = placed(at=(1, 2, 3), size=(0.2, 0.2, 2))
    lamp.rotation_euler = 1, 0.4, 0
    own = lamp.linkset
    own.light.enabled = own.projector.enabled = own.flexi.enabled = True
    own.hover_text.text, own.hover_text.enabled = "</script> é", True
    model, before = web(), ordinary(export_lights=True)
    assert_alike(model, before)
    (light,), (expected,) = (
        each.json["extensions"]["KHR_lights_punctual"]["lights"] for each in (model, before)
    )
    for field in "color", "intensity", "range", "type", "spot":
        assert light[field] == pytest.approx(expected[field], rel=1e-4)
    ours, theirs = (each.places["Box light"][:3] for each in (model, before))
    assert ours[:, 3] == pytest.approx(theirs[:, 3], abs=1e-4)
    assert ours[:, 2] == pytest.approx(theirs[:, 2] / np.linalg.norm(theirs[:, 2]), abs=1e-4)
    assert [
        node["extras"]["hover_text"]["text"]
        for node in model.json["nodes"]
        if "hover_text" in node.get("extras", ())
    ] == ["</script> é"]
    assert "extensions" not in web(lights=False).json


def test_modifiers_and_edits_under_way_are_exported(web):
    box = placed(size=(1, 1, 1))
    box.modifiers.new("Array", "ARRAY").relative_offset_displace = 2, 0, 0
    activate(edited := placed(at=(0, 9, 0), size=(1, 1, 1)))
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.transform.resize(value=(3, 1, 1))
    model = web()
    assert [volume(model.corners[model.objects == each.name]) for each in (box, edited)] == pytest.approx(
        [2, 3], 1e-3
    )
    assert edited.mode == "EDIT"


def test_the_far_away_meets_its_targets(samples, web):
    bpy.ops.import_scene.linkset(filepath=str(samples / "linksets/oar/faraway.oar"), linked=True)
    model = web()
    assert model.calls <= 120 and len(model.corners) <= 450_000
    assert len(gzip.compress(model.path.read_bytes(), 6)) <= 4e6
    assert {"AM Radio Dragonfly", "Linkset.001"} <= set(model.linksets)
    assert areas(model.corners[model.objects == "The Space terrain"]).sum() > 255 * 255
