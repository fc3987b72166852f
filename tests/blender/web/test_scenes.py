"""Other things than prims in a web model: the user's own meshes, rigs, instances and ground."""

import json

import bpy
import numpy as np
import pytest

from sculpt_addon.blender.core import meshes
from sculpt_addon.blender.model.face_maps import members
from sculpt_addon.formats.web import making
from tests.blender.face_maps.making import add_rig
from tests.blender.prims import activate, add, reload, set_face
from tests.blender.web.judging import (
    assert_alike,
    cube,
    empty,
    mapped,
    own_material,
    scatter_stones,
    smiling,
    state,
    tree_of,
)
from tests.drawn import Drawn, volume
from tests.glb import Glb
from tests.terrains import fractal


def test_meshes_with_their_own_face_maps_and_colours_share_a_draw_call(web, ordinary):
    for number, names in enumerate((["roof", "wall"], ["leaves", "trunk"])):
        obj = cube(
            names[0],
            own_material((number, 0.5, 0.2, 1)),
            location=(3 * number, 0, 0),
            rotation=(1, 2, number),
        )
        members.assign_all(obj.data, names, np.array([0, 0, 1, 1, -1, -1]))
    model = web()
    assert model.calls == 1 and set(model.maps) == {"roof", "wall", "leaves", "trunk", ""}
    assert_alike(model, ordinary())


def test_prims_and_other_meshes_have_one_table_of_face_maps(web, ordinary):
    mapped()
    members.assign_all(cube(location=(3, 0, 0)).data, ["Face 4", "lid"], np.array([0, 1, 1, 1, 1, 1]))
    bpy.context.scene.gltf_face_maps = False
    model = web()
    bpy.context.scene.gltf_face_maps = True
    assert_alike(model, ordinary())
    assert sorted(model.json["asset"]["extras"]["facemaps"]) == [
        *(f"Face {number}" for number in range(6)),
        "lid",
    ]


@pytest.mark.parametrize("make", [add, cube])
def test_vertex_groups_keep_their_names_and_weights(make, web):
    obj = make()
    heights = meshes.read_positions(obj.data)[:, 2] + 0.5
    group = obj.vertex_groups.new(name="Soft Top")
    for index, height in enumerate(heights.tolist()):
        group.add([index], height, "REPLACE")
    cube("Other", location=(4, 0, 0))
    model = web()
    own = model.corners[model.objects == obj.name][..., 2]
    assert model.json["asset"]["extras"]["vertexgroups"] == {"_VG_Soft Top": "Soft Top"}
    assert model.weights("_VG_Soft Top")[model.objects == obj.name] == pytest.approx(
        own / np.ptp(own) + 0.5, abs=0.002
    )
    assert not model.weights("_VG_Soft Top")[model.objects == "Other"].any()


def test_vertex_colours_curves_text_and_meshes_with_no_material_are_drawn(web, ordinary):
    tree = (material := own_material()).node_tree
    painted = cube(material=material)
    meshes.write_attribute(
        painted.data,
        "Paint",
        "FLOAT_COLOR",
        "POINT",
        np.random.default_rng(0).random((8, 4)) * (1, 1, 1, 0) + (0, 0, 0, 1),
    )
    node = tree.nodes.new("ShaderNodeVertexColor")
    node.layer_name = "Paint"
    tree.links.new(node.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])
    bpy.ops.object.text_add(location=(3, 0, 0))
    bpy.context.object.data.materials.append(own_material())
    bpy.ops.curve.primitive_bezier_circle_add(location=(0, 4, 0))
    bpy.context.object.data.bevel_depth = 0.1
    bpy.context.object.data.materials.append(own_material())
    assert_alike(web(), ordinary())
    bpy.ops.mesh.primitive_cube_add(location=(0, 0, 9))
    bpy.ops.curve.primitive_bezier_curve_add()  # which has no surface
    model = web()
    assert volume(model.corners[model.objects == "Cube.001"]) == pytest.approx(8, rel=1e-3)


