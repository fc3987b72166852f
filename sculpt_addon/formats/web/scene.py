"""What a web model is made of, before it is made light. Axes and materials are glTF's."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...geometry.web.primitive import Primitive
from ..glb import Json
from ..gltf import group_attributes

LIGHTS = "KHR_lights_punctual"


@dataclass(frozen=True)
class Picture:
    name: str = field(compare=False)
    data: bytes  # any picture file
    is_times_alpha: bool = False  # to be darkened where it is clear


@dataclass(frozen=True)
class Texture:
    """Stands as the "index" of a material's texture."""

    picture: Picture
    sampler: tuple[tuple[str, int], ...] = (("magFilter", 9729), ("minFilter", 9987))


@dataclass(eq=False)
class Node:
    """Something that moves, shines or marks a place."""

    fields: Json  # glTF's, but for those that hold indices
    parent: "Node | None"
    linkset: str
    light: Json | None = None  # in the scene's units
    skin: "Skin | None" = None
    shape_keys: Json | None = None  # the fields of its mesh

    @property
    def is_deformed(self) -> bool:
        return bool(self.skin or self.shape_keys)


@dataclass(eq=False)
class Skin:
    joints: list[Node]
    inverse_binds: np.ndarray  # (N, 16)


class Channel(NamedTuple):
    node: Node
    path: str
    times: np.ndarray  # (N, 1)
    values: np.ndarray
    interpolation: str = "LINEAR"


@dataclass(eq=False)
class Shape:
    """Its primitives' looks number the scene's materials."""

    primitives: list[Primitive]
    cell: float = 0.0  # of a terrain, the distance between its samples


class Copy(NamedTuple):
    shape: Shape
    matrix: np.ndarray  # (4, 4) within `frame`
    frame: Node | None  # what it moves with
    name: str
    linkset: str


@dataclass
class Scene:
    metres: float = 1.0  # in one unit
    has_seams: bool = False  # between terrains, which may be in other files
    copies: list[Copy] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)  # those that stay though no copy needs them
    materials: list[Json] = field(default_factory=list)
    animations: list[tuple[str, list[Channel]]] = field(default_factory=list)
    face_maps: dict[str, int] = field(default_factory=dict)  # each name's index
    groups: dict[str, str] = field(default_factory=dict)  # by attribute

    def face_map_indices(self, names: list[str]) -> np.ndarray:
        """A table for a mesh's own indices into `names`, in which -1 stays -1."""
        return np.array([*(self.face_maps.setdefault(name, len(self.face_maps)) for name in names), -1])

    def group_attribute(self, name: str) -> str:
        self.groups = group_attributes([name], self.groups)
        return next(attribute for attribute, each in self.groups.items() if each == name)


def with_textures(material: Json, change: Callable[[str, Json], Json | None]) -> Json:
    """A deep copy, with what `change` makes of each texture, given its slot. None takes it out."""
    result = {}
    for key, value in material.items():
        if key.endswith("Texture"):
            if (info := change(key, value)) is not None:
                result[key] = info
        else:
            result[key] = with_textures(value, change) if isinstance(value, dict) else value
    return result


def textures_in(material: Json) -> list[tuple[str, Json]]:
    found: list[tuple[str, Json]] = []
    with_textures(material, lambda slot, info: found.append((slot, info)))
    return found
