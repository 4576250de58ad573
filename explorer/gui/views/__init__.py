"""The views beside the data, in the order of their tabs. Each says when it applies."""

from explorer.gui.views.base import View
from explorer.gui.views.charts import (
    ConfusionView,
    DigitsView,
    LikelihoodView,
    MarginsView,
    NetworkView,
    PredictedView,
    VotesView,
    WeightBarsView,
)
from explorer.gui.views.choosers import AngleView, ErrorByKView, ScreeView, TuningView
from explorer.gui.views.globe import GlobeView
from explorer.gui.views.learning_curve import LearningCurveView
from explorer.gui.views.weight_plane import CostView, SliceView

UPPER_VIEWS: tuple[type[View], ...] = (
    CostView,
    SliceView,
    GlobeView,
    WeightBarsView,
    NetworkView,
    VotesView,
    DigitsView,
    AngleView,
    ErrorByKView,
)
LOWER_VIEWS: tuple[type[View], ...] = (
    LearningCurveView,
    MarginsView,
    TuningView,
    ConfusionView,
    PredictedView,
    LikelihoodView,
    ScreeView,
)
