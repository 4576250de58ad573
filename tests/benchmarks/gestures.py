"""Every gesture at three sizes: milliseconds to the first answer / until nothing is left to do."""

import numpy as np

from tests.benchmarks.timing import spin, typical, window_on
from tests.gui.driver import LEFT
from tests.scenes import named

SIZES = (20, 2000, 100_000)
PLACES = np.random.default_rng(1).uniform(-1, 1, (9, 2))


def clicking(tool):
    def prepare(window):
        window.tool(tool)
        targets = (
            window.data.plane.places(window.scene.data)[:9]
            if tool in ("erase", "relabel")
            else PLACES
        )
        return lambda n: (window.session.pick_class((n + 1) % 2), window.click(targets[n]))

    return prepare


def dragging(tool=None, tab=None, start=None):
    def prepare(window):
        view = window.tab(tab) if tab else window.data
        if tool:
            window.tool(tool)
        spin(15, lambda: window.window.idle)
        here = start(window) if start else view.box.centre
        window.press(here, view)
        return lambda n: window.move(here + 12 * (n + 1) * view.viewport.pixel, view, LEFT)

    return prepare


def sliding(key, low, high):
    def prepare(window):
        slider = window.window.recipe.control(key).slider
        return lambda n: window.slide(slider, np.linspace(low, high, 3)[n % 3])

    return prepare


def undoing(window):
    for place in PLACES:
        window.click(place)
    return lambda n: window.session.undo_stack.undo()


def with_tab(tab, prepare):
    return lambda window: (window.tab(tab), prepare(window))[1]


def with_pins(window):
    for rate in (0.01, 0.03, 0.1, 0.3):
        window.window.commands.actions["pin"].trigger()
        window.set("learning-rate", rate)
    return clicking("add")(window)


def first_point(window):
    return window.data.plane.places(window.scene.data)[0]


LOGISTIC = ("circles", "linear-classifier", {"steps": 100})
SEPARABLE = ("blobs", "perceptron", {"noise": 0.3, "steps": 100})
KNN = ("xor", "knn", {"split": "80/20/0"})
POLYNOMIAL = (
    "outliers",
    "linear-regression",
    {"optimizer": "direct", "split": "80/20/0", "degree": 3},
)
GESTURES = {
    "Add a point": (LOGISTIC, clicking("add")),
    "Spray": (LOGISTIC, clicking("spray")),
    "Erase": (LOGISTIC, clicking("erase")),
    "Relabel": (LOGISTIC, clicking("relabel")),
    "Drag a point": (LOGISTIC, dragging("move", start=first_point)),
    "Select a region": (
        LOGISTIC,
        dragging("select", start=lambda w: np.array(w.data.box[::2]) * 0.98),
    ),
    "Drag the line": (LOGISTIC, dragging("line")),
    "Undo": (LOGISTIC, undoing),
    "Hover": (LOGISTIC, lambda window: lambda n: window.move(PLACES[n])),
    "Pan": (LOGISTIC, dragging("pan")),
    "Zoom": (LOGISTIC, lambda window: lambda n: window.wheel([0, 0], 1)),
    "Learning-rate slider": (LOGISTIC, sliding("learning-rate", 0.3, 0.5)),
    "λ slider, with the cost surface": (LOGISTIC, sliding("l2", 0.4, 0.7)),
    "Drag the weights": (LOGISTIC, dragging(tab="cost")),
    "Add a point, four pins": (LOGISTIC, with_pins),
    "Turn the globe": (
        SEPARABLE,
        dragging(tab="globe", start=lambda w: w.upper.box.centre - 100 * w.upper.viewport.pixel),
    ),
    "Add a point, feasible slice": (SEPARABLE, with_tab("slice", clicking("add"))),
    "k-NN: add a point, with tuning": (KNN, clicking("add")),
    "k-NN: k slider": (KNN, sliding("k", 0.2, 0.6)),
    "k-NN: hover": (KNN, lambda window: lambda n: window.move(PLACES[n])),
    "k-NN: zoom": (KNN, lambda window: lambda n: window.wheel([0, 0], 1)),
    "Degree slider": (POLYNOMIAL, sliding("degree", 0.4, 1)),
    "Add a point, tuning all degrees": (POLYNOMIAL, clicking("add")),
    "Network: add a point": (("xor", "network", {"steps": 20}), clicking("add")),
    "PCA: drag a point": (("clusters", "pca", {}), dragging("move", start=first_point)),
    "k-means: clusters slider": (("clusters", "kmeans", {}), sliding("clusters", 0.1, 0.6)),
}


def measure(only=""):
    for name, ((source, model, settings), prepare) in GESTURES.items():
        if only not in name:
            continue
        cells = []
        for size in SIZES:
            with window_on(named(source, model, size=size, **settings)) as window:
                gesture = prepare(window)
                spin(15, lambda window=window: window.window.idle)
                cells.append("{:,.0f} / {:,.0f}".format(*typical(window, gesture, 3)))
        yield name, *cells
