import numpy as np
from pytest import approx


def test_principal_components(study):
    s = study("principal-components")
    x = s.scene.data.x
    mean = x.mean(axis=0)
    (small, large), vectors = np.linalg.eigh(np.cov(x.T, bias=True))
    u = vectors[:, 1] * np.sign(vectors[0, 1])
    s.answer("Their mean")
    assert np.allclose(s.predict(x), mean) and s.training == approx(small + large)
    s.go_on(s.training)
    with s.acting() as d:
        d.drag(d.shapes("grips")[0].xy[0], mean + 2 * u)
    s.go_on(np.degrees(np.arctan2(u[1], u[0])), small + large)
    s.answer("0.214")
    assert s.training == approx(small)
    s.go_on(small, large, large / (small + large))
    s.switch_on("project")
    assert s.predict(x) == approx(mean + np.outer((x - mean) @ u, u))
    s.go_on()
    s.answer("No")
    assert d.shapes("least squares") and u[1] / u[0] > np.polyfit(*x.T, 1)[0] > 0
    s.go_on()


def test_pca_and_kmeans(study):
    s = study("pca-and-kmeans")
    by_a_line = s.training
    s.choose_model("kmeans")
    s.go_on(by_a_line, s.training)
    by_two, x = s.training, s.scene.data.x
    s.set("components", 10)
    by_ten = s.training
    s.go_on(x.shape[1], by_two, by_ten, 1 - by_ten / x.var(axis=0).sum())
    s.answer("Higher")
    assert s.training > by_ten
    s.go_on(by_ten, s.training)
