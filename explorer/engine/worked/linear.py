"""What linear models do besides descending: solve directly, separate, or add up their mistakes."""

import numpy as np

from explorer.engine.moment import Moment
from explorer.engine.worked.descent import descent_step
from explorer.engine.worked.example import (
    Example,
    feature_notes,
    forward_formulas,
    input_symbols,
    score_symbols,
    step_title,
    without_a_move,
)
from explorer.engine.worked.sheet import (
    MOST_ENTRIES,
    Row,
    Sheet,
    Term,
    change,
    dusted,
    found,
    given,
    product_digits,
    setting,
)
from explorer.learn.linear import Linear
from explorer.learn.model import Move
from explorer.learn.models.linear_classifier import LinearClassifier


def linear_step(moment: Moment) -> Sheet:
    one_shots = {"direct": _normal_equations, "lp": _linear_program}
    return one_shots.get(moment.now.model_as(Linear).method, descent_step)(moment)


def perceptron_step(moment: Moment) -> Sheet:
    now = moment.now
    model, move = now.model_as(LinearClassifier), now.state.move
    x = input_symbols(model)[0]
    formulas = [f"z = 𝐰ᵀ{x}", "m = s z ≤ 0", f"𝐰 ← 𝐰 + s {x}"]
    if move is None:
        return without_a_move(now, formulas)
    example = Example(model, move)
    sign = model.signs[example.row]
    numbers = [
        example.score(),
        [given("s", sign), found("m", sign * example.scores[0]), Term("so s x is added")],
        change("w", move.before, now.state.weights),
    ]
    return Sheet(step_title(now), example.notes(), list(map(Row, formulas, numbers)))


def _normal_equations(moment: Moment) -> Sheet:
    now = moment.now
    model, weights = now.model_as(Linear), now.state.weights
    design, ridge = model.design, model.penalty.l2
    x = "𝐗" if model.features.degree == 1 else "𝚿"
    target = "𝐬" if score_symbols(model)["t"] == "s" else "𝐭"
    matrix = f"{x}ᵀ{x}" + " + λN𝐈" * bool(ridge)
    formulas = [
        ",  ".join(forward_formulas(model)) + ",  λR = ½λ‖𝐰‖²" * bool(ridge),
        f"𝐀 = {matrix}",
        f"𝐜 = {x}ᵀ{target}",
        "𝐀𝐰 = 𝐜",
    ]
    if now.state.move is None:
        return without_a_move(now, formulas)
    # The fit itself never forms these products, which would square its rounding error.
    leading = design[:, :MOST_ENTRIES]
    gram, moments = leading.T @ design, model.targets @ leading
    diagonal = np.arange(len(gram))
    gram[diagonal, diagonal] += len(design) * ridge * model.penalty.covers[diagonal]
    digits, width = product_digits(gram, weights, moments), len(weights)
    constants = [setting("N", len(design))]
    if ridge:
        constants += [setting("λ", ridge)] + [Term("w₀ exempt")] * (not model.penalty.covers.all())
    solved = [found("w", weights, digits)]
    if not model.solution[1]:
        formulas[-1] = f"𝐀𝐰 = 𝐜,  𝐰 = {x}⁺{target}"
        solved.insert(0, Term("the shortest of many"))
    numbers = [
        constants,
        [given("A", dusted(gram), digits)._replace(shape=(width, width))],
        [given("c", moments)._replace(shape=(width,))],
        solved,
    ]
    return Sheet("The normal equations", feature_notes(model), list(map(Row, formulas, numbers)))


def _linear_program(moment: Moment) -> Sheet:
    now = moment.now
    model, weights = now.model_as(LinearClassifier), now.state.weights
    x = input_symbols(model)[0]
    formulas = [f"z = 𝐰ᵀ{x}", "m = s z", f"sᵢ 𝐰ᵀ{x}ᵢ ≥ 1,  i = 1, …, N"]
    if now.at_end and now.state.move is None and model.separation.weights is None:
        points = (model.train[model.separation.conflict] + 1).astype(float)
        clash = [setting("no such w, because of the points i", points)._replace(result=True)]
        rows = [*map(Row, formulas[:-1]), Row(formulas[-1], clash)]
        return Sheet("The linear program", feature_notes(model), rows)
    if now.state.move is None:
        return without_a_move(now, formulas)
    margins = model.signed @ weights
    tightest = np.array([margins.argmin()])
    example = Example(model, Move(weights, tightest, (margins * model.signs)[tightest]))
    numbers = [
        example.score(),
        [given("s", model.signs[example.row]), found("m", margins[example.row])],
        [setting("N", len(margins)), found("w", weights)],
    ]
    notes = feature_notes(model, f"point {model.train[example.row] + 1:,} has the least margin")
    return Sheet("The linear program", notes, list(map(Row, formulas, numbers)))
