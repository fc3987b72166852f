import json

from scripts.host import ROOT
from tests.outside.judges import gltf_errors


def test_every_exported_file_passes_the_khronos_validator(exports, run):
    if not any(exports.rglob("*.glb")):  # as when this test is run alone
        run("linkset", ROOT / "examples/camp.oar", "-o", exports / "camp.glb")
    files = sorted(path for path in exports.rglob("*") if path.suffix in {".glb", ".gltf"})
    assert files
    assert gltf_errors(*files) == {}


def test_the_validator_tells_good_files_from_bad(tmp_path):
    good, dangling, junk = (tmp_path / name for name in ("good.gltf", "dangling.gltf", "junk.glb"))
    good.write_text(json.dumps({"asset": {"version": "2.0"}}))
    dangling.write_text(json.dumps({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}]}))
    junk.write_bytes(b"not a model")
    assert set(gltf_errors(good, dangling, junk)) == {str(dangling), str(junk)}
