"""Droop, lights, hover text and spin, as prims are moved, copied, linked and deleted."""

import io
import math

import bpy
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mathutils import Euler, Quaternion, Vector
from PIL import Image

from sculpt_addon.blender.model.live import is_edited
from tests import viewer_looks
from tests.blender.appearance.stage import View, box, picture, reopen, section, shown_points
from tests.blender.appearance.test_drawing import RED, near, seeded
from tests.blender.linkset.test_export import select
from tests.blender.looks import exported

turns = st.tuples(*[st.floats(0.2, 2.9)] * 3).map(Euler)


def of_type(kind):
    bpy.context.view_layer.update()
    return [obj for obj in bpy.context.scene.objects if obj.type == kind]


def test_the_tip_of_a_level_rod_rests_where_the_viewer_has_it(export):
    rod = box(size=(0.01, 0.01, 2))
    tip = shown_points(rod)
    section(rod, "flexi", softness=2, gravity=0.3, tension=1)
    rod.rotation_euler.y = math.pi / 2
    top = [vertex.index for vertex in rod.data.vertices if vertex.co.z > 0.49]
    assert shown_points(rod)[top].mean(axis=0) == near((0.428, 0, -1.348), 1e-3)
    assert export().values("POSITION")[:, 0].max() * 0.01 == pytest.approx(1.348, abs=0.01)
    build = exported()
    assert not (is_edited(rod.data) or build.summary.lines())
    assert build.linksets[0].parts[0].size == near((0.01, 0.01, 2), 1e-6)
    rod.rotation_euler.y, rod.linkset.flexi.enabled = 0, False
    assert shown_points(rod) == near(tip, 1e-6) and not rod.modifiers


@seeded
@given(
    turns, st.integers(0, 3), st.floats(0.3, 5), st.floats(0.1, 3), st.floats(0, 10), st.sampled_from([1, -1])
)
def test_any_flexible_prim_hangs_as_in_the_viewer(turn, softness, length, gravity, tension, mirror):
    parent, obj = box((1, 2, 3), (2, 2, 2)), box(size=(0.15, 0.1, length / 2))
    obj.parent, parent.rotation_euler, obj.scale.x = parent, turn, 0.15 * mirror
    obj.data.prim.taper, obj.data.prim.twist = (0.5, 0), (0, 1)
    values = {"softness": softness, "gravity": gravity, "tension": tension, "force": (0.05, 0.02, 0)}
    section(obj, "flexi", **values)
    rings = [*viewer_looks.hanging_rings((1, 2, 3), turn.to_quaternion(), length, **values)]
    wanted = []
    for x, y, z in (vertex.co for vertex in obj.data.vertices):
        place, frame = rings[round(8 * (z + 0.5))]
        wanted.append(place + frame @ Vector((0.3 * mirror * x, 0.2 * y, 0)))
    assert shown_points(obj) == near(wanted, 2e-3)
    bpy.data.batch_remove([obj, parent])


def test_applying_the_scale_keeps_the_droop():
    section(rod := box(size=(0.1, 0.2, 3)), "flexi")
    rod.rotation_euler.x = 1
    before = shown_points(rod)
    bpy.ops.object.transform_apply(location=False, rotation=False)
    assert shown_points(rod) == near(before, 1e-4)


def test_linked_duplicates_droop_each_their_own_way_and_a_round_prim_does_not(tmp_path):
    first = box(size=(0.1, 0.1, 2))
    section(first, "flexi")
    bpy.ops.object.duplicate(linked=True)
    bpy.context.object.rotation_euler.x = 2
    reopen(tmp_path)
    first, second = bpy.data.objects
    assert np.ptp(shown_points(first), axis=0) == near((0.1, 0.1, 2), 1e-4)
    assert shown_points(second)[:, 2].min() < -1.2
    second.data.prim.shape = "TORUS"
    assert not (first.modifiers or second.modifiers)
    second.data.prim.shape = "CYLINDER"
    assert shown_points(second)[:, 2].min() < -1.2


