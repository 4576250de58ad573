"""A student's own estimator in the window: right, raising, or stuck."""

from threading import Event

import numpy as np

from explorer.data.dataset import Task
from explorer.learn.models.own import lent
from tests.scenes import drawn

X, T = [[-2, -2], [-2, 1], [2, 2], [2, -1]], [0, 0, 1, 1]


class NearestMean:
    def fit(self, X, y):
        self.means = np.array([X[y == label].mean(axis=0) for label in (0, 1)])

    def predict(self, X):
        return np.linalg.norm(X[:, None] - self.means, axis=2).argmin(axis=1)


def test_its_boundary_follows_each_click(drive):
    with lent(NearestMean(), Task.CLASSIFY) as name:
        window = drive(drawn(name, X, T))
        assert window.class_at([0.4, 0]) == 1
        window.click([2, 0.5])
        window.settle()
        assert window.class_at([0.4, 0]) == 0


def test_when_it_raises_the_window_says_so_and_carries_on(drive):
    class Fussy(NearestMean):
        def fit(self, X, y):
            assert len(X) % 2, "I need an odd number of points"
            super().fit(X, y)

    with lent(Fussy(), Task.CLASSIFY) as name:
        window = drive(drawn(name, X, T))
        assert "I need an odd number of points" in window.status
        window.click([0, 0])
        window.settle()
        assert window.shapes("regions")


def test_while_it_is_stuck_the_window_says_so_and_stays_alive(drive):
    released = Event()

    class Stuck(NearestMean):
        def fit(self, X, y):
            if len(X) > 4:
                released.wait()
            super().fit(X, y)

    with lent(Stuck(), Task.CLASSIFY) as name:
        window = drive(drawn(name, X, T))
        try:
            for count in range(5, 9):
                window.click([count / 10, 0])
                window.until(lambda n=count: len(window.shapes("points")[0].xy) == n)
            assert not window.shapes("regions")
            assert "Stuck is still working" in window.status
            window.choose_model("knn")
            window.settle()
            assert window.shapes("regions")
        finally:
            released.set()
