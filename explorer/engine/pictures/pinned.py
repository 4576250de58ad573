"""The pinned runs' boundaries, curves, axes or centres in the data view."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from explorer.engine.moment import Moment
from explorer.engine.picture import Picture
from explorer.engine.pictures.projection import centre_places, line_through
from explorer.engine.pictures.tracing import outline
from explorer.engine.shapes import Dots, Drawing, Lines, Shape
from explorer.engine.viewport import Viewport
from explorer.learn.model import Trait
from explorer.learn.models.pca import Pca


@dataclass(frozen=True)
class Pinned(Picture[Drawing]):
    viewport: Viewport

    def subject(self, moment: Moment) -> Hashable:
        return moment.stage, tuple((ink, pin.run, pin.step) for ink, pin in moment.pins)

    def can_make(self, moment: Moment) -> bool:
        return bool(moment.pins)

    def make(self, moment: Moment) -> Iterator[Drawing | None]:
        shapes: list[Shape] = []
        plane = moment.stage.plane
        for ink, pin in moment.pins:
            paths = (yield from outline(pin, self.viewport)) if moment.scene.is_flat else []
            if Trait.CENTRES in pin.model.traits:
                shapes.append(Dots(centre_places(pin, plane), 14, "cross", ink=ink))
            if isinstance(pin.model, Pca) and len(pin.model.kept) == 1:
                paths = line_through(pin.model.axes, pin.model.kept[0], plane, self.viewport.box)
            shapes.append(Lines(paths, 1.8, ink=ink, name="pinned"))
        yield Drawing(shapes)
