"""Pixels of small renders, against the viewer's formulas."""

import math
from pathlib import Path

import bpy
import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from sculpt_addon.blender.model.faces.node_reader import NodeReader
from sculpt_addon.blender.model.faces.slots import own_materials
from tests import viewer_looks
from tests.blender.appearance.stage import ENGINES, TOP, View, box, linear, picture, reopen, section, sun

CASES = Path(__file__).parents[2] / "data/cases"
RED, GREEN, BLUE, WHITE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255,) * 4
seeded = settings(
    derandomize=True,
    deadline=None,
    max_examples=40,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


def near(expected, slack=0.04):
    return pytest.approx(np.array(expected, float), abs=slack)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_board_of_faces_and_a_light(tmp_path, engine):
    """One render for all, since EEVEE takes long to start. Nothing lights the faces in the first row."""
    ramp = picture(tmp_path, "ramp", [[(255, 0, 0, 0), (255, 0, 0, 99), (255, 0, 0, 100), RED]])
    sheet = picture(tmp_path, "sheet", [[RED, GREEN], [BLUE, WHITE]])
    box((0, 0, -1), (40, 2, 0.01), color=(0, 0, 1), fullbright=True)
    for x, mode in enumerate(("NONE", "BLEND", "MASK")):
        box((2 * x, 0, 0), texture=ramp, alpha_mode=mode, alpha_cutoff=100, fullbright=True)
    box((6, 0, 0), texture=ramp, alpha_mode="EMISSIVE")
    box((8, 0, 0), texture=ramp, alpha_mode="NONE", alpha=0.5, fullbright=True)
    frames = {"animation_columns": 2, "animation_rows": 2, "animation_rate": 2}
    box((10, 0, 0), texture=sheet, fullbright=True, repeats=(3, 3), **frames)
    box((12, 0, 0), pbr_emissive_texture=sheet, pbr_emission=(0.5,) * 3, pbr_emissive_offset=(0, 0.5))
    box((7, 7, 0), (8, 8, 0.01), color=(0.5, 0.5, 0.5))
    section(box((7, 7, 1), (0.2, 0.2, 0.2), alpha=0), "light", radius=2, falloff=1, color=(1, 0.5, 0))
    bpy.context.scene.frame_set(1 + 12)
    view = View(engine, (7, 5), 16, 256, samples=32)

    def across(x):
        return np.array([view.at(x + shift, 0, 1) for shift in (-0.375, -0.125, 0.125, 0.375)])

    def over_blue(*alphas):
        return near([(alpha, 0, 1 - alpha) for alpha in alphas], 0.08)

    alphas = np.array([0, 99, 100, 255]) / 255
    assert across(0) == over_blue(1, 1, 1, 1)
    assert across(2) == over_blue(*alphas)
    assert across(4)[[0, 1, 3]] == over_blue(0, 0, 1)
    assert across(6) == near([(alpha, 0, 0) for alpha in alphas])
    assert across(8) == over_blue(*alphas / 2)
    assert view.at(10, 0, 3) == near((0, 1, 0))
    assert [view.at(11.75, 0.25), view.at(12.25, -0.25)] == near([(0, 0, 0.5), (0, 0.5, 0)])
    wall = linear(0.5) * viewer_looks.lit(1, 2, 1)
    assert view.at(7, 7, 1) == pytest.approx(wall * np.array((1, 0.5, 0)), rel=0.1, abs=0.002)
    assert view.at(10.4, 7).max() < 0.002


@pytest.mark.parametrize(("radius", "falloff", "unit"), [(1, 0, 1), (10, 0.75, 1), (20, 2, 0.1)])
def test_a_light_shines_out_of_its_prim_and_fades_as_in_the_viewer(radius, falloff, unit):
    bpy.context.scene.unit_settings.scale_length = unit
    box(size=(60, 60, 0.01), color=(0.5, 0.5, 0.5))
    lamp = box(size=(0.3, 0.1, 0.05), color=(0, 0, 0))
    section(lamp, "light", radius=radius, falloff=falloff, intensity=0.6)
    for share, slack in (0.5, 0.08), (0.25, 0.15), (0.75, 0.15):
        lamp.location.z = share * radius / unit
        view = View(width=0.01, side=4, height=0.1 * radius / unit, samples=256)
        wanted = linear(0.5) * 0.6 * viewer_looks.lit(share * radius, radius, falloff)
        assert view.pixels.mean() == pytest.approx(wanted, rel=slack)


def test_a_projector_throws_its_picture_through_its_bottom_face(tmp_path):
    box(size=(60, 60, 0.01), color=(0.5, 0.5, 0.5))
    lamp = box((0, 0, 4), (2, 1, 0.5), color=(0, 0, 0))
    bpy.ops.object.prim_projector_open(filepath=picture(tmp_path, "sheet", [[RED, GREEN], [BLUE, WHITE]]))
    section(lamp, "light", radius=8, falloff=0)
    section(lamp, "projector", field_of_view=1)
    view = View(width=12, side=48, height=2)
    spots = np.array([view.at(x, y) for y in (0.4, -0.4) for x in (-0.4, 0.4)])
    assert spots / (linear(0.5) * viewer_looks.lit(4, 8, 0)) == near(
        np.array([RED, GREEN, BLUE, WHITE])[:, :3] / 255, 0.12
    )
    edge = 0.5 + 3.75 * math.tan(0.5)
    assert min(view.at(0.3, 0.85 * edge).max(), view.at(1.7 * edge, 0.3).max()) > 0.02
    assert max(view.at(0.3, 1.1 * edge).max(), view.at(2.2 * edge, 0.3).max()) < 0.002


def test_a_normal_map_leans_towards_u_and_v_and_has_its_own_repeats(tmp_path):
    east, north = (218, 128, 218, 255), (128, 218, 218, 255)
    box(normal_texture=picture(tmp_path, "leaning", [[east, north]]), repeats=(5, 5), normal_repeats=(2, 1))
    light = sun((1, 0, 1))
    assert View().pixels[8, 2::4, 0] == near([0.5, 1, 0.5, 1], 0.08)
    light.rotation_euler = (-math.pi / 4, 0, 0)
    bpy.context.object.scale.x = -1
    assert View().pixels[8, 2::4, 0] == near([0.5, 1, 0.5, 1], 0.08)


def test_a_highlight_has_the_specular_maps_colour_and_the_viewers_width(tmp_path):
    box(color=(0, 0, 0), specular_texture=picture(tmp_path, "two", [[RED, GREEN]]), gloss=128)
    light = sun()
    view = View()
    peak = view.at(-0.25, 0)
    assert peak[0] > 0.5 > 50 * peak[1] and view.at(0.25, 0)[1] == pytest.approx(peak[0], rel=0.05)
    light.rotation_euler.x = 2 * math.acos(0.5 ** (1 / (368 * (128 / 255) ** 2)))  # where Blinn-Phong halves
    assert View().at(-0.25, 0)[0] / peak[0] == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize(("name", "mode", "cutoff"), [("none", "OPAQUE", 0.5), ("mask", "MASK", 100 / 255)])
def test_imported_alpha_modes_reach_gltf(export, name, mode, cutoff):
    bpy.ops.import_scene.linkset(filepath=str(CASES / f"alpha-{name}.oar"), land=False)
    (material,) = export().json["materials"]
    assert material.get("alphaMode", "OPAQUE") == mode
    assert material.get("alphaCutoff", 0.5) == pytest.approx(cutoff, abs=1e-4)


@pytest.mark.parametrize("way", ["imported", "built"])
def test_the_world_shows_through_a_row_of_clear_prims(way):
    if way == "imported":
        bpy.ops.import_scene.linkset(filepath=str(CASES / "five-clear-boxes.oar"), land=False)
    else:
        for z in range(40):
            box((0, 0, z / 10), alpha=0)
    top = max((obj.matrix_world.translation for obj in bpy.data.objects), key=lambda at: at.z)
    assert View(centre=top[:2], width=0.1, sky=(0, 1, 0), height=top.z + 9).pixels.min(axis=(0, 1)) == near(
        (0, 1, 0)
    )


def test_a_chosen_number_of_clear_layers_stays():
    bpy.context.scene.cycles.transparent_max_bounces = 12
    box(alpha=0.5)
    assert bpy.context.scene.cycles.transparent_max_bounces == 12


pairs = st.tuples(*[st.sampled_from([1, -1, 0.25, 3, 0.5])] * 2)
shifts = st.tuples(*[st.sampled_from([0, 0.25, -0.6])] * 2)
placings = st.fixed_dictionaries(
    {"repeats": pairs, "offset": shifts, "rotation": st.sampled_from([0, 0.4, -2, math.pi / 2])}
)
animations = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(["FRAMES", "FRAMES", "ROTATE", "SCALE"]),
        **dict.fromkeys(("loop", "reverse", "ping_pong", "smooth"), st.booleans()),
        **dict.fromkeys(("columns", "rows"), st.integers(0, 5)),
        "start": st.sampled_from([0, 1, 2.25]),
        "length": st.sampled_from([0, 1, 3, 7]),
        "rate": st.sampled_from([0.25, 7, -3]),
    }
)


