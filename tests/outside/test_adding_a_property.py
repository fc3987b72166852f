"""The guide in docs/architecture.md holds: a property is declared in two places, and then just works."""

import shutil
import subprocess

from scripts.host import ROOT, chosen_blender

ADDITIONS = [  # a file, a line in it, and what goes before that
    ("geometry/prim/face_settings.py", "    glow: float", "    sparkle: float = 0.0\n"),
    (
        "blender/model/controls/faces.py",
        '    "glow":',
        '    "sparkle": control(FloatProperty, "Sparkle", "Tip"),\n',
    ),
    ("formats/linkset/model.py", "class Flexi(", "class Probe(NamedTuple):\n    radius: float = 10.0\n"),
    ("formats/linkset/model.py", "    flexi: Flexi", "    probe: Probe | None = None\n"),
    ("blender/model/controls/part.py", "class Section(", "from ....formats.linkset.model import Probe\n"),
    (
        "blender/model/controls/part.py",
        '    "flexi":',
        '    "probe": Section(Probe, control(BoolProperty, "Probe", "Tip"), '
        '{"radius": control(FloatProperty, "Radius", "Tip")}),\n',
    ),
]


def test_new_properties_are_stored_and_copied_and_leave_old_materials_ours(tmp_path):
    def run(module, *arguments):
        command = chosen_blender().module_command(module, [*map(str, arguments)])
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr

    run(
        "primwright_launcher.inside", "linkset", ROOT / "examples/island.oar", "-o", tmp_path / "before.blend"
    )
    copy = shutil.copytree(ROOT / "sculpt_addon", tmp_path / "sculpt_addon")
    for name, line, addition in ADDITIONS:
        text = (copy / name).read_text("utf-8")
        assert text.count(line) == 1
        (copy / name).write_text(text.replace(line, addition + line), "utf-8")
    run(
        "tests.outside.added_properties",
        tmp_path,
        ROOT / "tests/data/releases/0.1.0.blend",
        tmp_path / "before.blend",
    )
