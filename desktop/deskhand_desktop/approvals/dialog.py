"""The approval dialog. Nothing that is merely typed at it can approve."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QKeyEvent, QSyntaxHighlighter
from PySide6.QtWidgets import QWidget

from deskhand.protocol.base import DeskhandError
from deskhand.protocol.calls import Approval, Decide
from deskhand.protocol.records import Decision
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.dialogs import Form
from deskhand_desktop.ui.layouts import Item, column, panel
from deskhand_desktop.ui.schema_form import SchemaForm
from deskhand_desktop.ui.theme import GAP, tokens
from deskhand_desktop.ui.widgets import Button, Label, choice, code_area, text_area
from deskhand_desktop.wording import UNKNOWN_CALL, arguments_text, visible

ARMED_AFTER_MILLISECONDS = 600  # a click that was meant for the window underneath has landed by then


class _DiffColours(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        if text[:1] in ("+", "-"):
            self.setFormat(
                0, len(text.encode("utf-16-le")) // 2, QColor(tokens().good if text[0] == "+" else tokens().danger)
            )


class ApprovalDialog(Form):
    def __init__(self, parent: QWidget, link: Link, approval: Approval) -> None:
        self._link, self.approval = link, approval
        held, unknown = approval.held, approval.state == "unknown"
        self._decision: Decision = "approve"
        self.text, self.editor = text_area(), SchemaForm(held.schema, approval.call.arguments)
        self.text.setFixedHeight(90)
        scopes = [(tr("Ask again next time"), "")]
        scopes += [(tr("Always allow for {}").format(visible(held.target)), "target")] * bool(held.target)
        scopes += [(tr("Always allow this tool, unless the chat holds untrusted text"), "tool")]
        self.remember = choice(scopes, name=tr("Remember"))
        self._details = panel(column(*self._describe()))
        who = approval.call.requested.agent or "Deskhand"
        title = tr(
            "{} has a question" if approval.is_question else "Did this run?" if unknown else "{} asks to do this"
        ).format(who)
        summary = Label(visible(translated(approval.call.requested.summary, nested=False)), selectable=True)
        summary.setMinimumWidth(1)
        super().__init__(
            parent, title, summary, self._details, self.editor, self.text, self.remember, action="", look=""
        )
        self.setMinimumWidth(640)
        self.cancel.present(tr("Later"))
        self._permitted = ("approve", "reject") if unknown else held.decisions
        labels = {"reject": "Don't run again" if unknown else "Reject…", "edit": "Edit…", "respond": "Respond…"}
        self._others = {
            name: Button(tr(label), on=partial(self.choose, name))
            for name, label in labels.items()
            if name in self._permitted
        }
        self._back = Button(tr("Back"), "arrow-left", "flat", on=partial(self.choose, "approve"))
        for position, button in enumerate((*self._others.values(), self._back)):
            self.buttons.insertWidget(position, button)
        self.choose("respond" if approval.is_question else "approve")
        self.ok.setEnabled(False)
        QTimer.singleShot(ARMED_AFTER_MILLISECONDS, self, lambda: self.ok.setEnabled(True))

    def choose(self, decision: Decision) -> None:
        self._decision, unknown, question = decision, self.approval.state == "unknown", self.approval.is_question
        actions = {
            "approve": "Run again" if unknown else "Approve",
            "edit": "Approve as edited",
            "reject": "Reject",
            "respond": "Send",
        }
        self.ok.present(tr(actions[decision]))
        self.ok.restyle("danger" if decision == "reject" else "primary")
        self.ok.setVisible(decision in self._permitted)
        self._details.setVisible(decision != "edit" and not question)
        self.editor.setVisible(decision == "edit")
        self.text.setVisible(decision in ("reject", "respond"))
        hint = "Your answer" if question else "What the model gets instead of the tool's result"
        self.text.setPlaceholderText(tr("A reason for the model (optional)" if decision == "reject" else hint))
        self.text.setAccessibleName(self.text.placeholderText())
        self.remember.setVisible(decision == "approve" and self.approval.held.grantable and not unknown)
        for name, button in self._others.items():
            button.setVisible(decision == "approve" or (question and name != decision))
        self._back.setVisible(decision != "approve" and not question)
        # On the dialog itself, where a space or an Enter does nothing.
        (self.text if self.text.isVisibleTo(self) else self).setFocus()
        self.adjustSize()

    async def decide(self) -> None:
        remember: Any = self.remember.currentData() if self.remember.isVisibleTo(self) else ""
        edited = self.editor.values() if self._decision == "edit" else None
        if self._decision not in self._permitted:
            raise DeskhandError("input", tr("The tool's policy does not permit that."))
        again = self.approval.state == "unknown"
        await self._link.call(
            Decide(self.approval.id, self._decision, self.text.toPlainText(), edited, remember, again)
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def _describe(self) -> list[Item]:
        call, held = self.approval.call, self.approval.held
        diff = held.diff * (call.edited is None)
        parts: list[Item] = []
        # A file tool's summary and diff say it all; anything else shows every argument.
        if (text := arguments_text(call.arguments)) and not (diff and held.target):
            parts.append(code_area(text, read_only=True))
        if diff:
            parts.append(view := code_area(visible(diff), read_only=True))
            _DiffColours(view.document())
        notes = [
            tr("“{}” has text from {}, not from you.").format(name, translated(source, nested=False))
            for name, source in held.borrowed.items()
        ]
        notes += [tr(UNKNOWN_CALL)] * (self.approval.state == "unknown")
        if notes:
            parts.append(panel(column(*(Label(note) for note in notes), gap=4, margins=GAP + 2), "problem"))
        return [*parts, *(Label(translated(warning), "muted") for warning in held.warnings)]