@pytest.mark.parametrize(
    ("name", "kind", "values"), [("light", "LIGHT", {}), ("hover_text", "FONT", {"text": "Hi"})]
)
def test_a_companion_goes_wherever_its_prim_goes(tmp_path, name, kind, values):
    prim = box()
    section(prim, name, **values)
    bpy.ops.object.duplicate()
    copy = bpy.context.object
    assert {obj.parent for obj in of_type(kind)} == {prim, copy}
    getattr(copy.linkset, name).color = 1, 0, 0
    colors = [(obj.data if kind == "LIGHT" else obj).color[1] for obj in (*prim.children, *copy.children)]
    assert colors == [1, 0]
    bpy.ops.object.move_to_collection(is_new=True, new_collection_name="Shed", **_scene_collection())
    assert {*bpy.data.collections["Shed"].objects} == {copy, *copy.children}
    copy.hide_render = True
    assert [obj.hide_render for obj in sorted(of_type(kind), key=lambda obj: obj.parent == copy)] == [
        False,
        True,
    ]
    assert not exported().summary.lines()
    bpy.ops.object.delete()
    reopen(tmp_path)
    (prim,) = of_type("MESH")
    assert {*bpy.data.objects} == {prim, *of_type(kind)} and len(prim.children) == 1
    getattr(prim.linkset, name).enabled = False
    assert not of_type(kind)


def _scene_collection():
    if "collection_index" in bpy.ops.object.move_to_collection.get_rna_type().properties:
        return {"collection_index": 0}
    return {"collection_uid": bpy.context.scene.collection.session_uid}


@pytest.mark.parametrize("link", [False, True])
def test_a_prim_from_a_library_brings_its_light_and_its_droop(tmp_path, link):
    lamp = box(size=(0.1, 0.1, 2))
    lamp.name, lamp.rotation_euler.x = "Lamp", 2
    section(lamp, "light")
    section(lamp, "flexi")
    before = shown_points(lamp)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    operator = bpy.ops.wm.link if link else bpy.ops.wm.append
    operator(directory=str(tmp_path / "library.blend/Object"), filename="Lamp")
    assert shown_points(*of_type("MESH")) == near(before, 1e-6) and len(of_type("LIGHT")) == 1
    assert exported().linksets[0].parts[0].light.radius == 10


def test_a_loops_pieces_have_their_sources_light():
    section(box(size=(0.1, 0.1, 0.1)), "light")
    bpy.ops.object.prim_loop_add(count=5)
    loop = bpy.context.object
    for count in 5, 3:
        loop.prim_loop.count = count
        assert {obj.parent for obj in of_type("LIGHT")} >= {*loop.children}
        assert len(of_type("LIGHT")) == len(of_type("MESH"))


def test_hover_text_floats_upright_in_its_colour_and_fades_far_away(export):
    prim = box(size=(3, 0.5, 2), alpha=0)
    prim.rotation_euler.x = 1
    section(prim, "hover_text", text="MMMM", color=(1, 0, 0))
    view = View(width=0.6, side=48, height=5)
    rows, columns = np.nonzero(view.pixels[..., 0] > 0.5)
    assert view.pixels[..., 1:].max() < 0.01 and rows.min() >= 24 and np.ptp(columns) > 3 * np.ptp(rows) > 0
    assert columns.mean() == pytest.approx(23.5, abs=1)
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        if each.is_instance:
            lowest = min((each.matrix_world @ vertex.co).z for vertex in each.object.data.vertices)
    assert lowest == pytest.approx(0.6 * 2, abs=0.05)
    assert View(width=2, side=48, height=14).pixels.max() < 0.01
    (node,) = export().json["nodes"]
    assert node["extras"]["hover_text"] == {"text": "MMMM", "color": [1, 0, 0], "alpha": 1}


def turn_of(obj):
    return obj.matrix_world.to_quaternion()


def is_turn(turn, other):
    return abs(turn.dot(other)) == pytest.approx(1, abs=1e-5)


