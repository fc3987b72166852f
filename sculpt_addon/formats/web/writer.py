"""Writing draw calls, with the nodes and animations that they need."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ...geometry.frames import Frames, quaternions, transform
from ...geometry.vectors import length
from ...geometry.web.primitive import COLOR, COPY, NORMAL, POSITION, Copies, Primitive
from .. import gltf
from ..glb import GlbWriter, Json, extremes
from . import quantising
from .looks import SURFACE, TINT, UNLIT
from .names import with_public_names
from .pictures import Packed
from .scene import LIGHTS, Channel, Node, Picture, Scene, Skin, textures_in, with_textures

_WEBP, _INSTANCING, _QUANTISED = "EXT_texture_webp", "EXT_mesh_gpu_instancing", "KHR_mesh_quantization"


class Calls(NamedTuple):
    """All that is drawn in one frame."""

    merged: list[Primitive]
    instanced: list[Copies]

    @property
    def triangles(self) -> int:
        instanced = (len(each.primitive.triangles) * len(each.numbers) for each in self.instanced)
        return sum(len(each.triangles) for each in self.merged) + sum(instanced)


class Writer:
    def __init__(self, scene: Scene, looks: list[Json], packed: Mapping[Picture, Packed], root: Json) -> None:
        self.scene, self.looks, self.packed, self.file = scene, looks, packed, GlbWriter()
        self.nodes: dict[Node | None, int] = {None: self.file.add("nodes", **root)}
        self.lights: list[Json] = []
        self.skin, self.image = cache(self._skin), cache(self._image)
        self.names: dict[tuple[str, str], int] = {}
        objects = [self.names.setdefault((each.name, each.linkset), len(self.names)) for each in scene.copies]
        self.objects = np.array(objects).astype(gltf.object_id_type(len(self.names)))

    def add(self, frame: Node | None, calls: Calls) -> None:
        bounds = np.array(
            [each.bounds for each in (*calls.merged, *(each.primitive for each in calls.instanced))]
        )
        size = float(length(np.ptp(bounds.reshape(-1, 3), axis=0)))
        step = quantising.step_for(size, quantising.COARSEST_STEP / self.scene.metres)
        if frame and frame.is_deformed:
            self._add_deformed(frame, calls.merged, step)
            return
        for primitive in calls.merged:
            accessor, shift, scale = quantising.write_positions(self.file, primitive.positions, step)
            name = self._name(primitive.attributes[COPY])
            mesh = self.file.add("meshes", name=name, primitives=[self._primitive(primitive, accessor)])
            self._child(frame, name=name, mesh=mesh, translation=shift.tolist(), scale=[scale] * 3)
        for copies in calls.instanced:
            self._add_instances(frame, copies)

    def finish(self) -> bytes:
        for node in self.scene.nodes:
            self._node(node)
        for name, channels in self.scene.animations:
            if channels := [*filter(self._has_target, channels)]:
                targets = [{"node": self.nodes[each.node], "path": each.path} for each in channels]
                links = [{"sampler": number, "target": target} for number, target in enumerate(targets)]
                self.file.add(
                    "animations", name=name, channels=links, samplers=[*map(self._sampler, channels)]
                )
        names, linksets = zip(*self.names, strict=True)
        self.file.add("scenes", nodes=[0], extras={gltf.OBJECTS: gltf.object_table(names, linksets)})
        document = self.file.document()
        if self.lights:
            document["extensions"] = {LIGHTS: {"lights": self.lights}}
        used = {_QUANTISED} | _extensions_in(document)
        document["extensionsUsed"] = sorted(used)
        document["extensionsRequired"] = sorted(used & {_WEBP, _INSTANCING, _QUANTISED})
        gltf.add_names(document, gltf.name_tables([*self.scene.face_maps], self.scene.groups))
        return self.file.glb(with_public_names(document))

    def _has_target(self, channel: Channel) -> bool:
        """Shape keys can be animated though they were left out, or their mesh cannot be seen."""
        if channel.node not in self.nodes or channel.path != "weights":
            return channel.node in self.nodes
        return bool(channel.node.shape_keys) and "mesh" in self.file.lists["nodes"][self.nodes[channel.node]]

    def _name(self, copies: np.ndarray) -> str:
        first, last = (self.scene.copies[number].name for number in (copies.min(), copies.max()))
        return first if first == last else f"{first} and others"

    def _child(self, parent: Node | None, **fields: object) -> int:
        holder = self.file.lists["nodes"][self._node(parent)]
        holder.setdefault("children", []).append(index := self.file.add("nodes", **fields))
        return index

    def _node(self, node: Node | None) -> int:
        if node and node not in self.nodes:
            light = {"extensions": {LIGHTS: {"light": len(self.lights)}}} if node.light else {}
            self.lights += [_in_metres(node.light, self.scene.metres)] if node.light else []
            self.nodes[node] = self._child(node.parent, **node.fields | light)
        return self.nodes[node]

    def _skin(self, skin: Skin) -> int:
        joints = [*map(self._node, skin.joints)]
        return self.file.add("skins", joints=joints, inverseBindMatrices=self.file.array(skin.inverse_binds))

    def _add_deformed(self, node: Node, primitives: Sequence[Primitive], step: float) -> None:
        """Its positions stay floats, since a skin takes no notice of its node's scale."""
        written = []
        for each in primitives:
            targets = [quantising.write_target(self.file, target, step) for target in each.targets]
            fields = self._primitive(each, quantising.write_floats(self.file, each.positions, step))
            moved = [
                {name: target[name] for name in target.keys() & fields["attributes"]} for target in targets
            ]
            written.append(
                fields | ({"targets": [dict(sorted(each.items())) for each in moved]} if moved else {})
            )
        mesh = self.file.add("meshes", name=node.fields["name"], primitives=written, **node.shape_keys or {})
        self.file.lists["nodes"][self._node(node)] |= {"mesh": mesh} | (
            {"skin": self.skin(node.skin)} if node.skin else {}
        )

    def _add_instances(self, frame: Node | None, copies: Copies) -> None:
        primitive, objects = copies.primitive, self.objects[copies.numbers]
        coarsest = quantising.COARSEST_STEP / self.scene.metres / Frames.of(copies.matrices).sizes.max()
        step = quantising.step_for(4 * float(length(np.ptp(primitive.bounds, axis=0))), coarsest)
        accessor, shift, scale = quantising.write_positions(self.file, primitive.positions, step)
        frames = Frames.of(copies.matrices @ transform(np.eye(3) * scale, shift)).squared()
        middle = frames.positions.mean(axis=0)
        arrays = {
            "TRANSLATION": frames.positions - middle,
            "ROTATION": quaternions(frames.axes),
            "SCALE": frames.sizes,
            gltf.OBJECT_IDS: objects[:, None],
        }
        attributes = {name: self.file.array(values.astype(np.float32)) for name, values in arrays.items()}
        fields = self._primitive(primitive, accessor) | {
            "extras": {gltf.INSTANCE_OBJECTS: objects.astype(int).tolist()}
        }
        mesh = self.file.add("meshes", name=(name := self._name(copies.numbers)), primitives=[fields])
        instances = {_INSTANCING: {"attributes": attributes}}
        self._child(frame, name=name, mesh=mesh, translation=middle.tolist(), extensions=instances)

    def _primitive(self, primitive: Primitive, positions: int) -> Json:
        """One tint goes into the material, and several stay on the vertices."""
        look, values = self.looks[primitive.look], dict(primitive.attributes)
        material = with_textures(look, self._texture)
        if (values[COLOR] == values[COLOR][0]).all():
            material[SURFACE][TINT] = values.pop(COLOR)[0].astype(float).round(6).tolist()
        layers = (info.get("texCoord", 0) for _, info in textures_in(look))
        last = max(layers, default=-1)
        values = {
            name: each
            for name, each in values.items()
            if not (name.startswith("TEXCOORD_") and int(name[9:]) > last)
        }
        if UNLIT in look.get("extensions", ()):
            del values[NORMAL]
        objects = self.objects[values[COPY]] if COPY in values else None
        attributes = {POSITION: positions} | quantising.write_attributes(self.file, values)
        return {
            "attributes": attributes
            | quantising.write_parts(self.file, values, objects, [*self.scene.groups]),
            "indices": self.file.triangles(primitive.triangles),
            "material": self.file.add_once("materials", **material),
        }

    def _texture(self, _slot: str, info: Json) -> Json:
        sampler = self.file.add_once("samplers", **dict(info["index"].sampler))
        source = {_WEBP: {"source": self.image(info["index"].picture)}}
        return info | {"index": self.file.add_once("textures", sampler=sampler, extensions=source)}

    def _image(self, picture: Picture) -> int:
        return self.file.add_once(
            "images", mimeType="image/webp", bufferView=self.file.view(self.packed[picture].webp)
        )

    def _sampler(self, channel: Channel) -> Json:
        times = channel.times.astype(np.float32)
        if channel.path == "rotation" and channel.interpolation != "CUBICSPLINE":
            output = self.file.array(np.rint(channel.values * 32767).astype(np.int16), normalized=True)
        else:
            output = self.file.array(channel.values.astype(np.float32))
        return {
            "input": self.file.array(times, **extremes(times)),
            "output": output,
            "interpolation": channel.interpolation,
        }


def _in_metres(light: Json, metres: float) -> Json:
    """No node's scale changes how far a light reaches."""
    powers = {} if light["type"] == "directional" else {"range": 1, "intensity": 2}
    return light | {key: light[key] * metres**power for key, power in powers.items() if key in light}


def _extensions_in(value: object) -> set[str]:
    if isinstance(value, list):
        return {name for each in value if isinstance(each, dict) for name in _extensions_in(each)}
    if not isinstance(value, dict):
        return set()
    inner = (each for key, each in value.items() if key not in ("extras", "accessors", "bufferViews"))
    return set(value.get("extensions", ())).union(*map(_extensions_in, inner))
