"""Dialogs for a rule, a review, and what counts as personal."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QWidget

from deskhand.common.personal import KINDS
from deskhand.protocol.guardrails import Personal, Review, Rule
from deskhand.protocol.models import ModelInfo
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.dialogs import Form
from deskhand_desktop.ui.layouts import form
from deskhand_desktop.ui.widgets import Label, choice, code_area, field, text_area

STAGES = {"input": "Your messages", "results": "Passages and tool results", "output": "Answers"}
ACTIONS = {
    "redact": "Redact",
    "mask": "Mask with dots",
    "hash": "Replace with a hash",
    "block": "Block",
    "log": "Only log",
}


class _Checks(QWidget):
    def __init__(self, options: Mapping[str, object], chosen: Collection[str]) -> None:
        super().__init__()
        self.boxes, grid = {name: QCheckBox(tr(str(title))) for name, title in options.items()}, QGridLayout(self)
        grid.setContentsMargins(0, 4, 0, 4)
        for at, (name, box) in enumerate(self.boxes.items()):
            box.setChecked(name in chosen)
            grid.addWidget(box, at // 3, at % 3)

    def chosen(self) -> tuple[Any, ...]:
        return tuple(name for name, box in self.boxes.items() if box.isChecked())


class _Lists:
    def __init__(self, words: Sequence[str], patterns: Sequence[str]) -> None:
        self.words, self.patterns = (
            text_area("\n".join(words), tr("One a line")),
            code_area("\n".join(patterns), lines=3),
        )
        self.words.setFixedHeight(90)
        self.patterns.setPlaceholderText(tr("Regular expressions, one a line"))
        self.rows = ((tr("Words"), self.words), (tr("Patterns"), self.patterns))

    def values(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        words = re.split(r"[\n\t，、；]", self.words.toPlainText())  # a Latin comma may be part of a name
        return tuple(filter(None, map(str.strip, words))), tuple(
            filter(None, map(str.strip, self.patterns.toPlainText().split("\n")))
        )


class PersonalEditor(Form):
    def __init__(self, parent: QWidget, own: Personal) -> None:
        self.kinds, self.lists = _Checks(KINDS, KINDS.keys() - own.skipped), _Lists(own.words, own.patterns)
        note = Label(tr("List the people, clients and places that a cloud model should not see."), "muted")
        super().__init__(parent, tr("What is personal"), self.kinds, note, form(*self.lists.rows), action=tr("Save"))

    def value(self) -> Personal:
        return Personal(tuple(kind for kind in KINDS if kind not in self.kinds.chosen()), *self.lists.values())


class RuleEditor(Form):
    def __init__(self, parent: QWidget, rule: Rule) -> None:
        self._enabled, self.name = rule.enabled, field(rule.name, tr("Name"))
        self.action = choice(((tr(title), name) for name, title in ACTIONS.items()), rule.action)
        self.stages, self.kinds, self.lists = (
            _Checks(STAGES, rule.stages),
            _Checks(KINDS, rule.kinds),
            _Lists(rule.words, rule.patterns),
        )
        rows = ((tr("Name"), self.name), (tr("Action"), self.action), (tr("In"), self.stages), (tr("Find"), self.kinds))
        super().__init__(parent, tr("Rule"), form(*rows, *self.lists.rows), action=tr("Save"))

    def value(self) -> Rule:
        words, patterns = self.lists.values()
        return Rule(
            self.name.text().strip(),
            self.action.currentData(),
            self.stages.chosen(),
            self.kinds.chosen(),
            words,
            patterns,
            self._enabled,
        )


class ReviewEditor(Form):
    def __init__(self, parent: QWidget, review: Review, models: Sequence[ModelInfo]) -> None:
        self._enabled, self.name = review.enabled, field(review.name, tr("Name"))
        self.policy = text_area(review.policy, tr("What to block, and what to allow"))
        self.stage = choice(((tr(STAGES[name]), name) for name in ("output", "input")), review.stage)
        self.model = model_choice(models, tr("The model that answers"), review.model)
        rows = (
            (tr("Name"), self.name),
            (tr("Policy"), self.policy),
            (tr("Checks"), self.stage),
            (tr("Reviewer"), self.model),
        )
        note = Label(tr("Nothing is shown before the verdict. If the reviewer fails, the text is held back."), "muted")
        super().__init__(parent, tr("Review"), form(*rows), note, action=tr("Save"))

    def value(self) -> Review:
        return Review(
            self.name.text().strip(),
            self.policy.toPlainText().strip(),
            self.stage.currentData(),
            self.model.currentData(),
            self._enabled,
        )


def model_choice(models: Sequence[ModelInfo], unset: str, current: str | None) -> QComboBox:
    titles = {
        model.id: f"{model.name} · {model.provider}" + ("" if model.local else tr(" · cloud")) for model in models
    }
    titles = ({current: current} if current else {}) | titles
    return choice([(unset, None), *((title, key) for key, title in titles.items())], current)
