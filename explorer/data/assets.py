"""Finds the files that ship with the product."""

from pathlib import Path


def asset(*parts: str) -> Path:
    package = Path(__file__).resolve().parents[1]
    # A wheel holds assets/ inside the package; a checkout holds it beside the package.
    installed = package / "assets"
    return (installed if installed.is_dir() else package.parent / "assets").joinpath(*parts)
