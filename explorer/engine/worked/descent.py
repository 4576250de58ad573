"""One step downhill: the score, the loss, the penalty, the gradient and the optimizer's update."""

from explorer.data.arrays import Floats
from explorer.engine.moment import Moment
from explorer.engine.worked.example import (
    LOSS_FORMULAS,
    Example,
    forward_formulas,
    input_symbols,
    rescales,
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
    part_digits,
    product_digits,
    setting,
)
from explorer.learn.descent import Descent
from explorer.learn.model import State
from explorer.learn.models.network import Network
from explorer.learn.optimizers import ADAM_EPSILON, ADAM_MEAN_DECAY, ADAM_SQUARE_DECAY, MOMENTUM

ADAM_MEMORY = (
    f"m ← {ADAM_MEAN_DECAY} m + {1 - ADAM_MEAN_DECAY:g} g,  "
    f"v ← {ADAM_SQUARE_DECAY} v + {1 - ADAM_SQUARE_DECAY:g} g²"
)
ADAM_MEAN = f"m/(1 − {ADAM_MEAN_DECAY}ⁿ)"
ADAM_SPREAD = f"(√(v/(1 − {ADAM_SQUARE_DECAY}ⁿ)) + ε)"
SOFT_THRESHOLD = "soft(u, c) = sign(u) max(|u| − c, 0)"


def descent_step(moment: Moment) -> Sheet:
    now = moment.now
    model, move = now.model_as(Descent), now.state.move
    update = Update(model)
    formulas = [*forward_formulas(model), *update.formulas()]
    if move is None:
        return without_a_move(now, formulas)
    example = Example(model, move)
    numbers = [*example.forward(), *update.numbers(example, now.state)]
    rows = [Row(*pair) for pair in zip(formulas, numbers, strict=True)]
    notes = example.notes() + ["Δw: the last change"] * (model.method == "momentum")
    return Sheet(step_title(now), notes, rows)


class Update:
    """From the loss on. It follows one score's weights, or just one where all would not fit."""

    def __init__(self, model: Descent) -> None:
        self.model, self.method, self.penalty = model, model.method, model.penalty
        self.single = self.method == "adam" or isinstance(model, Network)
        self.whole = self.method == "newton"  # H⁻¹ mixes every score's weights
        self.column = int(model.features.bias and model.design.shape[1] > 1)
        first = "₁" if model.features.degree else "₀"
        self.index = "ₖ" * (model.one_score_per_class and not self.whole) + first * self.single
        self.w, self.g = (letter + self.index for letter in ("wg" if self.single else "𝐰𝐠"))
        bold, plain = ("𝐡", "h") if isinstance(model, Network) else input_symbols(model)
        self.x = plain + first if self.single else bold
        self.l1, self.l2 = ("λ₁", "λ₂") if self.penalty.l1 and self.penalty.l2 else ("λ", "λ")
        # Plain descent shows L2 as weight decay. The others see it as part of the gradient.
        self.decays = bool(self.penalty.l2) and self.method in ("gd", "sgd")

    def formulas(self) -> list[str]:
        memory = {"adam": [ADAM_MEMORY], "newton": ["𝐇 = ∂𝐠/∂𝐰"]}.get(self.method, [])
        penalty = [self._penalty_formula()] if self.penalty.active else []
        return [*penalty, self._gradient_formula(), *memory, self._update_formula()]

    def _penalty_formula(self) -> str:
        w = "𝐖" if self.model.one_score_per_class or isinstance(self.model, Network) else "𝐰"
        parts = [(self.penalty.l1, f"{self.l1}‖{w}‖₁"), (self.penalty.l2, f"½{self.l2}‖{w}‖²")]
        formula = "λR = " + " + ".join(part for strength, part in parts if strength)
        return f"{formula},  {SOFT_THRESHOLD}" if self.penalty.l1 else formula

    def _gradient_formula(self) -> str:
        model = self.model
        slope = LOSS_FORMULAS[model.loss][1].format_map(score_symbols(model))
        if self.whole and model.one_score_per_class:
            slope = "(𝐲 − 𝐭) ⊗"
        term = f"{'r ' * rescales(model)}{slope} {self.x}"
        mean = f"Σ {term} / {self._count_symbol}" if model.batch_size > 1 else term
        pull = f" + {self.l2}{self.w}" if self.penalty.l2 and not self.decays else ""
        return f"{self.g} = {mean}{pull}"

    def _update_formula(self) -> str:
        w, g = self.w, self.g
        if self.method == "adam" and self.penalty.l1:
            return f"{w} ← soft({w} − a {ADAM_MEAN}, a{self.l1}),  a = α/{ADAM_SPREAD}"
        moved = {
            "adam": f"{w} − α {ADAM_MEAN}/{ADAM_SPREAD}",
            "momentum": f"{w} − α {g} + {MOMENTUM} Δ{w}",
            "newton": f"{w} − α 𝐇⁻¹{g}",
        }.get(self.method, f"{f'(1 − α{self.l2}) ' * self.decays}{w} − α {g}")
        return f"{w} ← soft({moved}, α{self.l1})" if self.penalty.l1 else f"{w} ← {moved}"

    @property
    def _count_symbol(self) -> str:
        return "B" if self.model.batches else "N"

    def numbers(self, example: Example, state: State) -> list[list[Term]]:
        model, move = self.model, example.move
        assert move.gradient is not None
        at: int | slice = slice(None) if self.whole else example.span
        if self.single:
            at = example.span.start + self.column
        before, after, gradient = move.before[at], state.weights[at], move.gradient[at]
        if self.penalty.l2 and not self.decays:
            gradient = gradient + self.penalty.decay(move.before)[at]
        digits = part_digits(model.rate * gradient, before, after)
        slope = [setting(self._count_symbol, model.batch_size)] * (model.batch_size > 1)
        slope.append(found("g" + self.index, gradient, digits))
        rate, update = [setting("α", model.rate)], change("w" + self.index, before, after)
        rows = [[*rate, *slope], update]
        if self.method == "momentum":
            rows[0].append(given("Δw" + self.index, before - move.memory[0][at], digits))
        elif self.method == "adam":
            (mean, square, count), (old_mean, old_square, _) = state.memory, move.memory
            means = change("m", old_mean[at], mean[at]) + change("v", old_square[at], square[at])
            constants = [*rate, setting("ε", ADAM_EPSILON), setting("n", count[0])]
            rows = [[*constants, *slope], means, update]
        elif self.method == "newton":
            assert move.hessian is not None
            direction = (before - after) / move.rate
            corner = move.hessian[:MOST_ENTRIES]
            exact = product_digits(corner, direction, gradient)
            rows = [
                [*slope, given("H⁻¹g", direction, [max(d, exact) for d in digits])],
                [given("H", dusted(move.hessian), exact)],
                [given("α", move.rate), *update],
            ]
        return [self._penalty_numbers(move.before), *rows] if self.penalty.active else rows

    def _penalty_numbers(self, weights: Floats) -> list[Term]:
        strengths = [(self.l1, self.penalty.l1), (self.l2, self.penalty.l2)]
        terms = [setting(name, strength) for name, strength in strengths if strength]
        spared = [] if self.penalty.covers.all() else [Term("w₀ exempt")]
        return [*terms, *spared, found("λR", self.penalty.value(weights))]
