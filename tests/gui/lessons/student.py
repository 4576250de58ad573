"""Goes through a lesson in the real window, and holds its words to account."""

import re
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from explorer.data.dataset import Role
from explorer.engine.pictures.figures import Ending, Figures
from explorer.engine.result import result, run_to
from explorer.gui.player import FLAT_OUT

NUMERAL = re.compile(r"([0-9]+(?:,[0-9]{3})*)(?:\.([0-9]+))?(%?)")
IN_FORMULAS = (0, 1, 2)


def fit(scene, **settings):
    """What another run, which the text only mentions, would come to."""
    spelled = {key.replace("_", "-"): value for key, value in settings.items()}
    return result(run_to(replace(scene.configured(spelled), step=None)))


def rounds_to(value, numeral):
    whole, decimals, percent = numeral
    quoted = float(f"{whole.replace(',', '')}.{decimals}0")
    is_a_count = quoted < 10 and not (decimals or percent)
    slack = 1e-9 if is_a_count else 0.5001 * 10 ** -len(decimals)
    return abs(abs(value) * (100 if percent else 1) - quoted) <= slack


def numbers_set_up(scene):
    values = [scene.settings[setting] for setting in scene.settings.applicable()]
    numbers = [value for value in values if isinstance(value, int | float)]
    return [*numbers, *scene.data.split, *(scene.start or ()), len(scene.data)]


class Student:
    def __init__(self, driver, source):
        self.driver, self.lessons = driver, driver.window.lessons
        self.panel = self.lessons.panel
        driver.window.player.set_speed(FLAT_OUT)
        self.lessons.open(source)
        self._arrive()

    def _arrive(self):
        self.driver.settle()
        self.at_first = self.figures
        assert not self.lessons.explained, "the step was done before the student did anything"
        asked, cards = self.step.scene, self.driver.window.cards[1:]
        for tab, card in zip((asked.upper, asked.lower), cards, strict=True):
            assert tab in (None, card.view.key)

    @property
    def step(self):
        return self.lessons.steps[self.lessons.index].step

    @property
    def scene(self):
        return self.driver.scene

    @property
    def figures(self):
        return self.driver.frame.get(Figures)

    @property
    def training(self):
        return self.figures.metrics[Role.TRAIN]

    @property
    def validation(self):
        return self.figures.metrics[Role.VALIDATION]

    @property
    def cost(self):
        return self.figures.cost

    @property
    def status(self):
        return self.driver.frame.get(Ending).status

    @property
    def now(self):
        return self.driver.frame.standings[0]

    @property
    def weights(self):
        return self.now.state.weights

    @property
    def path(self):
        return np.array([record.state.weights for record in self.now.records()])

    @property
    def pins(self):
        return self.driver.frame.standings[1:]

    def predict(self, x):
        return self.now.model.predict(self.now.state, np.array(x, float))

    def wrong(self):
        return np.flatnonzero(self.predict(self.scene.data.x) != self.scene.data.labels).tolist()

    def says(self, name):
        assert name in " ".join(self.step.text.split()), f"the step does not name “{name}”"

    @contextmanager
    def acting(self):
        yield self.driver
        self.driver.settle()
        assert self.panel.verdict.isVisible(), "the lesson did not notice"
        assert self.panel.explanation.isVisible()

    def find(self, key):
        """A control that the text names, as the window does, and that needs no scrolling."""
        control = self.driver.window.recipe.control(key)
        self.says(control.name)
        assert control.visibleRegion().boundingRect() == control.rect()

    def set(self, key, value):
        self.find(key)
        with self.acting():
            self.driver.set(key, value)
        if picker := getattr(self.driver.window.recipe.control(key), "picker", None):
            self.says(picker.currentText())

    def choose_model(self, name):
        with self.acting():
            self.driver.choose_model(name)
        self.says(self.scene.kind.title)

    def switch_on(self, title):
        self.says(f"“{title}”")
        toggles = [t for card in self.driver.window.cards for t in card.toggles.buttons]
        with self.acting():
            self.driver.toggle(next(toggle.overlay for toggle in toggles if toggle.title == title))

    def play(self):
        self.says("Play")
        with self.acting():
            self.driver.tap(self.driver.window.transport.play)

    def step_forward(self):
        button = self.driver.window.transport.buttons["forward"]
        self.says(button.accessibleName())
        with self.acting():
            self.driver.tap(button)

    def answer(self, words):
        choice = next(c for c in self.panel.choices if c.accessibleName() == words)
        self.driver.tap(choice)
        self.driver.settle()
        assert choice.property("mark") == "right" and self.panel.explanation.isVisible()

    def go_on(self, *measured):
        """Each of these must be quoted, and each number quoted be one of them or a setting."""
        step, before, after = self.lessons.steps[self.lessons.index]
        assert self.lessons.explained
        right = step.choices[step.answer - 1] if step.choices else ""
        numerals = NUMERAL.findall(f"{step.text} {right} {step.explain}")
        unquoted = [v for v in measured if not any(rounds_to(v, n) for n in numerals)]
        given = {*IN_FORMULAS, *numbers_set_up(before), *numbers_set_up(after)}
        given = np.abs(list(given))
        unfounded = [
            numeral
            for numeral in numerals
            if not any(rounds_to(value, numeral) for value in measured)
            and (numeral[2] or float(f"{numeral[0].replace(',', '')}.{numeral[1]}0") not in given)
        ]
        assert not (unquoted or unfounded), f"{step.title}: measured {unquoted}, says {unfounded}"
        self.driver.tap(self.panel.next)
        if self.lessons.steps:
            self._arrive()
