"""From a grid of values to the surface that the user asked for."""

from dataclasses import dataclass

import numpy as np

from ...errors import LimitError, ShapeError
from ..surface import Surface
from . import filters
from .grid import grid_surface, without_vertices
from .simplify import Progress, simplify
from .solid import with_base
from .voids import fill_voids

MAX_GRID_VERTICES = 44_000_000  # its UVs stay under 2 GiB
_BASE_SHARE = 0.02  # of the longer side


@dataclass(frozen=True)
class Meshing:
    """The choices that shape the mesh, named as the importer's properties are."""

    smooth_terraces: bool = False
    blur: int = 0  # samples
    step: int = 1
    max_error: float = 0
    max_triangles: int = 0
    fast: bool = False
    quads: bool = False
    no_data: str = "FILL"  # or HOLE
    solid: bool = False
    base_thickness: float = 0  # 0 suits it to the size

    @property
    def simplifies(self) -> bool:
        return self.max_error > 0 or self.max_triangles > 0

    @property
    def leaves_holes(self) -> bool:
        return self.no_data == "HOLE" and not self.solid

    def admit(self, columns: int, rows: int) -> None:
        """Refuse a grid that is too large to mesh whole."""

        def fits(step: int) -> bool:
            return len(filters.every(step, columns)) * len(filters.every(step, rows)) <= MAX_GRID_VERTICES

        if not self.simplifies and not fits(self.step):
            step = next(step for step in range(self.step, max(columns, rows)) if fits(step))
            raise LimitError(
                f"its {columns:,} x {rows:,} samples are too many to mesh whole; the limit is "
                f"{MAX_GRID_VERTICES:,} vertices. Set Step (step) to {step} or more, or simplify it with "
                "Max Error (max_error) or Max Triangles (max_triangles)"
            )


def terrain_surface(
    values: np.ndarray,
    extent: tuple[float, float],
    z_scale: float,
    meshing: Meshing,
    progress: Progress = lambda share: None,
) -> tuple[Surface, float]:
    """The mesh over a rectangle of `extent` from the origin, and its largest distance from a sample."""
    thin = filters.evenly if meshing.simplifies else filters.every
    rows, columns = (thin(meshing.step, count) for count in values.shape)
    xs, ys = columns / columns[-1] * extent[0], rows / rows[-1] * extent[1]
    heights = filters.at_places(_smoothed(values, meshing), columns, rows) * np.float32(z_scale)
    void = np.isnan(filters.at_places(values, columns, rows)) if meshing.leaves_holes else None
    if void is not None and not void.any():
        void = None
    if meshing.simplifies:
        mesh = simplify(heights, meshing.max_error, meshing.max_triangles, meshing.fast, void, progress)
        positions = np.stack([xs[mesh.columns], ys[mesh.rows], heights[mesh.rows, mesh.columns]], axis=1)
        surface, error = Surface.from_faces(positions.astype(np.float32), mesh.faces), mesh.error
    else:
        surface, error = grid_surface(heights, xs, ys, meshing.quads), 0.0
        if void is not None:
            surface = without_vertices(surface, void.reshape(-1))
    if len(surface.face_starts) == 0:
        raise ShapeError("its holes leave no face. Set No Data to Fill")
    if meshing.solid:
        surface = with_base(surface, meshing.base_thickness or _BASE_SHARE * max(extent))
    return surface, error


def _smoothed(values: np.ndarray, meshing: Meshing) -> np.ndarray:
    filled = fill_voids(values)
    if meshing.smooth_terraces:
        filled = filters.remove_terraces(filled, filters.level_step(values))
    return filters.blur(filled, meshing.blur) if meshing.blur else filled
