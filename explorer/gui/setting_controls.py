"""One control per kind of setting, built from the setting's declaration."""

import math
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from explorer.gui.session import Session
from explorer.gui.slider import Slider
from explorer.gui.widgets import Button, Picker, column, label, plain_tip, row
from explorer.learn.settings import Choice, Layers, Number, Percentages, Setting, Settings, Switch
from explorer.learn.words import figure

NAME_WIDTH = 56
OFF_ZONE = 0.05  # the share of a log slider's start that means 0


def named_row(name: str, control: QWidget) -> QWidget:
    title, holder = label(name), QWidget()
    title.setMinimumWidth(NAME_WIDTH)
    title.setBuddy(control)
    layout = row(title, control)
    layout.setStretch(1, 1)
    holder.setLayout(layout)
    return holder


class Control(QWidget):
    def __init__(self, setting: Setting[Any], session: Session) -> None:
        super().__init__()
        self.setting, self.session = setting, session
        self.name = f"{setting.label} {setting.symbol}".strip()
        self.setToolTip(plain_tip(setting.help))

    def choose(self, value: object) -> None:
        key, scene = self.setting.key, self.session.scene
        if self.setting in scene.settings.applicable() and value != scene.settings[self.setting]:
            self.session.edit(
                f"set {self.setting.label.lower()}", lambda s: s.with_setting(key, value)
            )

    def show_value(self, settings: Settings) -> None:
        raise NotImplementedError


class SwitchControl(Control):
    def __init__(self, setting: Switch, session: Session) -> None:
        super().__init__(setting, session)
        self.box = QCheckBox(self.name)
        self.box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.box.clicked.connect(self.choose)
        self.setLayout(row(self.box))

    def show_value(self, settings: Settings) -> None:
        self.box.setChecked(settings[self.setting])


class ChoiceControl(Control):
    setting: Choice | Percentages

    def __init__(self, setting: Choice | Percentages, session: Session) -> None:
        super().__init__(setting, session)
        self.picker = Picker(self.name, lambda text: self.choose(setting.parse(text)))
        self.setLayout(row(named_row(setting.label, self.picker)))

    def show_value(self, settings: Settings) -> None:
        setting = self.setting
        if isinstance(setting, Choice):
            offered = {option: setting.options[option] for option in setting.offered(settings)}
            self.picker.offer(offered, settings[setting])
        else:
            present = setting.text(settings[setting])
            offered = {setting.text(split): title for split, title in setting.presets.items()}
            self.picker.offer({**offered, present: offered.get(present, present)}, present)


class TypedControl(Control):
    """A value that can be typed."""

    def __init__(self, setting: Setting[Any], session: Session) -> None:
        super().__init__(setting, session)
        self.field = QLineEdit(alignment=Qt.AlignmentFlag.AlignRight)
        self.field.setObjectName("value")
        self.field.setAccessibleName(self.name)
        self.field.setMinimumWidth(40)
        self.field.editingFinished.connect(self._typed)
        self.field.returnPressed.connect(self._hand_back_focus)
        self.heading = row(label(self.name), self.field)
        self.setLayout(column(self.heading, spacing=0))

    def _hand_back_focus(self) -> None:
        """So that the one-letter shortcuts work again."""
        self.window().setFocus()

    def _typed(self) -> None:
        if self.field.isModified():
            self.field.setModified(False)
            self.choose(self.field.text())

    def show_value(self, settings: Settings) -> None:
        self.field.setText(self.setting.text(settings[self.setting]))
        self.field.setCursorPosition(0)


