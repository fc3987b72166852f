"""All that we know of the exporter's insides. Arrays are handed to it, so the mesh is never changed.

The exporter's PrimitiveCreator describes each attribute with a dictionary. It calls `get` to fill a column
of `dots`, which has a row for each face corner, then makes one glTF vertex of each distinct row.
It calls `set` for each primitive, whose vertices came from the Blender vertices in `blender_idxs`.
"""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np
from io_scene_gltf2.io.com import gltf2_io

from ....formats import gltf as schema

_CREATOR_FIELDS = ("blender_mesh", "blender_vertex_groups")
_SPARSE_JSON_BYTES = 250  # about what a sparse accessor adds to the JSON


def find_creator(attributes: list[dict[str, Any]]) -> Any:
    """The PrimitiveCreator that the attributes' functions close over, or None if they no longer do."""
    for attribute in attributes:
        for cell in getattr(attribute.get("set"), "__closure__", None) or ():
            if all(hasattr(cell.cell_contents, field) for field in _CREATOR_FIELDS):
                return cell.cell_contents
    return None


def corner_attribute(
    creator: Any, name: str, values: np.ndarray, guard: Callable[..., Any]
) -> dict[str, Any]:
    """`values` (L,) splits the vertices at which it differs between corners."""

    def fill(_attribute: Any) -> None:
        creator.dots[f"{name}0"] = values

    return _float_attribute(name, "CORNER") | {"get": guard(fill)}


def point_attribute(creator: Any, name: str, values: np.ndarray, guard: Callable[..., Any]) -> dict[str, Any]:
    """`values` is (V,)."""

    def store(_attribute: Any, edges_points: bool = False) -> None:
        primitive = creator.attributes_edges_points if edges_points else creator.attributes
        data = values[creator.blender_idxs, np.newaxis]
        primitive[name] = {"data": data, "component_type": schema.FLOAT, "data_type": "SCALAR"}

    return _float_attribute(name, "POINT") | {"set": guard(store), "skip_getting_to_dots": True}


def _float_attribute(name: str, domain: str) -> dict[str, Any]:
    return {
        "gltf_attribute_name": name,
        "blender_data_type": "FLOAT",
        "blender_domain": domain,
        "len": 1,
        "type": np.float32,
    }


def colors_to_uint16(colors: dict[str, Any]) -> None:
    """Change a colour attribute that is about to become an accessor into normalised uint16 RGBA."""
    values = colors["data"]
    full = 1 if values.dtype.kind == "f" else np.iinfo(values.dtype).max
    rgba = np.full((len(values), 4), 65535, np.uint16)
    rgba[:, : values.shape[1]] = np.rint(np.clip(values / full, 0, 1) * 65535)
    colors.update(data=rgba, component_type=schema.UNSIGNED_SHORT, data_type="VEC4", normalized=True)


def turned_over(indices: Any) -> Any:
    """A copy of an accessor of triangles, with each facing the other way."""
    view, turned = indices.buffer_view, copy.copy(indices)
    triangles = np.frombuffer(view.data, f"u{len(view.data) // indices.count}").reshape(-1, 3)
    turned.buffer_view = copy.copy(view)
    turned.buffer_view.data = triangles[:, ::-1].tobytes()
    return turned


def make_sparse(accessor: Any) -> None:
    """Store only the non-zero values of a float scalar accessor, if that is smaller."""
    view = accessor.buffer_view
    if view is None:  # primitives can share an accessor
        return
    values = np.frombuffer(view.data, np.float32)
    inside = np.flatnonzero(values)
    if len(inside) == 0:
        accessor.buffer_view = None  # which glTF reads as all zeros
        return
    indices = inside.astype(np.min_scalar_type(inside[-1]))
    if indices.nbytes + len(inside) * values.itemsize + _SPARSE_JSON_BYTES >= values.nbytes:
        return
    index_type = {1: schema.UNSIGNED_BYTE, 2: schema.UNSIGNED_SHORT, 4: schema.UNSIGNED_INT}[indices.itemsize]
    binary = type(view)
    plain = dict.fromkeys(("extensions", "extras"))
    accessor.sparse = gltf2_io.AccessorSparse(
        count=len(inside),
        indices=gltf2_io.AccessorSparseIndices(
            buffer_view=binary(indices.tobytes()), byte_offset=None, component_type=index_type, **plain
        ),
        values=gltf2_io.AccessorSparseValues(
            buffer_view=binary(values[inside].tobytes()), byte_offset=None, **plain
        ),
        **plain,
    )
    accessor.buffer_view = None
