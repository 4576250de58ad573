import numpy as np
from scipy.spatial.distance import cdist

from explorer.data.dataset import Role
from tests.gui.lessons.student import fit

A, B = 0, 1
GRID = np.mgrid[-3:3:31j, -3:3:31j].reshape(2, -1).T


def test_nearest_neighbour(study):
    s = study("nearest-neighbour")
    s.driver.move((-2, 0))
    s.driver.settle()
    assert not s.lessons.explained
    with s.acting() as d:
        d.move((2, 0))
    data, places = s.scene.data, GRID + np.array([0.013, 0.007])
    assert (s.predict(places) == data.labels[cdist(places, data.x).argmin(axis=1)]).all()
    s.go_on()
    with s.acting() as d:
        d.click((-1.8, 0))
    assert s.predict([[-1.7, 0.2]]) == B
    s.go_on()
    s.set("k", 3)
    assert (s.predict(GRID[GRID[:, 0] < -0.8]) == A).all() and s.wrong() == [12]
    s.go_on()
    s.answer("A")
    x = s.scene.data.x
    assert s.predict([[0, 0]]) == A
    s.driver.set("distance", "l1")
    s.driver.settle()
    assert s.predict([[0, 0]]) == B
    s.go_on(*x.ravel(), np.hypot(*x[0]), x[0].sum())


def test_choosing_k(study):
    s = study("choosing-k")
    assert s.training < 1
    s.answer("100%")
    s.go_on(s.training)
    s.set("split", "60/20/20")
    s.go_on(s.training, s.validation)
    count = len(s.scene.data.rows(Role.TRAIN))
    scores = {k: fit(s.scene, k=k)["validation"]["accuracy"] for k in range(1, count + 1)}
    best = max(scores, key=scores.get)
    with s.acting() as d:
        d.click((np.log10(best), 0.1), d.lower)
    assert s.training < 1 and abs(best - count**0.5) <= 1
    tuned = s.validation
    s.go_on(best, tuned)
    s.answer("One colour everywhere")
    assert set(s.predict(GRID)) == {s.scene.data.class_counts.argmax()}
    s.go_on(count, s.validation)
    s.switch_on("reveal test")
    s.go_on(s.figures.metrics[Role.TEST], tuned)


def test_scale(study):
    s = study("scale")
    plain = s.validation
    s.answer("It falls")
    assert s.validation < plain
    s.go_on(plain, s.validation)
    s.set("standardize", True)
    s.go_on(s.validation)
    data, raw = s.scene.data, s.validation
    columns = dict(zip(data.feature_names, data.x.T, strict=True))
    assert columns["hue"].max() < 2 and columns["proline"].var() > 0.99 * data.x.var(axis=0).sum()
    s.set("standardize", True)
    s.go_on(data.dimensions, columns["proline"].max(), raw, s.validation)
    few = s.scene.data.x.size
    s.answer("About 10 times as much")
    many = s.scene.data.x.size
    assert f"{many:,} differences" in s.driver.window.upper_card.caption.text()
    s.go_on(few, many, many / few)
