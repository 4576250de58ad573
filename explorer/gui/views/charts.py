"""Views that only show a picture."""

from typing import Any

from explorer.data.dataset import Task
from explorer.engine.picture import Picture
from explorer.engine.pictures.confusion import Confusion
from explorer.engine.pictures.digits import Digits, holds_images
from explorer.engine.pictures.likelihood import Likelihood
from explorer.engine.pictures.margins import Margins
from explorer.engine.pictures.network import NetworkDiagram
from explorer.engine.pictures.predicted import Predicted
from explorer.engine.pictures.votes import Votes
from explorer.engine.pictures.weight_bars import WeightBars
from explorer.gui.plot import BLANK
from explorer.gui.views.base import View, box_in
from explorer.learn.model import Trait
from explorer.scene.scene import Scene
from explorer.scene.view import DATA_CAMERA


class WeightBarsView(View):
    key, title, group = "weights", "Bars", "Weights"
    tip = "Each weight as a bar. A penalty shrinks them."

    @staticmethod
    def applies(scene: Scene) -> bool:
        return scene.has(Trait.WEIGHTS)

    def pictures(self) -> list[Picture[Any]]:
        return [WeightBars(None if self.pointer is None else float(self.pointer[0]))]


class NetworkView(View):
    key, title = "network", "Network"
    tip = "Each unit’s own map, and each weight’s sign and size."

    @staticmethod
    def applies(scene: Scene) -> bool:
        return scene.has(Trait.LAYERS)

    def pictures(self) -> list[Picture[Any]]:
        box = box_in(self.session.scene.view.cameras.get(DATA_CAMERA)) or BLANK.box
        return [NetworkDiagram(self.width(), self.height(), box)]


class VotesView(View):
    key, title = "neighbours", "Neighbours"
    tip = "The points nearest to the pointer, and their vote."
    caption_lines = 3

    @staticmethod
    def applies(scene: Scene) -> bool:
        return scene.has(Trait.NEIGHBOURS)

    def pictures(self) -> list[Picture[Any]]:
        return [Votes(self.session.scene.view.query)]


class DigitsView(View):
    key, title = "images", "Images"
    tip = "Some rows as pictures, beside their reconstructions."

    @staticmethod
    def applies(scene: Scene) -> bool:
        rebuilds = scene.has(Trait.COMPONENTS) or scene.has(Trait.CENTRES)
        return rebuilds and holds_images(scene.data)

    def pictures(self) -> list[Picture[Any]]:
        lit = self.session.lit
        return [Digits(int(lit[0]) if len(lit) else None)]


class MarginsView(View):
    key, title = "margins", "Loss by margin"
    tip = "The losses over the zero-one loss, with your points on the active one."

    @staticmethod
    def applies(scene: Scene) -> bool:
        return scene.has(Trait.MARGINS)

    def pictures(self) -> list[Picture[Any]]:
        return [Margins()]


class ConfusionView(View):
    key, title = "confusion", "Confusion"
    tip = "Which classes are taken for which."
    caption_lines = 1

    @staticmethod
    def applies(scene: Scene) -> bool:
        return scene.data.task is Task.CLASSIFY

    def pictures(self) -> list[Picture[Any]]:
        return [Confusion()]


class PredictedView(View):
    key, title = "predicted", "Predicted"
    tip = "Each prediction against its target."
    caption_lines = 1

    @staticmethod
    def applies(scene: Scene) -> bool:
        return scene.data.task is Task.REGRESS

    def pictures(self) -> list[Picture[Any]]:
        return [Predicted()]


class LikelihoodView(View):
    key, title = "likelihood", "Likelihood"
    tip = "The log-likelihood under Gaussian noise peaks where the cost is least."

    @staticmethod
    def applies(scene: Scene) -> bool:
        return scene.data.task is Task.REGRESS and scene.has(Trait.LINE)

    def pictures(self) -> list[Picture[Any]]:
        return [Likelihood()]