def prefixed(prefix, values):
    return {f"{prefix}_{name}": value for name, value in values.items()}


def assert_shown_at(obj, label, uv_of, export=None, slot=None):
    """Where the nodes, and the glTF file, put the picture with this label at the top face's corners."""
    mesh, material = obj.data, obj.data.materials[TOP]
    loops = [loop for face in mesh.polygons if face.material_index == TOP for loop in face.loop_indices]
    plain = [mesh.vertices[mesh.loops[loop].vertex_index].co.to_2d() for loop in loops]
    wanted = np.array([uv_of((x + 0.5, y + 0.5)) for x, y in plain])
    baked = np.array([(*mesh.uv_layers[0].data[loop].uv, 1) for loop in loops])
    (node,) = (node for node in material.node_tree.nodes if node.label == label)
    assert (baked @ NodeReader(material).mapping_of(node).T)[:, :2] == near(wanted, 2e-3)
    if export:
        exported = next(
            each
            for each in export(export_current_frame=True).json["materials"]
            if each["name"] == material.name
        )
        info = (exported | exported["pbrMetallicRoughness"])[slot]
        values = info.get("extensions", {}).get("KHR_texture_transform", {})
        placing = values.get("scale", (1, 1)), values.get("offset", (0, 0)), values.get("rotation", 0)
        gaps = np.array([viewer_looks.placed_in_pbr(uv, *placing) for uv in baked]) - wanted
        assert gaps == near(np.broadcast_to(np.rint(gaps[0]), gaps.shape), 2e-3)


