"""A texture to paint, a baked texture, and Export Map writing them."""

import bpy
import numpy as np
import pytest
from PIL import Image

from scripts import fit_shapes as shapes
from sculpt_addon.blender.core.images import read_pixels
from sculpt_addon.blender.features.sculpt.textures import shown_face, texture_of
from sculpt_addon.blender.model.faces.settings import change_face
from sculpt_addon.blender.model.sculpt import last_export
from tests.blender.sculpt_fit.test_fit_operator import carried_colors, new_material
from tests.viewer_sculpts import load, viewer_points

KINDS = "objects", "meshes", "scenes", "worlds", "node_groups"


def sculpt(shape="SPHERE", **options):
    bpy.ops.mesh.sculpt_add(shape=shape, **options)
    return bpy.context.object


def color_by_place(obj, in_group=False, **inputs):
    """A procedural material of the user's, whose colour is the place in the world / 4 + 0.5."""
    obj.data.materials.clear()
    tree, color = new_material(obj)
    if in_group:
        inner = bpy.data.node_groups.new("Inner", "ShaderNodeTree")
        inner.interface.new_socket("Shader", in_out="OUTPUT", socket_type="NodeSocketShader")
        group = tree.nodes.new("ShaderNodeGroup")
        group.node_tree = inner
        tree.links.new(group.outputs[0], tree.nodes["Material Output"].inputs["Surface"])
        tree, color = inner, inner.nodes.new("ShaderNodeBsdfPrincipled").inputs["Base Color"]
        tree.links.new(color.node.outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0])
    scaled = tree.nodes.new("ShaderNodeVectorMath")
    scaled.operation = "MULTIPLY_ADD"
    scaled.inputs[1].default_value, scaled.inputs[2].default_value = (0.25,) * 3, (0.5,) * 3
    tree.links.new(tree.nodes.new("ShaderNodeNewGeometry").outputs["Position"], scaled.inputs[0])
    tree.links.new(scaled.outputs[0], color)
    for name, value in inputs.items():
        color.node.inputs[name].default_value = value
    return obj.data.materials[0]


def assert_colored_by_place(obj):
    bpy.context.view_layer.update()
    places, colors = carried_colors(obj)
    assert colors == pytest.approx((places / 4 + 0.5) ** (1 / 2.2), abs=0.025)


def bake(**options):
    assert bpy.ops.object.sculpt_texture_bake(texture_size="128", **options) == {"FINISHED"}
    return read_pixels(texture_of(bpy.context.object))


def test_a_texture_to_paint_starts_in_the_sculpts_colour_and_its_paint_is_saved_and_exported(tmp_path):
    change_face(sculpt().data, 0, color=(1, 0.2, 0), repeats=(3, 3))
    bpy.ops.object.sculpt_texture_add(texture_size="128")
    image, face = texture_of(bpy.context.object), shown_face(bpy.context.object)
    assert (face.color, face.repeats) == ((1, 1, 1), (1, 1))
    image.pixels[:4] = 0, 0, 1, 1
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    texture_of(bpy.context.object).pixels[4:8] = 0, 1, 0, 1
    bpy.ops.export_mesh.sculpt_map(filepath=str(tmp_path / "ball.png"))
    written = np.asarray(Image.open(tmp_path / "ball-texture.png").convert("RGB"))
    assert written.shape == (128, 128, 3)
    assert written[-1, :3].tolist() == [[0, 0, 255], [0, 255, 0], [255, 51, 0]]


@pytest.mark.parametrize(
    ("flags", "scale", "material"),
    [
        ({}, (1, 2, 3), {}),
        ({"mirror": True}, (2, 2, 2), {"Metallic": 1}),
        ({"invert": True, "lod": "MEDIUM"}, (-2, 2, 2), {"in_group": True}),
    ],
)
def test_a_procedural_material_is_baked_where_it_showed_and_is_kept(flags, scale, material):
    obj = sculpt()
    for name, value in flags.items():
        setattr(obj.data.sculpt, name, value)
    obj.scale, obj.rotation_euler.x = scale, 1
    own = color_by_place(obj, **material)
    before = [len(getattr(bpy.data, kind)) for kind in KINDS], bpy.context.scene.render.engine
    bake(shading="NONE")
    assert_colored_by_place(obj)
    assert own.use_fake_user and obj.active_material != own
    assert ([len(getattr(bpy.data, kind)) for kind in KINDS], bpy.context.scene.render.engine) == before


