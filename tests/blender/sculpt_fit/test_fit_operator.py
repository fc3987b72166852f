import bpy
import numpy as np
import pytest

from scripts import fit_shapes as shapes
from scripts.fit_judge import judge, through_file, world_triangles
from sculpt_addon.blender.core import images, meshes
from sculpt_addon.blender.features.sculpt_fit.fitting import fit_object
from sculpt_addon.report import Report


def ball():
    bpy.ops.mesh.primitive_uv_sphere_add(segments=12, ring_count=8)
    return bpy.context.object


def blocks():
    return [len(getattr(bpy.data, kind)) for kind in ("objects", "meshes", "images", "materials")]


@pytest.mark.parametrize("scale", [(1e-5, 2e-5, 1e-5), (-3000, 2000, 1000)])
def test_sits_in_place_at_any_scale_and_leaves_the_source(scale):
    source = shapes.cube()
    source.data.transform(np.eye(4) + np.eye(4, k=-3) * 2)
    source.scale, source.rotation_euler = scale, (0.4, 1.1, -0.3)
    source.location = np.multiply(scale, 3)
    bpy.context.scene.cursor.location = (5, 5, 5)
    before = world_triangles(source)
    bpy.ops.object.sculpt_fit(map_size="32x32")
    assert bpy.context.selected_objects == [bpy.context.object] != [source]
    assert min(bpy.context.object.scale) > 0
    verdict = judge(before, world_triangles(bpy.context.object), 2000)
    assert verdict.rms < 0.01
    assert verdict.folded == 0
    assert np.array_equal(world_triangles(source), before)


def test_is_repeatable_and_shows_progress():
    source, shares = ball(), []
    first, second = (
        fit_object(bpy.context, source, Report(), map_size=(16, 32), show=shares.append)[0] for _ in range(2)
    )
    assert np.array_equal(meshes.read_positions(first.data), meshes.read_positions(second.data))
    shares = shares[: len(shares) // 2]
    assert len(shares) > 10
    assert shares == sorted(shares)
    assert 0.8 < shares[-1] <= 1


def test_plane_stitching_draws_a_closed_shape():
    source = world_triangles(shapes.cube())
    bpy.ops.object.sculpt_fit(stitching="PLANE", map_size="64x128")
    sculpt = bpy.context.object
    assert sculpt.data.sculpt.stitching == "PLANE"
    assert judge(source, through_file(sculpt), 2000).worst < 0.2


@pytest.mark.parametrize(
    ("body", "options", "cause"),
    [
        ("8", {"max_sculpts": 1}, "Text: the mesh has 2 handles.*Raise Max Sculpts"),
        ("O", {"stitching": "SPHERE"}, "has a handle.*Choose Torus"),
        ("OI", {"stitching": "TORUS"}, "part 2 of 2 has no handle"),
    ],
)
def test_what_cannot_be_fitted_is_refused_and_nothing_is_added(body, options, cause):
    shapes.letter(body)
    before = blocks()
    with pytest.raises(RuntimeError, match=cause):
        bpy.ops.object.sculpt_fit(**options)
    assert blocks() == before


def test_needs_a_surface():
    bpy.ops.object.empty_add()
    assert not bpy.ops.object.sculpt_fit.poll()
    shapes.add_mesh("Dots", [(0, 0, 0)], [])
    with pytest.raises(RuntimeError, match="no faces"):
        bpy.ops.object.sculpt_fit()
    shapes.cube().scale = (0, 0, 0)
    with pytest.raises(RuntimeError, match="scale is zero"):
        bpy.ops.object.sculpt_fit()


def test_error_colours_mark_what_was_missed_and_can_be_cleared():
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=3)
    bpy.ops.object.sculpt_fit(map_size="8x8", show_error=True)
    red, _, blue, _ = meshes.read_attribute(bpy.context.object.data, "Fit Error").T
    assert (red > blue).all()

    shapes.cube()
    bpy.ops.object.sculpt_fit(show_error=True)
    mesh = bpy.context.object.data
    red, _, blue, _ = meshes.read_attribute(mesh, "Fit Error").T
    assert (red < blue).all()
    bpy.ops.object.sculpt_fit_clear_colors()
    mesh.sculpt.lod = "LOW"
    assert len(mesh.polygons) == 64


def carried_colors(sculpt, channels=3):
    """The middle of each quad's diagonal in the world, and the texture's colour there."""
    image = next(node.image for node in sculpt.active_material.node_tree.nodes if node.type == "TEX_IMAGE")
    pixels, uvs = images.read_pixels(image), meshes.read_surface(sculpt.data).uvs
    quads = [face for face in sculpt.data.polygons if face.loop_total == 4]
    x, y = (
        (np.array([uvs[list(face.loop_indices)].mean(axis=0) for face in quads]) * len(pixels)).astype(int).T
    )
    ends = [
        [sculpt.matrix_world @ sculpt.data.vertices[k].co for k in face.vertices[:][::2]] for face in quads
    ]
    return np.mean(ends, axis=1), pixels[y, x, :channels]


def new_material(obj):
    material = bpy.data.materials.new("Paint")
    if material.node_tree is None:
        material.use_nodes = True
    obj.data.materials.append(material)
    return material.node_tree, material.node_tree.nodes["Principled BSDF"].inputs["Base Color"]