def test_instances_of_a_collection_are_named_after_their_empties(web):
    bpy.data.collections.new("House").objects.link(box := add(size=(1, 2, 3)))
    for number in range(3):
        holder = empty(f"House {number}", (5 + 5 * number, 0, 0))
        holder.instance_type, holder.instance_collection = "COLLECTION", bpy.data.collections["House"]
    model = web()
    assert set(model.linksets) == {box.name, "House 0", "House 1", "House 2"}
    for number in range(3):
        corners = model.corners[model.linksets == f"House {number}"]
        assert (volume(corners), corners[..., 0].min()) == pytest.approx((6, 4.5 + 5 * number), rel=1e-3)


@pytest.mark.parametrize(("holder", "count"), [("Grid", 9), ("BézierCircle", 4)])
def test_instances_of_geometry_nodes_are_drawn(holder, count, web):
    scatter_stones(holder)
    before = state()
    model = web(use_selection=True)
    assert set(model.linksets) == {holder} and state() == before
    assert volume(model.corners) == pytest.approx(count * 0.1**3, rel=0.01)
    assert model.corners.mean(axis=(0, 1)) == pytest.approx((0, 5, 0), abs=0.01)
    assert model.colors[0, 0] == pytest.approx((0.2, 0.4, 0.6, 1))


def test_keyframes_move_the_merged_children_of_an_empty(web, ordinary):
    cart = empty("Cart", (1, 2, 3))
    for number in range(4):
        add().location.x = number
        bpy.context.object.parent = cart
    cart.keyframe_insert("location", frame=1)
    cart.location.x = 9
    cart.keyframe_insert("location", frame=11)
    bpy.context.scene.frame_set(1)
    activate(cart)
    before = state()
    model = web(use_selection=True)
    assert state() == before
    assert_alike(model, ordinary())
    ((channel,),) = (clip["channels"] for clip in model.json["animations"])
    assert model.calls == 1 and model.json["nodes"][channel["target"]["node"]]["name"] == "Cart"


def test_a_prim_with_a_material_of_the_users_keeps_its_light_text_and_spin(web):
    hub, lamp, other = empty("Mill"), add(), add()
    lamp.parent = other.parent = hub
    lamp.data.materials[0], other.location.x = own_material(), 2
    own = lamp.linkset
    own.link_number, own.hover_text.text, own.spin.velocity = 1, "Mill", (0, 0, 1)
    own.light.enabled = own.hover_text.enabled = own.spin.enabled = True
    activate(hub)
    model = web(use_selection=True)
    assert set(model.objects) == {lamp.name, other.name} and set(model.linksets) == {"Mill"}
    assert (
        len(model.json["extensions"]["KHR_lights_punctual"]["lights"]) == len(model.json["animations"]) == 1
    )
    assert any("hover_text" in node.get("extras", ()) for node in model.json["nodes"])


def test_shape_keys_stay(web):
    obj = cube()
    obj.shape_key_add(name="Basis")
    obj.shape_key_add(name="Smile").data[0].co.z -= 0.25
    model = web()
    (mesh,) = model.json["meshes"]
    offsets = model.array(mesh["primitives"][0]["targets"][0]["POSITION"])
    assert mesh["extras"]["targetNames"] == ["Smile"] and np.unique(offsets, axis=0).tolist() == [
        [0, -0.25, 0],
        [0, 0, 0],
    ]


@pytest.mark.parametrize("modifiers", [(), ("MIRROR",), ("MIRROR", "ARRAY")])
def test_shape_keys_go_through_modifiers(modifiers, web, said, ordinary):
    obj = smiling(*modifiers)
    own, before, actions = obj.data, state(), bpy.data.actions[:]
    model = web()
    assert said[1:] == [] and state() == before and obj.data == own and bpy.data.actions[:] == actions
    assert all(each.show_viewport for each in obj.modifiers) and len(bpy.data.shape_keys) == 1
    ((primitive,),) = (mesh["primitives"] for mesh in model.json["meshes"])
    offsets = model.array(primitive["targets"][0]["POSITION"])
    moved = model.array(primitive["attributes"]["POSITION"])[offsets.any(axis=1)]
    assert len(np.unique(moved, axis=0)) == 2 ** len(modifiers) and offsets.min() == -0.25
    assert "JOINTS_0" in primitive["attributes"] and set(model.maps) == {"top", ""}
    assert [each["target"]["path"] for each in model.json["animations"][0]["channels"]] == ["weights"]
    assert_alike(model, ordinary())