def test_a_fitted_linkset_takes_the_material_of_its_selected_source():
    boxes = [shapes.cube(size=(0.5, 0.4, 0.3)), shapes.cube(size=(0.2, 0.2, 0.2))]
    boxes[1].location.z = 1
    source = shapes.joined(boxes)
    source.scale.x = -2
    own = color_by_place(source)
    bpy.ops.object.sculpt_fit(map_size="16x32")
    sculpts = bpy.context.selected_objects
    source.select_set(True)
    bake(shading="NONE")
    for obj in sculpts:
        assert_colored_by_place(obj)
    assert source.active_material == own


def test_generated_coordinates_are_those_of_the_mesh_before_its_modifiers():
    source = shapes.cube(size=(2, 2, 2))
    source.modifiers.new("Subdivision", "SUBSURF").levels = 3
    tree, color = new_material(source)
    tree.links.new(tree.nodes.new("ShaderNodeTexCoord").outputs["Generated"], color)
    ball = sculpt()
    ball.scale = 3.4, 3.4, 3.4
    source.select_set(True)
    bake(shading="NONE")
    assert_colored_by_place(ball)


def test_occlusion_darkens_the_inside_of_a_ring_and_a_lamp_lights_one_side():
    ring = sculpt("TORUS")
    bake()
    places, colors = carried_colors(ring)
    reach = np.hypot(places[:, 0], places[:, 1])
    assert colors[reach > 0.95 * reach.max()].min() > 0.97
    assert colors[reach < 1.05 * reach.min()].max() < 0.97

    bpy.ops.object.light_add(type="SUN")
    bpy.context.object.data.energy = np.pi
    bpy.context.scene.world = None
    ball = sculpt()
    bake(shading="LIGHTS")
    places, colors = carried_colors(ball)
    facing = (places[:, 2] / np.linalg.norm(places, axis=1)).clip(0, 1)
    assert colors[:, 0] ** 2.2 == pytest.approx(facing, abs=0.06)


def test_a_repeated_picture_and_its_transparency_are_baked_in():
    image = bpy.data.images.new("Half", 64, 64, alpha=True)
    pixels = np.tile(np.float32([1, 0, 0, 1]), (64, 64, 1))
    pixels[:, 32:, 3] = 0
    image.pixels.foreach_set(pixels.ravel())
    change_face(sculpt().data, 0, texture=image.name, repeats=(2, 1), offset=(0.5, 0))
    baked = bake(shading="NONE")
    assert baked[64, [16, 48, 80, 112], 3].tolist() == [1, 0, 1, 0]
    assert baked[64, 16].tolist() == [1, 0, 0, 1]
    assert image.use_fake_user


def test_linked_duplicates_share_a_texture_and_a_file(tmp_path):
    sculpt()
    bpy.ops.object.duplicate(linked=True)
    bpy.ops.object.select_all(action="SELECT")
    count = len(bpy.data.images)
    bpy.ops.object.sculpt_texture_add()
    assert len(bpy.data.images) == count + 1
    bpy.ops.export_mesh.sculpt_map(filepath=str(tmp_path / "set.png"))
    assert len([*tmp_path.glob("*.png")]) == 3 and len([*tmp_path.glob("*-texture.png")]) == 1


def test_changed_uvs_are_refused():
    obj = sculpt()
    obj.data.uv_layers[0].uv[100].vector.x += 0.3
    with pytest.raises(RuntimeError, match="its UVs were changed"):
        bpy.ops.object.sculpt_texture_add()
    assert texture_of(obj) is None


def test_export_writes_a_users_picture_unless_told_not_to_and_outlives_a_missing_one(tmp_path):
    Image.new("RGB", (8, 8), (1, 2, 3)).save(picture := tmp_path / "wood.png")
    (obj := sculpt()).data.materials.clear()
    tree, color = new_material(obj)
    node = tree.nodes.new("ShaderNodeTexImage")
    node.image = bpy.data.images.load(str(picture))
    tree.links.new(node.outputs["Color"], color)
    bpy.ops.export_mesh.sculpt_map(filepath=str(tmp_path / "a.png"))
    assert Image.open(tmp_path / "a-texture.png").getpixel((0, 0)) == (1, 2, 3)
    bpy.ops.export_mesh.sculpt_map(filepath=str(tmp_path / "b.png"), use_texture=False)
    picture.unlink()
    bpy.ops.export_mesh.sculpt_map(filepath=str(tmp_path / "c.png"))
    assert sorted(file.stem for file in tmp_path.glob("*.png")) == ["a", "a-texture", "b", "c"]


