"""Fits a file's own text into our sentences."""

from collections.abc import Sequence


def quoted(text: str, longest: int = 40) -> str:
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:longest])
    return f'"{shown}…"' if len(text) > longest else f'"{shown}"'


def listed(texts: Sequence[str], most: int = 8) -> str:
    shown = ", ".join(quoted(text) for text in texts[:most])
    return f"{shown} and {len(texts) - most:,} more" if len(texts) > most else shown


def located(count: int, first: str) -> str:
    """Where that many things are, given the place of the first."""
    return f"at {first}" if count == 1 else f"the first at {first}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