@seeded
@given(
    turns,
    st.tuples(*[st.sampled_from([0, 1, -0.7, 2])] * 3).filter(any),
    st.sampled_from(["XYZ", "ZYX", "YXZ", "QUATERNION"]),
)
def test_any_spin_plays_and_leaves_the_stored_turn_alone(turn, velocity, mode):
    bpy.context.scene.frame_set(1)
    obj = box()
    section(obj, "spin", velocity=velocity)
    obj.rotation_mode = mode
    obj.matrix_basis = turn.to_matrix().to_4x4()
    bpy.context.view_layer.update()
    for frame in 13, 100:
        bpy.context.scene.frame_set(frame)
        spun = Quaternion(Vector(velocity) * (frame - 1) / 24) @ turn.to_quaternion()
        (linkset,) = exported([obj]).linksets
        bpy.context.view_layer.update()
        assert is_turn(turn_of(obj), spun)
        assert is_turn(Quaternion(np.roll(linkset.rotation, 1)), turn.to_quaternion())
        assert linkset.parts[0].spin.velocity == near(velocity, 1e-6)
    assert all(curve.driver.is_simple_expression for curve in obj.animation_data.drivers)
    bpy.data.objects.remove(obj)


def test_a_root_turns_its_linkset_and_a_child_turns_alone(export):
    child, root = box((2, 0, 0)), box()
    section(root, "spin", velocity=(0, 0, math.pi / 2))
    select(child, root)
    bpy.context.view_layer.objects.active = root
    bpy.ops.object.linkset_link()
    section(child, "spin", velocity=(math.pi, 0, 0))
    bpy.context.scene.frame_set(25)
    quarter = Quaternion((0, 0, 1), math.pi / 2)
    assert child.matrix_world.translation[:] == near((0, 2, 0), 1e-5) and is_turn(turn_of(root), quarter)
    assert is_turn(turn_of(child), quarter @ Quaternion((1, 0, 0), math.pi))
    glb = export()
    spins = {}
    for animation in glb.json["animations"]:
        (sampler,), (channel,) = animation["samplers"], animation["channels"]
        name = glb.json["nodes"][channel["target"]["node"]]["name"]
        spins[name] = [glb.array(sampler["input"])[-1], *glb.array(sampler["output"])[1]]
    half = 0.5**0.5
    assert spins == {
        root.parent.name: near((4, 0, half, 0, half), 1e-5),
        child.name: near((2, half, 0, 0, half), 1e-5),
    }
    root.rotation_euler.z = math.pi / 2  # within the Empty, so the child's axis is now the root's -Y
    assert exported().linksets[0].parts[1].spin.velocity == near((0, -math.pi, 0), 1e-5)
    root.linkset.spin.enabled = False
    bpy.context.scene.frame_set(30)
    assert child.matrix_world.translation[:] == near((2, 0, 0), 1e-5)


@pytest.mark.parametrize("heirs_rate", [0, 2])
def test_an_empty_spins_only_as_the_root_that_it_has_now(heirs_rate):
    heir, root = box((2, 0, 0)), box()
    select(heir, root)
    bpy.context.view_layer.objects.active = root
    bpy.ops.object.linkset_link()
    empty = root.parent
    section(root, "spin", velocity=(0, 0, 1))
    if heirs_rate:
        section(heir, "spin", velocity=(0, 0, heirs_rate))
    empty.name = "Renamed"
    root.parent, heir.linkset.link_number = None, 1
    bpy.context.view_layer.update()
    bpy.context.scene.frame_set(25)
    for obj, angle in (root, 1), (empty, heirs_rate), (heir, heirs_rate):
        assert is_turn(turn_of(obj), Quaternion((0, 0, 1), angle))


