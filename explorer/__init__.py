"""ML Explorer: draw points, pick an algorithm and watch it learn.

`show` opens the window on arrays, and `fit` gives the same result without it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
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
    features: Sequence[str] | None = None,
    seed: int | None = None,
    predict: Any = None,
    **settings: Any,
) -> dict[str, Any]:
    """Trains a model, and gives what `ml-explorer fit` prints. It does not import Qt.

    X is an array or a data frame with a row per point, a scene, or a source's name or path.
    `features` picks among its columns, and t may be the name of another.
    `model` is a model's name, or any object with scikit-learn's `fit` and `predict`.
    Settings are spelled with underscores: `learning_rate=0.1`.
    """
    from explorer.engine.result import result, run_to
    from explorer.scene.arrays import queries_from

    queries = None if predict is None else queries_from(predict)
    with _scene(X, t, model, features, seed, settings) as scene:
        return result(run_to(scene), queries)


def show(
    X: Any = None,
    t: Any = None,
    model: Any = None,
    *,
    features: Sequence[str] | None = None,
    seed: int | None = None,
    **settings: Any,
) -> Scene:
    """Opens the window, and gives the scene as the user left it. The arguments are `fit`'s.

    The points come back as `scene.X` and `scene.t`.
    """
    require_qt(on_screen=True)
    from explorer.gui import app

    with _scene(X, t, model, features, seed, settings) as scene:
        fresh = scene.is_iterative and scene is not X
        with app.opened(replace(scene, step=0, resume=None) if fresh else scene, fresh) as window:
            window.files.start(None, hands_back=True)
            return app.run(window)


@contextmanager
def _scene(
    X: Any,
    t: Any,
    model: Any,
    features: Sequence[str] | None,
    seed: int | None,
    settings: dict[str, Any],
) -> Iterator[Scene]:
    from explorer.learn.models.own import lent
    from explorer.scene.arrays import scene_from, task_for_estimator
    from explorer.scene.opening import Options

    chosen = {key.replace("_", "-"): value for key, value in settings.items()}
    names = features.split(",") if isinstance(features, str) else features
    options = Options(None, chosen, seed, None if names is None else [str(n) for n in names])
    with ExitStack() as stack:
        if model is not None and not isinstance(model, str):
            model = stack.enter_context(lent(model, task_for_estimator(model, X, t, options)))
        yield scene_from(X, t, replace(options, model=model))
