"""Play, pause, step, the timeline, the speed and the pinned runs."""

import math
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QWidget

from explorer.engine.engine import Frame
from explorer.engine.picture import Picture
from explorer.engine.shapes import Phrase
from explorer.engine.timeline import Progress
from explorer.gui.player import FLAT_OUT, Player
from explorer.gui.session import Session
from explorer.gui.slider import Slider
from explorer.gui.theme import THEME
from explorer.gui.widgets import Button, Picker, Words, column, label, literal, plain_tip, row
from explorer.scene.pins import run_labels
from explorer.scene.scene import MAX_PINS

SPEEDS = (1, 3, 10, 30, 100, 1000)
EVEN_STEPS = 100  # the timeline is even for about this many steps, and logarithmic beyond


class Transport(QFrame):
    def __init__(self, session: Session, player: Player, actions: dict[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("card")
        self._session, self._player, self._progress = session, player, Progress()
        self.buttons = {
            key: Button.for_action(actions[key], key) for key in ("reset", "back", "forward")
        }
        self.buttons["seed"] = Button.for_action(actions["seed"], "dice")
        self.buttons["pin"] = Button.for_action(actions["pin"], "pin", "Pin run")
        self.play = Button.for_action(actions["play"], "play", ink="card")
        self.play.setObjectName("play")
        self.play.setFixedSize(34, 34)
        self.counter = Words(small=False)
        self.timeline = Slider("Timeline")
        self.timeline.dragged.connect(self._scrub)
        self.timeline.nudged.connect(player.seek_by)
        self.speed = Picker("Speed", lambda text: player.set_speed(float(text) or None))
        self.speed.setMinimumContentsLength(10)
        self.pins = PinStrip(session)
        reset, back, forward, seed, pin = self.buttons.values()
        controls = row(
            reset,
            back,
            self.play,
            forward,
            seed,
            self.counter,
            self.timeline,
            label("Speed", "muted"),
            self.speed,
            pin,
            spacing=7,
        )
        controls.setStretchFactor(self.timeline, 1)
        layout = column(self.pins, controls, spacing=2)
        layout.setContentsMargins(11, 6, 11, 6)
        self.setLayout(layout)
        session.changed.connect(self._show_state)
        player.speed_changed.connect(self._show_speed)
        self._show_state()
        self._show_speed()

    def _show_state(self) -> None:
        self.play.set_glyph("pause" if self._session.playing else "play")
        self.speed.setEnabled(self._session.scene.is_iterative)

    def _show_speed(self) -> None:
        speed = self._player.speed or 0
        rates = sorted({*SPEEDS, speed} - {0, FLAT_OUT})
        titles = {
            0: "Auto",
            **{rate: f"{rate:,g} step{'s' * (rate != 1)}/s" for rate in rates},
            FLAT_OUT: "Flat out",
        }
        self.speed.offer(
            {str(float(rate)): title for rate, title in titles.items()}, str(float(speed))
        )

    def wanted(self) -> list[Picture[Any]]:
        return []

    def show_frame(self, frame: Frame) -> None:
        progress = self._progress = frame.progress or self._progress
        self.timeline.setEnabled(progress.last > progress.first)
        self.timeline.show_share(
            _warp(progress.step - progress.first) / (_warp(progress.last - progress.first) or 1)
        )
        limit = f" of {'' if progress.end_known else 'up to '}{progress.last:,}"
        phrases = [
            Phrase("step ", "ink"),
            Phrase(f"{progress.step:,}", "ink", True),
            Phrase(limit, "ink"),
        ]
        if not (progress.last or progress.end_known):
            phrases = [
                Phrase(
                    ""
                    if frame.scene.has_timeline or frame.problem
                    else "No steps: it is solved at once"
                )
            ]
        self.counter.say(phrases)
        self.counter.setFixedWidth(round(THEME.scale * (186 if progress.last <= 10**4 else 256)))

    def _scrub(self, share: float) -> None:
        first, last = self._progress.first, self._progress.last
        self._player.seek(first + round(EVEN_STEPS * math.expm1(share * _warp(last - first))))


def _warp(steps: int) -> float:
    return math.log1p(max(0, steps) / EVEN_STEPS)


class PinStrip(QWidget):
    """The key to the pinned runs. A click on one removes it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.present = Words()
        self.chips = [Button(" ", "pin", ink=f"pin{index}") for index in range(MAX_PINS)]
        for index, chip in enumerate(self.chips):
            chip.clicked.connect(partial(self._unpin, index))
        self.setLayout(row(*self.chips, self.present, spacing=8))
        session.edited.connect(self._show_pins)
        THEME.changed.connect(self._show_pins)
        self._show_pins()

    def _unpin(self, index: int) -> None:
        self._session.edit("unpin", lambda scene: scene.unpinned(index))

    def _show_pins(self) -> None:
        scene = self._session.scene
        self.setHidden(not scene.pins)
        if not scene.pins:
            return
        present, *pinned = run_labels(scene)
        self.present.say([Phrase("— now: ", "ink", True), Phrase(present, "ink")])
        for index, chip in enumerate(self.chips):
            chip.setVisible(index < len(pinned))
            if index < len(pinned):
                text = self.fontMetrics().elidedText(
                    pinned[index], Qt.TextElideMode.ElideRight, 720 // len(pinned)
                )
                chip.setText(literal(text) + "  ×")
                chip.setAccessibleName(f"Unpin {pinned[index]}")
                chip.setToolTip(plain_tip(f"{pinned[index]}. Click to unpin."))
                colour = THEME.colour(f"pin{index}").name()
                chip.setStyleSheet(f"QToolButton {{ color: {colour}; padding: 1px 4px }}")
