"""A file never makes GDAL open another path or the network."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from sculpt_addon.errors import FileError
from sculpt_addon.formats.terrain.crop import Crop
from sculpt_addon.formats.terrain.gdal import gdal
from tests.elevation_files import UTM, read_ground, same, write_raster, write_zip
from tests.formats.terrain.test_readers import picture
from tests.terrains import fractal

GROUND = fractal(32)
ENDINGS = [".tif", ".asc", ".bil", ".flt", ".img", ".xyz", ".png", ".vrt"]


@pytest.fixture
def bait(tmp_path):
    """A named pipe and a server on this machine, which must not be opened or asked.

    Another process watches them, since GDAL may keep Python's threads from running while it waits.
    """
    pipe = tmp_path / "bait"
    command = [sys.executable, "-I", Path(__file__).with_name("bait.py"), pipe]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as watcher:
        address = f"http://127.0.0.1:{watcher.stdout.readline().strip()}/a.tif"
        targets = [f"/vsicurl/{address}", address] + [str(pipe)] * pipe.exists()
        yield SimpleNamespace(address=address, targets=targets)
        assert watcher.communicate()[0] == ""


def virtual(target):
    source = f"<SimpleSource><SourceFilename>{target}</SourceFilename></SimpleSource>"
    band = f'<VRTRasterBand dataType="Byte" band="1">{source}</VRTRasterBand>'
    flags = '<Metadata><MDI key="INTERNAL_MASK_FLAGS_1">2</MDI></Metadata>'
    return f'<VRTDataset rasterXSize="32" rasterYSize="32">{flags}{band}</VRTDataset>'


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_list_of_other_files_is_refused_whatever_its_ending(tmp_path, bait, ending):
    for target in [*bait.targets, write_raster(tmp_path / "other.tif", GROUND)]:
        (path := tmp_path / f"a{ending}").write_text(virtual(target))
        (tmp_path / "a.hdr").write_text(virtual(target))
        for chosen in (path, write_zip(tmp_path / "a.zip", [path])):
            with pytest.raises(FileError):
                read_ground(chosen)


@pytest.mark.parametrize("driver", ["GTiff", "AAIGrid", "EHdr", "HFA"])
def test_side_files_lead_nowhere(tmp_path, bait, driver):
    name = {"GTiff": "a.tif", "AAIGrid": "a.asc", "EHdr": "a.bil", "HFA": "a.img"}[driver]
    path = write_raster(tmp_path / name, GROUND, driver=driver)
    for target in bait.targets:
        for side in (f"{name}.ovr", f"{name}.aux", "a.aux", "a.rrd"):
            (tmp_path / side).write_text(virtual(target))
        overviews = f'<Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">{target}</MDI></Metadata>'
        (tmp_path / f"{name}.aux.xml").write_text(f"<PAMDataset><SRS>{target}</SRS>{overviews}</PAMDataset>")
        assert same(read_ground(path).values, GROUND, 1e-3)
        (mask := tmp_path / f"{name}.msk").write_text(virtual(target))
        with suppress(FileError):
            assert same(read_ground(path).values, GROUND, 1e-3)
        mask.unlink()


def test_a_geotiff_that_names_its_overviews_is_refused(tmp_path, bait):
    for target in bait.targets:
        item = f'<Item name="OVERVIEW_FILE" domain="OVERVIEWS">{target}</Item>'
        (path := tmp_path / "a.tif").write_bytes(
            picture(GROUND, "TIFF", tiffinfo={42112: f"<GDALMetadata>{item}</GDALMetadata>"})
        )
        with pytest.raises(FileError, match="names another file"):
            read_ground(path)


def test_an_imagine_file_that_names_its_heights_is_refused(tmp_path, bait):
    stem = "s" * 100
    data = write_raster(tmp_path / f"{stem}.img", GROUND, driver="HFA", use_spill="yes").read_bytes()
    for target in bait.targets:
        named = f"../..{target}".encode().ljust(len(stem) + 4, b"\0")[: len(stem) + 4]
        (path := tmp_path / "a.img").write_bytes(data.replace(f"{stem}.ige".encode(), named))
        with pytest.raises(FileError, match="names another file"):
            read_ground(path)


def systems_that_name(target):
    with gdal() as rasterio:
        plain = rasterio.CRS.from_string(UTM).to_wkt().rpartition(",AUTHORITY")[0]
        bound = rasterio.CRS.from_string("+proj=utm +zone=32 +ellps=bessel +nadgrids=@where")
        yield bound.to_wkt(version="WKT2_2019").replace("@where", target)
    yield plain.replace("Transverse_Mercator", "custom_proj4") + f',EXTENSION["PROJ4","+init={target}:a"]]'
    yield (
        plain.replace('AUTHORITY["EPSG","6326"]', f'EXTENSION["PROJ4_GRIDS","{target}"]').replace("WGS", "A")
        + "]"
    )


def test_a_coordinate_system_loads_no_file(tmp_path, bait):
    crop = Crop(((10.274, 45.148),), True, (100, 100))
    place = {33550: (10.0, 10.0, 0.0), 33922: (0.0, 0.0, 0.0, 600_000.0, 5_000_320.0, 0.0)}
    for system in [system for target in bait.targets for system in systems_that_name(target)]:
        text = f"ESRI PE String = {system}|"
        keys = {34735: (1, 1, 0, 2, 1024, 0, 1, 32767, 3073, 34737, len(text), 0), 34737: text}
        (tmp_path / "a.tif").write_bytes(picture(GROUND, "TIFF", tiffinfo=place | keys))
        (tmp_path / "b.tif").write_bytes(picture(GROUND, "TIFF", tiffinfo=place))
        spelled = system.replace("i", "&#105;").replace("I", "&#73;")
        (tmp_path / "b.tif.aux.xml").write_text(f"<PAMDataset><SRS>{spelled}</SRS></PAMDataset>")
        write_raster(tmp_path / "c.asc", GROUND, driver="AAIGrid")
        (tmp_path / "c.prj").write_text(system)
        for name in ("a.tif", "b.tif", "c.asc"):
            with suppress(FileError):
                assert same(read_ground(tmp_path / name).values, GROUND, 1e-3)
                read_ground(tmp_path / name, crop=crop)
