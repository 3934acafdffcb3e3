"""The Guardrails page: masking, rules, reviews and what to do when a model fails, with a box to try them in."""

from collections.abc import Sequence
from functools import partial
from typing import TypeVar

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QWidget

from deskhand.common.personal import KINDS, MASKING
from deskhand.protocol.base import Value
from deskhand.protocol.guardrails import ListReviews, Personal, Review, Rule, SaveGuardrails, TryGuardrails
from deskhand.protocol.models import ListModels, ModelInfo
from deskhand.protocol.settings import ChangeSettings, GetSettings, Settings, SettingsChanged
from deskhand_desktop.guardrails import editors
from deskhand_desktop.guardrails.editors import ACTIONS, STAGES
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.layouts import card, form, panel, row
from deskhand_desktop.ui.tabs import Section, entry
from deskhand_desktop.ui.widgets import Button, Label, Number, choice, text_area
from deskhand_desktop.wording import count

Unit = TypeVar("Unit", Rule, Review)


class _Shown(Value):
    settings: Settings
    reviews: tuple[Review, ...]
    models: tuple[ModelInfo, ...]


class GuardrailsPage(Section[_Shown]):
    def __init__(self, link: Link) -> None:
        self.trial = text_area(placeholder=tr("Type or paste text to see what the guardrails do with it"))
        self.trial.setFixedHeight(70)
        self.stage, self.result = (
            choice(((tr(title), name) for name, title in STAGES.items()), name=tr("Try it as")),
            Label(selectable=True),
        )
        self.result.hide()
        review = Button(tr("Run the reviews too"), on=lambda: link.spawn(self._try(True), replacing=self))
        box = card(row(Label(tr("Try it"), "heading"), None, self.stage, review), self.trial, self.result)
        super().__init__(link, SettingsChanged, above=(Label(tr("Guardrails"), "title"), box))
        for signal in (self.trial.textChanged, self.stage.currentIndexChanged):
            signal.connect(self._try_rules)
        link.on(SettingsChanged, self._try_rules)

    async def fetch(self) -> _Shown:
        call = self.link.call
        return _Shown(await call(GetSettings()), await call(ListReviews()), (await call(ListModels())).models)

    def build(self, value: _Shown) -> list[QWidget]:
        settings, link = value.settings, self.link
        add_rule = Button(tr("Add a rule…"), "plus", on=lambda: link.spawn(self._edit(value, Rule(""))))
        add_review = Button(
            tr("Add a review…"), "plus", on=lambda: link.spawn(self._edit(value, Review("", "", enabled=True)))
        )
        rules = [self._unit(value, rule, _rule_text(rule)) for rule in settings.rules]
        reviews = [
            self._unit(value, one, f"{tr(STAGES[one.stage])}: {translated(one.policy)}") for one in value.reviews
        ]
        return [
            self._masking(settings),
            panel(row(Label(tr("Rules"), "heading"), None, add_rule)),
            *(
                rules
                or [
                    Label(
                        tr("A rule redacts, masks, hashes, blocks or logs what it finds, for local models too."),
                        "muted",
                    )
                ]
            ),
            panel(row(Label(tr("Reviews by a model"), "heading", wrap=False), None, add_review)),
            *reviews,
            self._failures(value),
        ]

    def _masking(self, settings: Settings) -> QWidget:
        own, switch = settings.personal, QCheckBox(tr("Mask personal details for cloud models"))
        switch.setChecked(settings.mask_cloud)
        switch.toggled.connect(lambda on: self.link.do(ChangeSettings({"mask_cloud": on})))
        edit = Button(tr("What is personal…"), on=lambda: self.link.spawn(self._edit_personal(own)))
        lists = tr("Your lists have {} and {}.").format(
            count(len(own.words), "word"), count(len(own.patterns), "pattern")
        )
        return card(row(switch, None, edit), Label(f"{translated(MASKING)} {lists}", "muted"))

    def _unit(self, shown: _Shown, unit: Unit, detail: str) -> QWidget:
        link, switch = self.link, QCheckBox()
        switch.setAccessibleName(tr("Use {}").format(unit.name))
        switch.setChecked(unit.enabled)
        switch.toggled.connect(lambda on: link.do(_saving(shown.settings, unit, replace(unit, enabled=on))))
        buttons = [
            Button(
                symbol="pencil-simple",
                look="flat",
                tip=tr("Edit {}").format(unit.name),
                on=lambda: link.spawn(self._edit(shown, unit)),
            )
        ]
        if unit in (*shown.settings.rules, *shown.settings.reviews):
            remove = partial(link.do, _saving(shown.settings, unit, None))
            buttons.append(Button(symbol="trash", look="flat", tip=tr("Remove {}").format(unit.name), on=remove))
        return entry(translated(unit.name), detail[:300], *buttons, lead=switch)

    def _failures(self, shown: _Shown) -> QWidget:
        retries = Number(shown.settings.retries, 0, 10)
        fallback = editors.model_choice(shown.models, tr("None"), shown.settings.fallback_model)
        retries.valueChanged.connect(lambda times: self.link.do(ChangeSettings({"retries": times})))
        fallback.currentIndexChanged.connect(
            lambda: self.link.do(ChangeSettings({"fallback_model": fallback.currentData()}))
        )
        note = Label(
            tr("A cloud fallback also stands in for local models. It is masked, and gets nothing that is local-only."),
            "muted",
        )
        return card(
            Label(tr("When a model fails"), "heading"),
            form((tr("Retries"), retries), (tr("Fallback model"), fallback)),
            note,
        )

    async def _edit(self, shown: _Shown, unit: Unit) -> None:
        editor = (
            editors.RuleEditor(self, unit) if isinstance(unit, Rule) else editors.ReviewEditor(self, unit, shown.models)
        )
        await editor.run(lambda: self.link.call(_saving(shown.settings, unit, editor.value())))

    async def _edit_personal(self, own: Personal) -> None:
        editor = editors.PersonalEditor(self, own)
        await editor.run(lambda: self.link.call(SaveGuardrails(personal=editor.value())))

    def _try_rules(self, *_: object) -> None:
        self.link.spawn(self._try(False), replacing=self)

    async def _try(self, with_reviews: bool) -> None:
        if not (text := self.trial.toPlainText()).strip():
            return self.result.say("")
        if with_reviews:
            self.result.say(tr("Reviewing…"))
        trial = await self.link.call(TryGuardrails(text, self.stage.currentData(), with_reviews))
        lines = [tr("Blocked.")] if trial.text is None else [tr("After the rules: {}").format(trial.text[:2000])]
        lines += [tr("A cloud model gets: {}").format(trial.to_cloud[:2000])] * (trial.text is not None)
        self.result.say("\n".join([*lines, *map(translated, trial.notes)]), "danger" if trial.text is None else "")


def _saving(settings: Settings, old: Rule | Review, new: Rule | Review | None) -> SaveGuardrails:
    def swapped(units: Sequence[Unit], put: Unit | None) -> tuple[Unit, ...]:
        changed = [put if unit == old else unit for unit in units] + [put] * (old not in units)
        return tuple(unit for unit in changed if unit)

    if isinstance(old, Rule):
        return SaveGuardrails(rules=swapped(settings.rules, new if isinstance(new, Rule) else None))
    return SaveGuardrails(reviews=swapped(settings.reviews, new if isinstance(new, Review) else None))


def _rule_text(rule: Rule) -> str:
    found = ", ".join([*(translated(KINDS[kind]) for kind in rule.kinds), *rule.words[:10], *rule.patterns[:3]])
    return f"{tr(ACTIONS[rule.action])} · {', '.join(tr(STAGES[stage]) for stage in rule.stages)} · {found}"
