"""A slice of weight space: each point allows a half-plane, and the feasible region is in all."""

from collections.abc import Iterator
from dataclasses import dataclass

from explorer.engine.half_planes import feasible_polygon, nearest_part, segments_in, violations
from explorer.engine.links import Walls
from explorer.engine.moment import Moment
from explorer.engine.picture import Follows, Picture
from explorer.engine.pictures.tints import MOST_SHADED, mistake_codes
from explorer.engine.pictures.weight_space import PlanePicture, WeightPlane
from explorer.engine.shapes import (
    Areas,
    Drawing,
    Lines,
    Phrase,
    Raster,
    Shape,
    class_ink,
    keyed,
    sample,
    sample_note,
)
from explorer.learn.models.linear_classifier import LinearClassifier
from explorer.learn.separation import Separation
from explorer.learn.words import counted

MOST_WALLS = 60


@dataclass(frozen=True)
class FeasibleSlice(PlanePicture):
    """Its payload says whether the slice has any feasible weights, in view or not."""

    def make(self, moment: Moment) -> Iterator[Drawing]:
        model, box = moment.now.model_as(LinearClassifier), self.viewport.box
        plane = WeightPlane.of(moment.now, self.held)
        lines, labels = plane.restrict(model.signed), moment.data.labels[model.train]
        shaded = sample(len(lines), MOST_SHADED)
        codes = mistake_codes(violations(lines[shaded], self.viewport), len(shaded))
        polygon = feasible_polygon(lines, box)
        shapes: list[Shape] = [
            Raster(codes, box, "depth", opacity=0.8, name="mistakes"),
            Areas([polygon], ink="feasible", name="feasible"),
        ]
        if len(lines) <= MOST_WALLS:
            for label in model.classes:
                walls, _ = segments_in(lines[labels == label], box)
                shapes.append(Lines(walls, ink=class_ink(label), opacity=0.7, name="walls"))
        somewhere = bool(len(polygon)) or nearest_part(lines) is not None
        caption: list[Phrase] = []
        if len(polygon):
            caption += keyed("■", "feasible", "feasible")
        elif somewhere:
            caption.append(Phrase("The feasible region is out of view.  ", "ink"))
        where = f" A slice{words}." if (words := plane.words(model)) else ""
        caption.append(Phrase(f"Darker: more mistakes.{where}  "))
        caption += sample_note(len(shaded), len(lines), "Shaded from")
        yield Drawing(shapes, caption, links=Walls(model.train, labels, lines), payload=somewhere)


@dataclass(frozen=True)
class Feasibility(Picture[Separation]):
    follows = Follows.PROBLEM

    def is_heavy(self, moment: Moment) -> bool:
        return True

    def make(self, moment: Moment) -> Iterator[Separation]:
        yield moment.now.model_as(LinearClassifier).separation


def verdict(separation: Separation | None, in_this_slice: bool = True) -> list[Phrase]:
    """An empty slice of a feasible problem must not read as an infeasible one."""
    if separation is None:
        return []
    if separation.weights is None:
        conflict = counted(len(separation.conflict), "point")
        words = f"The feasible region is empty: a conflict of {conflict}.  "
        return [Phrase(words, "mistake", bold=True)]
    if not in_this_slice:
        words = "The classes are separable, but this slice misses the region.  "
        return [Phrase(words, "ink", bold=True)]
    return []
