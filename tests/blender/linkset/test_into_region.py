"""OpenSimulator 0.9.2.2 loads a root at X and Y from 0 to below the region's size, and Z from -100."""

import bpy
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.blender.linkset.test_export import select
from tests.blender.linkset.test_lossless import REGION
from tests.blender.prims import add
from tests.linkset_files import group, members_of, part, tar
from tests.lossless import changed_files, prims

ROUND_THE_ORIGIN = [(-3, 2, 1), (3, -2, 0.5), (0, 0, 4)]


def build(places):
    bpy.data.batch_remove(list(bpy.data.objects))
    for number, place in enumerate(places):
        obj = add()
        obj.name, obj.location = f"Box {number}", place


def written(path):
    found = sorted(prims(path), key=lambda prim: prim["Name"])
    return np.array([[float(prim[f"GroupPosition/{axis}"]) for axis in "XYZ"] for prim in found])


def shown():
    return np.array([obj.location for obj in sorted(bpy.data.objects, key=lambda obj: obj.name)])


def test_a_build_round_the_origin_goes_to_the_middle(save, notes):
    build(ROUND_THE_ORIGIN)
    assert written(save(use_selection=False)).tolist() == [[125, 130, 26], [131, 126, 25.5], [128, 128, 29]]
    assert not notes
    assert np.array_equal(shown(), ROUND_THE_ORIGIN)


METRES = st.integers(0, 1000).map(lambda quarters: quarters / 4)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.tuples(METRES, METRES, METRES), min_size=1, max_size=3),
    st.sampled_from([(-251, 0, 0), (-20, -20, 0), (-1000, 900, 0), (0, 0, -400), (0, 0, 0)]),
)
def test_any_build_that_fits_arrives_whole_and_comes_back_to_its_place(save, places, start):
    build(places := np.add(places, start))
    roots = written(path := save(use_selection=False))
    assert (roots >= (0, 0, -100)).all()
    assert (roots[:, :2] < 256).all()
    assert np.ptp(roots - places, axis=0).max() == 0
    build([])
    bpy.ops.import_scene.linkset(filepath=str(path))
    assert np.array_equal(shown(), places)


@pytest.mark.parametrize("places", [[(3, 2, -5), (0, 0, 0)], [(3, 2, 1), (400, 300, 1)]])
def test_places_that_a_region_has_stay(save, places):
    build(places)
    assert np.array_equal(written(save(use_selection=False)), places)


def test_rounding_puts_nothing_outside(save, notes):
    build([(-1e-6, 256, 1)])
    ((x, y, _),) = written(save()).astype(np.float32)
    assert x == 0
    assert 255.999 < y < 256
    assert not notes


@pytest.mark.parametrize(("name", "options"), [("out.xml", {}), ("out.oar", {"move_into_region": False})])
def test_it_can_stay_where_it_is(save, notes, name, options):
    build(ROUND_THE_ORIGIN)
    assert np.array_equal(written(save(name, use_selection=False, **options)), ROUND_THE_ORIGIN)
    assert any("outside the region" in line for line in notes) == name.endswith(".oar")


@pytest.mark.parametrize("land", [True, False])
def test_a_stray_object_does_not_move_its_region(load, save, notes, land):
    load(tar(REGION), land=land)
    stray = add()
    stray.name, stray.location = "A stray", (-5, 3, 1)
    roots = written(save(use_selection=False))
    assert roots[0].tolist() == [-5, 3, 1]
    assert next(line for line in notes if "outside the region" in line).endswith("(1): A stray")


def estate(*places):
    """Two regions of 512 m side by side, with a hut at each place in the eastern one and one in the other."""
    cell = "<region><dir>{}</dir><size_in_meters>512,512</size_in_meters></region>"
    row = f"<regions><row>{cell.format('West')}<region/>{cell.format('East')}</row></regions>"
    huts = {f"regions/East/objects/{n}.xml": group(part(f"Hut {n}", at=at)) for n, at in enumerate(places)}
    barn = {"regions/West/objects/barn.xml": group(part("Barn", at=(9, 9, 9)))}
    return tar({"archive.xml": f"<archive>{row}</archive>", **barn, **huts})


@pytest.mark.parametrize("cursor", [(0, 0, 0), (-70, 31, 4)])
def test_a_moved_building_goes_out_alone_in_its_own_regions_measures(load, save, notes, cursor):
    bpy.context.scene.cursor.location = cursor
    load(estate((400, 20, 30), (1, 2, 3)))
    select(hut := bpy.data.objects["Hut 0"])
    hut.location.y += 5
    assert written(path := save()).tolist() == [[400, 25, 30]]
    assert b"512,512" in members_of(path)["archive.xml"]
    assert not notes
    hut.location.x -= 512
    assert written(save()).tolist() == [[400, 25, 30]]


def test_a_building_that_was_brought_to_the_origin_is_moved_in_too(load, save, notes):
    load(estate((400, 20, 30), (1, 2, 3)))
    select(hut := bpy.data.objects["Hut 0"])
    hut.location = -1, 0, 2
    assert written(save()).tolist() == [[127, 128, 27]]
    assert not notes


def test_buildings_of_two_regions_each_go_to_their_own(load, save, notes):
    load(estate((400, 20, 30), (1, 2, 3)))
    select(bpy.data.objects["Hut 0"], bpy.data.objects["Barn"])
    assert written(path := save()).tolist() == [[9, 9, 9], [400, 20, 30]]
    assert {*members_of(path)} == {
        "archive.xml",
        "regions/West/objects/barn.xml",
        "regions/East/objects/0.xml",
    }
    assert not notes


def test_a_moved_build_goes_back_as_it_came(save, tmp_path):
    build(ROUND_THE_ORIGIN)
    first = save("first.oar", use_selection=False)
    build([])
    bpy.context.scene.cursor.location = 7, -9, 1
    bpy.ops.import_scene.linkset(filepath=str(first))
    assert not changed_files(first, save())
    bpy.data.objects["Box 0"].location.x -= 2
    assert written(save()).tolist() == [[123, 130, 26], [131, 126, 25.5], [128, 128, 29]]
    bpy.data.objects["Box 2"].select_set(False)
    assert written(save()).tolist() == [[123, 130, 26], [131, 126, 25.5]]


def test_a_damaged_origin_is_named(load, save):
    build(ROUND_THE_ORIGIN)
    files = members_of(save(use_selection=False))
    files["archive.xml"] = files["archive.xml"].replace(b"-128,-128,-25", b"nan,0,0")
    with pytest.raises(RuntimeError, match="xml: primwright_origin is not three whole numbers"):
        load(tar(files))
