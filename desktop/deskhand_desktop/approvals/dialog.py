"""The approval dialog. Nothing that is merely typed at it can approve."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QKeyEvent, QSyntaxHighlighter
from PySide6.QtWidgets import QWidget

from deskhand.protocol.calls import Approval
from deskhand.protocol.records import Decision
from deskhand_desktop.chat.controller import ChatController, permitted_decisions
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.dialogs import Form
from deskhand_desktop.ui.layouts import column, panel
from deskhand_desktop.ui.schema_form import SchemaForm
from deskhand_desktop.ui.theme import GAP, tokens
from deskhand_desktop.ui.widgets import Button, Label, choice, code_area, text_area
from deskhand_desktop.wording import UNKNOWN_CALL, arguments_text, visible

ARMED_AFTER_MILLISECONDS = 600  # a click that was meant for the window underneath has landed by then
WIDTH = 640


class _DiffColours(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        if text.startswith(("+", "-")):
            colour = tokens().good if text.startswith("+") else tokens().danger
            self.setFormat(0, self.currentBlock().length(), QColor(colour))


class ApprovalDialog(Form):
    def __init__(self, parent: QWidget, controller: ChatController, approval: Approval) -> None:
        self._controller = controller
        self.approval = approval
        self._may_have_run = approval.state == "unknown"
        self._permitted = permitted_decisions(approval)
        self._decision: Decision = "approve"
        summary = Label(visible(translated(approval.call.requested.summary)), selectable=True)
        summary.setMinimumWidth(1)  # a long path must not widen the dialog
        self._details = panel(column(*self._describe_call()))
        self.editor = SchemaForm(approval.held.schema, approval.call.arguments)
        self.text = text_area(lines=4)
        self.remember = choice(self._grant_options(), name=tr("Remember"))
        parts = (summary, self._details, self.editor, self.text, self.remember)
        super().__init__(parent, self._title(), *parts, action="", look="")
        self.widen(WIDTH)
        self.cancel.present(tr("Later"))
        self._other_decisions = self._other_decision_buttons()
        self._back = Button(tr("Back"), "arrow-left", "flat", on=partial(self.choose, "approve"))
        for position, button in enumerate((*self._other_decisions.values(), self._back)):
            self.buttons.insertWidget(position, button)
        self.choose("respond" if approval.is_question else "approve")
        self.ok.setEnabled(False)
        QTimer.singleShot(ARMED_AFTER_MILLISECONDS, self, lambda: self.ok.setEnabled(True))

    def choose(self, decision: Decision) -> None:
        """Shows the fields and the buttons for a decision, without making it."""
        self._decision = decision
        is_question = self.approval.is_question
        self.ok.present(self._action_title())
        self.ok.restyle("danger" if decision == "reject" else "primary")
        self.ok.setVisible(decision in self._permitted)
        self._details.setVisible(decision != "edit" and not is_question)
        self.editor.setVisible(decision == "edit")
        self.text.setVisible(decision in ("reject", "respond"))
        self.text.setPlaceholderText(self._text_hint())
        self.text.setAccessibleName(self._text_hint())
        self.remember.setVisible(decision == "approve" and self.approval.held.grantable and not self._may_have_run)
        for other, button in self._other_decisions.items():
            button.setVisible(decision == "approve" or (is_question and other != decision))
        self._back.setVisible(decision != "approve" and not is_question)
        if self.text.isVisibleTo(self):
            self.text.setFocus()
        else:
            self.setFocus()  # on the dialog itself, where a space or an Enter does nothing
        self.adjustSize()

    async def decide(self) -> None:
        await self._controller.decide(
            self.approval,
            self._decision,
            text=self.text.toPlainText(),
            arguments=self.editor.values() if self._decision == "edit" else None,
            remember=self.remember.currentData() if self.remember.isVisibleTo(self) else "",
        )

    def close_as_decided(self) -> None:
        """For when the call no longer waits. While its own decision is under way, the dialog will close by itself."""
        if self.ok.isEnabled():
            self.accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def _title(self) -> str:
        agent = self.approval.call.requested.agent or "Deskhand"
        if self.approval.is_question:
            return tr("{} has a question").format(agent)
        if self._may_have_run:
            return tr("Did this run?")
        return tr("{} asks to do this").format(agent)

    def _action_title(self) -> str:
        match self._decision:
            case "approve":
                return tr("Run again") if self._may_have_run else tr("Approve")
            case "edit":
                return tr("Approve as edited")
            case "reject":
                return tr("Reject")
            case "respond":
                return tr("Send")

    def _text_hint(self) -> str:
        if self._decision == "reject":
            return tr("A reason for the model (optional)")
        if self.approval.is_question:
            return tr("Your answer")
        return tr("What the model gets instead of the tool's result")

    def _grant_options(self) -> list[tuple[str, str]]:
        options = [(tr("Ask again next time"), "")]
        if target := self.approval.held.target:
            options.append((tr("Always allow for {}").format(visible(target)), "target"))
        options.append((tr("Always allow this tool, unless the chat holds untrusted text"), "tool"))
        return options

    def _other_decision_buttons(self) -> dict[Decision, Button]:
        titles: dict[Decision, str] = {
            "reject": tr("Don't run again") if self._may_have_run else tr("Reject…"),
            "edit": tr("Edit…"),
            "respond": tr("Respond…"),
        }
        return {
            decision: Button(title, on=partial(self.choose, decision))
            for decision, title in titles.items()
            if decision in self._permitted
        }

    def _describe_call(self) -> list[QWidget]:
        call = self.approval.call
        held = self.approval.held
        arguments = arguments_text(call.arguments)
        diff = held.diff if call.edited is None else ""
        parts: list[QWidget] = []
        # A file tool's summary and diff say it all; anything else shows every argument.
        if arguments and not (diff and held.target):
            parts.append(code_area(arguments, read_only=True))
        if diff:
            diff_view = code_area(visible(diff), read_only=True)
            _DiffColours(diff_view.document())
            parts.append(diff_view)
        alerts = [
            Label(tr("“{}” has text from {}, not from you.").format(argument, translated(source)))
            for argument, source in held.borrowed.items()
        ]
        if self._may_have_run:
            alerts.append(Label(tr(UNKNOWN_CALL)))
        if alerts:
            parts.append(panel(column(*alerts, gap=4, margins=GAP + 2), "problem"))
        parts += [Label(translated(warning), "muted") for warning in held.warnings]
        return parts
