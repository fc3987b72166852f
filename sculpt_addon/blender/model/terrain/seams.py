"""Hiding the seams between the pieces of a terrain."""

from typing import Any

import numpy as np


def shade_seams(mesh: Any, normals: np.ndarray) -> None:
    """Give the mesh one of the arrays of `seam_normals`. Blender keeps its own normal where that has 0."""
    if normals.any():
        mesh.normals_split_custom_set_from_vertices(normals.tolist())
