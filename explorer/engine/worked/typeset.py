"""Formulas as SVG. They are written as plain text, which a screen reader can also be given."""

import re
import unicodedata
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from threading import Lock

from explorer.engine.moment import Moment
from explorer.engine.picture import Follows, Picture

TYPE_SIZE = 14.5  # pixels, in the SVG's units; its baseline is y = 0
INK = "black"
SYMBOLS = str.maketrans(
    {
        "−": "-",
        "½": r"\text{½}",
        "Σ": r"\mathrm{Σ}",
        "√": r"\text{√}",
        "⟨": "{",  # these brackets only group
        "⟩": "}",
        "‖": r"\text{‖}",
        "(": r"\text{(}",  # as text, brackets keep their size, and rows their height
        ")": r"\text{)}",
        "←": r"\leftarrow ",
        "≤": r"\le ",
        "≥": r"\ge ",
        "<": r"\lt ",
        "⋅": r"\cdot ",
        "⊗": r"\otimes ",
        "⋯": r"\cdots ",
        "…": r"\ldots ",
    }
)
_LOCK = Lock()  # an abandoned call may still be typesetting


@dataclass(frozen=True)
class Typeset(Picture[Mapping[str, str]]):
    """Each formula's SVG. It is a picture of its own so that the numbers never wait for it."""

    follows = Follows.DATA
    formulas: tuple[str, ...]

    def subject(self, moment: Moment) -> Hashable:
        return None

    def is_heavy(self, moment: Moment) -> bool:
        return True

    def make(self, moment: Moment) -> Iterator[Mapping[str, str]]:
        with _LOCK:
            drawn = {formula: svg(formula) for formula in self.formulas}
        yield drawn


@cache
def svg(formula: str) -> str:
    import ziamath

    ziamath.config.svg2 = False  # Qt does not read SVG 2
    return str(ziamath.Latex(latex(formula), size=TYPE_SIZE, inline=True, color=INK).svg())


def latex(formula: str) -> str:
    text = re.sub("([A-Za-z]{2,}) ", r"\1~", formula)  # a word keeps the space after it
    text = re.sub("[A-Za-z]{2,}", r"\\mathrm{\g<0>}", text)
    text = re.sub(r"~|(?<=[\w)\]]) (?=[\w(\[\\])", r"\\,", text)
    text = re.sub(r"(?:(?<=\()|(?<== ))−", r"\\text{–}", text)  # a sign, so with no space after it
    text = text.replace("1/N", r"\tfrac{1}{N}").replace(",  ", r",\;\;")
    text = re.sub("[₀-₉ᵢⱼₖ]+", lambda run: f"_{{{_plain(run[0])}}}", text)
    text = re.sub("[⁻¹²ⁿᶻ⁺]+", lambda run: f"^{{{_plain(run[0])}}}", text)
    text = text.replace("ᵀ", r"^{\mathsf{T}}").replace("x̂", r"\hat{𝐱}")
    return text.translate(SYMBOLS)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
