from pathlib import Path

import bpy
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sculpt_addon.blender.core import vertex_groups
from sculpt_addon.formats import gltf as layout
from tests.blender.face_maps.making import (
    add_group,
    add_map,
    add_materials,
    add_rig,
    cube,
    grid,
    groups_of,
    maps_of,
)

import addon_utils  # isort: skip  (the bpy module puts it on the path)

LEGACY = Path(__file__).parents[2] / "data/gltf/legacy-face-maps-3.4.blend"
TOP = dict.fromkeys([1, 3, 5, 7], 1.0)


def marked_cube():
    obj = cube()
    obj.data.shade_smooth()
    obj.data.uv_layers.remove(obj.data.uv_layers[0])  # so that nothing else splits vertices
    add_map(obj, "top", [5])
    add_map(obj, "bottom", [4])
    add_group(obj, "Upper", TOP)
    return obj


def assert_marked(glb, name=None):
    triangles = glb.triangles_by_map(name)
    assert glb.counts(name) == {None: 8, "bottom": 2, "top": 2}
    assert (triangles["top"][..., 2] == 1).all() and (triangles["bottom"][..., 2] == -1).all()
    assert glb.mesh(name)["extras"]["facemaps"] == ["bottom", "top"]
    assert glb.attributes(name)["_FEATURE_ID_0"] == glb.attributes(name)["_FACEMAPS"]
    assert np.array_equal(glb.values("_VG_Upper", name), glb.values("POSITION", name)[:, 2] == 1)


def test_maps_split_only_their_borders_and_are_plain_floats(export):
    marked_cube()
    glb = export()
    assert_marked(glb)
    accessor = glb.accessor("_FACEMAPS")
    assert (accessor["count"], accessor["componentType"], "sparse" in accessor) == (16, 5126, False)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"export_shared_accessors": True},
        {"export_materials": "NONE"},
        {"export_attributes": True, "export_extras": True},
        {"export_normals": False, "export_apply": True},
    ],
    ids=lambda options: "-".join(options),
)
def test_several_materials(export, options):
    add_materials(marked_cube(), ["a", "b", "c"], [0, 1, 2, 0, 1, 2])
    assert_marked(export(**options))


@pytest.mark.parametrize("options", [{}, {"export_apply": True}, {"export_skins": False}], ids=str)
def test_skins_shape_keys_and_animation(export, options):
    obj = marked_cube()
    obj.shape_key_add(name="Basis")
    obj.shape_key_add(name="Wide").data[0].co.x -= 1
    bone = add_rig(obj, "Spine").pose.bones[0]
    for frame in (1, 5):
        bone.location.x = frame - 1
        bone.keyframe_insert("location", frame=frame)
    glb = export(**options)
    assert_marked(glb)
    assert [name for name in glb.attributes() if name.startswith("_VG_")] == ["_VG_Upper"]
    assert glb.json["animations"]
    assert options or glb.mesh()["extras"]["targetNames"] == ["Wide"]


def test_a_mirror_puts_left_and_right_groups_on_their_sides(export):
    obj = cube()
    for vertex in obj.data.vertices:
        vertex.co.x += 2
    add_map(obj, "top", [5])
    add_group(obj, "arm.L", dict.fromkeys(range(8), 0.5))
    add_group(obj, "arm.R", {})
    obj.modifiers.new("Mirror", "MIRROR")
    obj.modifiers.new("Smooth", "SUBSURF").levels = 1
    glb = export(export_apply=True)
    x = glb.values("POSITION")[:, 0]
    assert np.allclose(glb.values("_VG_arm.L"), (x > 0) / 2) and np.allclose(
        glb.values("_VG_arm.R"), (x < 0) / 2
    )
    assert glb.counts() == {None: 80, "top": 16}