class NumberControl(TypedControl):
    setting: Number[Any]

    def __init__(self, setting: Number[Any], session: Session) -> None:
        super().__init__(setting, session)
        self._automatic: float | None = None
        self._limit: float | None = None
        self._span = (0.0, 1.0)
        self.slider = Slider(self.name)
        self.slider.sliderPressed.connect(session.begin_stroke)
        self.slider.sliderReleased.connect(session.end_stroke)
        self.slider.dragged.connect(lambda share: self.choose(self._value_at(share)))
        self.slider.nudged.connect(self._nudge)
        self.word = Button(setting.word, tip=f"Use “{setting.word}”.")
        self.word.setObjectName("toggle")
        self.word.setCheckable(True)
        self.word.clicked.connect(lambda on: self.choose(None if on else self._number()))
        layout = self.layout()
        assert layout
        layout.addWidget(self.slider)
        self.heading.insertWidget(1, self.word)
        if not setting.word:
            self.word.hide()

    def show_rates(self, automatic: float, limit: float | None) -> None:
        if (automatic, limit) != (self._automatic, self._limit):
            self._automatic, self._limit = automatic, limit
            words = (
                f"Descent diverges beyond the red mark, α = 2/L = {figure(limit)}." if limit else ""
            )
            self.slider.setToolTip(words)
            self.show_value(self.session.scene.settings)

    def show_value(self, settings: Settings) -> None:
        if not self.slider.isSliderDown():
            self._span = self._range(settings)
        self.word.setChecked(settings[self.setting] is None)
        self.field.setText(self.setting.text(self._number()))
        self.field.setCursorPosition(0)
        self.slider.show_share(
            self._share_of(self._number()), self._limit and self._share_of(self._limit)
        )

    def _number(self) -> float:
        """What the word stands for, where the value is the word."""
        value: float | None = self.session.scene.settings[self.setting]
        return value if value is not None else self._automatic or self._span[1]

    def _range(self, settings: Settings) -> tuple[float, float]:
        low, high = self.setting.slider_range(settings)
        if self._automatic:
            # Data in other units needs other rates, so the slider goes where they are.
            decade = 10.0 ** round(math.log10(self._automatic))
            low, high = decade / 1000, decade * 100
        return low, max(high, low + (1 if self.setting.whole else abs(low) * 1e-9 or 1))

    @property
    def _off_zone(self) -> float:
        return OFF_ZONE if self.setting.logarithmic and self.setting.low == 0 else 0.0

    def _share_of(self, value: float) -> float:
        low, high = self._span
        if not self.setting.logarithmic:
            return (value - low) / (high - low)
        share = math.log(max(value, low) / low) / math.log(high / low)
        return self._off_zone + (1 - self._off_zone) * share if value else 0.0

    def _value_at(self, share: float) -> float:
        low, high = self._span
        if not self.setting.logarithmic:
            value = low + share * (high - low)
            digits = 0 if self.setting.whole else 2 - math.ceil(math.log10(high - low))
            return round(value, digits)
        if share < self._off_zone:
            return 0
        value = float(
            f"{low * (high / low) ** ((share - self._off_zone) / (1 - self._off_zone)):.2g}"
        )
        return round(value) if self.setting.whole else value

    def _nudge(self, way: int) -> None:
        """To the next value that differs, a fiftieth of the way along or more."""
        present = self._number()
        for notch in range(1, 51):
            value = self._value_at(min(max(self._share_of(present) + way * notch / 50, 0), 1))
            if (value - present) * way > 0:
                self.choose(value)
                return


def control_for(setting: Setting[Any], session: Session) -> Control:
    match setting:
        case Switch():
            return SwitchControl(setting, session)
        case Choice() | Percentages():
            return ChoiceControl(setting, session)
        case Number():
            return NumberControl(setting, session)
        case Layers():
            return LayersControl(setting, session)
    raise TypeError(setting)


class LayersControl(TypedControl):
    def __init__(self, setting: Layers, session: Session) -> None:
        super().__init__(setting, session)
        self.fewer = Button("−", tip="Remove the last layer")
        self.more = Button("+", tip="Add a layer")
        self.fewer.clicked.connect(lambda: self.choose(self._sizes[:-1]))
        self.more.clicked.connect(lambda: self.choose(self._sizes + self._sizes[-1:]))
        self._most = setting.most_layers
        for place, button in enumerate((self.fewer, self.more), start=1):
            button.setObjectName("toggle")
            self.heading.insertWidget(place, button)

    def show_value(self, settings: Settings) -> None:
        super().show_value(settings)
        self._sizes: tuple[int, ...] = settings[self.setting]
        self.fewer.setEnabled(len(self._sizes) > 1)
        self.more.setEnabled(len(self._sizes) < self._most)
