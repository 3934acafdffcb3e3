"""The chat page: a view of one ChatController."""

import re
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QFileDialog, QStackedWidget, QWidget

from deskhand.protocol import chat
from deskhand.protocol.base import Text
from deskhand_desktop.chat.composer import Composer, Editor
from deskhand_desktop.chat.controller import ChatController, ImageConsent
from deskhand_desktop.chat.pickers import Pickers
from deskhand_desktop.chat.scope_picker import ScopePicker
from deskhand_desktop.chat.servers import SlashCommands, pick_resource
from deskhand_desktop.chat.transcript import TranscriptView
from deskhand_desktop.chat.turn import TurnView
from deskhand_desktop.chat.welcome import Welcome
from deskhand_desktop.library.state import LibraryState
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import centred, column, row
from deskhand_desktop.ui.theme import GAP
from deskhand_desktop.ui.widgets import Button, Label, OneLine

_NOT_IN_FILE_NAMES = re.compile(r'[\\/:*?"<>|.]+')


class ChatPage(QWidget):
    def __init__(self, link: Link, state: LibraryState, add_folder: Callable[[], object]) -> None:
        super().__init__()
        self._link = link
        self.controller = ChatController(link, partial(ask_image_consent, self))
        self.pickers = Pickers(link, self.controller, state)
        self.slash = SlashCommands(link)
        editor = Editor()
        self.scope_picker = ScopePicker(link, editor, lambda: self.pickers.used_collections)
        self.composer = Composer(
            editor,
            left=[self.pickers.agent, self.pickers.collections],
            right=[self.pickers.model, self.pickers.badge],
            above=[self.slash, self.scope_picker],
        )
        self.transcript = TranscriptView(partial(TurnView, link, self.controller))
        self.welcome = Welcome(link, add_folder)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.welcome)
        self._stack.addWidget(self.transcript)
        self._title = OneLine(look="heading")
        self._export = Button(symbol="export", look="flat", tip=tr("Export"), on=self.export_open)
        instruct = Button(symbol="sliders", look="flat", tip=tr("Instructions for this chat"))
        instruct.clicked.connect(lambda: link.spawn(self._edit_instructions()))
        header = row(self._title, instruct, self._export, gap=2, margins=(3 * GAP, 12, 2 * GAP, GAP), grow=self._title)
        bottom = centred(self.composer, margins=(3 * GAP, 0, 3 * GAP, 2 * GAP))
        self.setLayout(column(header, self._stack, bottom, gap=0, grow=self._stack))
        self.setFocusProxy(self.composer.editor)

        self._follow_controller()
        self._follow_user()
        state.changed.connect(self._refresh)
        self._refresh()

    def export_open(self) -> None:
        if self.controller.conversation:
            self._link.spawn(self.export(self.controller.conversation))
        else:
            self._link.told.emit(tr("This chat has no messages yet."))

    async def export(self, conversation: chat.Conversation) -> None:
        name = _NOT_IN_FILE_NAMES.sub(" ", conversation.title).strip() or "Conversation"
        filters = tr("Markdown (*.md);;JSON with every branch (*.json)")
        for path in await dialogs.pick(self, tr("Export"), QFileDialog.FileMode.AnyFile, filters, f"{name}.md"):
            await self._link.call(chat.ExportConversation(conversation.id, path))
            self._link.told.emit(tr("Exported to {}.").format(path))

    def _follow_controller(self) -> None:
        self.controller.loaded.connect(self._show_transcript)
        self.controller.turn_changed.connect(self.transcript.update_turn)
        self.controller.streamed.connect(self.transcript.stream)
        self.controller.state_changed.connect(self._refresh)
        self.controller.unsent_replaced.connect(self.composer.present)

    def _follow_user(self) -> None:
        link = self._link
        composer = self.composer
        composer.changed.connect(self.controller.set_unsent)
        composer.submitted.connect(self._submit)
        composer.stopped.connect(self.controller.stop)
        composer.edit_cancelled.connect(self.controller.cancel_edit)
        composer.attach_wanted.connect(lambda: link.spawn(self._attach_files()))
        composer.resource_wanted.connect(lambda: link.spawn(self._attach_resource()))
        composer.editor.pasted_image.connect(lambda png: link.spawn(self._attach_pasted(png)))
        composer.editor.paged.connect(self.transcript.page)
        composer.editor.textChanged.connect(lambda: self.slash.follow(composer.text))
        composer.scope_wanted.connect(self.scope_picker.begin)
        self.scope_picker.picked.connect(composer.limit_to)
        self.slash.expanded.connect(composer.set_text)
        self.transcript.earlier_wanted.connect(lambda: link.spawn(self._load_earlier(), replacing=self.transcript))

    def _show_transcript(self, transcript: chat.Transcript | None) -> None:
        self._link.cancel(self.transcript)
        if transcript:
            self.transcript.present(transcript)
        else:
            self.transcript.clear()
        self.composer.editor.setFocus()

    def _refresh(self) -> None:
        controller = self.controller
        has_turns = bool(self.transcript.views)
        self._title.setText(self._title_text())
        self._export.setEnabled(has_turns)
        self._stack.setCurrentWidget(self.transcript if has_turns else self.welcome)
        self.composer.set_running(controller.running)
        self.composer.set_editing(controller.editing is not None)
        self.welcome.present(
            needs_model=controller.models is not None and controller.model is None,
            files=sum(status.files - status.failed for status in self.pickers.used_collections),
            temporary=controller.temporary,
        )

    def _title_text(self) -> str:
        if self.controller.temporary:
            return tr("Temporary chat · not saved")
        conversation = self.controller.conversation
        return conversation.title if conversation and conversation.title else tr("New chat")

    def _submit(self) -> None:
        if self.slash.matches:
            self.slash.take(self.slash.matches[0])
        else:
            self._link.spawn(self.controller.send())

    async def _load_earlier(self) -> None:
        first_shown = self.transcript.views[0].turn
        self.transcript.prepend(await self.controller.turns_before(first_shown))

    async def _attach_files(self) -> None:
        self.composer.attach(await dialogs.pick_files(self, tr("Attach files to this chat")))

    async def _attach_pasted(self, png: bytes) -> None:
        path = await self._link.call(chat.KeepPastedImage(png))
        self.composer.attach([path])

    async def _attach_resource(self) -> None:
        if resource := await pick_resource(self, self._link):
            self.composer.attach_resource(resource)

    async def _edit_instructions(self) -> None:
        setup = self.controller.setup
        explanation = tr("They add to your instructions in Settings.")
        text = await dialogs.ask_text(self, tr("Instructions for this chat"), explanation, setup.instructions)
        if text is not None:
            self.controller.change_setup(replace(setup, instructions=text))


async def ask_image_consent(parent: QWidget, warning: Text) -> ImageConsent:
    title = tr("Send the images to the cloud?")
    dialog = dialogs.Form(parent, title, Label(translated(warning)), action=tr("Send the images"), look="danger")
    dialog.add_alternative(tr("Send only their text"))
    if not await dialog.run():
        return "cancel"
    return "send_text" if dialog.result() == dialog.ALTERNATIVE else "send_images"