def add_remover(obj, attribute):
    tree = bpy.data.node_groups.new("Remove", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    first, remove, last = map(
        tree.nodes.new, ["NodeGroupInput", "GeometryNodeRemoveAttribute", "NodeGroupOutput"]
    )
    remove.inputs["Name"].default_value = attribute
    tree.links.new(first.outputs[0], remove.inputs[0])
    tree.links.new(remove.outputs[0], last.inputs[0])
    obj.modifiers.new("Nodes", "NODES").node_group = tree


def test_a_modifier_that_drops_a_map_is_reported(export, shown_warnings):
    add_remover(marked_cube(), "fm:top")
    assert export(export_apply=True).counts() == {None: 10, "bottom": 2}
    assert "a modifier drops face maps (top)" in shown_warnings[0]


@pytest.mark.parametrize("loop_limit", [0, 1000])  # which picks one of the two ways of reading weights
def test_groups_are_found_by_name_when_nodes_renumber_them(export, monkeypatch, loop_limit):
    monkeypatch.setattr(vertex_groups, "LOOP_LIMIT", loop_limit)
    obj = cube()
    add_group(obj, "gone", {0: 1})
    add_group(obj, "Upper", TOP)
    add_remover(obj, "gone")
    glb = export(export_apply=True)
    assert np.array_equal(glb.values("_VG_Upper"), glb.values("POSITION")[:, 2] == 1)
    assert not glb.values("_VG_gone").any()


@pytest.mark.parametrize("loop_limit", [0, 1000])
def test_an_object_in_another_scene_has_its_modifiers_groups(export, monkeypatch, loop_limit):
    monkeypatch.setattr(vertex_groups, "LOOP_LIMIT", loop_limit)
    obj = marked_cube()
    obj.modifiers.new("Triangles", "TRIANGULATE")
    bpy.data.scenes.new("Other").collection.objects.link(obj)
    bpy.context.collection.objects.unlink(obj)
    glb = export(export_apply=True)
    assert_marked(glb)
    assert sorted(scene["name"] for scene in glb.json["scenes"]) == ["Other", "Scene"]


def test_linked_duplicates_share_their_data_and_a_plain_neighbour_gets_none(export):
    obj = marked_cube()
    add_materials(obj, ["a"], [0] * 6)
    for name in ("Twin", "Gilded"):
        bpy.context.collection.objects.link(copy := obj.copy())
        copy.name = name
    copy.material_slots[0].link = "OBJECT"
    copy.material_slots[0].material = bpy.data.materials.new("gold")
    cube("Dull")
    glb = export()
    for name in ("Cube", "Twin", "Gilded"):
        assert_marked(glb, name)
    assert glb.node("Cube")["mesh"] == glb.node("Twin")["mesh"]
    assert "extras" not in glb.node("Dull") and "_FACEMAPS" not in glb.attributes("Dull")


def test_the_file_has_one_table_of_each_kind(export, shown_warnings):
    for name, maps, group in (("A", ["roof", "wall"], "Hair"), ("B", ["leaves", "roof"], "hair")):
        obj = cube(name)
        add_materials(obj, [name], [0] * 6)
        add_group(obj, group, TOP)
        for face, face_map in enumerate(maps, 4):
            add_map(obj, face_map, [face])
    glb = export()
    tables = {
        "facemaps": ["roof", "wall", "leaves"],
        "vertexgroups": {"_VG_Hair": "Hair", "_VG_hair_2": "hair"},
    }
    holders = [glb.json["asset"], *glb.json["materials"], *glb.json["nodes"], *glb.json["meshes"]]
    assert [each["extras"] for each in (*holders, *glb.mesh("B")["primitives"])] == [tables] * 8
    assert "extras" not in glb.json["scenes"][0]  # where Relm would find it for meshes without maps
    assert glb.counts("B") == {None: 8, "roof": 2, "wall": 0, "leaves": 2}
    assert (glb.triangles_by_map("B")["roof"][..., 2] == 1).all()
    assert len(shown_warnings) == 1


def test_tables_too_long_to_repeat_stand_on_the_scene_and_come_back(export, monkeypatch):
    monkeypatch.setattr(layout, "_SHORT_TABLE_BYTES", 0)
    monkeypatch.setattr(layout, "_MAX_REPEATED_BYTES", 0)
    marked_cube()["facemaps"] = ["stale"]
    glb = export(export_extras=True)
    assert glb.json["scenes"][0]["extras"]["facemaps"] == ["bottom", "top"]
    assert glb.path.read_bytes().count(b'"facemaps"') == 2
    bpy.ops.import_scene.gltf(filepath=str(glb.path))
    assert maps_of(bpy.context.object.data).keys() == {"bottom", "top"}
    assert "facemaps" not in bpy.context.scene


@given(st.integers(0, 2**32), st.integers(1, 7))
def test_packing_keeps_each_vertex_s_four_strongest_groups(seed, count):
    random = np.random.default_rng(seed)
    weights = random.random((count, 20)) * (random.random((count, 20)) < 0.7)
    indices = random.choice(8192, count, replace=False).tolist()
    packed = list(layout.pack_groups(weights, indices).values())
    assert all(values.dtype == np.float32 and (values == values.astype(int)).all() for values in packed)
    unpacked = layout.unpack_groups(packed)
    found = np.array([unpacked.get(index, np.zeros(20)) for index in indices])
    assert np.abs(found - weights)[found > 0].max() <= 0.5 / 1023 + 1e-7
    weights[np.argsort(-weights, axis=0)[4:], np.arange(20)] = 0
    assert np.allclose(np.sort(found, axis=0), np.sort(weights, axis=0), 0, 0.0005)


def test_gpu_instances(export):
    obj = marked_cube()
    bpy.ops.object.empty_add()
    obj.parent = bpy.context.object
    bpy.context.collection.objects.link(obj.copy())
    glb = export(export_gpu_instances=True)
    assert "EXT_mesh_gpu_instancing" in glb.node()["extensions"]
    assert_marked(glb)


def test_a_collection_instance(export):
    obj = marked_cube()
    bpy.context.collection.objects.unlink(obj)
    bpy.data.collections.new("Kit").objects.link(obj)
    bpy.ops.object.collection_instance_add(collection="Kit")
    assert_marked(export(use_selection=True))


def test_a_mesh_linked_from_a_library(export, tmp_path):
    bpy.data.libraries.write(str(tmp_path / "kit.blend"), {marked_cube()})
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    with bpy.data.libraries.load(str(tmp_path / "kit.blend"), link=True) as (_, wanted):
        wanted.objects = ["Cube"]
    bpy.context.collection.objects.link(wanted.objects[0])
    assert_marked(export())


def test_loose_edges_and_points_carry_their_weights(export):
    obj = marked_cube()
    obj.data.vertices.add(3)
    obj.data.edges.add(1)
    obj.data.edges[-1].vertices = 8, 9
    for index in (8, 10):
        obj.data.vertices[index].co = index, 0, 1
        obj.vertex_groups[0].add([index], 1, "REPLACE")
    glb = export(use_mesh_edges=True, use_mesh_vertices=True)
    assert len(glb.mesh()["primitives"]) == 3
    assert_marked(glb)


def test_weights_are_sparse_only_where_that_is_smaller(export):
    obj = grid(40)
    add_group(obj, "few", {3: 0.25, 1500: 0.75})
    add_group(obj, "most", dict.fromkeys(range(1400), 1.0))
    add_group(obj, "none", {})
    glb = export()
    stored = {
        name: {"sparse", "bufferView"} & set(glb.accessor(f"_VG_{name}")) for name in ("few", "most", "none")
    }
    assert stored == {"few": {"sparse"}, "most": {"bufferView"}, "none": set()}
    few = glb.values("_VG_few")
    assert sorted(few[few > 0]) == [0.25, 0.75]
    assert np.allclose(glb.values("POSITION")[few == 0.75], obj.data.vertices[1500].co)


def test_any_characters_survive_and_case_twins_stay_apart(export, shown_warnings):
    obj = cube()
    names = ["Hair", "hair", "hair_2", 'straße "頭" </x>\\', "x" * 63]
    for index, name in enumerate(names):
        add_group(obj, name, {index: 1})
        add_map(obj, name, [index])
    glb = export()
    assert sorted(glb.node()["extras"]["facemaps"]) == sorted(names)
    written = glb.mesh()["primitives"][0]["extras"]["vertexgroups"]
    assert written == {"_VG_hair_3" if name == "hair" else f"_VG_{name}": name for name in names}
    for attribute, name in written.items():
        assert np.allclose(
            glb.values("POSITION")[glb.values(attribute) == 1], obj.data.vertices[names.index(name)].co
        )
    assert len(shown_warnings) == 1 and '"hair" is written as _VG_hair_3' in shown_warnings[0]


@given(st.lists(st.text("aA_2İ", min_size=1, max_size=3), unique=True))
def test_attribute_names_never_collide_in_lower_case(names):
    attributes = layout.group_attributes(names)
    assert list(attributes.values()) == names
    assert len({attribute.lower() for attribute in attributes}) == len(names)


def test_a_stale_attribute_gives_way_to_the_real_maps(export, shown_warnings):
    obj = marked_cube()
    obj.data.attributes.new("_FACEMAPS", "FLOAT", "POINT")
    obj["facemaps"] = ["stale"]
    assert_marked(export(export_attributes=True, export_extras=True))
    assert "_FACEMAPS is left out" in shown_warnings[0]


@pytest.mark.parametrize("kind", ["FLOAT_COLOR", "BYTE_COLOR"])
@pytest.mark.parametrize("material", ["none", "using", "ignoring"])
def test_vertex_colours_are_normalised_uint16(export, kind, material):
    obj = marked_cube()
    layer = obj.data.color_attributes.new("Paint", kind, "CORNER")
    layer.data.foreach_set("color", [1, 0.25, 0, 1] * 24)
    obj.data.color_attributes.render_color_index = obj.data.color_attributes.active_color_index = 0
    if material != "none":
        add_materials(obj, ["a"], [0] * 6)
    if material == "using":
        if obj.active_material.node_tree is None:
            obj.active_material.use_nodes = True
        tree = obj.active_material.node_tree
        paint = tree.nodes.new("ShaderNodeVertexColor")
        paint.layer_name = "Paint"
        tree.links.new(paint.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    glb = export()
    if material == "ignoring" and "COLOR_0" not in glb.attributes():
        pytest.skip("this exporter leaves out colours that no material uses")
    accessor = glb.accessor("COLOR_0")
    assert (accessor["componentType"], accessor["normalized"], accessor["type"]) == (5123, True, "VEC4")
    expected = [1, 1, 1, 1] if material == "ignoring" else [1, 0.25, 0, 1]
    assert np.allclose(glb.values("COLOR_0") / 65535, expected, atol=0.003)


def test_models_with_no_parts_export_byte_for_byte_as_without_the_add_on(export):
    obj = cube()
    obj["mine"] = 1
    obj.data.color_attributes.new("Paint", "FLOAT_COLOR", "POINT")
    add_rig(obj, "Spine")
    bpy.ops.object.text_add()
    with_add_on = export(export_extras=True).path.read_bytes()
    addon_utils.disable("sculpt_addon", default_set=True)
    try:
        assert export(export_extras=True).path.read_bytes() == with_add_on
    finally:
        addon_utils.enable("sculpt_addon", default_set=True)


def test_each_kind_can_be_unticked(export):
    marked_cube()
    scene = bpy.context.scene
    scene.gltf_face_maps = False
    assert set(export().attributes()) == {"POSITION", "NORMAL", "_VG_Upper", "_FEATURE_ID_0", "_FEATURE_ID_2"}
    assert (export().values("_FEATURE_ID_0") == -1).all()
    scene.gltf_face_maps, scene.gltf_vertex_groups = True, False
    assert set(export().attributes()) == {"POSITION", "NORMAL", "_FACEMAPS", "_FEATURE_ID_0"}


def test_custom_properties_leave_out_the_add_ons_own(export):
    bpy.ops.mesh.prim_add()
    bpy.ops.object.face_map_add(name="a")
    bpy.context.object.data["mine"] = 1
    bpy.context.scene.gltf_face_maps = True
    glb = export(export_extras=True)
    extras = [
        item["extras"]
        for kind in ("meshes", "nodes", "materials", "scenes")
        for item in glb.json[kind]
        if "extras" in item
    ]
    assert extras[0] == {"mine": 1, "facemaps": ["a"], "emptyfacemaps": ["a"]}
    assert extras[1:] == [{"facemaps": ["a"]}] * (1 + len(glb.json["materials"]))


def test_the_scene_is_not_changed(export, monkeypatch):
    monkeypatch.setattr(vertex_groups, "LOOP_LIMIT", 0)  # as for a large mesh, which gets a passing copy
    obj = marked_cube()
    add_materials(obj, ["a"], [0] * 6)
    obj.modifiers.new("Mirror", "MIRROR")
    obj.shape_key_add()
    obj.shape_key_add().keyframe_insert("value")

    def state():
        users = {block: block.users for block in bpy.data.user_map()}
        del users[obj.data]  # which the exporter of 5.3 raises by itself
        return users, obj.data.attributes.keys(), maps_of(obj.data), groups_of(obj), list(obj.keys())

    before = state()
    export(export_apply=True, export_animations=False)
    assert state() == before


def test_old_maps_are_named_in_a_warning_until_they_are_restored(export, shown_warnings):
    bpy.ops.wm.open_mainfile(filepath=str(LEGACY))
    assert "_FACEMAPS" not in export().attributes()
    assert "Side Walls" in shown_warnings.pop()
    bpy.ops.object.face_map_adopt()
    glb = export()
    assert glb.counts() == {None: 4, "bottom": 2, "Side Walls": 4, "top": 2}
    assert set(glb.values("_VG_Soft Edge")) == {0, 0.25, 0.5}
    assert not shown_warnings
