"""The Guardrails page: masking, rules, reviews and what to do when a model fails, with a box to try them in."""

from functools import partial
from typing import TypeVar

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QWidget

from deskhand.common.personal import KINDS, MASKING
from deskhand.protocol.base import Value
from deskhand.protocol.guardrails import ListReviews, Personal, Review, Rule, SaveGuardrails, TryGuardrails
from deskhand.protocol.models import ListModels, ModelInfo
from deskhand.protocol.settings import ChangeSettings, GetSettings, Settings, SettingsChanged
from deskhand_desktop.guardrails.editors import ACTIONS, STAGES, PersonalEditor, ReviewEditor, RuleEditor, model_choice
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.layouts import card, form, panel, row
from deskhand_desktop.ui.tabs import Section, entry
from deskhand_desktop.ui.widgets import Button, Label, Number, choice, text_area
from deskhand_desktop.wording import count

Guard = TypeVar("Guard", bound=Rule | Review)

SHOWN_DETAIL = 300  # characters
SHOWN_TRIAL = 2000  # characters
SHOWN_WORDS = 10
SHOWN_PATTERNS = 3
MAX_RETRIES = 10


class _Overview(Value):
    settings: Settings
    reviews: tuple[Review, ...]  # the user's, and those that ship with Deskhand
    models: tuple[ModelInfo, ...]


class GuardrailsPage(Section[_Overview]):
    def __init__(self, link: Link) -> None:
        self.trial = text_area(placeholder=tr("Type or paste text to see what the guardrails do with it"), lines=3)
        self.stage = choice([(tr(title), stage) for stage, title in STAGES.items()], name=tr("Try it as"))
        self.result = Label(selectable=True)
        self.result.hide()
        review = Button(tr("Run the reviews too"), on=lambda: link.spawn(self._try(with_reviews=True), replacing=self))
        box = card(row(Label(tr("Try it"), "heading"), None, self.stage, review), self.trial, self.result)
        super().__init__(link, SettingsChanged, above=(Label(tr("Guardrails"), "title"), box))
        self.trial.textChanged.connect(self._try_rules)
        self.stage.currentIndexChanged.connect(self._try_rules)
        link.on(SettingsChanged, self._try_rules)

    async def fetch(self) -> _Overview:
        settings = await self.link.call(GetSettings())
        reviews = await self.link.call(ListReviews())
        available = await self.link.call(ListModels())
        return _Overview(settings, reviews, available.models)

    def build(self, value: _Overview) -> list[QWidget]:
        return [self._masking(value.settings), *self._rules(value), *self._reviews(value), self._failures(value)]

    def _masking(self, settings: Settings) -> QWidget:
        personal = settings.personal
        switch = QCheckBox(tr("Mask personal details for cloud models"))
        switch.setChecked(settings.mask_cloud)
        switch.toggled.connect(lambda checked: self._change_setting("mask_cloud", checked))
        edit = Button(tr("What is personal…"), on=lambda: self.link.spawn(self._edit_personal(personal)))
        words = count(len(personal.words), "word")
        patterns = count(len(personal.patterns), "pattern")
        lists = tr("Your lists have {} and {}.").format(words, patterns)
        return card(row(switch, None, edit), Label(f"{translated(MASKING)} {lists}", "muted"))

    def _rules(self, overview: _Overview) -> list[QWidget]:
        add = Button(tr("Add a rule…"), "plus", on=partial(self._edit, overview, Rule(name="")))
        widgets: list[QWidget] = [panel(row(Label(tr("Rules"), "heading"), None, add))]
        for rule in overview.settings.rules:
            widgets.append(self._entry(overview, rule, title=rule.name, detail=_rule_text(rule), removable=True))
        if not overview.settings.rules:
            hint = tr("A rule redacts, masks, hashes, blocks or logs what it finds, for local models too.")
            widgets.append(Label(hint, "muted"))
        return widgets

    def _reviews(self, overview: _Overview) -> list[QWidget]:
        blank = Review(name="", policy="", enabled=True)
        add = Button(tr("Add a review…"), "plus", on=partial(self._edit, overview, blank))
        widgets: list[QWidget] = [panel(row(Label(tr("Reviews by a model"), "heading", wrap=False), None, add))]
        for review in overview.reviews:
            title, policy = _review_texts(review)
            detail = f"{tr(STAGES[review.stage])}: {policy}"
            removable = review in overview.settings.reviews
            widgets.append(self._entry(overview, review, title=title, detail=detail, removable=removable))
        return widgets

    def _entry(self, overview: _Overview, guard: Rule | Review, *, title: str, detail: str, removable: bool) -> QWidget:
        def save(changed: Rule | Review | None) -> None:
            self.link.do(_save_command(overview.settings, guard, changed))

        switch = QCheckBox()
        switch.setAccessibleName(tr("Use {}").format(title))
        switch.setChecked(guard.enabled)
        switch.toggled.connect(lambda checked: save(replace(guard, enabled=checked)))
        edit = partial(self._edit, overview, guard)
        buttons = [Button(symbol="pencil-simple", look="flat", tip=tr("Edit {}").format(title), on=edit)]
        if removable:
            remove = partial(save, None)
            buttons.append(Button(symbol="trash", look="flat", tip=tr("Remove {}").format(title), on=remove))
        return entry(title, detail[:SHOWN_DETAIL], *buttons, lead=switch)

    def _failures(self, overview: _Overview) -> QWidget:
        retries = Number(overview.settings.retries, least=0, most=MAX_RETRIES)
        retries.valueChanged.connect(lambda times: self._change_setting("retries", times))
        fallback = model_choice(overview.models, overview.settings.fallback_model, unset_title=tr("None"))
        fallback.currentIndexChanged.connect(lambda: self._change_setting("fallback_model", fallback.currentData()))
        fields = form((tr("Retries"), retries), (tr("Fallback model"), fallback))
        note = tr(
            "A cloud fallback also stands in for local models. It is masked, and gets nothing that is local-only."
        )
        return card(Label(tr("When a model fails"), "heading"), fields, Label(note, "muted"))

    def _change_setting(self, name: str, value: object) -> None:
        self.link.do(ChangeSettings({name: value}))

    def _edit(self, overview: _Overview, guard: Rule | Review) -> None:
        editor = RuleEditor(self, guard) if isinstance(guard, Rule) else ReviewEditor(self, guard, overview.models)
        self.link.spawn(editor.run(lambda: self.link.call(_save_command(overview.settings, guard, editor.value()))))

    async def _edit_personal(self, personal: Personal) -> None:
        editor = PersonalEditor(self, personal)
        await editor.run(lambda: self.link.call(SaveGuardrails(personal=editor.value())))

    def _try_rules(self, *_: object) -> None:
        self.link.spawn(self._try(with_reviews=False), replacing=self)

    async def _try(self, *, with_reviews: bool) -> None:
        text = self.trial.toPlainText()
        if not text.strip():
            self.result.say("")
            return
        if with_reviews:
            self.result.say(tr("Reviewing…"))
        trial = await self.link.call(TryGuardrails(text, self.stage.currentData(), with_reviews=with_reviews))
        if trial.text is None:
            lines = [tr("Blocked.")]
        else:
            lines = [
                tr("After the rules: {}").format(trial.text[:SHOWN_TRIAL]),
                tr("A cloud model gets: {}").format(trial.to_cloud[:SHOWN_TRIAL]),
            ]
        lines += [translated(note) for note in trial.notes]
        self.result.say("\n".join(lines), "danger" if trial.text is None else "")


