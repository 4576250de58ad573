"""PCA's axes, projections and residuals, and the clusters and their centres."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from explorer.data.arrays import Floats, Ints
from explorer.data.dataset import Role
from explorer.engine.moment import Moment, Standing
from explorer.engine.picture import Picture
from explorer.engine.pictures.roles import visible_rows
from explorer.engine.plane import Plane
from explorer.engine.shapes import (
    Arrow,
    Dots,
    Drawing,
    Lines,
    Markers,
    Phrase,
    Shape,
    Text,
    class_ink,
    invite,
    keyed,
    marker_size,
    sample,
    sample_note,
    segments,
)
from explorer.engine.viewport import Box, Viewport
from explorer.learn.model import Trait
from explorer.learn.models.kmeans import KMeans
from explorer.learn.models.pca import Pca, PrincipalAxes
from explorer.scene.view import Overlay

MOST_RESIDUALS = 500


def unit_at(degrees: Floats | float) -> Floats:
    return np.atleast_2d(np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]).T)


def turned_direction(moment: Moment) -> Floats | None:
    """Of the line that the user has turned by hand, if there is one."""
    angle = moment.scene.view.angle
    return None if angle is None or moment.data.dimensions != 2 else unit_at(angle)


def line_through(axes: PrincipalAxes, direction: Floats, plane: Plane, box: Box) -> list[Floats]:
    """The line through the mean along a direction, long enough to cross the box."""
    mean, stride = _ray(axes, direction, plane)
    size = np.array([box.width, box.height])
    pace = np.hypot(*(stride / size))
    reach = (np.hypot(*((box.centre - mean) / size)) + 1) / pace if pace > 1e-12 else 0
    return [mean + np.outer([-reach, reach], stride)]


def _ray(axes: PrincipalAxes, direction: Floats, plane: Plane) -> tuple[Floats, Floats]:
    """The mean's place, and how far one unit along the direction goes on the plane."""
    mean, ahead = plane.place(axes.restored(np.array([np.zeros_like(direction), direction])))
    return mean, ahead - mean


def centre_places(standing: Standing, plane: Plane, weights: Floats | None = None) -> Floats:
    model = standing.model_as(KMeans)
    centres = model.centres(standing.state.weights if weights is None else weights)
    return plane.place(model.scaler.undo(centres))


@dataclass(frozen=True)
class Projection(Picture[Drawing]):
    """Its grips are the ends of the first axis, and its payload the principal axes."""

    viewport: Viewport
    collapse: float = 0.0  # how far the points have travelled toward their projections

    def can_make(self, moment: Moment) -> bool:
        return moment.has_model and moment.scene.has(Trait.COMPONENTS)

    def make(self, moment: Moment) -> Iterator[Drawing]:
        data, axes, plane = moment.data, moment.stage.principal, moment.stage.plane
        turned = turned_direction(moment)
        kept = moment.now.model_as(Pca).kept if turned is None else turned
        shown = visible_rows(moment)
        rows = shown[sample(len(shown), MOST_RESIDUALS)]
        actual, rebuilt = moment.stage.xy[rows], plane.place(axes.rebuild(data.x[rows], kept))
        shapes: list[Shape] = [
            Lines(segments(actual, rebuilt), ink="mistake", opacity=0.55, name="residuals")
        ]
        if self.viewport.pixels_between(rebuilt - actual, np.zeros(2)).max() < 0.01:
            caption = [Phrase("In this plane each reconstruction lies on its point.  ")]
            rebuilt = rebuilt[:0]
        else:
            caption = keyed("—", "mistake", "residual") + keyed("•", "ink", "reconstruction")
            caption += sample_note(len(rows), len(shown), "Drawn for")
        if turned is not None:
            caption += keyed("—", "accent", f"your line, at {moment.scene.view.angle:.0f}°")
        if data.dimensions == 2 and moment.shows(Overlay.LEAST_SQUARES):
            shapes += self._least_squares(moment, rows)
            caption += keyed("—", "warning", "least squares")
        if len(kept) == 1:
            line = line_through(axes, kept[0], plane, self.viewport.box)
            shapes.append(Lines(line, 1.6, ink="ink" if turned is None else "accent", name="line"))
        shapes += [Dots(rebuilt, 4.5, name="projections"), *_axis_arrows(axes, plane)]
        if self.collapse:
            shapes.append(self._travelling_points(moment, kept))
        grips = None
        if data.dimensions == 2 and axes.variances.any():
            grips = self._grips(axes, kept[0] if len(kept) else axes.directions[0], plane)
            shapes.append(Dots(grips, 13, "knob", ink="accent", name="grips"))
        yield Drawing(shapes, caption, grips=grips, payload=axes)

    def _travelling_points(self, moment: Moment, kept: Floats) -> Shape:
        data, stage = moment.data, moment.stage
        goals = stage.plane.place(stage.principal.rebuild(data.x, kept))
        places = stage.xy + self.collapse * (goals - stage.xy)
        return Markers(places, data.labels, data.roles, marker_size(len(data)))

    def _grips(self, axes: PrincipalAxes, direction: Floats, plane: Plane) -> Floats:
        mean, stride = _ray(axes, direction, plane)
        pixels = np.hypot(*(stride / self.viewport.pixel)) or 1.0
        reach = 0.42 * min(self.viewport.columns, self.viewport.rows) / pixels
        grips: Floats = mean + np.outer([-reach, reach], stride)
        return grips

    def _least_squares(self, moment: Moment, rows: Ints) -> list[Shape]:
        xy = moment.stage.xy
        training = xy[moment.data.rows(Role.TRAIN)]
        mean = training.mean(axis=0)
        centred = training - mean
        (slope,) = np.linalg.lstsq(centred[:, :1], centred[:, 1])[0]

        def on_line(x: Floats) -> Floats:
            return np.column_stack([x, mean[1] + slope * (x - mean[0])])

        line = on_line(np.array([self.viewport.box.left, self.viewport.box.right]))
        return [
            Lines(segments(xy[rows], on_line(xy[rows, 0])), ink="warning", opacity=0.6),
            Lines([line], 1.8, ink="warning", name="least squares"),
        ]


