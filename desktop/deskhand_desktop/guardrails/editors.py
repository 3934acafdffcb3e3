"""Dialogs for a rule, a review, and what counts as personal."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Generic, TypeVar

from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QWidget

from deskhand.common.personal import KINDS
from deskhand.protocol.guardrails import Action, Personal, Review, Rule
from deskhand.protocol.models import ModelInfo
from deskhand.protocol.records import Stage
from deskhand_desktop.translation import tr, translatable, translated
from deskhand_desktop.ui.dialogs import Form
from deskhand_desktop.ui.layouts import form
from deskhand_desktop.ui.theme import GAP
from deskhand_desktop.ui.widgets import Label, choice, code_area, field, text_area

Key = TypeVar("Key")

STAGES: dict[Stage, str] = {
    "input": translatable("Your messages"),
    "results": translatable("Passages and tool results"),
    "output": translatable("Answers"),
}
ACTIONS: dict[Action, str] = {
    "redact": translatable("Redact"),
    "mask": translatable("Mask with dots"),
    "hash": translatable("Replace with a hash"),
    "block": translatable("Block"),
    "log": translatable("Only log"),
}
CHECK_BOX_COLUMNS = 3
_WORD_SEPARATORS = re.compile(r"[\n\t，、；]")  # a Latin comma may be part of a name


class _CheckBoxes(QWidget, Generic[Key]):
    def __init__(self, titles: Mapping[Key, str], checked: Collection[Key]) -> None:
        super().__init__()
        self.boxes = {key: QCheckBox(title) for key, title in titles.items()}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 4, 0, 4)
        grid.setHorizontalSpacing(2 * GAP)
        for index, (key, box) in enumerate(self.boxes.items()):
            box.setChecked(key in checked)
            grid.addWidget(box, index // CHECK_BOX_COLUMNS, index % CHECK_BOX_COLUMNS)

    def checked(self) -> tuple[Key, ...]:
        return tuple(key for key, box in self.boxes.items() if box.isChecked())


def _kind_boxes(checked: Collection[str]) -> _CheckBoxes[str]:
    return _CheckBoxes({kind: translated(title) for kind, title in KINDS.items()}, checked)


class _WordsAndPatterns:
    def __init__(self, words: Sequence[str], patterns: Sequence[str]) -> None:
        self.words = text_area("\n".join(words), tr("One a line"), lines=4)
        self.patterns = code_area("\n".join(patterns), lines=3)
        self.patterns.setPlaceholderText(tr("Regular expressions, one a line"))
        self.rows = ((tr("Words"), self.words), (tr("Patterns"), self.patterns))

    def typed_words(self) -> tuple[str, ...]:
        return _without_blanks(_WORD_SEPARATORS.split(self.words.toPlainText()))

    def typed_patterns(self) -> tuple[str, ...]:
        return _without_blanks(self.patterns.toPlainText().split("\n"))


def _without_blanks(entries: Iterable[str]) -> tuple[str, ...]:
    return tuple(entry.strip() for entry in entries if entry.strip())


class PersonalEditor(Form):
    def __init__(self, parent: QWidget, personal: Personal) -> None:
        self.kinds = _kind_boxes(KINDS.keys() - personal.skipped)
        self.lists = _WordsAndPatterns(personal.words, personal.patterns)
        note = Label(tr("List the people, clients and places that a cloud model should not see."), "muted")
        super().__init__(parent, tr("What is personal"), self.kinds, note, form(*self.lists.rows), action=tr("Save"))

    def value(self) -> Personal:
        return Personal(
            skipped=tuple(kind for kind in KINDS if kind not in self.kinds.checked()),
            words=self.lists.typed_words(),
            patterns=self.lists.typed_patterns(),
        )


class RuleEditor(Form):
    def __init__(self, parent: QWidget, rule: Rule) -> None:
        self._enabled = rule.enabled
        self.name = field(rule.name, tr("Name"))
        self.action = choice([(tr(title), action) for action, title in ACTIONS.items()], rule.action)
        self.stages = _CheckBoxes({stage: tr(title) for stage, title in STAGES.items()}, rule.stages)
        self.kinds = _kind_boxes(rule.kinds)
        self.lists = _WordsAndPatterns(rule.words, rule.patterns)
        fields = form(
            (tr("Name"), self.name),
            (tr("Action"), self.action),
            (tr("In"), self.stages),
            (tr("Find"), self.kinds),
            *self.lists.rows,
        )
        super().__init__(parent, tr("Rule"), fields, action=tr("Save"))

    def value(self) -> Rule:
        return Rule(
            name=self.name.text().strip(),
            action=self.action.currentData(),
            stages=self.stages.checked(),
            kinds=self.kinds.checked(),
            words=self.lists.typed_words(),
            patterns=self.lists.typed_patterns(),
            enabled=self._enabled,
        )


class ReviewEditor(Form):
    def __init__(self, parent: QWidget, review: Review, models: Sequence[ModelInfo]) -> None:
        self._enabled = review.enabled
        self.name = field(review.name, tr("Name"))
        self.policy = text_area(review.policy, tr("What to block, and what to allow"))
        self.stage = choice([(tr(STAGES["output"]), "output"), (tr(STAGES["input"]), "input")], review.stage)
        self.model = model_choice(models, review.model, unset_title=tr("The model that answers"))
        fields = form(
            (tr("Name"), self.name),
            (tr("Policy"), self.policy),
            (tr("Checks"), self.stage),
            (tr("Reviewer"), self.model),
        )
        note = Label(tr("Nothing is shown before the verdict. If the reviewer fails, the text is held back."), "muted")
        super().__init__(parent, tr("Review"), fields, note, action=tr("Save"))

    def value(self) -> Review:
        return Review(
            name=self.name.text().strip(),
            policy=self.policy.toPlainText().strip(),
            stage=self.stage.currentData(),
            model=self.model.currentData(),
            enabled=self._enabled,
        )


def model_choice(models: Sequence[ModelInfo], current: str | None, *, unset_title: str) -> QComboBox:
    titles: dict[str | None, str] = {None: unset_title}
    if current:
        titles[current] = current  # so that it stays chosen while it is not available
    for model in models:
        titles[model.id] = f"{model.name} · {model.provider}"
        if not model.local:
            titles[model.id] += tr(" · cloud")
    return choice([(title, model_id) for model_id, title in titles.items()], current)