def _save_command(settings: Settings, old: Rule | Review, new: Rule | Review | None) -> SaveGuardrails:
    if isinstance(old, Rule):
        assert not isinstance(new, Review)
        return SaveGuardrails(rules=_replaced(settings.rules, old, new))
    assert not isinstance(new, Rule)
    return SaveGuardrails(reviews=_replaced(settings.reviews, old, new))


def _replaced(guards: tuple[Guard, ...], old: Guard, new: Guard | None) -> tuple[Guard, ...]:
    """With `new` in the place of `old`, or at the end if that is not among them. None removes `old`."""
    replacement = (new,) if new else ()
    position = guards.index(old) if old in guards else len(guards)
    return (*guards[:position], *replacement, *guards[position + 1 :])


def _review_texts(review: Review) -> tuple[str, str]:
    """Its name and its policy, translated if both are still those that it shipped with.

    Who owns it does not tell, since switching a shipped review on saves a copy as the user's.
    """
    name = tr(review.name)
    policy = tr(review.policy)
    if name == review.name or policy == review.policy:
        return review.name, review.policy
    return name, policy


def _rule_text(rule: Rule) -> str:
    stages = ", ".join(tr(STAGES[stage]) for stage in rule.stages)
    kinds = [translated(KINDS[kind]) for kind in rule.kinds]
    targets = ", ".join([*kinds, *rule.words[:SHOWN_WORDS], *rule.patterns[:SHOWN_PATTERNS]])
    return f"{tr(ACTIONS[rule.action])} · {stages} · {targets}"