def test_what_a_modifier_loses_is_in_the_report(web, said):
    obj = smiling("REMESH")
    obj.modifiers[0].mode = "BLOCKS"
    web()
    assert "its shape keys are left out" in said[1] and "a modifier drops face maps (top)" in said[2]
    assert obj.data.shape_keys and len(bpy.data.meshes) == 1


def test_an_empty_above_every_build_is_no_linkset(web, tmp_path):
    town, hut, cart = empty("Town"), empty("Hut"), empty("Cart")
    parents = {hut: town, cart: town, add(): hut}
    for number, (name, parent) in enumerate({"Sign": hut, "Wheel": cart, "Rock": town}.items(), 1):
        parents[cube(name, location=(3 * number, 0, 0))] = parent
    for obj, parent in parents.items():
        obj.parent = parent
    model = web()
    wanted = {"Box": "Hut", "Sign": "Hut", "Wheel": "Cart", "Rock": "Rock"}
    assert dict(zip(model.objects, model.linksets, strict=True)) == wanted
    bpy.ops.export_scene.web_model(filepath=str(tmp_path / "a.glb"), use_selection=False, separate_files=True)
    assert {path.stem for path in tmp_path.glob("*.glb")} == {"a-Hut", "a-Cart", "a-Rock"}
    cube("Moon", location=(0, 0, 50))
    assert set(web().linksets) == {"Hut", "Town", "Moon"}


@pytest.mark.parametrize("name", ["RobotExpressive", "relm-avatars"])
def test_an_avatar_keeps_its_skin_and_clips_and_the_scene_its_pose(name, samples, web, said, ordinary):
    bpy.ops.import_scene.gltf(filepath=str(samples / f"gltf/{name}.glb"))
    before = state()
    model = web()
    assert state() == before and said[1:] == []
    plain = ordinary()
    clips = [[clip["name"] for clip in each.json["animations"]] for each in (model, plain)]
    assert clips[0] == clips[1] and model.json["skins"] and set(model.maps) == set(plain.maps)
    assert model.calls <= plain.calls and model.path.stat().st_size < 0.8 * plain.path.stat().st_size


def test_the_robot_stands_as_shown_and_its_clips_move_only_what_they_did(samples, web):
    bpy.ops.import_scene.gltf(filepath=str(path := samples / "gltf/RobotExpressive.glb"))
    bpy.context.scene.frame_set(20)
    model = web()
    ours, theirs = (
        sorted(
            sum(each["target"]["path"] != "weights" for each in clip["channels"])
            for clip in file["animations"]
        )
        for file in (model.json, Glb(path).json)
    )
    assert ours == theirs
    carried = [obj for obj in bpy.data.objects if obj.parent_bone and obj.type == "MESH"]
    assert len(carried) > 9
    for obj in carried:
        shown = np.array([obj.matrix_world @ vertex.co for vertex in obj.data.vertices])
        written = model.corners[model.objects == obj.name].reshape(-1, 3)
        assert np.r_[written.min(0), written.max(0)] == pytest.approx(
            np.r_[shown.min(0), shown.max(0)], abs=0.01
        )


def test_a_bone_with_no_keys_stays_as_it_is_posed(web):
    rig = add_rig(cube(), "Bone")
    bone = rig.pose.bones[0]
    bone.location.x = 3
    for frame, bone.scale in (11, (2, 2, 2)), (1, (1, 1, 1)):
        bone.keyframe_insert("scale", frame=frame)
    model = web()
    ((channel,),) = (clip["channels"] for clip in model.json["animations"])
    assert channel["target"]["path"] == "scale"
    assert model.json["nodes"][channel["target"]["node"]]["translation"] == pytest.approx((3, 0, 0))


