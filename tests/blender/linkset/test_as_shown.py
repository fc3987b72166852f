import io

import bpy
import numpy as np
import pytest
from PIL import Image

from sculpt_addon.blender.core.images import file_bytes
from sculpt_addon.blender.model.faces.store import faces_of
from sculpt_addon.blender.model.linkset.linking import link
from sculpt_addon.blender.model.part.objects import read_part
from sculpt_addon.blender.model.prim import set_volume
from sculpt_addon.blender.model.sculpt.baking import bake_object
from sculpt_addon.errors import LimitError, ShapeError
from sculpt_addon.geometry.prim.volume import ROUND, SQUARE, Volume
from tests.blender.looks import assert_comes_back, exported, look
from tests.blender.prims import activate, add, corners_of, picture, reload, set_face
from tests.linkset_files import MAP, MESH, ball_map, codestream, group, mesh_asset, oar, part, sculpt_block

ASSETS = {f"{MAP}_texture.jp2": codestream(ball_map()), f"{MESH}_mesh.llmesh": mesh_asset()}


def empty(*children, **values):
    obj = bpy.data.objects.new("Empty", None)
    bpy.context.scene.collection.objects.link(obj)
    for name, value in values.items():
        setattr(obj, name, value)
    for child in children:
        child.parent = obj
    return obj


def only_part(objects=None):
    ((only,),) = (linkset.parts for linkset in exported(objects).linksets)
    return only


def counts(build):
    return [len(linkset.parts) for linkset in build.linksets]


def tiles(obj):
    bpy.context.view_layer.update()
    return np.ptp(corners_of(obj, 1)[:, 3])


def wall():
    obj = add(size=(2, 0.1, 1))
    set_face(mapping="PLANAR")
    return obj


def shader_of(material):
    return next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")


def new_material():
    material = bpy.data.materials.new("Mine")
    if material.node_tree is None:
        material.use_nodes = True
    return material


@pytest.mark.parametrize("steering", ["constraint", "bone", "keyframes", "keyframed hiding"])
def test_a_hidden_prim_goes_where_blender_would_put_it(tmp_path, steering):
    if steering == "bone":
        bpy.ops.object.armature_add(location=(1, 2, 3), rotation=(1, 0, 0))
    rig, prim = bpy.context.object, add(size=(1, 2, 3))
    if steering == "constraint":
        prim.constraints.new("COPY_LOCATION").target = empty(location=(4, 5, 6))
    elif steering == "bone":
        prim.parent, prim.parent_type, prim.parent_bone = rig, "BONE", "Bone"
    else:
        for frame in 9, 1:
            prim.location.x = frame
            prim.keyframe_insert("location", frame=frame)
    bpy.context.scene.frame_set(9)
    before = look()
    bpy.context.scene.frame_set(1)
    prim.hide_viewport = True
    if steering == "keyframed hiding":
        prim.keyframe_insert("hide_viewport")
    bpy.context.scene.frame_set(9)
    reload(tmp_path)
    names = bpy.data.objects.keys()
    exported()
    assert (bpy.data.objects.keys(), bpy.data.collections[:]) == (names, [])
    assert bpy.data.objects["Box"].hide_viewport
    assert_comes_back(before, tmp_path)


def test_a_prim_brings_only_its_hidden_children():
    root, hidden, seen = add(), add("TORUS"), add("PRISM")
    hidden.parent, hidden.hide_viewport, seen.parent = root, True, root
    assert [each.name for each in exported([root]).linksets[0].parts] == ["Box", "Torus"]


def test_linking_moves_nothing_that_is_hidden_or_sheared(tmp_path):
    add(), add("TORUS", rotation=(0, 0, 1)), add("PRISM")
    objects = bpy.data.objects
    empty(objects["Box"], objects["Torus"], location=(3, 2, 1), scale=(1, 2, 3))
    before = look()
    objects["Torus"].hide_viewport = True
    reload(tmp_path)
    objects = bpy.data.objects
    link(bpy.context, objects["Prism"], [objects["Box"]])
    objects["Torus"].hide_viewport = False
    assert np.allclose(np.sort(look(), axis=0), np.sort(before, axis=0), atol=1e-5)


