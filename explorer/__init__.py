"""ML Explorer: draw points, pick an algorithm and watch it learn.

`show` opens the window on arrays, and `fit` gives the same result without it.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from explorer.data.errors import InputError
from explorer.display import require_qt

if TYPE_CHECKING:
    from explorer.scene.scene import Scene

__all__ = ["InputError", "fit", "show"]


def fit(
    X: Any,
    t: Any = None,
    model: Any = None,
    *,
    seed: int | None = None,
    predict: Any = None,
    **settings: Any,
) -> dict[str, Any]:
    """Trains a model, and gives what `ml-explorer fit` prints. It does not import Qt.

    X is an array or a data frame with a row per point, a scene, or a source's name or path.
    `model` is a model's name, or any object with scikit-learn's `fit` and `predict`.
    Settings are spelled with underscores: `learning_rate=0.1`.
    """
    from explorer.data.tables.choose import table_from_arrays
    from explorer.engine.result import predictions, result, run_to

    with _scene(X, t, model, seed, settings) as scene:
        end = run_to(scene)
        outcome = result(end)
        if predict is not None and not end.run.problem:
            outcome["predicted"] = predictions(end, table_from_arrays(predict))
        return outcome


def show(
    X: Any = None, t: Any = None, model: Any = None, *, seed: int | None = None, **settings: Any
) -> Scene:
    """Opens the window, and gives the scene as the user left it. The arguments are `fit`'s.

    The points come back as `scene.X` and `scene.t`.
    """
    require_qt(on_screen=True)
    from explorer.gui import app

    with _scene(X, t, model, seed, settings) as scene:
        fresh = scene.is_iterative and scene is not X
        with app.opened(replace(scene, step=0, resume=None) if fresh else scene, fresh) as window:
            window.files.start(None)
            return app.run(window)


@contextmanager
def _scene(
    X: Any, t: Any, model: Any, seed: int | None, settings: dict[str, Any]
) -> Iterator[Scene]:
    from explorer.learn.models.own import lent
    from explorer.scene.arrays import scene_from, task_for_estimator
    from explorer.scene.opening import Options

    with ExitStack() as stack:
        if model is not None and not isinstance(model, str):
            model = stack.enter_context(lent(model, task_for_estimator(model, X, t)))
        chosen = {key.replace("_", "-"): value for key, value in settings.items()}
        yield scene_from(X, t, Options(model, chosen, seed))
