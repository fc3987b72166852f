"""Collada for the uploader."""

import io
from collections.abc import Sequence
from datetime import datetime
from typing import Any
from urllib.parse import quote

import collada
import numpy as np
from collada import geometry, material, scene, source

from .scene import Material, Node

_NO_DATE = datetime(2000, 1, 1)  # so that one model always gives the same bytes


def write_dae(nodes: Sequence[Node]) -> bytes:
    """Pictures are named, and belong beside the file."""
    file = collada.Collada()
    file.assetInfo = collada.asset.Asset(_NO_DATE, _NO_DATE, unitname="meter", unitmeter=1, upaxis="Z_UP")
    file.scene = scene.Scene(
        "scene", [_node(file, node, f"part{number}") for number, node in enumerate(nodes)]
    )
    file.scenes.append(file.scene)
    file.write(text := io.BytesIO())
    return text.getvalue()


def _node(file: Any, node: Node, key: str) -> Any:
    _, positions, normals, uvs, _ = zip(*node.faces, strict=True)
    arrays = {"VERTEX": (positions, "XYZ"), "NORMAL": (normals, "XYZ"), "TEXCOORD": (uvs, "ST")}
    inputs, sources = source.InputList(), []
    for kind, (values, letters) in arrays.items():
        sources.append(source.FloatSource(f"{key}-{kind}", np.concatenate(values).ravel(), tuple(letters)))
        inputs.addInput(0, kind, f"#{key}-{kind}", "0" if kind == "TEXCOORD" else None)
    shape, bindings, first = geometry.Geometry(file, f"{key}-mesh", node.label, sources), [], 0
    for face in node.faces:
        symbol = face.material.name
        shape.primitives.append(shape.createTriangleSet(face.triangles.ravel() + first, inputs, symbol))
        bindings.append(scene.MaterialNode(symbol, _material(file, face.material), [("UV", "TEXCOORD", "0")]))
        first += len(face.positions)
    file.geometries.append(shape)
    place = scene.TranslateTransform(*node.position.tolist())
    return scene.Node(key, [scene.GeometryNode(shape, bindings)], [place], name=node.label)


def _material(file: Any, given: Material) -> Any:
    """Collada has a colour or a picture. The script adds the tint."""
    key, diffuse, parameters = given.name, given.color, []
    if given.picture:
        file.images.append(image := material.CImage(f"{key}-image", quote(given.picture.name)))
        surface = material.Surface(f"{key}-surface", image)
        parameters = [surface, material.Sampler2D(f"{key}-sampler", surface)]
        diffuse = material.Map(parameters[1], "UV")
    file.effects.append(effect := material.Effect(f"{key}-effect", parameters, "lambert", diffuse=diffuse))
    file.materials.append(made := material.Material(key, key, effect))
    return made
