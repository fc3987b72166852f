"""Copying modifiers without an operator, which may not run while the scene is being updated."""

from collections.abc import Collection, Iterator
from typing import Any

from bpy.types import ID, Object, bpy_struct

_NOT_SETTINGS = {"rna_type", "name", "show_expanded", "is_active"}


def describe_modifiers(obj: Object) -> str:
    """Text that changes with any setting of any modifier."""
    return repr([(each.name, each.type, *_settings(each), _inputs(each)) for each in obj.modifiers])


def copy_modifiers(source: Object | None, target: Object, earlier: Collection[str]) -> None:
    """Give `target` the source's modifiers in place of those called `earlier`. Its own stay, after them."""
    wanted = {modifier.name: modifier for modifier in source.modifiers} if source else {}
    for modifier in target.modifiers[:]:
        if (
            modifier.type != wanted[modifier.name].type
            if modifier.name in wanted
            else modifier.name in earlier
        ):
            target.modifiers.remove(modifier)
    for index, (name, modifier) in enumerate(wanted.items()):
        copy: Any = target.modifiers.get(name) or target.modifiers.new(name, modifier.type)
        target.modifiers.move(target.modifiers.find(name), index)
        for path, field, value in _settings(modifier):
            owner = copy
            for step in path:
                owner = getattr(owner, step)
            if _plain(getattr(owner, field)) != value:
                setattr(owner, field, value)
        for key, value in _inputs(modifier).items():
            copy[key] = value
    target.update_tag()


def _settings(struct: bpy_struct, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str, Any]]:
    for field in struct.bl_rna.properties:
        if field.identifier in _NOT_SETTINGS or field.type == "COLLECTION":
            continue
        value = getattr(struct, field.identifier)
        if not field.is_readonly:
            yield path, field.identifier, _plain(value)
        elif isinstance(value, bpy_struct) and not isinstance(value, ID) and len(path) < 3:
            yield from _settings(value, (*path, field.identifier))


def _inputs(modifier: Any) -> dict[str, Any]:
    """Older releases keep the inputs of Geometry Nodes as custom properties."""
    try:
        return {key: _plain(value) for key, value in modifier.items()}
    except TypeError:
        return {}


def _plain(value: Any) -> Any:
    is_array = hasattr(value, "__len__") and not isinstance(value, (str, set, bpy_struct))
    return [*map(_plain, value)] if is_array else value
