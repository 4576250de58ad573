"""The contributor's page adds a model in one file. This runs that very text."""

import re
from pathlib import Path

import numpy as np
from sklearn.neighbors import NearestCentroid

import explorer
from explorer.learn.models import MODELS
from explorer.scene.file import decode_scene, encode_scene
from tests.scenes import named

PAGE = Path(__file__).parents[2] / "docs" / "contributing.md"


def test_the_example_model_works_everywhere(drive, monkeypatch):
    namespace = {}
    exec(re.search(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.S)[1], namespace)
    monkeypatch.setitem(MODELS, "nearest-mean", namespace["NearestMean"])

    window = drive(named("three-blobs", steps=1))
    window.choose_model("nearest-mean")
    window.settle()
    data = window.scene.data
    oracle = NearestCentroid().fit(data.x, data.labels)
    for place in window.data.box.centre + np.array([[-3, -2.5], [3.2, 0], [-2, 2.8]]):
        assert window.class_at(place) == oracle.predict([place])[0]
    fitted = explorer.fit(data.x, data.labels, "nearest-mean")
    assert fitted["train"]["accuracy"] == oracle.score(data.x, data.labels)

    window.set("medians", True)
    assert decode_scene(encode_scene(window.scene)).chosen == {"medians": True}
