"""Carrying the source's colours over to the fitted sculpts' UVs."""

from collections.abc import Callable, Sequence

import bpy
import numpy as np

from ....formats.images import encode_image
from ....geometry.colors import to_srgb
from ....geometry.sculpt.bake import Box
from ....geometry.sculpt.fit.matching import Finder
from ....geometry.sculpt.fit.mesh import Mesh
from ....geometry.sculpt.fit.search import Fit
from ....geometry.sculpt.fit.texels import source_points
from ....geometry.vectors import length
from ...core import images, meshes
from ...core.nearest import index_triangles
from ...model.faces.settings import change_face
from ...model.sculpt.objects import MADE_FROM
from ...model.types import Object
from .colors import ColorReader, Spots

_SMALLEST = 64  # pixels along a texture's side, and rows painted at a time


class Painter:
    def __init__(self, source: Object, mesh: bpy.types.Mesh, positions: np.ndarray) -> None:
        """`positions` (V, 3) are those of `mesh` in the space of the fits."""
        self._box = Box.around(positions)
        self._corners = meshes.read_triangles(mesh)
        unit_positions = (positions - self._box.center) / length(self._box.size)
        self._finder = Finder(
            Mesh(unit_positions, meshes.read_faces(mesh)[0][self._corners]), index_triangles
        )
        self._slots = meshes.read_array(mesh.loop_triangles, "material_index", dtype=np.int32)
        self._reader = ColorReader(source, mesh)
        self.problems = self._reader.problems

    def paint(
        self, sculpts: Sequence[Object], fits: Sequence[Fit], size: int, show: Callable[[float], None]
    ) -> None:
        """Give each sculpt a texture, `size` pixels wide for the largest."""
        spans = np.array([length(fit.box.size) for fit in fits])
        sides = np.maximum(size >> np.log2(spans.max() / spans).astype(np.int64), _SMALLEST)
        done = 0
        for sculpt, fit, side in zip(sculpts, fits, sides.tolist(), strict=True):
            strips = []
            for row in range(0, side, _SMALLEST):
                strips.append(self._colors_at(source_points(fit, side, range(row, row + _SMALLEST))))
                done += len(strips[-1])
                show(done / np.square(sides).sum())
            pixels = np.rint(255 * to_srgb(np.concatenate(strips))).astype(np.uint8).reshape(side, side, 3)
            image = images.packed_image(f"{sculpt.name} Texture", encode_image(pixels))
            image[MADE_FROM] = ""
            change_face(sculpt.data, 0, texture=image.name)

    def _colors_at(self, points: np.ndarray) -> np.ndarray:
        points = (points - self._box.center) / length(self._box.size)
        triangles, places, _ = self._finder.nearest(points)
        weights = self._finder.mesh.weights(triangles, places)
        colors = np.empty((len(points), 3))
        slots = self._slots[triangles]
        for slot in np.unique(slots).tolist():
            here = slots == slot
            colors[here] = self._reader.read(slot, Spots(self._corners[triangles[here]], weights[here]))
        return colors
