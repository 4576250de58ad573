"""Numbers and formulas as plain text."""

from collections.abc import Iterable, Sequence

from explorer.learn.features import Monomial

SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def figure(number: float, digits: int = 4) -> str:
    """With a real minus sign, and a short exponent where one is needed."""
    if 10**digits <= abs(number) < 1e7:
        return f"{number:,.0f}".replace("-", "−")
    text = f"{number + 0.0:.{digits}g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
    return text.replace("-", "−")


def percent(share: float) -> str:
    """Never rounds to 0% or 100% unless that is exact."""
    digits = 0
    while 0 < share < 1 and round(100 * share, digits) in (0, 100) and digits < 6:
        digits += 1
    return f"{100 * share:.{digits}f}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def monomial_name(term: Monomial, names: Sequence[str]) -> str:
    factors = [
        names[axis]
        + (str(term.count(axis)).translate(SUPERSCRIPTS) if term.count(axis) > 1 else "")
        for axis in sorted(set(term))
    ]
    return "·".join(factors)


def polynomial(terms: Iterable[tuple[float, str]], digits: int = 4) -> str:
    text = " ".join(
        f"{'−' if coefficient < 0 else '+'} {figure(abs(coefficient), digits)} {name}".rstrip()
        for coefficient, name in terms
        if coefficient
    )
    return text.removeprefix("+ ") if text.startswith("+") else text.replace("− ", "−", 1) or "0"
