"""A web model and a preview take the same objects, as the scene shows them now."""

import io
import math

import bpy
import numpy as np
import pytest
from PIL import Image

from sculpt_addon.blender.core import meshes
from tests.blender.face_maps.making import add_group, add_map, add_rig
from tests.blender.prims import activate, add, set_face
from tests.blender.web.judging import (
    assert_alike,
    cube,
    empty,
    noise,
    own_material,
    scatter_stones,
    smiling,
    state,
)
from tests.drawn import volume
from tests.photographs import KINDS, SECRET, photograph

UUID = "89556747-24cb-43ed-920b-47caed15465f"


def with_picture(obj, path):
    tree = obj.active_material.node_tree
    node = tree.nodes.new("ShaderNodeTexImage")
    node.image = bpy.data.images.load(str(path))
    tree.links.new(node.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])
    return obj


def test_one_clicked_panel_brings_its_whole_skirt(either, said):
    bpy.ops.object.prim_skirt_add()
    panels = [obj for obj in bpy.context.scene.objects if obj.type == "MESH" and obj.parent]
    activate(panels[3])
    assert len(panels) > 4 and set(either().objects) == {obj.name for obj in panels} and said[1:] == []


def test_an_upload_is_its_high_level_whichever_is_shown(either):
    bpy.ops.mesh.primitive_uv_sphere_add()
    bpy.ops.object.mesh_upload_make()
    high = next(obj for obj in bpy.data.objects if obj.mesh_upload.is_high)
    for obj in high.children:
        obj.hide_set(False)
    high.hide_set(True)
    activate(high.children[0])
    model = either()
    assert set(model.objects) == {high.name} and len(model.corners) == len(high.data.loop_triangles)


def test_no_name_has_a_uuid(either, tmp_path):
    picture = noise(tmp_path, f"{UUID}.png")
    obj = with_picture(cube(f"{UUID} rock", location=(3, 0, 0)), picture)
    obj.active_material.name = obj.data.name = UUID.upper()
    add_map(obj, UUID, [0])
    add_group(obj, UUID, {0: 1})
    add().parent = empty(UUID)
    set_face(1, texture=picture)
    bpy.ops.object.select_all(action="SELECT")
    model = either()
    assert b"89556747" not in model.path.read_bytes() and model.json["images"]
    assert len(set(model.objects)) == len(set(model.maps)) == 2
    assert model.weights(*model.json["asset"]["extras"]["vertexgroups"]).any()


def test_no_separate_file_is_named_after_a_uuid(tmp_path):
    cube(UUID)
    bpy.ops.export_scene.web_model(filepath=str(tmp_path / "a.glb"), separate_files=True)
    assert len(files := [*tmp_path.iterdir()]) == 2
    assert not any(b"89556747" in file.name.encode() + file.read_bytes() for file in files)


@pytest.mark.parametrize("ending", KINDS)
def test_a_photograph_in_the_users_own_material_loses_its_metadata(ending, either, tmp_path):
    (path := tmp_path / f"photo{ending}").write_bytes(photograph(ending))
    with_picture(cube(), path)
    model = either()
    view = model.json["bufferViews"][model.json["images"][0]["bufferView"]]
    picture = Image.open(io.BytesIO(model.binary[view["byteOffset"] :][: view["byteLength"]]))
    assert SECRET not in model.path.read_bytes() and not picture.getexif()


def test_instances_of_geometry_nodes_are_shown(either):
    scatter_stones("Grid")
    before = state()
    corners = either().corners
    assert volume(corners) == pytest.approx(9 * 0.1**3, rel=0.01) and state() == before
    assert corners.mean(axis=(0, 1)) == pytest.approx((0, 5, 0), abs=0.01)


def test_metaballs_are_shown(either):
    for x in 0, 1:
        bpy.ops.object.metaball_add(location=(x, 0, 3))
    bpy.ops.object.select_all(action="SELECT")
    with meshes.evaluated_mesh(bpy.context, bpy.data.objects["Mball"]) as mesh:
        wanted = volume(meshes.read_positions(mesh)[meshes.read_faces(mesh)[0][meshes.read_triangles(mesh)]])
    corners = either().corners
    assert (volume(corners), corners[..., 2].mean()) == pytest.approx((wanted, 3), rel=0.02)


def test_a_selection_with_no_faces_is_refused(either):
    bpy.ops.curve.primitive_bezier_curve_add()
    with pytest.raises(RuntimeError, match="Select something else"):
        either()


def test_a_mirrored_copy_on_the_same_rig_faces_outward(either):
    rig = add_rig(left := cube("Left", location=(2, 0, 0)), "Bone")
    bpy.context.collection.objects.link(right := left.copy())
    right.location.x, right.scale.x = -2, -1
    activate(rig)
    model = either()
    assert [volume(model.corners[model.objects == obj.name]) for obj in (left, right)] == pytest.approx(
        [1, 1]
    )