@pytest.mark.parametrize("how", ["negative scale", "applied", "flag after an edit", "placed"])
def test_a_mirrored_sculpt_wears_its_exported_texture_as_it_did(tmp_path, how):
    obj = sculpt()
    obj.scale = 3, 3, 3
    color_by_place(obj)
    bake(shading="NONE")
    if how == "flag after an edit":
        obj.data.vertices[500].co *= 0.99
        obj.data.sculpt.mirror = True
    else:
        obj.scale.x = -3
    if how == "applied":
        bpy.ops.object.transform_apply()
    if how == "placed":
        change_face(obj.data, 0, repeats=(0.5, 0.5), offset=(0.1, 0.1), rotation=0.3)
    bpy.context.view_layer.update()
    places, colors = carried_colors(obj)
    bpy.ops.export_mesh.sculpt_map(filepath=str(tmp_path / "a.png"))
    bpy.ops.import_mesh.sculpt_map(filepath=str(tmp_path / "a.png"), texture=str(tmp_path / "a-texture.png"))
    if how == "placed":
        assert "opposite sign" in last_export.recall(obj)[-1]
        change_face(bpy.context.object.data, 0, repeats=(0.5, 0.5), offset=(-0.1, 0.1), rotation=-0.3)
    bpy.context.view_layer.update()
    new_places, new_colors = carried_colors(bpy.context.object)
    nearest = np.linalg.norm(new_places[:, None] - places, axis=2).argmin(axis=1)
    assert new_colors == pytest.approx(colors[nearest], abs=0.04)


def test_the_panel_keeps_the_size_that_an_edited_sculpt_needs_in_world(tmp_path):
    obj = sculpt()
    max(obj.data.vertices, key=lambda vertex: vertex.co.z).co.z += 0.25
    assert last_export.recall(obj) == []
    bpy.ops.export_mesh.sculpt_map(filepath=str(tmp_path / "a.png"))
    assert last_export.recall(obj)[:3] == ["Exported a.png", "Size 1 x 1 x 1.25 m", "Stitching Sphere"]


def test_a_second_bake_replaces_the_shading_and_keeps_later_paint(tmp_path):
    change_face(sculpt("TORUS").data, 0, color=(1, 0.6, 0.2))
    first = bake()
    assert first[..., 0].min() < 0.95
    assert bake() == pytest.approx(first, abs=0.01)
    painted = read_pixels(image := texture_of(bpy.context.object))
    painted[20:40, 20:40] = 0, 0, 1, 1
    image.pixels.foreach_set(painted.ravel())
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    plain = bake(shading="NONE")
    assert np.abs(plain[22:38, 22:38] - (0, 0, 1, 1)).max() < 0.01
    assert np.abs(plain[45:] - (1, 0.6, 0.2, 1)).max() < 0.01
    assert "Unshaded" not in bpy.data.images


def test_paint_goes_on_with_a_sculpts_own_texture_and_gives_a_duplicate_another():
    obj = sculpt()
    bpy.ops.object.sculpt_texture_add(texture_size="128")
    image = texture_of(obj)
    bpy.ops.object.sculpt_texture_add()
    assert texture_of(obj) == image
    bpy.ops.object.duplicate()
    bpy.ops.object.sculpt_texture_add(texture_size="128")
    assert texture_of(obj) == image != texture_of(bpy.context.object)


def test_paint_keeps_the_detail_of_a_large_picture():
    picture = bpy.data.images.new("Large", 600, 8)
    change_face((obj := sculpt()).data, 0, texture=picture.name)
    bpy.ops.object.sculpt_texture_add()
    assert texture_of(obj).size[:] == (1024, 1024)


