"""The points of the data view."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from explorer.data.dataset import Role, Task
from explorer.engine.links import Spots
from explorer.engine.moment import Moment
from explorer.engine.picture import Follows, Picture
from explorer.engine.pictures.roles import ROLE_TITLES
from explorer.engine.shapes import Chart, Drawing, Markers, Phrase, keyed, marker_size
from explorer.engine.viewport import Box
from explorer.scene.scene import Scales


@dataclass(frozen=True)
class Points(Picture[Drawing]):
    """Its payload is the plane."""

    follows = Follows.DATA

    def is_heavy(self, moment: Moment) -> bool:
        return moment.scene.view.components and moment.data.x.size > 20_000

    def make(self, moment: Moment) -> Iterator[Drawing]:
        data, plane, xy = moment.data, moment.stage.plane, moment.stage.xy
        size = marker_size(len(data))
        labels = np.zeros_like(data.labels) if data.task is Task.REGRESS else data.labels
        box = Box.around(xy)
        if not plane.names[1]:
            box = box._replace(bottom=-1, top=1)
        chart = Chart(box, *plane.names, _ratio(moment), up_ticks=None if plane.names[1] else [])
        yield Drawing(
            [Markers(xy, labels, data.roles, size, name="points")],
            _legend(moment),
            chart,
            Spots(np.arange(len(data)), xy, size + 9),
            payload=plane,
        )


def _ratio(moment: Moment) -> float:
    scales, training = moment.scene.scales, moment.data.rows(Role.TRAIN)
    if scales is Scales.STANDARDIZED and len(training):
        across, up = (float(column[training].std()) for column in moment.stage.xy.T)
        return across / up if across and up else 0.0
    return 0.0 if scales is Scales.FREE else 1.0


def _legend(moment: Moment) -> list[Phrase]:
    data, legend = moment.data, []
    if len(data.rows(Role.TRAIN)) < len(data):
        for role, glyph in zip(Role, ("●", "○", "◌"), strict=True):
            if count := len(data.rows(role)):
                legend += keyed(glyph, "ink", f"{ROLE_TITLES[role]}\N{NO-BREAK SPACE}{count:,}")
    if not moment.scene.is_flat:
        legend.append(Phrase(f"The model uses {data.dimensions} inputs.  "))
    return legend
