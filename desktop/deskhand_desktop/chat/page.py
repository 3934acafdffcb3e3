"""The chat page: one conversation at a time."""

import asyncio
import re
import time
from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QStackedWidget, QWidget

from deskhand.protocol import chat
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.calls import CallProgress
from deskhand.protocol.chat import ChatSetup, Conversation, Draft, Turn
from deskhand.protocol.records import Resource
from deskhand_desktop.chat import markdown
from deskhand_desktop.chat.composer import Composer
from deskhand_desktop.chat.pickers import Pickers
from deskhand_desktop.chat.servers import SlashCommands, pick_resource
from deskhand_desktop.chat.transcript import Transcript
from deskhand_desktop.chat.turn import TurnView
from deskhand_desktop.chat.welcome import Welcome
from deskhand_desktop.library.state import LibraryState
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import centred, column, row
from deskhand_desktop.ui.theme import GAP
from deskhand_desktop.ui.widgets import Button, Label, OneLine

FIRST_TURNS, EARLIER_TURNS = 5, 8
WARM_SECONDS = 120

Typed = tuple[str, tuple[str, ...], tuple[Resource, ...]]


class ChatPage(QWidget):
    opened = Signal(object)  # the id of the conversation in view, or None
    settled = Signal(object)  # a turn that was asked here has ended by itself, or waits for a decision

    def __init__(self, link: Link, state: LibraryState, add_folder: Callable[[], object]) -> None:
        super().__init__()
        self._link = link
        self.conversation: Conversation | None = None  # None until the first message
        self._temporary, self._sending, self._warmed = False, False, -float(WARM_SECONDS)
        self._awaited: set[str] = set()
        self._unsent: dict[str | None, Typed] = {}
        self._editing: tuple[Turn, Typed] | None = None  # with what was in the composer before
        self.pickers = Pickers(link, state)
        self.slash = SlashCommands(link, lambda text: self.composer.fill(text, *self.composer.content[1:]))
        pickers = self.pickers
        self.composer: Composer = Composer(
            [pickers.agent, pickers.collections], [pickers.model, pickers.badge], self.slash
        )
        self.transcript, self.welcome = Transcript(self._build), Welcome(link, add_folder)
        self._title, self._stack = OneLine(look="heading"), QStackedWidget()
        self._stack.addWidget(self.welcome)
        self._stack.addWidget(self.transcript)
        instruct = Button(symbol="sliders", look="flat", tip=tr("Instructions for this chat"))
        self._export = Button(symbol="export", look="flat", tip=tr("Export"))
        header = row(self._title, instruct, self._export, gap=2, margins=(3 * GAP, 12, 2 * GAP, GAP), grow=self._title)
        bottom = centred(self.composer, (3 * GAP, 0, 3 * GAP, 2 * GAP))
        self.setLayout(column(header, self._stack, bottom, gap=0, grow=self._stack))

        instruct.clicked.connect(lambda: link.spawn(self._instruct()))
        self._export.clicked.connect(self.export_open)
        self.setFocusProxy(self.composer.editor)
        self.composer.editor.paged.connect(self.transcript.page)
        self.composer.submitted.connect(lambda: link.spawn(self._submit()))
        self.composer.stopped.connect(lambda: self.conversation and link.do(chat.Stop(self.conversation.id)))
        self.composer.edit_cancelled.connect(self._end_edit)
        self.composer.attach_wanted.connect(lambda: link.spawn(self._attach()))
        self.composer.editor.textChanged.connect(self._warm_up)
        self.composer.editor.pasted_image.connect(lambda png: link.spawn(self._attach_pasted(png)))
        self.composer.resource_wanted.connect(lambda: link.spawn(self._attach_resource()))
        self.composer.editor.textChanged.connect(lambda: self.slash.follow(self.composer.text))
        self.transcript.earlier_wanted.connect(lambda: link.spawn(self._load_earlier(), replacing=self.transcript))
        self.pickers.changed.connect(self._save_setup)
        self.pickers.loaded.connect(self._refresh)
        link.on(chat.TurnChanged, self._turn_changed)
        link.on(chat.Streamed, self._stream)
        link.on(chat.Working, self._stream)
        link.on(chat.MemberStreamed, self._stream)
        link.on(CallProgress, self._stream)
        self._refresh()

    def start_new(self, temporary: bool = False, agent: str | None = None) -> None:
        self._link.cancel(self)
        self._show(None, ChatSetup(collections=self.pickers.setup.collections, agent=agent))
        self._temporary = temporary
        self.transcript.present((), False, None)
        self._refresh()

    def open(self, conversation: str) -> None:
        self._link.spawn(self._load(conversation), replacing=self)

    async def take_over(self, other: "ChatPage") -> None:
        """Its conversation, and all that was typed and not sent."""
        other._end_edit()
        self.pickers.present(other.pickers.setup)
        if other.conversation:
            await self._load(other.conversation.id)
        self._unsent, self._awaited, self._temporary = other._unsent, other._awaited, other._temporary
        self.composer.fill(*other.composer.content)

    def export_open(self) -> None:
        if self.conversation:
            self._link.spawn(self.export(self.conversation))
        else:
            self._link.told.emit(tr("This chat has no messages yet."))

    def retitle(self, conversation: Conversation) -> None:
        if self.conversation and self.conversation.id == conversation.id:
            self.conversation = replace(self.conversation, title=conversation.title)
            self._refresh()

    async def export(self, conversation: Conversation) -> None:
        name = re.sub(r'[\\/:*?"<>|.]+', " ", conversation.title).strip() or "Conversation"
        filters = tr("Markdown (*.md);;JSON with every branch (*.json)")
        for path in await dialogs.pick(self, tr("Export"), QFileDialog.FileMode.AnyFile, filters, f"{name}.md"):
            await self._link.call(chat.ExportConversation(conversation.id, path))
            self._link.told.emit(tr("Exported to {}.").format(path))

    async def _load(self, conversation: str) -> None:
        found = await self._link.call(chat.OpenConversation(conversation, limit=FIRST_TURNS))
        self._show(found.conversation, found.conversation.setup)
        self.transcript.present(found.turns, found.more, found.draft)
        self._refresh()

    def _show(self, conversation: Conversation | None, setup: ChatSetup) -> None:
        self._end_edit()
        self._link.cancel(self.transcript)
        old, new = (found.id if found else None for found in (self.conversation, conversation))
        if old != new:
            if old and self._temporary:
                self._link.do(chat.DeleteConversation(old))
            else:
                self._unsent[old] = self.composer.content
            self.composer.fill(*self._unsent.pop(new, ("", (), ())))
        self.conversation, self._temporary = conversation, bool(conversation and conversation.temporary)
        self._warmed = -WARM_SECONDS
        self.pickers.present(setup)
        self.composer.editor.setFocus()
        self.opened.emit(new)

    def _refresh(self) -> None:
        views, pickers = self.transcript.views, self.pickers
        title = self.conversation.title if self.conversation else ""
        self._title.setText(tr("Temporary chat · not saved") if self._temporary else title or tr("New chat"))
        self._export.setEnabled(bool(views))
        self._stack.setCurrentWidget(self.transcript if views else self.welcome)
        self.composer.set_running(bool(views and views[-1].running))
        needs_model = bool(pickers.overview and not pickers.current)
        self.welcome.present(needs_model, sum(status.files - status.failed for status in pickers.used), self._temporary)

    def _build(self, turn: Turn, draft: Draft | None) -> TurnView:
        view = TurnView(self._link, turn, draft)
        view.retry_wanted.connect(self._retry)
        view.edit_wanted.connect(self._edit)
        view.version_wanted.connect(lambda version: self._link.spawn(self._show_version(turn.conversation, version)))
        return view

    async def _submit(self) -> None:
        if self.slash.matches:
            return self.slash.take(self.slash.matches[0])
        text = self.composer.text
        if text.strip() and await self._send(self.composer.content, self._editing[0] if self._editing else None):
            # Cleared only now that it is stored, and without losing what was typed since.
            self.composer.fill(self.composer.text.removeprefix(text), ())
            self._end_edit()

    async def _send(self, typed: Typed, replaces: Turn | None) -> bool:
        if self._sending:
            return False
        self._sending = True
        try:
            # The model is pinned, so that a new default never sends an old conversation somewhere else.
            if not self.pickers.setup.model and (model := self.pickers.current):
                self.pickers.present(replace(self.pickers.setup, model=model.id))
            if not self.conversation:
                self.conversation = await self._link.call(chat.NewConversation(self.pickers.setup, self._temporary))
                self.opened.emit(self.conversation.id)
            conversation = self.conversation.id
            await self._link.call(chat.SetUpConversation(conversation, self.pickers.setup))
            if replaces:
                await self._link.call(chat.Stop(conversation))
            self._awaited.add(conversation)
            if not await self._deliver(
                chat.Send(conversation, typed[0], typed[1], replaces.id if replaces else None, typed[2])
            ):
                return False
        except DeskhandError as error:
            self._link.failed.emit(error.problem)
            return False
        finally:
            self._sending = False
        return bool(self.conversation and self.conversation.id == conversation)

    async def _deliver(self, send: chat.Send) -> bool:
        try:
            return bool(await self._link.call(send))
        except DeskhandError as error:
            if error.problem.kind != "consent":
                raise
            title, cause = tr("Send the images to the cloud?"), Label(translated(error.problem.cause))
        dialog, only_text = dialogs.Form(self, title, cause, action=tr("Send the images"), look="danger"), 2
        dialog.buttons.insertWidget(0, Button(tr("Send only their text"), on=lambda: dialog.done(only_text)))
        if not await dialog.run():
            return False
        decided = replace(send, images_to_cloud=dialog.result() != only_text)
        return bool(await self._link.call(decided))

    async def _attach_pasted(self, png: bytes) -> None:
        self.composer.attach([await self._link.call(chat.KeepPastedImage(png))])

    def _retry(self, turn: Turn) -> None:
        self._link.spawn(self._send(_typed(turn), turn))

    def _edit(self, turn: Turn) -> None:
        self._editing = (turn, self._editing[1] if self._editing else self.composer.content)
        self.composer.fill(*_typed(turn))
        self.composer.editing.show()
        self.composer.editor.setFocus()

    def _end_edit(self) -> None:
        if self._editing:
            self.composer.fill(*self._editing[1])
            self.composer.editing.hide()
            self._editing = None

    def _turn_changed(self, event: chat.TurnChanged) -> None:
        turn, views = event.turn, self.transcript.views
        if turn.conversation in self._awaited and not event.draft and (turn.waiting or turn.ended):
            if turn.ended:
                self._awaited.remove(turn.conversation)
            if not (turn.ended and turn.ended.outcome == "stopped"):
                self.settled.emit(turn)
        if not (self.conversation and turn.conversation == self.conversation.id):
            return
        draft = event.draft
        if shown := next((view for view in views if view.turn.id == turn.id), None):
            shown.present(turn, draft)
        elif draft:
            replaced = next((at for at, view in enumerate(views) if view.turn.id in turn.versions), len(views))
            self.transcript.remove(views[replaced:])
            self.transcript.add(turn, draft)
        self._refresh()

    def _stream(self, event: chat.Streamed | chat.Working | chat.MemberStreamed | CallProgress) -> None:
        if self.conversation and event.conversation == self.conversation.id and self.transcript.views:
            self.transcript.views[-1].stream(event)

    async def _load_earlier(self) -> None:
        first = self.transcript.views[0].turn
        found = await self._link.call(chat.OpenConversation(first.conversation, first.id, EARLIER_TURNS))
        self.transcript.prepend(found.turns, found.more)

    async def _show_version(self, conversation: str, turn: int) -> None:
        await self._link.call(chat.ShowVersion(conversation, turn))
        self.open(conversation)

    async def _attach(self) -> None:
        self.composer.attach(await dialogs.pick_files(self, tr("Attach files to this chat")))

    async def _attach_resource(self) -> None:
        if resource := await pick_resource(self, self._link):
            self.composer.set_resources([*self.composer.resources, resource])

    async def _instruct(self) -> None:
        title, setup = tr("Instructions for this chat"), self.pickers.setup
        text = await dialogs.ask_text(self, title, tr("They add to your instructions in Settings."), setup.instructions)
        if text is not None:
            self.pickers.present(replace(setup, instructions=text))
            self._save_setup()

    def _save_setup(self) -> None:
        self._warmed = -WARM_SECONDS
        self._refresh()
        if self.conversation:
            self._link.do(chat.SetUpConversation(self.conversation.id, self.pickers.setup))

    def _warm_up(self) -> None:
        """While the question is typed, the index loads and the model reads what comes before it."""
        if self.composer.text and time.monotonic() - self._warmed > WARM_SECONDS:
            self._warmed = time.monotonic()
            self._link.spawn(asyncio.to_thread(markdown.warm_up))
            self._link.do(chat.WarmUp(self.pickers.setup, self.conversation.id if self.conversation else None))


def _typed(turn: Turn) -> Typed:
    return turn.question.text, turn.question.attachments, turn.question.resources
