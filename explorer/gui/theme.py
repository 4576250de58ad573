"""Colours and type. Light and dark follow the system."""

from functools import cache
from string import Template

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from explorer.data.assets import asset
from explorer.engine.shapes import CLEAR, LEVELS

# Each ink in the light theme, then in the dark one.
INKS = {
    "window": ("#f2f3f5", "#14171c"),
    "card": ("#ffffff", "#1e222a"),
    "border": ("#e3e6ea", "#2c313b"),
    "outline": ("#d3d7de", "#414855"),
    "hover": ("#e9ecf1", "#2a303a"),
    "chosen": ("#e1ebfa", "#293d5c"),
    "ink": ("#1b2331", "#e9ecf2"),
    "muted": ("#626b7b", "#9ba4b4"),
    "faint": ("#c3c8d1", "#505866"),
    "accent": ("#2f6fd0", "#5b9bf5"),
    "feasible": ("#17a67b", "#2cc596"),
    "mistake": ("#d3333f", "#ff6b72"),
    "warning": ("#b9770a", "#e8b04a"),
    "validation": ("#c23f8f", "#ee7fc0"),
    "shallow": ("#f3f5fa", "#66739a"),
    "deep": ("#34426e", "#0b0f1b"),
    "pin0": ("#7b4fd0", "#ab8bf0"),
    "pin1": ("#0a93a6", "#45c6d8"),
    "pin2": ("#a8621c", "#dc9a57"),
    "pin3": ("#6a8f14", "#a6cb4a"),
    "class0": ("#2f73d2", "#5596f0"),
    "class1": ("#f28c1b", "#f7a03c"),
    "class2": ("#0f9b78", "#2fc39b"),
    "class3": ("#cc4f9b", "#e578b8"),
    "class4": ("#c2b100", "#e0d23a"),
    "class5": ("#3bb8e0", "#7fd8f2"),
    "class6": ("#93401a", "#c9683c"),
    "class7": ("#5a35b0", "#a07df0"),
    "class8": ("#6aa820", "#8fd043"),
    "class9": ("#4b5563", "#b7bfcc"),
}
TINT = 0.33  # how much of a class's colour its region takes at full certainty
TEXT_PIXELS, SMALL_PIXELS = 13, 12


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.dark = False
        self.scale = 1.0  # of type, lines and markers; larger in a lecture hall
        self.scheme = Qt.ColorScheme.Unknown  # chosen by the user; Unknown follows the system

    def install(self) -> None:
        for font in asset("fonts").glob("*.otf"):
            QFontDatabase.addApplicationFont(str(font))
        QApplication.setStyle("Fusion")
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def set_scheme(self, scheme: Qt.ColorScheme) -> None:
        self.scheme = scheme
        self._apply()

    def set_scale(self, scale: float) -> None:
        self.scale = scale
        self._apply()

    def colour(self, ink: str, opacity: float = 1.0) -> QColor:
        colour = QColor(INKS[ink][self.dark])
        colour.setAlphaF(opacity)
        return colour

    def font(self, small: bool = False, bold: bool = False) -> QFont:
        return _font(round((SMALL_PIXELS if small else TEXT_PIXELS) * self.scale), bold)

    def palette(self, name: str) -> NDArray[np.uint32]:
        """The premultiplied ARGB colour of each of a raster's codes."""
        return _palette(name, self.dark)

    def _apply(self) -> None:
        known = self.scheme != Qt.ColorScheme.Unknown
        scheme = self.scheme if known else QApplication.styleHints().colorScheme()
        self.dark = scheme == Qt.ColorScheme.Dark
        role = QPalette.ColorRole
        palette = QPalette(self.colour("card"), self.colour("window"))
        for ink, roles in {
            "ink": (role.WindowText, role.Text, role.ButtonText, role.HighlightedText),
            "card": (role.Base,),
            "window": (role.AlternateBase,),
            "chosen": (role.Highlight,),
            "muted": (role.PlaceholderText,),
        }.items():
            for each in roles:
                palette.setColor(each, self.colour(ink))
        QApplication.setPalette(palette)
        QApplication.setFont(self.font())
        names = {ink: pair[self.dark] for ink, pair in INKS.items()}
        names |= {"icons": asset("icons").as_posix(), "small": f"{self.font(True).pixelSize()}px"}
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.setStyleSheet(Template(asset("style.qss").read_text("utf-8")).substitute(names))
        self.changed.emit()


@cache
def _font(pixels: int, bold: bool) -> QFont:
    font = QFont("Inter")
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font


@cache
def _palette(name: str, dark: bool) -> NDArray[np.uint32]:
    def ramp(start: str, end: str, strength: float = 1.0) -> NDArray[np.uint32]:
        shares = np.linspace(0, strength, LEVELS)[:, None]
        shares[-1] = max(strength, 0.85)
        first, last = (np.array(QColor(INKS[ink][dark]).toTuple()) for ink in (start, end))
        red, green, blue, alpha = (first + shares * (last - first)).round().astype(np.uint32).T
        packed: NDArray[np.uint32] = alpha << 24 | red << 16 | green << 8 | blue
        return packed

    ramps = {
        "classes": [("card", f"class{label}", TINT) for label in range(10)],
        "signed": [("card", "class0", 0.85), ("card", "class1", 0.85)],
        "depth": [("shallow", "deep", 1.0)],
        "grey": [("card", "ink", 1.0)],
    }[name]
    table = np.zeros(CLEAR + 1, np.uint32)
    table[: LEVELS * len(ramps)] = np.concatenate([ramp(*ends) for ends in ramps])
    return table


THEME = Theme()