@seeded
@given(placings, animations, st.sampled_from([(24, 1), (30, 1.001)]))
def test_any_animation_follows_the_timeline(tmp_path, placing, animation, speed):
    scene = bpy.context.scene
    scene.render.fps, scene.render.fps_base = speed
    obj = box(texture=picture(tmp_path, "red", [[RED]]), **placing, **prefixed("animation", animation))
    for frame in 1, 2, 9, 40, 333:
        scene.frame_set(frame)
        now = viewer_looks.animated(placing, (frame - 1) * speed[1] / speed[0], **animation)
        assert_shown_at(obj, "Texture", lambda uv, now=now: viewer_looks.placed(uv, **now))
    assert not own_materials(obj.data)
    drivers = obj.data.materials[TOP].node_tree.animation_data.drivers
    assert all(curve.driver.is_simple_expression for curve in drivers)  # so it needs no add-on and no trust
    bpy.data.objects.remove(obj)


@seeded
@given(placings, placings, placings)
def test_any_map_lies_by_its_own_placement(tmp_path, own, normal, base):
    red = picture(tmp_path, "red", [[RED]])
    obj = box(texture=red, normal_texture=red, **own, **prefixed("normal", normal))
    assert_shown_at(obj, "Normal Map", lambda uv: viewer_looks.placed(uv, **normal))
    bpy.ops.object.prim_face_set(pbr=True, **prefixed("pbr_base", base))
    assert_shown_at(obj, "Base Color", lambda uv: viewer_looks.placed_in_pbr(uv, **base))
    bpy.data.objects.remove(obj)


@pytest.mark.parametrize("kind", ["FRAMES", "ROTATE", "SCALE"])
@pytest.mark.parametrize("is_pbr", [False, True])
def test_gltf_has_the_frame_that_is_shown(tmp_path, export, kind, is_pbr):
    placing = {"repeats": (0, 2) if kind == "FRAMES" else (2, 2), "offset": (0.25, 0), "rotation": 0}
    animation = {"kind": kind, "loop": True, "reverse": False, "ping_pong": False, "smooth": False}
    animation |= {"columns": 3, "rows": 2, "start": 1, "length": 0, "rate": 3}
    base = {"repeats": (3, 3), "offset": (0.1, 0.2), "rotation": 0.5}
    pbr = prefixed("pbr_base", base) if is_pbr else {}
    obj = box(texture=picture(tmp_path, "red", [[RED]]), **placing, **prefixed("animation", animation))
    bpy.ops.object.prim_face_set(**pbr)
    reopen(tmp_path)
    obj = bpy.context.object
    bpy.context.scene.frame_set(25)
    now = viewer_looks.animated(placing, 1, **animation)

    def uv_of(uv):
        return viewer_looks.placed_in_pbr(viewer_looks.placed(uv, **now), **base if is_pbr else {})

    assert_shown_at(obj, "Base Color" if is_pbr else "Texture", uv_of, export, "baseColorTexture")