def test_what_only_follows_an_animation_is_in_the_report(web, said):
    cart, post = cube("Cart"), cube("Post", location=(0, 9, 0))
    cart.keyframe_insert("location")
    cube("Trailer", location=(3, 0, 0)).constraints.new("CHILD_OF").target = cart
    cube("Sign", location=(6, 0, 0)).constraints.new("DAMPED_TRACK").target = post
    web()
    assert said[1:] == ["Objects that a constraint or driver moves, which stand still in glTF (1): Trailer"]


def test_what_moves_stands_where_the_present_frame_has_it(either):
    obj = cube()
    obj.modifiers.new("Build", "BUILD").frame_duration = 3  # which has no face at frame 0
    for frame, obj.location.x in (1, 0), (11, 10):
        obj.keyframe_insert("location", frame=frame)
    bpy.context.scene.frame_set(6)
    before = state()
    corners = either().corners
    assert (volume(corners), corners[..., 0].mean()) == pytest.approx((1, 5), abs=1e-3) and state() == before


def linked_back(tmp_path, as_instance):
    """Saves the scene's objects in a library, and selects them in a new file."""
    group = bpy.data.collections.new("Avatar")
    for obj in bpy.context.scene.objects:
        group.objects.link(obj)
    bpy.data.libraries.write(path := str(tmp_path / "library.blend"), {group})
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    with bpy.data.libraries.load(path, link=True) as (_, here):
        here.collections = ["Avatar"]
    if as_instance:
        holder = empty("Holder")
        holder.instance_type, holder.instance_collection = "COLLECTION", here.collections[0]
    else:
        bpy.context.scene.collection.children.link(here.collections[0])
    bpy.context.view_layer.update()
    bpy.ops.object.select_all(action="SELECT")


def test_an_instance_has_only_what_blender_shows_of_its_collection(either, tmp_path):
    bpy.ops.mesh.primitive_uv_sphere_add()
    bpy.ops.object.mesh_upload_make()
    high = next(obj for obj in bpy.data.objects if obj.mesh_upload.is_high)
    for obj in bpy.data.objects:
        obj.hide_viewport = obj != high and obj.parent != high
    cube("Cutter", location=(5, 0, 0)).hide_viewport = True
    bpy.ops.object.text_add(location=(0, 5, 0))
    names = {high.name, "Text"}
    linked_back(tmp_path, True)
    assert set(either().objects) == names


def assert_smiles(model, corners):
    ((node, mesh),) = (
        (each, model.json["meshes"][each["mesh"]]) for each in model.json["nodes"] if "mesh" in each
    )
    moved = [
        model.array(each["attributes"]["POSITION"])[model.array(each["targets"][0]["POSITION"]).any(axis=1)]
        for each in mesh["primitives"]
    ]
    assert (
        len(np.unique(np.concatenate(moved), axis=0)) == corners and "skin" in node and node["name"] == "Cube"
    )
    assert [each["target"]["path"] for each in model.json["animations"][0]["channels"]] == ["weights"]


@pytest.mark.parametrize("as_instance", [False, True])
def test_a_linked_avatar_keeps_its_shape_keys_under_a_modifier(as_instance, either, said, tmp_path):
    smiling("MIRROR")
    linked_back(tmp_path, as_instance)
    before = state()
    assert_smiles(either(), 2)
    assert said[1:] == [] and state() == before


def test_shape_keys_are_kept_under_multires_and_so_are_its_levels(web, said):
    activate(obj := smiling("MULTIRES"))
    for _ in range(2):
        bpy.ops.object.multires_subdivide(modifier="MULTIRES", mode="SIMPLE")
    obj.modifiers[0].levels = 1
    with meshes.evaluated_mesh(bpy.context, obj) as mesh:
        shown = meshes.read_positions(mesh)
    model = web()
    assert said[1:] == [] and len(model.corners) == 12 * 4**2 and model.json["meshes"][0]["weights"] == [0]
    assert (obj.modifiers[0].levels, obj.modifiers[0].total_levels) == (1, 2)
    with meshes.evaluated_mesh(bpy.context, obj) as mesh:
        assert (meshes.read_positions(mesh) == shown).all()


def test_shape_keys_are_kept_where_a_modifier_adds_a_material(web, said):
    activate(obj := smiling())
    bpy.ops.node.new_geometry_nodes_modifier()
    tree = obj.modifiers[-1].node_group
    paint = tree.nodes.new("GeometryNodeSetMaterial")
    paint.inputs["Material"].default_value = own_material((1, 0, 0, 1))
    tree.links.new(tree.nodes["Group Input"].outputs[0], paint.inputs[0])
    tree.links.new(paint.outputs[0], tree.nodes["Group Output"].inputs[0])
    assert_smiles(model := web(), 1)
    assert said[1:] == [] and (model.colors == (1, 0, 0, 1)).all() and len(obj.material_slots) == 1


@pytest.mark.parametrize("modifiers", [(), ("MIRROR",)])
def test_a_shape_key_is_as_far_on_as_the_present_frame_has_it(modifiers, web):
    smiling(*modifiers)
    bpy.context.scene.frame_set(6)
    model = web()
    assert model.json["meshes"][0]["weights"] == pytest.approx([0.5]) and model.corners[..., 2].min() == -0.5


