import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sculpt_addon.formats.glb import node_places
from sculpt_addon.formats.web.names import with_public_names
from tests.drawn import matrix_of


@given(st.integers(0, 2**32))
def test_a_nodes_fields_give_its_transform_again_mirrored_or_not(seed):
    random = np.random.default_rng(seed)
    turns, scales = (
        random.normal(size=(5, 4)),
        random.uniform(0.1, 9, (5, 3)) * random.choice((-1, 1), (5, 3)),
    )
    turns /= np.linalg.norm(turns, axis=1, keepdims=True)
    matrices = np.array([*map(matrix_of, random.normal(size=(5, 3)), turns, scales)])
    assert np.array([matrix_of(**each) for each in node_places(matrices)]) == pytest.approx(matrices)


@given(st.lists(st.uuids(), min_size=2, max_size=2, unique=True), st.text())
def test_names_lose_their_uuids_and_stay_apart_but_hover_text_stays(ids, text):
    names = [f"{text} {each}" for each in ids]
    public = with_public_names({"nodes": [{"name": name, "extras": {"hover_text": name}} for name in names]})
    assert [node["extras"]["hover_text"] for node in public["nodes"]] == names
    found = {node["name"] for node in public["nodes"]}
    assert len(found) == 2 and not any(str(each) in name for each in ids for name in found)
