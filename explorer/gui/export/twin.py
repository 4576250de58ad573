"""A hidden copy of the window, or of one view, which an export can turn to any step.

The user's own window is never touched, so it can go on training, and be edited, meanwhile.
"""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from PySide6.QtCore import QCoreApplication, QEvent, Qt

from explorer.data.errors import InputError
from explorer.engine.engine import Frame
from explorer.engine.run import Run
from explorer.engine.timeline import Progress
from explorer.gui.export.figure import Figure
from explorer.gui.export.formats import VIEWS, WINDOW, Order
from explorer.gui.window import Window
from explorer.learn.model import TooLarge
from explorer.scene.scene import Scene


class Fault(InputError):
    """A bug of ours, which would have left the picture wrong."""

    def __init__(self, report: str) -> None:
        cause = report.strip().splitlines()[-1][:200]
        super().__init__(f"Something went wrong inside ML Explorer, so nothing was drawn. {cause}")


@dataclass
class Twin:
    widget: Figure | Window
    fault: str = ""

    def note_fault(self, frame: Frame) -> None:
        self.fault = self.fault or frame.fault

    def turn_to(self, step: int | None) -> Generator[None, None, Progress]:
        """Yields until every picture is of that step, and fully refined."""
        widget = self.widget
        widget.session.go_to(step)
        widget.player.refresh()
        while not self.fault and not self._is_settled():
            yield
        if self.fault:
            raise Fault(self.fault)
        frame = widget.session.frame
        assert frame and frame.progress
        if isinstance(problem := frame.standings[0].run.problem, TooLarge):
            raise InputError(str(problem))
        return frame.progress

    def _is_settled(self) -> bool:
        # A layout that is still due may resize a plot, whose pictures are then made anew.
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        widget = self.widget
        return widget.idle and not (isinstance(widget, Figure) and widget.make_room())


@contextmanager
def twin_of(
    scene: Scene, order: Order, runs: tuple[Run, ...] = (), like: Window | None = None
) -> Iterator[Twin]:
    """It borrows those runs, so as not to train again, and is arranged like that window."""
    widget = _window(scene, like) if order.view == WINDOW else Figure(scene, VIEWS[order.view])
    try:
        twin = Twin(widget)
        widget.player.borrowed = runs
        widget.player.shown.connect(twin.note_fault)
        widget.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        widget.setFixedSize(*order.size)
        widget.show()
        for view in widget.views:
            view.detail = order.scale
        yield twin
    finally:
        widget.player.stop()
        widget.deleteLater()


def _window(scene: Scene, like: Window | None) -> Window:
    window = Window(scene)
    window.data_card.hinting = False
    if like:
        window.top_bar.setHidden(like.top_bar.isHidden())
        window.recipe.setHidden(like.recipe.isHidden())
        window.worked.setHidden(like.worked.isHidden())
        window.player.set_speed(like.player.speed)
        window.data_card.view.set_tool(like.data_card.view.tool.key)
        if like.maximized:
            window.maximize(window.cards[like.cards.index(like.maximized)])
    return window