def test_planar_mapping_and_size_follow_a_parent(tmp_path):
    prim = wall()
    head = empty(prim, scale=(3, 3, 3))
    assert tiles(prim) == pytest.approx(12)
    assert prim.data.prim.size[:] == prim.prim_size[:] == pytest.approx((6, 0.3, 3))
    head.scale.x = -3
    prim.data.prim.size = 3, 3, 6
    assert prim.scale[:] == pytest.approx((1, 1, 2))
    prim.scale.x = -1
    prim.prim_size[0] = 9
    assert (prim.scale.x, tiles(prim)) == pytest.approx((-3, 18))
    assert {face.repeats for face in only_part().faces} == {(1, 1)}


def test_planar_mapping_follows_animated_scale():
    prim = wall()
    head = empty(prim)
    for frame in 4, 1:
        head.scale = frame, 1, 1
        head.keyframe_insert("scale", frame=frame)
    for frame in 4, 1:
        bpy.context.scene.frame_set(frame)
        assert np.ptp(look()[:, 3]) == pytest.approx(4 * frame)


def test_a_hidden_wall_is_mapped_as_it_will_be_shown():
    prim = wall()
    prim.hide_viewport = True
    empty(prim, scale=(3, 3, 3))
    assert {face.repeats for face in only_part().faces} == {(1, 1)}


@pytest.mark.parametrize("is_released", [False, True])
def test_a_scaled_skirt_keeps_its_picture(tmp_path, is_released):
    bpy.ops.object.prim_skirt_add(count=8, picture=picture(tmp_path))
    bpy.context.object.scale = 3, 3, 3
    before = look()
    if is_released:
        bpy.ops.object.prim_loop_release()
    assert_comes_back(before, tmp_path)


@pytest.mark.parametrize("mapping", ["DEFAULT", "PLANAR"])
@pytest.mark.parametrize("block", [(MAP, 4), (MAP, 0x84), (MESH, 5)])
def test_a_mirrored_sculpt_or_mesh_uses_its_flag(load, tmp_path, block, mapping):
    load(oar(group(part(turn=(0.6, 0, 0, 0.8), ExtraParams=sculpt_block(*block))), assets=ASSETS))
    obj = bpy.data.objects["Box"]
    activate(obj)
    set_face(mapping=mapping, repeats=(2, 1), offset=(0.2, 0), rotation=0.3)
    sculpt, obj.scale = read_part(obj).sculpt, (1, -2, 3)
    twin = obj.copy()
    twin.location.x, twin.scale = 0, (2, -4, 6)
    bpy.context.collection.objects.link(twin)
    build = assert_comes_back(look(), tmp_path)
    assert {linkset.parts[0].sculpt for linkset in build.linksets} == {sculpt.mirrored()}


def test_an_edited_sculpt_is_mirrored_sheared_and_arrayed(load, tmp_path):
    load(oar(group(part(turn=(0.6, 0, 0, 0.8), ExtraParams=sculpt_block(MAP, 1))), assets=ASSETS))
    obj = bpy.data.objects["Box"]
    for vertex in obj.data.vertices:
        vertex.co.x += max(vertex.co.x, 0)
    obj.location, obj.scale = (0, 0, 0), (0.5, 0.5, 0.5)
    obj.modifiers.new("Array", "ARRAY").count = 3
    empty(obj, scale=(1, -1.5, 1))
    build = assert_comes_back(look(), tmp_path, slack=0.004)
    assert (counts(build), len(build.assets), build.summary.lines()) == ([3], 1, [])


def test_only_a_prim_with_no_mirror_image_is_reported():
    prim = add()
    prim.scale.x = -1
    assert not exported().summary.lines()
    set_volume(prim.data, Volume(SQUARE, 0.1, 0.95, path_curve=ROUND, scale_y=0.2, revolutions=1.3, skew=0.7))
    assert not exported().summary.lines()
    prim.scale.y *= 2
    assert exported().summary.lines() == [
        "Mirrored prims that no prim can match, written unmirrored (1): Box"
    ]


