"""Which steps an animation shows, and a GIF that is written a frame at a time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image
from PySide6.QtGui import QImage

from explorer.engine.timeline import Progress
from explorer.gui.theme import INKS, THEME

Colours = NDArray[np.uint32]  # each 0xRRGGBB

EVENTFUL_FRAMES, TAIL_FRAMES = 48, 20
EVENTFUL_MS, QUICK_MS, SLOW_MS, FIRST_MS, LAST_MS = 4800, 80, 500, 700, 2000
UNCHANGED = 255  # the transparent entry of the palette
COMMONEST = 16  # colours that are kept exactly, as backgrounds must be


def schedule(progress: Progress) -> dict[int, int]:
    """The milliseconds for each step, up to the present one: the movement, then a quick tail."""
    length = progress.step - progress.first
    eventful = min(progress.eventful, length)
    # The first steps move furthest, so they are the closest together.
    early = np.unique(np.rint(eventful * np.linspace(0, 1, EVENTFUL_FRAMES) ** 2).astype(int))
    if eventful < EVENTFUL_FRAMES:
        early = np.arange(eventful + 1)
    tail = np.rint(np.geomspace(eventful + 1, length + 1, TAIL_FRAMES + 1)).astype(int) - 1
    pace = min(max(round(EVENTFUL_MS / len(early), -1), QUICK_MS), SLOW_MS)
    times = dict.fromkeys(tail.tolist(), QUICK_MS) | dict.fromkeys(early.tolist(), int(pace))
    times |= {0: FIRST_MS, length: LAST_MS}
    return {progress.first + offset: times[offset] for offset in sorted(times)}


class Gif:
    """All frames share one palette, so nothing flickers, and each holds only what has changed."""

    def __init__(self, samples: Sequence[QImage]) -> None:
        self._palette = _palette_for(samples)
        self._entries = np.full(2**24, UNCHANGED, np.uint8)  # by colour, filled in as they turn up
        self._shown: NDArray[np.uint8] | None = None
        self._parts: list[bytes] = []

    def add(self, image: QImage, milliseconds: int) -> None:
        entries = self._nearest(_colours_of(image))
        if self._shown is None:
            self._shown = np.full_like(entries, UNCHANGED)
            first = Image.fromarray(entries)
            first.putpalette(self._palette.astype(np.uint8).tobytes().ljust(768, b"\0"))
            self._parts += GifImagePlugin.getheader(first, info={"loop": 0})[0]
        changed, self._shown = entries != self._shown, entries
        box = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
        patch = Image.fromarray(np.where(changed, entries, np.uint8(UNCHANGED))).crop(box)
        self._parts += GifImagePlugin.getdata(
            patch, box[:2], duration=milliseconds, transparency=UNCHANGED, disposal=1
        )

    def content(self) -> bytes:
        return b"".join([*self._parts, b";"])

    def _nearest(self, colours: Colours) -> NDArray[np.uint8]:
        """Pillow's own look-up is approximate, and would turn white into a near-white."""
        new = np.unique(colours[self._entries[colours] == UNCHANGED])
        for part in np.array_split(new, 1 + len(new) // 4096):
            gaps = _channels(part)[:, None] - self._palette
            self._entries[part] = np.einsum("ijk,ijk->ij", gaps, gaps).argmin(axis=1)
        return self._entries[colours]


def _palette_for(samples: Sequence[QImage]) -> NDArray[np.int32]:
    """The theme's inks and the commonest colours exactly, and the rest spread over what is left."""
    pixels = np.concatenate([_colours_of(sample).ravel() for sample in samples])
    colours, counts = np.unique(pixels, return_counts=True)
    inks = np.array([THEME.colour(ink).rgb() & 0xFFFFFF for ink in INKS], np.uint32)
    exact = np.union1d(inks, colours[np.argsort(-counts)[:COMMONEST]])
    # By less than their counts, so that wide tints don't crowd out small marks' edges.
    weighted = _channels(np.repeat(colours, (counts**0.65).astype(int))).astype(np.uint8)
    rest = Image.fromarray(weighted[None]).quantize(
        UNCHANGED - len(exact), Image.Quantize.MEDIANCUT
    )
    spread = np.array(rest.getpalette(), np.int32).reshape(-1, 3)
    return np.vstack([_channels(exact), spread])[:UNCHANGED]


def _colours_of(image: QImage) -> Colours:
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width())
    return pixels & np.uint32(0xFFFFFF)


def _channels(colours: Colours) -> NDArray[np.int32]:
    return np.column_stack([colours >> shift & 0xFF for shift in (16, 8, 0)]).astype(np.int32)
