"""Frames from an engine of their own, and a way to compare what is in them."""

from dataclasses import fields, is_dataclass

import numpy as np

from explorer.engine.engine import Engine, Request
from explorer.engine.shapes import Drawing


def finished_frame(scene, pictures):
    engine = Engine()
    while (frame := engine.turn(Request(scene, pictures, budget=0.02))).busy:
        pass
    assert not frame.fault, frame.fault
    return frame


def same(a, b):
    """Deep equality of pictures' values, as far as they are seen."""
    if type(a) is not type(b):
        return False
    if isinstance(a, Drawing):
        return same((a.shapes, a.caption, a.chart), (b.shapes, b.caption, b.chart))
    if is_dataclass(a):
        return all(same(getattr(a, f.name), getattr(b, f.name)) for f in fields(a))
    if isinstance(a, dict):
        return same(list(a.items()), list(b.items()))
    if isinstance(a, list | tuple):
        return len(a) == len(b) and all(map(same, a, b))
    if isinstance(a, np.ndarray | float):
        return np.array_equal(a, b, equal_nan=True)
    return a == b
