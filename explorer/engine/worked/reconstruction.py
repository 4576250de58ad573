"""The reconstruction error of PCA, and each half-step of k-means."""

import numpy as np

from explorer.data.dataset import Role
from explorer.engine.moment import Moment, Standing
from explorer.engine.pictures.projection import unit_at
from explorer.engine.worked.sheet import (
    MOST_ENTRIES,
    Row,
    Sheet,
    Term,
    digits_for,
    dusted,
    found,
    given,
    setting,
)
from explorer.learn.models.kmeans import KMeans, squared_distances
from explorer.learn.models.pca import Pca
from explorer.learn.recipe import STANDARDIZE

CENTRES = "𝛍₁, …, 𝛍_⟨K⟩"
ASSIGN = "c(𝐱) = argminⱼ ‖𝐱 − 𝛍ⱼ‖²"
MOVE = "𝛍ⱼ ← (Σ [c(𝐱) = j] 𝐱)/nⱼ"
CLUSTER_ERROR = "E = 1/N Σ ‖𝐱 − 𝛍_⟨c(𝐱)⟩‖²"


def pca_error(moment: Moment) -> Sheet:
    model, angle = moment.now.model_as(Pca), moment.scene.view.angle
    axes, width = model.axes, model.data.dimensions
    total = float(axes.variances.sum())
    variances = axes.variances * (axes.variances > 1e-28 * total)  # below that is rounding dust
    leading = axes.directions[:, :MOST_ENTRIES].round(14)
    covariance = given("C", dusted((leading.T * variances[: len(leading)]) @ leading))._replace(
        shape=(width, width)
    )
    spread = Row("𝐂 = 1/N Σ (𝐱 − 𝛍)(𝐱 − 𝛍)ᵀ", [covariance])
    if angle is None or width != 2:
        title, basis = "The error, worked out", "𝐔𝐔ᵀ"
        error, kept = model.cost(moment.now.state, Role.TRAIN), "Σ_⟨j ≤ K⟩ λⱼ"
        direction = Row(
            "𝐂𝐮ⱼ = λⱼ𝐮ⱼ", [given("u₁", axes.directions[0].round(14)), given("λ", variances)]
        )
        choice = setting("K", len(model.kept))
    else:
        title, basis, kept = "Your line, worked out", "𝐮𝐮ᵀ", "𝐮ᵀ𝐂𝐮"
        error = float(model.error_along(unit_at(angle))[0])
        direction = Row("𝐮 = (cos θ, sin θ)", [given("u", unit_at(angle)[0].round(14))])
        choice = Term(f"θ = {given('θ', angle).value(1)}°")
    mean = axes.mean * (not model.settings[STANDARDIZE])  # then it is 0, but for rounding
    digits = digits_for(total, error)
    difference = [given("E", total, digits), given("−", total - error, digits), found("=", error)]
    rows = [
        spread,
        direction,
        Row(f"x̂ = 𝛍 + {basis}(𝐱 − 𝛍)", [choice, given("μ", mean)]),
        Row(f"E = 1/N Σ ‖𝐱 − x̂‖² = tr 𝐂 − {kept}", difference),
    ]
    return Sheet(title, [*_scaling(moment.now), "E is the variance left out"], rows)


def kmeans_step(moment: Moment) -> Sheet:
    now = moment.now
    model, state = now.model_as(KMeans), now.state
    centres = model.centres(state.weights)
    title = f"Half-step {now.step:,}" if now.step else "The start"
    shown = [given("μ", centres)]
    assigned: list[Term] = []
    moved: list[Term] = []
    notes = []
    if state.move and state.weights is state.move.before:
        title, notes = f"{title}: assign", [f"point {model.train[0] + 1:,}, like every other"]
        point, cluster = model.points[0], int(model.assignment(state)[0])
        squares = squared_distances(point[None], centres)[0]
        digits = digits_for(float(np.abs(point).max()), float(np.sqrt(squares.min())))
        shown = [given("μ", centres, digits)]
        assigned = [given("x", point, digits), given("d²", squares), found("c", cluster + 1)]
    elif state.move:
        before = model.centres(state.move.before)
        cluster = int(((centres - before) ** 2).sum(axis=1).argmax())
        title, notes = f"{title}: move", [f"centre {cluster + 1} moved most"]
        members = model.points[model.assignment(state) == cluster]
        sums = [given("Σx", members.sum(axis=0)), setting("n", len(members))]
        moved = [*sums, found("μⱼ", centres[cluster])]
    error = [setting("N", len(model.points)), found("E", model.cost(state, Role.TRAIN))]
    rows = [Row(CENTRES, shown), Row(ASSIGN, assigned), Row(MOVE, moved), Row(CLUSTER_ERROR, error)]
    return Sheet(title, [*_scaling(now), *notes], rows)


def _scaling(now: Standing) -> list[str]:
    return ["standardized"] * now.model.settings[STANDARDIZE]
