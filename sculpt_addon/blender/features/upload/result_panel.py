"""The panel of an upload's own objects. It is registered apart, to stand at the top of the sidebar."""

from typing import Any

from bpy.types import Context, UILayout

from ...core.feature import Feature
from ...core.interface import SidebarPanel, draw_properties, draw_wrapped
from ...model.controls.upload import ALL_LEVELS, LEVELS
from ...model.kinds import active
from ...model.upload.links import high_of, highs_under, levels_of


class VIEW3D_PT_mesh_upload(SidebarPanel):
    bl_label = "Mesh Upload"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(highs_under(active(context)))

    def draw(self, context: Context) -> None:
        from ...model.upload.impact import figures_of

        layout, highs = self.layout, highs_under(active(context))
        figures: list[Any] = [*map(figures_of, highs)]
        if problem := next((each for each in figures if isinstance(each, str)), ""):
            draw_wrapped(layout, context, problem[0].upper() + problem[1:], "INFO")
        _draw_levels(layout, highs, [] if problem else figures)
        if not problem:
            _draw_impact(layout, highs)
            if any(each.is_stale for each in figures):
                draw_wrapped(
                    layout, context, "The high level has changed. An export makes the others anew.", "INFO"
                )
        if high := high_of(active(context)):
            draw_properties(layout, high.mesh_upload, *LEVELS, "physics", "error")
        column = layout.column(align=True)
        column.operator("object.mesh_upload_remake", icon="FILE_REFRESH")
        column.operator("object.mesh_upload_make", text="Make Uploadable...", icon="MOD_DECIM")
        column.operator("export_scene.mesh_upload", text="Export Upload...", icon="EXPORT")


def _draw_levels(layout: UILayout, highs: list[Any], figures: list[Any]) -> None:
    """The triangles of all the parts, and the distances of the largest."""
    from ....geometry.upload.model import radius_of, switch_distances
    from ...core.frames import world_size

    radii = [radius_of(each.size * world_size(high)) for each, high in zip(figures, highs, strict=False)]
    distances = [f"{each:,.{int(each < 100)}f} m" for each in switch_distances(max(radii, default=0))]
    table = layout.column(align=True)
    if figures:
        _cells(table.split(), "", "Triangles", "From")
    for number, (field, level) in enumerate(({"high": highs[0]} | levels_of(highs[0])).items()):
        row, is_shown = table.split(), bool(level and level.visible_get())
        row.operator(
            "object.mesh_upload_show", text=ALL_LEVELS[field].split()[0], depress=is_shown
        ).level = field.upper()
        if counts := [each.triangles[number] for each in figures]:
            _cells(row, "Not made" if None in counts else f"{sum(counts):,}", ["", *distances, ""][number])


def _draw_impact(layout: UILayout, highs: list[Any]) -> None:
    from ...model.upload.impact import land_impact

    impact, box = land_impact(highs), layout.box().column(align=True)
    for name, text in (
        ("Land Impact", f"about {impact.total}"),
        ("Download", f"{impact.download:.1f}"),
        ("Physics", f"{'perhaps' if impact.is_estimate else 'about'} {impact.physics:.1f}"),
        ("Server", f"about {impact.server:.1f}"),
    ):
        (row := box.split()).label(text=name)
        _cells(row, text)


def _cells(row: UILayout, *texts: str) -> None:
    for text in texts:
        cell = row.row()
        cell.alignment = "RIGHT"
        cell.label(text=text)


FEATURE = Feature(classes=(VIEW3D_PT_mesh_upload,))