def _axis_arrows(axes: PrincipalAxes, plane: Plane) -> list[Shape]:
    """From the mean, two standard deviations along each of the first two components."""
    reaches = 2 * np.sqrt(axes.variances[:2, None]) * axes.directions[:2]
    mean, *tips = plane.place(axes.restored(np.vstack([np.zeros_like(reaches[0]), reaches])))
    shapes: list[Shape] = []
    for number, tip in enumerate(tips):
        if axes.variances[number] > 1e-12 * axes.variances[0]:
            label = Text(tip, f"PC{number + 1}", (0.5, 1), (0, -7), bold=True)
            shapes += [Arrow(mean, tip, 2.5, name="axis"), label]
    return [*shapes, Dots(mean[None], 11, "knob", name="mean")]


@dataclass(frozen=True)
class Clusters(Picture[Drawing]):
    """The points by cluster. Its grips are the centres, and its payload the standing."""

    def can_make(self, moment: Moment) -> bool:
        return moment.has_model and moment.scene.has(Trait.CLUSTERS)

    def make(self, moment: Moment) -> Iterator[Drawing]:
        now, data, xy = moment.now, moment.data, moment.stage.xy
        clusters = now.model.clusters(now.state)
        labels = np.where(clusters < 0, -1, clusters % 10)
        points = Markers(xy, labels, data.roles, marker_size(len(data)), name="points")
        caption = [Phrase("Colours repeat after ten clusters.  ")] if clusters.max() >= 10 else []
        if not moment.scene.has(Trait.CENTRES):
            yield Drawing([points], caption)
            return
        centres = centre_places(now, moment.stage.plane)
        shapes: list[Shape] = []
        if now.state.memory and len(data) <= MOST_RESIDUALS:
            rows = visible_rows(moment)
            residuals = segments(xy[rows], centres[clusters[rows]])
            shapes.append(Lines(residuals, opacity=0.18, name="residuals"))
        shapes.append(points)
        if now.state.move:
            before = centre_places(now, moment.stage.plane, now.state.move.before)
            shapes.append(Lines(segments(before, centres), 2.5, name="move"))
        shapes.append(Dots(centres, 23, "knob", name="centres"))
        shapes += [Dots(centres[[i]], 13, "cross", ink=class_ink(i)) for i in range(len(centres))]
        caption.append(invite("Drag a centre to start from somewhere else."))
        yield Drawing(shapes, caption, grips=centres, payload=now)
