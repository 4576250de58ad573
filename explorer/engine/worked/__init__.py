"""The step, worked out: each model's formulas, with the numbers of the step on screen."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass

from explorer.engine.moment import Moment
from explorer.engine.picture import Picture
from explorer.engine.worked.descent import descent_step
from explorer.engine.worked.linear import linear_step, perceptron_step
from explorer.engine.worked.neighbours import vote
from explorer.engine.worked.reconstruction import kmeans_step, pca_error
from explorer.engine.worked.sheet import Sheet
from explorer.learn.model import Model, Trait
from explorer.learn.models.kmeans import KMeans
from explorer.learn.models.knn import KnnClassifier, KnnRegression
from explorer.learn.models.linear_classifier import LinearClassifier
from explorer.learn.models.linear_regression import LinearRegression
from explorer.learn.models.network import NetworkClassifier, NetworkRegression
from explorer.learn.models.pca import Pca
from explorer.learn.models.perceptron import Perceptron
from explorer.learn.models.softmax import Softmax

# By exact class: a subclass may step differently, and its parent's formulas would then be false.
WORKINGS: dict[type[Model], Callable[[Moment], Sheet]] = {
    LinearClassifier: linear_step,
    LinearRegression: linear_step,
    Softmax: linear_step,
    Perceptron: perceptron_step,
    NetworkClassifier: descent_step,
    NetworkRegression: descent_step,
    KnnClassifier: vote,
    KnnRegression: vote,
    Pca: pca_error,
    KMeans: kmeans_step,
}


@dataclass(frozen=True)
class WorkedStep(Picture[Sheet]):
    def subject(self, moment: Moment) -> Hashable:
        query = moment.scene.view.query if moment.scene.has(Trait.NEIGHBOURS) else None
        return super().subject(moment), query

    def can_make(self, moment: Moment) -> bool:
        return moment.has_model and moment.scene.kind in WORKINGS

    def make(self, moment: Moment) -> Iterator[Sheet]:
        yield WORKINGS[moment.scene.kind](moment)