def test_gltf_lights_go_with_their_prims_at_the_viewers_brightness(tmp_path, export):
    section(box(), "light", radius=4, falloff=1, color=(1, 0.5, 0), intensity=0.5)
    section(lamp := box((3, 0, 0)), "light")
    bpy.ops.object.prim_projector_open(filepath=picture(tmp_path, "red", [[RED]]))
    section(lamp, "projector", field_of_view=1)
    point, spot = export(export_lights=True).json["extensions"]["KHR_lights_punctual"]["lights"]
    assert point["intensity"] / 2**2 / math.pi == pytest.approx(0.5 * viewer_looks.lit(2, 4, 1))
    assert (point["color"], point["range"], spot["spot"]["outerConeAngle"]) == ([1, 0.5, 0], 6, 0.5)
    assert spot["color"] == near((1, 0, 0), 1e-3)
    assert (
        len(
            export(export_lights=True, use_selection=True).json["extensions"]["KHR_lights_punctual"]["lights"]
        )
        == 1
    )
    assert len(export().json["nodes"]) == 2


def pixels_in(glb, info):
    image = glb.json["images"][glb.json["textures"][info["index"]]["source"]]
    view = glb.json["bufferViews"][image["bufferView"]]
    start = view.get("byteOffset", 0)
    return np.array(Image.open(io.BytesIO(glb.binary[start : start + view["byteLength"]])))


def test_gltf_materials_hold_what_they_can(tmp_path, export, exports):
    ramp = picture(tmp_path, "ramp", [[(255, 0, 0, 0), RED]])
    faces = {
        "emissive": {"texture": ramp, "alpha_mode": "EMISSIVE"},
        "mask": {"texture": ramp, "alpha_mode": "MASK", "alpha_cutoff": 51, "fullbright": True},
        "glass": {"alpha": 0.25},
        "maps": {"normal_texture": ramp, "specular_texture": ramp, "gloss": 255, "environment": 51},
        "pbr": {"pbr_metallic_roughness_texture": ramp, "pbr_metallic": 0.25, "pbr_double_sided": True}
        | {
            "pbr_color": (1, 0.5, 0),
            "pbr_emission": (0, 0, 0.5),
            "pbr_alpha_mode": "BLEND",
            "pbr_alpha": 0.5,
        },
    }
    for name, face in faces.items():
        box(**face).name = name
    glb = export()
    emissive, mask, glass, maps, pbr = (
        (each := glb.json["materials"][glb.mesh(name)["primitives"][0]["material"]])
        | each["pbrMetallicRoughness"]
        for name in faces
    )
    assert "alphaMode" not in emissive and emissive["emissiveFactor"] == [1, 1, 1]
    assert pixels_in(glb, emissive["emissiveTexture"])[0, ::16, 0].tolist() == [0, 255]
    assert pixels_in(glb, emissive["baseColorTexture"])[0, ::16, 0].tolist() == [255, 255]
    assert (mask["alphaMode"], mask["alphaCutoff"]) == ("MASK", pytest.approx(0.2, abs=1e-4))
    assert (glass["alphaMode"], glass["baseColorFactor"]) == ("BLEND", [1, 1, 1, 0.25])
    assert pixels_in(glb, maps["normalTexture"])[0, -1, :3].tolist() == [255, 0, 0]
    assert "metallicRoughnessTexture" not in maps
    assert "specularColorTexture" in maps["extensions"]["KHR_materials_specular"]
    assert (maps["roughnessFactor"], maps["metallicFactor"]) == near(((3.35 / 371.35) ** 0.25, 0.2), 1e-4)
    assert (pbr["baseColorFactor"], pbr["emissiveFactor"]) == ([1, 0.5, 0, 0.5], [0, 0, 0.5])
    assert (pbr["alphaMode"], pbr["doubleSided"], pbr["metallicFactor"]) == ("BLEND", True, 0.25)
    assert pbr["occlusionTexture"]["index"] == pbr["metallicRoughnessTexture"]["index"]
    (folder := exports / "separate-looks").mkdir()
    bpy.ops.export_scene.gltf(filepath=str(folder / "looks.gltf"), export_format="GLTF_SEPARATE")
    assert sorted(np.array(Image.open(file))[0, 0, 0] for file in folder.glob("*.png"))[0] == 0
