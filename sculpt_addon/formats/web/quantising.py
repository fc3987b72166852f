"""A primitive's arrays in as few bytes as show the same. Browsers need no decoder for them."""

import math
from typing import NamedTuple

import numpy as np

from ...geometry.vectors import length
from ...geometry.web.primitive import COLOR, FACE_MAP, NORMAL, POSITION, Attributes
from .. import gltf
from ..glb import GlbWriter, extremes

COARSEST_STEP = 2.0**-11  # metres, so that what lies a millimetre over a wall stays over it
_STEPS_ACROSS = 2**15
_UV_STEP, _WEIGHT_STEP = 2.0**-14, 2.0**-10
_SHORT = 32767


def step_for(size: float, coarsest: float) -> float:
    """For the positions of a model of this size. It is a power of two, whose multiples compress well."""
    return 2.0 ** math.floor(math.log2(min(max(size, 1e-9) / _STEPS_ACROSS, coarsest)))


class Placed(NamedTuple):
    accessor: int
    shift: np.ndarray  # (3,), after `scale`
    scale: float


def write_positions(file: GlbWriter, positions: np.ndarray, step: float) -> Placed:
    """All the primitives of a frame are on one grid, so no crack opens between them."""
    steps = np.rint(positions / step)
    middle = np.rint((steps.min(axis=0) + steps.max(axis=0)) / 2)
    steps -= middle
    if np.abs(steps).max() > _SHORT:
        return Placed(write_floats(file, steps * step, step), middle * step, 1.0)
    shorts = steps.astype(np.int16)
    return Placed(file.vertices(shorts, normalized=True, **extremes(shorts)), middle * step, _SHORT * step)


def write_floats(file: GlbWriter, positions: np.ndarray, step: float) -> int:
    floats = _snapped(positions, step)
    return file.vertices(floats, **extremes(floats))


def write_target(file: GlbWriter, target: Attributes, step: float) -> dict[str, int]:
    offsets = _snapped(target[POSITION], step)
    accessors = {POSITION: file.sparse(offsets, **extremes(offsets))}
    return accessors | ({NORMAL: file.sparse(_snapped(target[NORMAL], 2.0**-7))} if NORMAL in target else {})


def write_attributes(file: GlbWriter, attributes: Attributes) -> dict[str, int]:
    """Those of glTF's own but the positions."""
    accessors = {}
    for name, values in attributes.items():
        if name == NORMAL:
            is_known = length(values)[:, None] > 0.5
            accessors[name] = _write_shares(file, np.where(is_known, values, (0, 1, 0)), np.int8)
        elif name == COLOR:
            accessors[name] = _write_shares(file, values, np.uint16)
        elif name.startswith("TEXCOORD_"):
            accessors[name] = _write_uvs(file, np.nan_to_num(values, posinf=0, neginf=0))
        elif name.startswith("JOINTS_"):
            accessors[name] = _write_joints(file, values, attributes[name.replace("JOINTS", "WEIGHTS")])
        elif name.startswith("WEIGHTS_"):
            accessors[name] = file.vertices(_in_bytes(values), normalized=True)
    return accessors


def write_parts(
    file: GlbWriter, attributes: Attributes, objects: np.ndarray | None, groups: list[str]
) -> dict[str, int]:
    """In the order that gltfpack needs. `groups` has the attributes of the whole file."""
    accessors, indices = dict[str, int](), attributes[FACE_MAP].astype(np.float32)
    own = {name: _snapped(attributes[name], _WEIGHT_STEP) for name in groups if name in attributes}
    if own or indices.max() >= 0:
        is_one = indices.min() == indices.max()
        accessor = file.constant(float(indices[0, 0]), len(indices)) if is_one else file.vertices(indices)
        accessors |= {gltf.FACE_MAPS: accessor, gltf.FACE_MAP_IDS: accessor}
    if objects is not None:
        accessors[gltf.OBJECT_IDS] = file.vertices(objects)
    if own:
        packed = gltf.pack_groups([each[:, 0] for each in own.values()], [*map(groups.index, own)])
        own |= {name: values[:, None] for name, values in packed.items()}
    return accessors | {name: file.sparse(values) for name, values in own.items()}


def _snapped(values: np.ndarray, step: float) -> np.ndarray:
    return (np.rint(values / step) * step + 0.0).astype(np.float32)


def _write_shares(file: GlbWriter, values: np.ndarray, kind: type[np.integer]) -> int:
    return file.vertices(np.rint(values * np.iinfo(kind).max).astype(kind), normalized=True)


def _write_uvs(file: GlbWriter, uvs: np.ndarray) -> int:
    uvs = _snapped(uvs, _UV_STEP)
    return _write_shares(file, uvs, np.uint16) if uvs.min() >= 0 and uvs.max() <= 1 else file.vertices(uvs)


def _in_bytes(weights: np.ndarray) -> np.ndarray:
    """Rounded so that each vertex's sum stays."""
    return np.diff(np.rint(np.cumsum(weights, axis=1) * 255), axis=1, prepend=0).astype(np.uint8)


def _write_joints(file: GlbWriter, joints: np.ndarray, weights: np.ndarray) -> int:
    used = np.where(_in_bytes(weights) > 0, joints, 0)
    return file.vertices(used.astype(np.uint8 if used.max() < 256 else np.uint16))
