"""Build and validate dist/primwright-VERSION-PLATFORM.zip, one for each platform, with its wheels."""

import argparse
import json
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from primwright_launcher import cache
from scripts.blenders import CHOICES
from scripts.host import ROOT
from scripts.viewer import VIEWER, build_page

PYTHONS = ("3.11", "3.13")  # of Blender 4.2 to 5.0, and of 5.1 on
DISTRIBUTION_PYTHONS = ("3.14",)  # some Linux distributions build Blender with their own
MAX_ZIP_BYTES = 200_000_000  # for extensions.blender.org
WHEEL_TAGS = {
    "linux-x64": "manylinux_2_28_x86_64",
    "linux-arm64": "manylinux_2_28_aarch64",
    "macos-x64": f"macosx_{cache.NEWEST_WHEEL_MACOS}_x86_64",
    "macos-arm64": f"macosx_{cache.NEWEST_WHEEL_MACOS}_arm64",
    "windows-x64": "win_amd64",
    "windows-arm64": "win_arm64",
}


def wheels_for(platform: str) -> Path:
    """A cached folder of the wheels that Blender needs on `platform`."""
    requirements = cache.RUNTIME_REQUIREMENTS
    pythons = PYTHONS + (DISTRIBUTION_PYTHONS if platform.startswith("linux") else ())

    def download(folder: Path) -> None:
        for python in pythons:
            target = [
                f"--platform={WHEEL_TAGS[platform]}",
                f"--python-version={python}",
                "--only-binary=:all:",
                "--no-deps",
            ]
            cache.pip("download", f"--dest={folder}", *target, *cache.requirement_options(requirements))

    return cache.cached(f"wheels-{platform}-{'-'.join(pythons)}-{cache.fingerprint(requirements)}", download)


def stage(folder: Path) -> None:
    """Blender wants the package's __init__.py beside the manifest."""
    shutil.copytree(ROOT / "sculpt_addon", folder, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    shutil.copy(ROOT / "LICENSE", folder)
    # The source of the minified page.
    shutil.copytree(VIEWER, folder / "viewer", ignore=shutil.ignore_patterns("node_modules", "test", ".*"))
    manifest = (ROOT / "blender_manifest.toml").read_text("utf-8")
    for platform in tomllib.loads(manifest)["platforms"]:
        shutil.copytree(wheels_for(platform), folder / "wheels", dirs_exist_ok=True)
    wheels = json.dumps(sorted(f"./wheels/{wheel.name}" for wheel in folder.glob("wheels/*.whl")), indent=2)
    lines = [f"wheels = {wheels}" if line.startswith("wheels =") else line for line in manifest.splitlines()]
    (folder / "blender_manifest.toml").write_text("\n".join(lines) + "\n", "utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--blender", choices=CHOICES, default="found", help="which Blender builds and validates"
    )
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="where the zips go")
    options = parser.parse_args()
    blender = CHOICES[options.blender]()
    build_page()
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch) / "primwright"
        stage(source)
        build = ["build", f"--source-dir={source}", f"--output-dir={scratch}", "--split-platforms"]
        if blender.run("scripts.extension_tool", build):
            return 1
        options.out.mkdir(parents=True, exist_ok=True)
        for archive in sorted(Path(scratch).glob("*.zip")):
            if blender.run("scripts.extension_tool", ["validate", str(archive)]):
                return 1
            if (size := archive.stat().st_size) > MAX_ZIP_BYTES:
                raise cache.SetupError(
                    f"{archive.name} has {size / 1e6:.0f} MB, which is too much to upload."
                )
            print(
                "Built",
                shutil.move(archive, options.out / archive.name),
                f"({size / 1e6:.0f} MB)",
                flush=True,
            )
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except cache.SetupError as error:
        sys.exit(str(error))