@pytest.mark.parametrize("make", [smiling, lambda: smiling("MIRROR")])
def test_the_child_of_a_deformed_mesh_keeps_its_place(make, web, ordinary):
    head = make()
    cube("Hat", location=(2, 0, 3)).parent = head
    assert_alike(web(), ordinary())


def test_a_modified_mesh_with_shape_keys_keeps_its_own_keyframes(web):
    obj = smiling("MIRROR")
    obj.modifiers.remove(obj.modifiers["Rig"])
    for frame, obj.location.y in (11, 4), (1, 0):
        obj.keyframe_insert("location", frame=frame)
    model = web()
    (moved,) = (
        (
            model.json["nodes"][each["target"]["node"]]["name"],
            model.array(clip["samplers"][each["sampler"]]["output"]),
        )
        for clip in model.json["animations"]
        for each in clip["channels"]
        if each["target"]["path"] == "translation"
    )
    assert moved[0] == "Cube" and moved[1][-1] == pytest.approx((0, 0, -4))


def posed_rig():
    """Its bone is posed 3 m along X, and grows in two actions. Another bone copies its place."""
    rig = add_rig(cube(), "Bone")
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones.new("Follower").tail = 0, 0, 1
    bpy.ops.object.mode_set(mode="OBJECT")
    bone = rig.pose.bones["Bone"]
    follow = rig.pose.bones["Follower"].constraints.new("COPY_LOCATION")
    follow.target, follow.subtarget, bone.location.x = rig, "Bone", 3
    for name, height in ("Rise", 5), ("Grow", None):
        for frame, bone.scale in (11, (2, 2, 2)), (1, (1, 1, 1)):
            bone.keyframe_insert("scale", frame=frame)
            if height:
                bone.location.y = height
                bone.keyframe_insert("location", index=1, frame=frame)
        rig.animation_data.action.name, bone.location.y = name, 0
        if height:
            rig.animation_data.nla_tracks.new().strips.new(name, 1, rig.animation_data.action).mute = False
            rig.animation_data.action, rig.animation_data.use_nla = None, False
    return rig


@pytest.mark.parametrize("is_linked", [False, True])
def test_a_constrained_rigs_unkeyed_bones_stay_as_posed_in_every_clip(is_linked, either, tmp_path):
    posed_rig()
    if is_linked:
        linked_back(tmp_path, False)
    before = state()
    model, places = either(), {}
    for clip in model.json["animations"]:
        moves = {
            each["target"]["node"]: model.array(clip["samplers"][each["sampler"]]["output"])[-1].tolist()
            for each in clip["channels"]
            if each["target"]["path"] == "translation"
        }
        for index, node in enumerate(model.json["nodes"]):
            if node["name"] in ("Bone", "Follower"):
                places[clip["name"], node["name"]] = pytest.approx(
                    moves.get(index, node.get("translation")), abs=1e-4
                )
    heights = {"Rise": 5, "Grow": 0}
    assert places == {
        (clip, bone): [3, heights[clip], 0] for clip in heights for bone in ("Bone", "Follower")
    }
    assert state() == before


def test_a_lamp_of_the_users_is_as_bright_as_in_blender(web):
    """glTF's white wall is white under a sun of pi, as Blender's is. A point lamp spreads over a sphere."""
    cube()
    bpy.context.scene.unit_settings.scale_length = 0.5
    for kind, energy in ("SUN", 2), ("POINT", 100):
        bpy.ops.object.light_add(type=kind)
        bpy.context.object.data.energy = energy
    lights = web().json["extensions"]["KHR_lights_punctual"]["lights"]
    wanted = {"directional": 2, "point": 100 / (4 * math.pi) * 0.5**2}
    assert {each["type"]: each["intensity"] for each in lights} == pytest.approx(wanted)


@pytest.mark.parametrize(("side", "is_kept"), [(1, False), (4, True)])
def test_a_room_with_two_sided_walls_keeps_its_furniture(side, is_kept, web):
    cube("Room", size=side)
    cube("Table", size=0.5)
    assert ("Table" in web().objects) == is_kept


def test_a_nested_linkset_has_one_name_in_both(web, previewed):
    town, street, hut = empty("Town"), empty("Street"), empty("Hut")
    street.parent, hut.parent = town, street
    add().parent = cube("Sign", location=(3, 0, 0)).parent = hut
    cube("Rock", location=(6, 0, 0)).parent = town
    model = web()
    assert dict(zip(model.objects, model.linksets, strict=True)) == {
        "Box": "Hut",
        "Sign": "Hut",
        "Rock": "Rock",
    }
    activate(town)
    model = previewed()
    named = {node["name"]: node["extras"]["linksetname"] for node in model.json["nodes"] if "extras" in node}
    assert named == {"Box": "Hut", "Hut": "Hut"}
    bpy.ops.import_scene.gltf(filepath=str(model.path))
    assert not any("linksetname" in obj for obj in bpy.data.objects)
