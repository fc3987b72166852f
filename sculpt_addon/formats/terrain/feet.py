"""Heights of no stated unit, over ground that is measured in feet."""

from collections.abc import Sequence
from dataclasses import replace

from ...geometry.terrain.window import Window
from .coordinates import foot_of
from .elevation import Elevation, Source


def with_likely_unit(source: Source) -> Source:
    """They are most likely feet too. But a TIFF's stay metres, which users' scenes and scripts rely on."""
    if not (source.place and (foot := foot_of(source.place.crs))):
        return source
    unit = 1 if source.entry.kind == "PICTURE" else foot

    def read(window: Window) -> Elevation:
        elevation = source.read(window)
        if elevation.unit or not elevation.in_metres:
            return elevation
        return replace(elevation.converted(unit), is_unit_guessed=True)

    return replace(source, read=read)


def warnings(elevations: Sequence[Elevation]) -> list[str]:
    units = {"metres" if each.unit == 1 else "feet" for each in elevations if each.is_unit_guessed}
    return [
        f"its ground is in feet, and its heights were taken as {unit}. If they are not, set Height Unit"
        for unit in sorted(units)
    ]