def test_a_material_changed_in_the_editor(tmp_path):
    prim = add()
    set_face(2, texture=picture(tmp_path), color=(1, 0, 0), glow=0.5, shiny="LOW")
    nodes = prim.material_slots[2].material.node_tree.nodes
    next(node for node in nodes if node.type == "MIX").inputs[7].default_value = 0.2159, 0, 1, 1
    shader_of(prim.material_slots[2].material).inputs["Alpha"].default_value = 0.25
    face = only_part().faces[2]
    assert (face.texture, face.alpha, face.glow, face.shiny) == ("picture.png", 0.25, 0.5, 1)
    assert face.color == pytest.approx((128 / 255, 0, 1), abs=1e-3)
    assert not exported().summary.lines()


def test_materials_linked_from_another_prim(tmp_path):
    prim = add()
    set_face(repeats=(2, 3))
    other = add()
    set_face(texture=picture(tmp_path), color=(0, 1, 0), fullbright=True, alpha=0.5)
    prim.select_set(True)
    bpy.ops.object.make_links_data(type="MATERIAL")
    assert set(only_part([prim]).faces) == {only_part([other]).faces[0]._replace(repeats=(2, 3))}
    other.material_slots[2].material.name = "Renamed"  # and so read from its nodes
    assert set(only_part([prim]).faces) == {only_part([other]).faces[0]._replace(repeats=(2, 3))}


def test_a_material_on_the_object_with_a_mapping_node(tmp_path):
    prim, material = add(), new_material()
    set_face(repeats=(2, 1), offset=(0.1, 0))
    tree = material.node_tree
    uvs, mapping, image = (
        tree.nodes.new(f"ShaderNode{kind}") for kind in ("TexCoord", "Mapping", "TexImage")
    )
    image.image = bpy.data.images.load(picture(tmp_path))
    mapping.inputs["Scale"].default_value, mapping.inputs["Location"].default_value = (3, 2, 1), (0.25, 0, 0)
    tree.links.new(uvs.outputs["UV"], mapping.inputs["Vector"])
    tree.links.new(mapping.outputs[0], image.inputs["Vector"])
    tree.links.new(image.outputs["Color"], shader_of(material).inputs["Base Color"])
    prim.material_slots[1].link = "OBJECT"
    prim.material_slots[1].material = material
    build = exported()
    face = build.linksets[0].parts[0].faces[1]
    assert (*face.repeats, *np.mod(face.offset, 1), *face.color) == pytest.approx((6, 2, 0.55, 0.5, 1, 1, 1))
    assert (build.assets[face.texture_id].name, build.summary.lines()) == ("picture.png", [])
    tree.links.new(
        tree.nodes.new("ShaderNodeTexNoise").outputs["Color"], shader_of(material).inputs["Base Color"]
    )
    assert "Materials that a prim cannot show" in exported().summary.lines()[0]


def test_a_material_assigned_and_uvs_scaled_by_hand(tmp_path):
    prim = add()
    prim.data.materials.append(new_material())
    for polygon in prim.data.polygons:
        if polygon.material_index == 3:
            polygon.material_index = 6
    for corner in prim.data.uv_layers[0].data:
        corner.uv *= 2.5
    prim.data.update()
    assert not assert_comes_back(look(), tmp_path).summary.lines()


def test_nested_collection_instances_come_after_their_source(tmp_path):
    root, child = add(), add("PRISM")
    child.location.z = 2
    head = link(bpy.context, root, [child])
    head.name = "Lamp"
    kit, street = bpy.data.collections.new("Kit"), bpy.data.collections.new("Street")
    for obj in head, child, root:
        kit.objects.link(obj)
    for x in 3, 6:
        street.objects.link(empty(location=(x, 0, 0), instance_type="COLLECTION", instance_collection=kit))
    town = empty(location=(0, 9, 0), scale=(2, -2, 2), instance_type="COLLECTION", instance_collection=street)
    assert counts(exported([town])) == [2, 2]
    build = assert_comes_back(look(), tmp_path)
    assert [[each.name for each in linkset.parts] for linkset in build.linksets] == [["Lamp", "Prism"]] * 5
    assert build.linksets[0].position == (0, 0, 0)