def ground_error(model, terrain):
    points = meshes.read_positions(terrain.data)[::7] @ np.array(terrain.matrix_world)[:3, :3].T
    points = points[
        ((points > points.min(axis=0) + 0.1) & (points < points.max(axis=0) - 0.1))[:, :2].all(axis=1)
    ]
    tree = tree_of(model.corners[model.objects == terrain.name])
    return max(tree.find_nearest(point)[3] for point in points + terrain.location)


@pytest.mark.parametrize(("scale", "limit"), [((1, 1, 1), 0), ((1, 1, 1), 0.5), ((1, -1, 3), 0.2)])
def test_a_regions_ground_is_lighter_and_within_its_bound(scale, limit, web):
    bpy.ops.import_scene.linkset(filepath="examples/island.oar")
    activate(terrain := next(obj for obj in bpy.data.objects if obj.name.endswith("terrain")))
    terrain.scale = scale
    model = web(use_selection=True, ground_error=limit)
    assert len(model.corners) < 130_050 / 10
    assert 0.5 < ground_error(model, terrain) / (limit or 0.05) < 1.02
    assert (np.cross(*np.diff(model.corners, axis=1).swapaxes(0, 1))[:, 2] >= 0).all()


@pytest.mark.parametrize(("is_sculpted", "solid"), [(False, False), (True, False), (False, True)])
def test_a_height_field_is_lighter_too(is_sculpted, solid, web):
    bpy.ops.import_mesh.height_field(filepath="examples/island.png", step=2, size=100, solid=solid)
    terrain = bpy.context.object
    if is_sculpted:
        terrain.data.vertices[2000].co.x += 0.5
    model = web(ground_error=0.2)
    assert len(model.corners) < len(terrain.data.loop_triangles) / 3 and ground_error(model, terrain) < 0.203


def test_a_terrains_vertex_colours_become_its_texture(web):
    options = {"color_image": "examples/island-colours.jpg", "color_mode": "VERTEX"}
    bpy.ops.import_mesh.height_field(filepath="examples/island.png", size=100, **options)
    mesh, model = bpy.context.object.data, web(ground_error=0.2)
    assert len(model.corners) < len(mesh.polygons) / 5 and (model.colors == 1).all()
    pixels = np.array(model.picture(model.material("island")["pbrMetallicRoughness"]["baseColorTexture"]))
    columns, rows = (model.uvs[:, 0] * pixels.shape[1::-1]).astype(int).T
    side = mesh.height_field.columns
    x, y = np.rint(model.corners[:, 0, :2] * (side - 1) / 100).astype(int).T
    painted = meshes.read_attribute(mesh, "Color")[y * side + x, :3] * 255
    assert np.abs(pixels[rows, columns] - painted).mean() < 4


@pytest.mark.parametrize("separate_files", [False, True])
def test_neighbouring_terrains_still_meet(separate_files, tmp_path):
    heights = fractal(33, 65) / 20
    for number in range(2):
        (tmp_path / f"{number}.r32").write_bytes(heights[:, 32 * number :][:, :33].astype("<f4").tobytes())
        bpy.ops.import_mesh.height_field(filepath=str(tmp_path / f"{number}.r32"), size=32, z_scale=1)
        bpy.context.object.location.x = 32 * number
    options = {"use_selection": False, "ground_error": 2, "separate_files": separate_files}
    bpy.ops.export_scene.web_model(filepath=str(tmp_path / "land.glb"), **options)
    models, seams = [Drawn(path) for path in sorted(tmp_path.glob("*.glb"))], []
    for number in range(2):
        model = models[number * separate_files]
        corners = model.corners[model.objects == str(number)]
        assert len(corners) < 2 * 32 * 32 / 2
        seams.append(
            np.unique(
                corners[np.isclose(corners[..., 0], 32 - 32 * number * separate_files, atol=0.01)][
                    :, 1:
                ].round(3),
                axis=0,
            )
        )
    assert seams[0] == pytest.approx(seams[1], abs=0.002)


