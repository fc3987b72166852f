import bpy


def tiled_material(obj, path, scale):
    """A picture, repeated by a Mapping node."""
    obj.data.materials.append(material := bpy.data.materials.new("Tiled"))
    if material.node_tree is None:
        material.use_nodes = True
    nodes, links = material.node_tree.nodes, material.node_tree.links
    uv, mapping, texture = (nodes.new(f"ShaderNode{kind}") for kind in ("TexCoord", "Mapping", "TexImage"))
    texture.image = bpy.data.images.load(path, check_existing=True)
    mapping.inputs["Scale"].default_value = scale
    links.new(uv.outputs["UV"], mapping.inputs[0])
    links.new(mapping.outputs[0], texture.inputs[0])
    links.new(texture.outputs[0], nodes["Principled BSDF"].inputs["Base Color"])