@pytest.mark.parametrize(("kind", "count"), [("VERTS", 8), ("FACES", 6)])
def test_instances_on_vertices_and_faces(tmp_path, kind, count):
    prim = add("PRISM")
    bpy.ops.mesh.primitive_cube_add(size=5)
    prim.parent, bpy.context.object.instance_type = bpy.context.object, kind
    build = assert_comes_back(look(), tmp_path)
    assert (build.prim_count, build.summary.lines()) == (count + 1, [])


def scatter(obj, source, is_instance=False, is_realized=False):
    """Geometry Nodes that put `source`, or else the object's own mesh, on three points."""
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    for way in "INPUT", "OUTPUT":
        tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
    line, spread, info, real = (
        tree.nodes.new(f"GeometryNode{kind}")
        for kind in ("MeshLine", "InstanceOnPoints", "ObjectInfo", "RealizeInstances")
    )
    line.inputs["Count"].default_value, line.inputs["Offset"].default_value = 3, (2, 0, 1)
    info.inputs["Object"].default_value, info.inputs["As Instance"].default_value = source, is_instance
    given = info if source else tree.nodes.new("NodeGroupInput")
    tree.links.new(line.outputs[0], spread.inputs["Points"])
    tree.links.new(given.outputs["Geometry"], spread.inputs["Instance"])
    tree.links.new(spread.outputs[0], real.inputs[0])
    tree.links.new((real if is_realized else spread).outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0])
    obj.modifiers.new("Scatter", "NODES").node_group = tree


@pytest.mark.parametrize("is_instance", [True, False])
def test_geometry_nodes_scatter_another_prim(tmp_path, is_instance):
    prim = add("PRISM", size=(1, 1, 1))
    add(size=(1, 1, 1)).location.y = -4  # the same mesh, but for its colour
    other = add(size=(1, 1, 1))
    set_face(color=(1, 0, 0))
    for y, source in (5, prim), (9, other):
        bpy.ops.mesh.primitive_plane_add(location=(0, y, 0))
        scatter(bpy.context.object, source, is_instance)
    build = assert_comes_back(look(), tmp_path)
    assert (build.prim_count, build.summary.lines()) == (9, [])


@pytest.mark.parametrize("is_realized", [True, False])
def test_geometry_nodes_copy_their_own_prim(tmp_path, is_realized):
    scatter(add("PRISM"), None, is_realized=is_realized)
    build = assert_comes_back(look(), tmp_path)
    assert (counts(build), build.summary.lines()) == ([3], [])


@pytest.mark.parametrize("fit", ["FIXED_COUNT", "FIT_LENGTH", "FIT_CURVE"])
def test_arrays(tmp_path, fit):
    bpy.ops.curve.primitive_bezier_circle_add()
    curve, prim = bpy.context.object, add("PRISM", size=(1, 1, 1))
    curve.scale = 2, 2, 2
    bpy.context.view_layer.update()
    row, ring = (prim.modifiers.new("Array", "ARRAY") for _ in range(2))
    row.fit_type, row.count, row.fit_length, row.curve = fit, 10, 4, curve
    ring.use_object_offset, ring.offset_object = True, empty(rotation_euler=(0, 0, 1), location=(0, 0, 2))
    prim.modifiers.new("Off", "ARRAY").show_viewport = False
    build = assert_comes_back(look(), tmp_path, [prim])
    assert (counts(build), build.summary.lines()) == (
        [{"FIXED_COUNT": 20, "FIT_LENGTH": 12}.get(fit, 34)],
        [],
    )


def test_copies_in_edit_mode_are_refused():
    scatter(add(), None, is_realized=True)
    bpy.ops.object.mode_set(mode="EDIT")
    with pytest.raises(ShapeError, match="Box: it is in Edit Mode"):
        exported()


def test_an_endless_array_is_refused():
    prim = add()
    for _ in range(2):
        array = prim.modifiers.new("Array", "ARRAY")
        array.count = 400
    prim.data.clear_geometry()  # or Blender would draw them all
    with pytest.raises(LimitError, match="Box: there are more than 100,000 copies"):
        exported()


