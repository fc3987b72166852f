"""Other add-ons have a GDAL of their own, and variables for it."""

import os
import subprocess
import sys

from scripts.host import ROOT
from tests.elevation_files import write_raster
from tests.formats.terrain.test_confinement import GROUND, bait  # noqa: F401

# The best way from GPS to Britain's grid needs a table that PROJ would fetch.
CROP = """
import os, sys
from pathlib import Path
sys.path[:0] = {paths!r}
before = dict(os.environ)
from sculpt_addon.formats.terrain.crop import Crop
from tests.elevation_files import read_ground
ground = read_ground(Path({path!r}), crop=Crop(((1.71605, 52.65798),), True, (100, 100)))
assert ground.values.shape == (10, 10) and ground.place.crs == "EPSG:27700"
assert dict(os.environ) == before
from rasterio.env import get_gdal_config
assert get_gdal_config("GDAL_CACHEMAX") > 32 << 20 and get_gdal_config("GTIFF_REPORT_COMPD_CS") is None
"""


def test_their_variables_are_neither_heeded_nor_changed(tmp_path, bait):  # noqa: F811
    path = write_raster(tmp_path / "a.tif", GROUND, 651_250, 313_000, crs="EPSG:27700")
    (tmp_path / "proj.db").write_bytes(b"of another version")
    theirs = dict.fromkeys(["PROJ_LIB", "PROJ_DATA", "GDAL_DATA", "GDAL_DRIVER_PATH"], str(tmp_path))
    theirs |= {"GDAL_SKIP": "GTiff", "PROJ_NETWORK": "ON", "PROJ_NETWORK_ENDPOINT": bait.address}
    theirs |= {"PROJ_USER_WRITABLE_DIRECTORY": str(tmp_path), "no_proxy": "127.0.0.1"}
    code = CROP.format(paths=sys.path, path=str(path))
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT, env=os.environ | theirs, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