def test_too_many_triangles_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(making, "_MOST_TRIANGLES", 11)
    for make in cube, add:
        make()
        with pytest.raises(RuntimeError, match="up to 11 triangles, and this has 12"):
            bpy.ops.export_scene.web_model(filepath=str(tmp_path / "model.glb"))


def test_only_what_is_selected_and_shown_is_written(web, said):
    holder, left_out = empty("Hut"), add()
    shown, hidden = add(), add()
    shown.parent = hidden.parent = holder
    shown.location.x, hidden.location.x = 2, 4
    hidden.hide_set(True)
    activate(holder)
    before = state()
    assert set(web(use_selection=True).objects) == {shown.name} and state() == before
    assert said[1:] == [f"Hidden objects, left out (1): {hidden.name}"]
    assert set(web().objects) == {shown.name, left_out.name}


def test_a_library_and_a_reopened_file_give_the_same_model(web, tmp_path):
    add("TUBE")
    set_face(1, color=(1, 0, 0))
    cube(location=(3, 0, 0))
    first = web()
    reload(tmp_path)
    assert web().binary == first.binary
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    with bpy.data.libraries.load(str(tmp_path / "saved.blend"), link=True) as (there, here):
        here.objects = there.objects
    for obj in here.objects:
        bpy.context.collection.objects.link(obj)
    assert_alike(web(), first)


def test_a_file_for_each_object_and_a_list_that_puts_them_back(tmp_path):
    holder = empty("../Hut", (10, 20, 30))
    for number in range(2):
        add(size=(1, 1, 1)).location.x = 3 * number
        bpy.context.object.parent = holder
    cube("Rock", location=(10, 20, 30), size=0.1)  # inside the hut, and yet whole in its own file
    (tmp_path / "town-Rock.glb").write_text("the user's")
    for _ in range(2):
        bpy.ops.export_scene.web_model(
            filepath=str(tmp_path / "town.glb"), use_selection=False, separate_files=True
        )
    places = {each["name"]: each for each in json.loads((tmp_path / "town.json").read_bytes())}
    assert len([*tmp_path.iterdir()]) == 4 and (tmp_path / "town-Rock.glb").read_text() == "the user's"
    for name, size in ("../Hut", 2), ("Rock", 0.001):
        corners = Drawn(tmp_path / places[name]["file"]).corners
        assert places[name]["position"] == [10, 30, -20]
        assert (volume(corners), corners[..., 2].mean()) == pytest.approx((size, 0), rel=1e-3, abs=1e-5)


@pytest.mark.parametrize(
    ("spoil", "name", "message"),
    [
        (lambda obj: obj.select_set(False), "model.glb", "No prim or mesh"),
        (lambda obj: None, "model.gltf", "End the name in .glb"),
        (lambda obj: None, "missing/model.glb", "cannot be written"),
        (
            lambda obj: setattr(obj.data.vertices[0], "co", (np.nan, 0, 0)),
            "model.glb",
            "Box: some of its vertices",
        ),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(spoil, name, message, tmp_path):
    spoil(add())
    with pytest.raises(RuntimeError, match=message):
        bpy.ops.export_scene.web_model(filepath=str(tmp_path / name))
    assert [*tmp_path.iterdir()] == []


def test_objects_with_no_size_or_no_faces_do_no_harm(web):
    add(size=(1, 1, 1))
    add().scale = 0, 0, 0
    add().scale, bpy.context.object.location = (1, 1, 0), (0, 0, 3)
    add().data.clear_geometry()
    cube(location=(5, 0, 0)).scale = 0, 0, 0
    model = web()
    assert np.isfinite(model.corners).all() and {"Box", "Box.002"} <= set(model.objects)
