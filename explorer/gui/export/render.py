"""`ml-explorer render`: the window's pictures, with no display."""

import argparse

from explorer.scene.scene import Scene


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def render(scene: Scene, args: argparse.Namespace) -> None:
    raise NotImplementedError