def test_carries_vertex_colours_and_exports_the_texture(tmp_path):
    mesh = shapes.cube().data
    positions = meshes.read_positions(mesh)
    layer = mesh.color_attributes.new("Paint", "FLOAT_COLOR", "POINT")
    layer.data.foreach_set("color", np.c_[positions / 4 + 0.5, np.ones(8)].ravel())
    mesh.color_attributes.active_color = layer
    bpy.ops.object.sculpt_fit(transfer_colors=True, texture_size="128")
    places, colors = carried_colors(bpy.context.object)
    assert colors == pytest.approx((places / 4 + 0.5) ** (1 / 2.2), abs=0.025)
    bpy.ops.export_mesh.sculpt_map(filepath=str(tmp_path / "cube.png"))
    assert (tmp_path / "cube-texture.png").exists()


def test_carries_a_picture_and_plain_materials():
    source = shapes.cube()
    surface = meshes.read_surface(source.data)
    meshes.write_uvs(source.data, surface.positions[surface.corners, :2] / 4 + 0.5)
    image = bpy.data.images.new("Ramp", 64, 64)
    u, v = np.meshgrid(*[(np.arange(64) + 0.5) / 64] * 2)
    image.pixels.foreach_set(np.dstack([u, v, 0 * u, 0 * u + 1]).astype(np.float32).ravel())
    tree, base_color = new_material(source)
    picture = tree.nodes.new("ShaderNodeTexImage")
    picture.image = image
    tree.links.new(picture.outputs["Color"], base_color)
    new_material(source)[1].default_value = (0, 0, 1, 1)
    max(source.data.polygons, key=lambda face: face.center.z).material_index = 1
    source.scale.x = -1

    bpy.ops.object.sculpt_fit(transfer_colors=True, texture_size="128")
    places, colors = carried_colors(bpy.context.object)
    expected = np.where(places[:, 2:] > 0.999, [0, 0, 1], places * [-0.25, 0.25, 0] + [0.5, 0.5, 0])
    assert colors == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(
    ("scale", "place"),
    [((1, 1, 1), 0), ((1e-5, -2e-5, 1e-5), 0), ((3000, 1000, 2000), 1e4), ((0.02, 0.02, 0.02), 250)],
)
def test_carries_procedural_colours_and_transparency(scale, place):
    source = shapes.cube()
    source.scale, source.location, source.rotation_euler = scale, (place,) * 3, (0.3, 0.2, 1)
    bpy.context.view_layer.update()
    tree, base_color = new_material(source)
    generated = tree.nodes.new("ShaderNodeTexCoord").outputs["Generated"]
    gradient = tree.nodes.new("ShaderNodeTexGradient")
    tree.links.new(generated, gradient.inputs["Vector"])
    tree.links.new(generated, base_color)
    tree.links.new(gradient.outputs[1], base_color.node.inputs["Alpha"])
    before = len(bpy.data.scenes), len(bpy.data.objects) + 1

    bpy.ops.object.sculpt_fit(map_size="16x16", transfer_colors=True, texture_size="256")
    sculpt = bpy.context.object
    places, colors = carried_colors(sculpt, 4)
    shares = np.linalg.solve(np.array(source.matrix_world), np.c_[places, np.ones(len(places))].T).T[:, :3]
    shares = (shares / 2 + 0.5).clip(0, 1)
    assert colors[:, :3] ** 2.2 == pytest.approx(shares, abs=0.04)
    assert colors[:, 3] == pytest.approx(shares[:, 0], abs=0.04)
    assert (len(bpy.data.scenes), len(bpy.data.objects)) == before


def test_carries_the_colours_of_a_source_that_its_parent_slants():
    source = shapes.cube()
    tree, base_color = new_material(source)
    tree.links.new(tree.nodes.new("ShaderNodeTexCoord").outputs["Generated"], base_color)
    source.parent, source.rotation_euler = bpy.data.objects.new("Stretched", None), (0.5, 0.6, 0)
    bpy.context.collection.objects.link(source.parent)
    source.parent.scale = 1, 3, -1
    bpy.context.view_layer.update()
    bpy.ops.object.sculpt_fit(map_size="16x16", transfer_colors=True, texture_size="256")
    places, colors = carried_colors(bpy.context.object)
    shares = np.linalg.solve(np.array(source.matrix_world.to_3x3()), places.T).T / 2 + 0.5
    assert colors**2.2 == pytest.approx(shares.clip(0, 1), abs=0.06)


def test_carries_a_mix_of_shaders_on_a_sheet_that_is_scaled_flat():
    bpy.ops.mesh.primitive_plane_add()
    source = bpy.context.object
    source.scale.z = 0
    bpy.context.view_layer.update()
    tree, base_color = new_material(source)
    base_color.default_value = (1, 0, 0, 1)
    mix, blue = tree.nodes.new("ShaderNodeMixShader"), tree.nodes.new("ShaderNodeEmission")
    blue.inputs["Color"].default_value = (0, 0, 1, 1)
    tree.links.new(base_color.node.outputs[0], mix.inputs[1])
    tree.links.new(blue.outputs[0], mix.inputs[2])
    tree.links.new(mix.outputs[0], tree.get_output_node("ALL").inputs["Surface"])
    bpy.ops.object.sculpt_fit(map_size="16x16", transfer_colors=True, texture_size="128")
    half = 0.7354  # in sRGB
    assert np.abs(carried_colors(bpy.context.object, 4)[1] - (half, 0, half, 1)).max() < 0.005