def test_the_preview_of_a_mirrored_sculpt_wears_the_texture_as_it_does():
    obj = sculpt()
    obj.scale = 3, 3, 3
    color_by_place(obj)
    bake(shading="NONE")
    obj.scale.x = -3
    bpy.ops.object.sculpt_preview()
    bpy.context.view_layer.update()
    places, colors = carried_colors(high := bpy.data.objects["High"])
    assert colors == pytest.approx(
        ((places - high.location) * (-0.25, 0.25, 0.25) + 0.5) ** (1 / 2.2), abs=0.04
    )


def test_a_sculpt_with_an_applied_negative_scale_keeps_its_texture_in_an_archive(tmp_path):
    obj = sculpt()
    obj.scale = -3, 3, 3
    bpy.ops.object.transform_apply()
    color_by_place(obj)
    bake(shading="NONE")
    bpy.ops.export_scene.linkset(filepath=str(tmp_path / "a.iar"))
    bpy.data.objects.remove(obj)
    bpy.ops.import_scene.linkset(filepath=str(tmp_path / "a.iar"))
    (back,) = (each for each in bpy.context.scene.objects if each.type == "MESH")
    assert_colored_by_place(back)


@pytest.mark.parametrize("scale", [1, -1])
def test_a_procedural_material_is_exported_as_it_is_shown(tmp_path, scale):
    obj = sculpt()
    material, obj.scale = color_by_place(obj), (2 * scale, 2, 2)
    before = [len(getattr(bpy.data, kind)) for kind in (*KINDS, "images", "materials")]
    bpy.ops.export_mesh.sculpt_map(filepath=str(tmp_path / "ball.png"))
    assert [len(getattr(bpy.data, kind)) for kind in (*KINDS, "images", "materials")] == before
    assert obj.data.materials[:] == [material]
    places = viewer_points(tmp_path / "ball.png", "SPHERE")[1:-1, 1:-1]
    colors = load(tmp_path / "ball-texture.png")[16::16, 16::16] / 255
    assert np.abs(colors - (places / 4 + 0.5) ** (1 / 2.2)).max() < 0.025


def test_the_export_gives_the_tint_that_goes_with_a_texture(tmp_path):
    obj = sculpt()
    bpy.ops.object.sculpt_texture_add(texture_size="128")
    change_face(obj.data, 0, color=(1, 0.2, 0), alpha=0.6)
    bpy.ops.export_mesh.sculpt_map(filepath=str(tmp_path / "ball.png"))
    assert last_export.recall(obj)[-2:] == ["Color 255, 51, 0", "Transparency 40%"]


def test_a_see_through_face_stays_so_whatever_its_alpha_mode():
    change_face(sculpt().data, 0, alpha=0.4, alpha_mode="NONE")
    assert bake(shading="NONE")[..., 3] == pytest.approx(0.4, abs=0.01)
    assert shown_face(bpy.context.object).alpha_mode == "BLEND"


def test_painting_keeps_the_rest_of_a_pbr_material():
    obj, bumps = sculpt(), bpy.data.images.new("Bumps", 8, 8)
    change_face(obj.data, 0, pbr_color=(1, 0, 0), pbr_roughness=0.25, pbr_normal_texture=bumps.name)
    bpy.ops.object.sculpt_texture_add(texture_size="128")
    image, pbr = texture_of(obj), shown_face(obj).pbr
    assert (pbr.base.texture, pbr.color, pbr.roughness) == (image.name, (1, 1, 1), 0.25)
    assert pbr.normal.texture.startswith("Bumps")
    assert np.array_equal(read_pixels(image)[64, 64], (1, 0, 0, 1))
    assert obj.active_material.node_tree.nodes.active.image == image
    bpy.ops.object.sculpt_texture_add()
    assert texture_of(obj) == image


def test_an_animated_texture_is_not_replaced():
    change_face(sculpt().data, 0, animation_rate=2.0)
    with pytest.raises(RuntimeError, match="animated"):
        bpy.ops.object.sculpt_texture_add()
    assert shown_face(bpy.context.object).animation.rate == 2


def test_baking_keeps_a_pictures_size_and_the_picture_though_a_tool_still_holds_it():
    picture = bpy.data.images.new("Large", 1024, 8)
    change_face(sculpt().data, 0, texture=picture.name)
    bpy.context.scene.tool_settings.image_paint.canvas = picture
    bpy.ops.object.sculpt_texture_bake(shading="NONE")
    assert texture_of(bpy.context.object).size[:] == (1024, 1024)
    assert picture.use_fake_user
