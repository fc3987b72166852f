"""The tables of names in a file that Blender's glTF importer has read."""

from collections.abc import Iterator
from typing import Any

from ....formats import gltf as schema

_KEYS = {schema.FACE_MAP_NAMES: list, schema.GROUP_NAMES: dict, schema.EMPTY_FACE_MAPS: list}


class Names:
    """Takes the tables out of a file that has parts, or they would become custom properties and go stale."""

    def __init__(self, data: Any) -> None:
        self._data = data
        self._tables: dict[Any, dict[str, Any]] = {}
        for node in data.nodes or ():
            _extras(node).pop(schema.LINKSET_NAME, None)
        meshes, scenes = data.meshes or [], data.scenes or []
        primitives = [primitive for mesh in meshes for primitive in mesh.primitives]
        objects = [scene for scene in scenes if _is_object_table(_extras(scene).get(schema.OBJECTS))]
        # Other files use _FEATURE_ID_ attributes too.
        self.is_ours = bool(objects) or any(
            key in _extras(each) for each in (data.asset, *primitives) for key in _KEYS
        )
        attributes = {name.upper() for primitive in primitives for name in primitive.attributes}
        if not (
            self.is_ours
            or any(name.startswith((schema.FACE_MAPS, schema.GROUP_PREFIX)) for name in attributes)
        ):
            return
        for scene in objects:
            del scene.extras[schema.OBJECTS]
        for holder in (
            data.asset,
            *scenes,
            *(data.nodes or ()),
            *meshes,
            *primitives,
            *(data.materials or ()),
        ):
            extras = _extras(holder)
            found = [key for key, kind in _KEYS.items() if isinstance(extras.get(key), kind)]
            self._tables[holder] = {key: extras.pop(key) for key in found}

    def face_maps(self, mesh: Any, primitive: Any) -> list[str]:
        return [str(name) for name in self._find(schema.FACE_MAP_NAMES, mesh, primitive)]

    def groups(self, mesh: Any, primitive: Any) -> dict[str, str]:
        """{attribute: group}"""
        return {key: str(name) for key, name in dict(self._find(schema.GROUP_NAMES, mesh, primitive)).items()}

    def empty_face_maps(self, mesh: Any) -> list[str]:
        return [str(name) for name in self._tables.get(mesh, {}).get(schema.EMPTY_FACE_MAPS, ())]

    def _find(self, key: str, mesh: Any, primitive: Any) -> Any:
        tables = (self._tables.get(holder, {}).get(key) for holder in self._around(mesh, primitive))
        return next(filter(None, tables), ())

    def _around(self, mesh: Any, primitive: Any) -> Iterator[Any]:
        data = self._data
        yield from (primitive, mesh)
        if primitive.material is not None:
            yield data.materials[primitive.material]
        if not self._tables.get(data.asset):  # climb as Relm does
            nodes = data.nodes or []
            level = [node for node in nodes if node.mesh is not None and data.meshes[node.mesh] is mesh]
            seen: set[Any] = set()
            while level:
                yield from level
                seen.update(level)
                unseen = (node for node in nodes if node not in seen)
                level = [
                    node for node in unseen if any(nodes[child] in seen for child in node.children or ())
                ]
        yield from (data.asset, *(data.scenes or ()))


def _extras(holder: Any) -> dict[str, Any]:
    return holder.extras if isinstance(holder.extras, dict) else {}


def _is_object_table(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() == schema.object_table((), ()).keys()
