"""Running the command line."""

from scripts.host import ROOT, chosen_blender

MAPS = ROOT / "examples/sculpt-maps"


def command(*arguments):
    return chosen_blender().module_command("primwright_launcher.inside", [*map(str, arguments)])


def listing(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
