"""Takes the pictures, for the Export menu and the command line alike."""

from PySide6.QtGui import QImage

from explorer.engine.run import LOOK_AHEAD_STEPS
from explorer.gui.export.formats import Order
from explorer.gui.export.pixels import image_of, png_of
from explorer.gui.export.svg import svg_of
from explorer.gui.export.task import Work, aside
from explorer.gui.export.twin import Twin


def image(twin: Twin, order: Order) -> Work[QImage]:
    yield from twin.turn_to(twin.widget.session.scene.step)
    return image_of(twin.widget, order.scale)


def content(twin: Twin, order: Order, until: int | None = None) -> Work[bytes]:
    """The whole file. An animation ends at step `until`, if one is given."""
    scene = twin.widget.session.scene
    if order.format == "gif":
        return (yield from _animation(twin, order.scale, until))
    if order.format == "png":
        return (yield from aside(png_of, (yield from image(twin, order))))
    yield from twin.turn_to(scene.step)
    return svg_of(twin.widget, f"{scene.kind.title} on {scene.data.name}")


def _animation(twin: Twin, scale: float, until: int | None) -> Work[bytes]:
    from explorer.gui.export.gif import Gif, schedule

    if until is None:
        until = yield from _natural_end(twin)
    times = schedule((yield from twin.turn_to(until)))
    steps, samples = list(times), []
    # A first look at a few steps chooses the palette, and makes room for the longest captions.
    for step in dict.fromkeys([steps[-1], steps[len(steps) // 3], *steps[1:2], steps[0]]):
        yield from twin.turn_to(step)
        samples.append(image_of(twin.widget, scale))
    gif = yield from aside(Gif, samples)
    samples.clear()
    for done, (step, milliseconds) in enumerate(times.items()):
        yield done / len(times)
        yield from twin.turn_to(step)
        yield from aside(gif.add, image_of(twin.widget, scale), milliseconds)
    return gif.content()


def _natural_end(twin: Twin) -> Work[int]:
    """Where the run ends. One with no end in sight is not trained far beyond what has been seen."""
    seen = twin.widget.session.scene.step or 0
    progress = yield from twin.turn_to(seen)
    if progress.end_known:
        return progress.last
    return min(progress.last, max(seen, progress.first + LOOK_AHEAD_STEPS))