def test_other_modifiers_are_still_reported():
    prim = add()
    prim.modifiers.new("Array", "ARRAY"), prim.modifiers.new("Bevel", "BEVEL")
    build = exported()
    assert counts(build) == [2]
    assert "hand edits or modifiers" in build.summary.lines()[0]


@pytest.mark.parametrize(("is_data", "value"), [(False, 0.2159), (True, 128 / 255)])
def test_a_float_picture_keeps_its_grey(is_data, value):
    image = bpy.data.images.new("Paint", 4, 4, float_buffer=True, is_data=is_data)
    image.pixels = [value, value, value, 1] * 16
    assert Image.open(io.BytesIO(file_bytes(image))).getpixel((0, 0)) == (128, 128, 128, 255)


def test_a_librarys_picture_is_not_swapped_for_a_local_one(tmp_path):
    prim = add()
    set_face(texture=picture(tmp_path, "wood.png", (0, 0, 255)))
    bpy.data.libraries.write(str(tmp_path / "library.blend"), {prim})
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    add()
    set_face(texture=picture(tmp_path, "wood.png", (255, 0, 0)))
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (_, wanted):
        wanted.objects = ["Box"]
    bpy.context.collection.objects.link(wanted.objects[0])
    wanted.objects[0].location.x = 5
    build = exported()
    assets = {each.position[0]: build.assets[each.parts[0].faces[0].texture_id] for each in build.linksets}
    colors = {x: Image.open(io.BytesIO(asset.data)).getpixel((0, 0)) for x, asset in assets.items()}
    assert colors == {0: (255, 0, 0), 5: (0, 0, 255)}


@pytest.mark.parametrize(
    ("imported", "name", "written"),
    [
        (None, "Beta v1.2024", "Beta v1.2024"),
        (None, "Pi 3.141", "Pi 3.141"),
        (None, "Wall.002", "Wall"),
        ("Beta v1.2024", "Beta v1.2025", "Beta v1.2025"),
        ("Odd.001", "Odd.002", "Odd.001"),
        ("Wall", "Wall.12345", "Wall"),
    ],
)
def test_only_blenders_own_numbering_leaves_a_name(imported, name, written):
    prim = add()
    prim.name = name
    if imported:
        prim.linkset.prim_name = imported
    assert only_part().name == written


def test_a_hundred_duplicates_share_their_name():
    prim = add()
    for _ in range(101):
        bpy.context.collection.objects.link(prim.copy())
    assert {linkset.name for linkset in exported().linksets} == {"Box"}


def test_a_scene_in_centimetres(load, tmp_path):
    bpy.context.scene.unit_settings.scale_length = 0.01
    load(oar(group(part("Hut", 1), part("Ball", 2, ExtraParams=sculpt_block(MAP, 1))), assets=ASSETS))
    assert bpy.data.objects["Hut"].location[:] == pytest.approx((1000, 2000, 3000))
    ball = bpy.data.objects["Ball"]
    assert bake_object(bpy.context, ball).sculpt.size == pytest.approx(ball.scale[:])
    prim = wall()
    assert (prim.scale.x, prim.data.prim.size[0], tiles(prim)) == pytest.approx((200, 2, 4))
    bpy.ops.object.prim_loop_add(count=3)
    assert bpy.context.object.children[0].prim_size[:] == pytest.approx((2, 0.1, 1))
    assert_comes_back(look(), tmp_path)


def test_planar_mapping_follows_a_change_of_units():
    prim = wall()
    assert tiles(prim) == pytest.approx(4)
    bpy.context.scene.unit_settings.scale_length = 2
    assert (tiles(prim), faces_of(prim.data)[1].repeats) == (pytest.approx(8), (1, 1))


def test_unedited_prims_come_out_as_they_are_stored(samples):
    for path in (samples / "linksets" / "oar").iterdir():
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        bpy.ops.import_scene.linkset(filepath=str(path), land=False)
        stored = {read_part(obj) for obj in bpy.data.objects if obj.type == "MESH"}
        shapes = {(each.volume, each.faces, each.sculpt, each.flexi, each.size) for each in stored}
        for linkset in exported().linksets if stored else ():
            for each in linkset.parts:
                assert (each.volume, each.faces, each.sculpt, each.flexi, each.size) in shapes
