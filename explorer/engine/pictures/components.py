"""PCA's side views: error by angle, the scree plot, and error by K beside k-means."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

import numpy as np

from explorer.data.dataset import Role
from explorer.engine import sweep
from explorer.engine.moment import Moment
from explorer.engine.picture import Follows, Picture
from explorer.engine.pictures.projection import unit_at
from explorer.engine.pictures.tuning import Choices, Tuned
from explorer.engine.scales import round_up, whole_ticks
from explorer.engine.shapes import (
    Areas,
    Chart,
    Dots,
    Drawing,
    Lines,
    Phrase,
    Shape,
    curve,
    invite,
    keyed,
    level,
    rectangles,
    upright,
)
from explorer.engine.viewport import Box
from explorer.learn.model import Trait
from explorer.learn.models.kmeans import CLUSTERS, KMeans
from explorer.learn.models.pca import COMPONENTS, Pca, principal_axes
from explorer.learn.recipe import STANDARDIZE
from explorer.learn.words import figure, percent
from explorer.scene.scene import Scene

MOST_CLUSTERS = 10


@dataclass(frozen=True)
class ErrorByAngle(Picture[Drawing]):
    def make(self, moment: Moment) -> Iterator[Drawing]:
        model = moment.now.model_as(Pca)
        total, first = float(model.axes.variances.sum()), model.axes.directions[0]
        best = float(np.degrees(np.arctan2(first[1], first[0]))) % 180
        angle = best if moment.scene.view.angle is None else moment.scene.view.angle
        angles = np.linspace(0, 180, 91)
        errors, here = (
            model.error_along(unit_at(angles)),
            float(model.error_along(unit_at(angle))[0]),
        )
        top = round_up(1.05 * total)
        box = Box(-5, 185, -0.04 * top, top)
        shapes = [
            Lines(level(total, box), dashed=True, ink="muted"),
            Lines(upright(best, box), dashed=True, ink="feasible", name="best"),
            Lines(curve(angles, total - errors), 2, ink="accent", name="variance"),
            Lines(curve(angles, errors), 2, ink="mistake", name="error"),
            Dots(np.array([[angle, here], [angle, total - here]]), 12, "knob", name="now"),
        ]
        caption = keyed("—", "mistake", f"error {figure(here)}")
        caption += keyed("—", "accent", f"projected variance {figure(total - here)}")
        caption.append(Phrase(f"They add up to {figure(total)}. PCA’s line is at {best:.0f}°. "))
        caption.append(invite("Drag to turn."))
        ticks = [(degrees, f"{degrees}°") for degrees in range(0, 181, 45)]
        yield Drawing(shapes, caption, Chart(box, "angle of the line", _units(moment), 0, ticks))


@dataclass(frozen=True)
class Scree(Picture[Drawing]):
    follows = Follows.RUN

    def make(self, moment: Moment) -> Iterator[Drawing]:
        model = moment.now.model_as(Pca)
        shares, kept = model.axes.variances / (model.axes.variances.sum() or 1), len(model.kept)
        numbers = np.arange(1, len(shares) + 1)
        bars = rectangles(numbers - 0.4, numbers + 0.4, 0, shares)
        shapes = [
            Areas(bars[:kept], ink="accent", name="kept"),
            Areas(bars[kept:], ink="faint", name="left out"),
        ]
        box = Box(0.3, len(shares) + 0.7, 0, 1.04 * round_up(float(shares[0]), (1, 2, 4, 6)))
        up_ticks = [(share, percent(share)) for share in np.linspace(0, box.top / 1.04, 5)]
        caption = keyed(
            "■", "accent", f"kept: {percent(float(shares[:kept].sum().round(12)))} of the variance"
        )
        chart = Chart(
            box, "component", "share of the variance", 0, whole_ticks(1, len(shares)), up_ticks
        )
        choices = Choices(COMPONENTS.key, numbers.tolist())
        yield Drawing(
            shapes,
            [*caption, invite("Click to choose K.")],
            chart,
            payload=Tuned(choices, [], None),
        )


@dataclass(frozen=True)
class ErrorByK(Picture[Drawing]):
    """K components against K centres, on one scale."""

    follows = Follows.RUN
    handicap = 0.3

    def subject(self, moment: Moment) -> Hashable:
        scene = moment.scene
        return scene.data, scene.settings[STANDARDIZE], scene.seed, scene.model

    def is_heavy(self, moment: Moment) -> bool:
        return moment.data.x.size > 5000

    def make(self, moment: Moment) -> Iterator[Drawing | None]:
        scene, standardize = moment.scene, moment.scene.settings[STANDARDIZE]
        by_components = principal_axes(scene.data, standardize).errors
        most = max(len(by_components) - 1, MOST_CLUSTERS)
        top = round_up(1.02 * float(by_components[0]))
        box = Box(-0.04 * most, 1.04 * most, -0.04 * top, top)
        chart = Chart(box, "K", "reconstruction error", 0, whole_ticks(0, most))
        choices = Choices(CLUSTERS.key, list(range(1, MOST_CLUSTERS + 1)))
        if scene.has(Trait.COMPONENTS):
            choices = Choices(COMPONENTS.key, list(range(len(by_components))))
        caption = keyed("—", "accent", "PCA, K components") + keyed(
            "—", "warning", "k-means, K centres"
        )
        by_centres: list[float] = []
        for count in range(MOST_CLUSTERS + 1):
            if count:
                chosen = {STANDARDIZE.key: standardize, CLUSTERS.key: count}
                run = yield from sweep.finished(Scene(scene.data, KMeans.name, chosen, scene.seed))
                by_centres.append(run.model.cost(run.head.state, Role.TRAIN))
            shapes: list[Shape] = []
            for first, errors, ink in (
                (0, by_components, "accent"),
                (1, np.array(by_centres), "warning"),
            ):
                path = curve(first + np.arange(len(errors), dtype=float), errors)
                shapes += [
                    Lines(path, 1.8, ink=ink, name=f"{ink} curve"),
                    Dots(path[0], 5, ink=ink),
                ]
            note = invite("Click to choose K.") if count == MOST_CLUSTERS else Phrase("Working…")
            if count in (0, MOST_CLUSTERS) or moment.data.x.size > 5000:
                yield Drawing(shapes, [*caption, note], chart, payload=Tuned(choices, [], None))


def _units(moment: Moment) -> str:
    return "mean square" + (" (standardized)" if moment.scene.settings[STANDARDIZE] else "")
