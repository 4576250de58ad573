"""The registry. A new model is one file in this folder and one line here."""

from explorer.data.dataset import Task
from explorer.data.errors import InputError
from explorer.learn.model import Model
from explorer.learn.models.kmeans import KMeans
from explorer.learn.models.knn import KnnClassifier, KnnRegression
from explorer.learn.models.linear_classifier import LinearClassifier
from explorer.learn.models.linear_regression import LinearRegression
from explorer.learn.models.network import NetworkClassifier, NetworkRegression
from explorer.learn.models.own import own_model_named
from explorer.learn.models.pca import Pca
from explorer.learn.models.perceptron import Perceptron
from explorer.learn.models.sklearn_models import SKLEARN_MODELS
from explorer.learn.models.softmax import Softmax

MODELS: dict[str, type[Model]] = {
    model.name: model
    for model in (
        LinearClassifier,
        Perceptron,
        KnnClassifier,
        Softmax,
        NetworkClassifier,
        LinearRegression,
        KnnRegression,
        NetworkRegression,
        Pca,
        KMeans,
        *SKLEARN_MODELS,
    )
}


def model_named(name: str) -> type[Model]:
    model = MODELS.get(name) or own_model_named(name)
    if model is None:
        raise InputError(f"There is no model named “{name}”. The models are {', '.join(MODELS)}.")
    return model


def models_for(task: Task) -> list[type[Model]]:
    return [model for model in MODELS.values() if model.task is task and model.available]
