import json
import math

import numpy as np
import pytest

from sculpt_addon.geometry.prim.face_settings import FaceSettings
from sculpt_addon.geometry.prim.placement import placed, planar_uvs, untransformed
from tests.prim_reference import DATA

CASES = json.loads((DATA / "texture-transforms.json").read_text("utf-8"))["cases"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_placement_is_the_viewers(case):
    turn = math.radians(case["rotation_degrees"])
    face = FaceSettings("", case["mapping"], tuple(case["repeats"]), tuple(case["offset"]), turn)
    uvs, positions, normals = (np.array([case[key]], float) for key in ("uv", "position", "normal"))
    mapped = planar_uvs(positions, normals, case["size"]) if face.mapping == "PLANAR" else uvs
    assert placed(mapped, mapped, np.zeros(1, np.intp), [face])[0] == pytest.approx(
        case["final_uv"], abs=2e-4
    )
    assert untransformed(placed(uvs, uvs, np.zeros(1, np.intp), [face]), face) == pytest.approx(uvs, abs=1e-5)
