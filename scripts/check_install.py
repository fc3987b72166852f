"""Install the built zip and the pip package as users would, outside the checkout, and use each.

Linux only: the zip goes into Debian's Blenders, whose roots have no Pillow to hide a missing wheel.
Run scripts/build.py first. The git install takes what is committed.
"""

import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from primwright_launcher.cache import SetupError, run_step
from scripts import debian
from scripts.host import ROOT

MAPS = ROOT / "examples/sculpt-maps"
WHERE_FROM = """
import bpy, collada, greenlet, llsd, numpy, PIL.Image, rasterio, pathlib
import bl_ext.user_default.primwright as addon
for module in (collada, greenlet, llsd, PIL.Image, rasterio):
    assert "extensions" in pathlib.Path(module.__file__).parts, module.__file__
assert "extensions" not in pathlib.Path(numpy.__file__).parts
assert (pathlib.Path(addon.__file__).parent / "blender/features/gltf/viewer.html").is_file()
"""
GRID = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n1 2\n3 4\n"


def use_command(command: list[str | Path], folder: Path) -> None:
    """A map to a model and back, which needs Pillow and the glTF exporter."""
    run_step([*command, "sculpt", MAPS / "pumpkin.png", "-o", folder / "model.glb"])
    run_step([*command, "bake", folder / "model.glb", "-o", folder / "map.png"])
    if not (folder / "map.png").read_bytes().startswith(b"\x89PNG"):
        raise SetupError("no map was written")
    run_step([*command, "sculpt", MAPS / "*.png", "-o", folder / "models", "--jobs", "2"])
    if len(list(folder.glob("models/*.glb"))) != len(list(MAPS.glob("*.png"))):
        raise SetupError("two jobs did not convert every map")
    missing = subprocess.run(
        [*command, "sculpt", "none.png", "-o", "x.glb"], capture_output=True, check=False
    )
    if missing.returncode != 1:
        raise SetupError(f"a missing input gave exit code {missing.returncode}")


def use_every_command(command: list[str | Path], folder: Path) -> None:
    """After `use_command`. The help's list of them is the measure."""
    steps = [
        ("prim", "torus", "prim.blend"),
        ("gltf", folder / "prim.blend", "prim.glb"),
        ("upload", folder / "prim.blend", "kit.dae"),
        ("linkset", ROOT / "examples/island.oar", "island.obj"),
        ("web", ROOT / "examples/camp.oar", "camp.glb"),
        ("terrain", ROOT / "examples/island.png", "island.r32"),
    ]
    for name, source, target in steps:
        run_step([*command, name, source, "-o", folder / target])
        (folder / target).resolve(strict=True)
    told = subprocess.run([*command, "--help"], capture_output=True, text=True, check=True).stdout
    if set(re.findall(r"^    (\w+)  ", told, re.M)) != {"sculpt", "bake", *(step[0] for step in steps)}:
        raise SetupError(f"not every command was tried:\n{told}")


def use_elevation(command: list[str | Path], folder: Path, has_gdal: bool) -> None:
    (folder / "grid.asc").write_text(GRID, "utf-8")
    words = [*command, "terrain", folder / "grid.asc", "-o", folder / "grid.glb"]
    if has_gdal:
        run_step(words)
        return
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode != 1 or "too old" not in done.stderr or "Traceback" in done.stderr:
        raise SetupError(f"without GDAL, an elevation file gave:\n{done.stderr}")
    run_step([*command, "terrain", ROOT / "examples/island.png", "-o", folder / "island.glb"])


def check_zip(suite: str, folder: Path) -> None:
    architecture = {"x86_64": "x64", "aarch64": "arm64"}[platform.machine()]
    archive = max(ROOT.glob(f"dist/primwright-*-linux_{architecture}.zip"), key=os.path.getmtime)
    blender = [
        "env",
        "-u",
        "PRIMWRIGHT_CACHE",
        f"BLENDER_USER_RESOURCES={folder}",
        *debian.debian_blender(suite).command,
    ]
    run_step([*blender, "-c", "extension", "install-file", "-r", "user_default", "-e", archive])
    script = [*blender, "-b", "--python-exit-code", "1"]
    run_step([*script, "--python-expr", WHERE_FROM])
    run_step([*script, "-P", ROOT / "scripts/example_contact_sheet.py", "--", MAPS, folder / "sheet.blend"])
    (folder / "sheet.blend").resolve(strict=True)
    use_command(command := [*blender, "-c", "primwright"], folder)
    use_every_command(command, folder)
    use_elevation(command, folder, has_gdal=True)
    if not any(folder.glob("extensions/.user/user_default/primwright/written/*")):
        raise SetupError("the extension kept no record in its own user folder")
    (library,) = folder.glob("extensions/.local/**/libgdal*")
    library.write_bytes(b"")  # Blender installs the wheel on any system, and an old one fails to load it
    use_elevation(command, folder, has_gdal=False)


def check_pip(source: str, folder: Path) -> None:
    run_step([sys.executable, "-m", "venv", folder / "venv"])
    pip = folder / "venv/bin/pip"
    if source == "package":
        copy = shutil.copytree(
            ROOT, folder / "source", ignore=shutil.ignore_patterns(".*", "dist", "node_modules")
        )
        run_step([pip, "wheel", "--no-deps", f"--wheel-dir={folder}", copy])
    run_step([pip, "install", next(folder.glob("*.whl")) if source == "package" else f"git+{ROOT.as_uri()}"])
    blender = folder / "blender"
    blender.write_text(
        f'#!/bin/sh\nexec {shlex.join(debian.debian_blender(debian.STABLE).command)} "$@"\n', "utf-8"
    )
    blender.chmod(0o755)
    variables = [f"BLENDER={blender}"]
    if source == "package":  # as on a system that rasterio has no wheel for
        (folder / "constraint.txt").write_text("rasterio<0", "utf-8")
        variables += [f"PIP_CONSTRAINT={folder / 'constraint.txt'}", f"PRIMWRIGHT_CACHE={folder / 'cache'}"]
    use_command(command := ["env", *variables, folder / "venv/bin/primwright"], folder)
    use_every_command(command, folder)
    use_elevation(command, folder, has_gdal=source != "package")


def main() -> None:
    checks = [
        (check_zip, debian.STABLE),
        (check_zip, debian.UNSTABLE),
        (check_pip, "package"),
        (check_pip, "git"),
    ]
    for check, variant in checks:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            check(variant, Path(folder))
            os.chdir(ROOT)
        print(f"{check.__name__.removeprefix('check_')} install ({variant}): works", flush=True)


if __name__ == "__main__":
    try:
        main()
    except SetupError as error:
        sys.exit(str(error))
