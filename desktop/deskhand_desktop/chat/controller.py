"""The state of the conversation in one window, and all that the user can do with it. It has no widgets.

A view calls its methods and follows its signals. Several controllers can share an engine, and a conversation.
"""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from typing import Literal

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from deskhand.protocol import chat
from deskhand.protocol.base import DeskhandError, Text, Value
from deskhand.protocol.calls import Approval, CallProgress, Decide
from deskhand.protocol.chat import ChatSetup, Conversation, Transcript, Turn
from deskhand.protocol.models import ListModels, ModelInfo, ModelOverview, ModelsChanged
from deskhand.protocol.records import Approach, Arguments, Decision, Resource
from deskhand_desktop.chat import markdown
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr

FIRST_TURNS = 5  # loaded when a conversation is opened
EARLIER_TURNS = 8  # loaded at a time after that
WARM_SECONDS = 120  # for which a warm-up is taken to last
MODEL_RELOAD_SECONDS = 0.2

StreamEvent = chat.Streamed | chat.Working | chat.MemberStreamed | CallProgress
ImageConsent = Literal["send_images", "send_text", "cancel"]


class Question(Value):
    """What the user sends."""

    text: str = ""
    attachments: tuple[str, ...] = ()
    resources: tuple[Resource, ...] = ()
    scope: tuple[str, ...] = ()  # the files and folders that it is limited to


class ChatController(QObject):
    opened = Signal(object)  # the id of the conversation, or None for a new chat
    loaded = Signal(object)  # the Transcript that replaces all turns, or None for a new chat
    turn_changed = Signal(object)  # a TurnChanged of this conversation
    streamed = Signal(object)  # a StreamEvent of this conversation
    state_changed = Signal()  # the title, the setup, the models, `running` or `editing`
    unsent_replaced = Signal(object)  # the Question that the view must now show in place of what was typed
    settled = Signal(object)  # a Turn that was asked here has ended by itself, or waits for a decision

    def __init__(self, link: Link, ask_image_consent: Callable[[Text], Awaitable[ImageConsent]]) -> None:
        """`ask_image_consent` shows the user the engine's warning, before images first go to a cloud model."""
        super().__init__()
        self._link = link
        self._ask_image_consent = ask_image_consent
        self.conversation: Conversation | None = None  # None until the first message
        self.setup = ChatSetup()
        self.temporary = False
        self.models: ModelOverview | None = None  # None until they have been listed
        self.last_turn: Turn | None = None
        self.running = False
        self.unsent = Question()
        self.editing: Turn | None = None
        self._unsent_before_edit = Question()
        self._unsent_elsewhere: dict[str | None, Question] = {}  # by conversation; None is the new chat
        self._awaited: set[str] = set()  # the conversations with a turn that was asked here and has not ended
        self._sending = False
        self._warm_until = -math.inf

        self.reload_models = link.throttled(self._load_models, MODEL_RELOAD_SECONDS)
        link.on(ModelsChanged, self.reload_models)
        link.on(chat.TurnChanged, self._follow_turn)
        link.on(chat.Streamed, self._follow_stream)
        link.on(chat.Working, self._follow_stream)
        link.on(chat.MemberStreamed, self._follow_stream)
        link.on(CallProgress, self._follow_stream)
        self.reload_models()

    @property
    def conversation_id(self) -> str | None:
        return self.conversation.id if self.conversation else None

    @property
    def model(self) -> ModelInfo | None:
        """The model that would answer, if it is available."""
        if not self.models:
            return None
        if not self.setup.model:
            return self.models.default
        available = {model.id: model for model in self.models.models}
        return available.get(self.setup.model)

    # Choosing and setting up the conversation

    def start_new(self, *, temporary: bool = False, agent: str | None = None) -> None:
        self._link.cancel(self)
        self._leave_for(None)
        self.conversation = None
        self.setup = ChatSetup(collections=self.setup.collections, agent=agent)
        self.temporary = temporary
        self.last_turn = None
        self.running = False
        self._announce_opening(None)

    def open(self, conversation_id: str) -> asyncio.Task[None]:
        """Loads it in the background. Opening another one meanwhile cancels that."""
        return self._link.spawn(self._load(conversation_id), replacing=self)

    async def take_over(self, other: "ChatController") -> None:
        """Carries on with another controller's conversation, and all that was typed there and not sent."""
        other.cancel_edit()
        self.setup = other.setup
        if other.conversation:
            await self._load(other.conversation.id)
        self.temporary = other.temporary
        self._unsent_elsewhere = other._unsent_elsewhere
        self._awaited = other._awaited
        self._replace_unsent(other.unsent)
        self.state_changed.emit()

    async def turns_before(self, turn: Turn) -> Transcript:
        return await self._link.call(chat.OpenConversation(turn.conversation, before=turn.id, limit=EARLIER_TURNS))

    async def show_version(self, turn: Turn, version: int) -> None:
        """Switches to the branch of one of the turn's `versions`."""
        await self._link.call(chat.ShowVersion(turn.conversation, version))
        self.open(turn.conversation)

    def follow_title(self, listed: Conversation) -> None:
        if self.conversation and self.conversation.id == listed.id:
            self.conversation = replace(self.conversation, title=listed.title)
            self.state_changed.emit()

    def change_setup(self, setup: ChatSetup) -> None:
        self.setup = setup
        self._warm_until = -math.inf
        self.state_changed.emit()
        if self.conversation:
            self._link.do(chat.SetUpConversation(self.conversation.id, setup))

    def use_collection(self, collection: str, *, use: bool) -> None:
        collections = [other for other in self.setup.collections if other != collection]
        if use:
            collections.append(collection)
        self.change_setup(replace(self.setup, collections=tuple(collections)))

    # Asking

    def set_unsent(self, question: Question) -> None:
        """The view reports each change to what is typed and attached."""
        is_typing = bool(question.text) and question.text != self.unsent.text
        self.unsent = question
        if is_typing:
            self._warm_up()

    async def send(self) -> None:
        """Sends `unsent`, and clears it once it is stored. After a failure or a refusal, it stays."""
        question = self.unsent
        if not question.text.strip():
            return
        if await self._ask(question, replaces=self.editing):
            typed_since = self.unsent.text.removeprefix(question.text)
            self._replace_unsent(Question(typed_since))
            self.cancel_edit()

    async def retry(self, turn: Turn) -> None:
        await self._ask(_question_of(turn), replaces=turn, approach=turn.question.approach)

    async def ask_again(self, turn: Turn, approach: Approach) -> None:
        """Takes up an offer under an answer. Reading the rest is a new turn; the others make a new version."""
        replaces = None if approach == "rest" else turn
        await self._ask(_question_of(turn), replaces=replaces, approach=approach)

    def start_edit(self, turn: Turn) -> None:
        """Puts the turn's question in `unsent`. The next `send` makes a new version of the turn."""
        if not self.editing:
            self._unsent_before_edit = self.unsent
        self.editing = turn
        self._replace_unsent(_question_of(turn))
        self.state_changed.emit()

    def cancel_edit(self) -> None:
        if self.editing:
            self.editing = None
            self._replace_unsent(self._unsent_before_edit)
            self.state_changed.emit()

    # While it is answered

    def stop(self) -> None:
        if self.conversation:
            self._link.do(chat.Stop(self.conversation.id))

    def resume(self) -> None:
        """Carries on with a turn that was interrupted."""
        if self.conversation:
            self._link.do(chat.Resume(self.conversation.id))

    async def decide(
        self,
        approval: Approval,
        decision: Decision,
        *,
        text: str = "",
        arguments: Arguments | None = None,
        remember: Literal["", "target", "tool"] = "",
    ) -> None:
        """Decides on a call that waits, which carries its turn on."""
        if decision not in permitted_decisions(approval):
            raise DeskhandError("input", tr("The tool's policy does not permit that."))
        again = approval.state == "unknown"
        await self._link.call(
            Decide(approval.id, decision, text=text, arguments=arguments, remember=remember, again=again)
        )

    async def _load_models(self) -> None:
        self.models = await self._link.call(ListModels())
        self.state_changed.emit()

    async def _load(self, conversation_id: str) -> None:
        transcript = await self._link.call(chat.OpenConversation(conversation_id, limit=FIRST_TURNS))
        self._leave_for(conversation_id)
        self.conversation = transcript.conversation
        self.setup = transcript.conversation.setup
        self.temporary = transcript.conversation.temporary
        self.last_turn = transcript.turns[-1] if transcript.turns else None
        self.running = transcript.draft is not None
        self._announce_opening(transcript)

    def _leave_for(self, next_id: str | None) -> None:
        """Puts aside what was typed, and takes up what was typed in the next one. A temporary chat is deleted."""
        self.cancel_edit()
        self._warm_until = -math.inf
        if next_id == self.conversation_id:
            return
        if self.conversation and self.temporary:
            self._link.do(chat.DeleteConversation(self.conversation.id))
        else:
            self._unsent_elsewhere[self.conversation_id] = self.unsent
        self._replace_unsent(self._unsent_elsewhere.pop(next_id, Question()))

    def _announce_opening(self, transcript: Transcript | None) -> None:
        self.opened.emit(self.conversation_id)
        self.loaded.emit(transcript)
        self.state_changed.emit()

    def _replace_unsent(self, question: Question) -> None:
        self.unsent = question
        self.unsent_replaced.emit(question)

    def _warm_up(self) -> None:
        """While the question is typed, the index loads and the model reads what comes before it."""
        if time.monotonic() < self._warm_until:
            return
        self._warm_until = time.monotonic() + WARM_SECONDS
        self._link.spawn(asyncio.to_thread(markdown.warm_up))
        self._link.do(chat.WarmUp(self.setup, self.conversation_id))

    async def _ask(self, question: Question, *, replaces: Turn | None, approach: Approach = "usual") -> bool:
        """Returns whether the question was stored, in the conversation that is still the open one."""
        if self._sending:
            return False
        self._sending = True
        try:
            conversation_id = await self._prepare_conversation()
            if replaces:
                await self._link.call(chat.Stop(conversation_id))
            self._awaited.add(conversation_id)
            command = chat.Send(
                conversation_id,
                question.text,
                attachments=question.attachments,
                resources=question.resources,
                replaces=replaces.id if replaces else None,
                scope=question.scope,
                approach=approach,
            )
            is_stored = await self._send_with_consent(command)
        except DeskhandError as error:
            self._link.failed.emit(error.problem)
            return False
        finally:
            self._sending = False
        return is_stored and conversation_id == self.conversation_id

    async def _prepare_conversation(self) -> str:
        """Creates it if it is new, stores its setup, and returns its id."""
        if not self.models:
            await self._load_models()
        # The model is pinned, so that a new default never sends an old conversation somewhere else.
        if self.model and not self.setup.model:
            self.setup = replace(self.setup, model=self.model.id)
        if not self.conversation:
            self.conversation = await self._link.call(chat.NewConversation(self.setup, temporary=self.temporary))
            self.opened.emit(self.conversation.id)
        conversation_id = self.conversation.id
        await self._link.call(chat.SetUpConversation(conversation_id, self.setup))
        return conversation_id

    async def _send_with_consent(self, command: chat.Send) -> bool:
        """Returns False if the user was asked about its images, and cancelled."""
        try:
            await self._link.call(command)
        except DeskhandError as error:
            if error.problem.kind != "consent":
                raise
            consent = await self._ask_image_consent(error.problem.cause)
            if consent == "cancel":
                return False
            await self._link.call(replace(command, images_to_cloud=consent == "send_images"))
        return True

    def _follow_turn(self, event: chat.TurnChanged) -> None:
        turn = event.turn
        is_running = event.draft is not None
        if not is_running and turn.conversation in self._awaited:
            self._report_if_settled(turn)
        if turn.conversation != self.conversation_id:
            return
        if is_running or (self.last_turn and self.last_turn.id == turn.id):
            self.last_turn = turn
            self.running = is_running
        self.turn_changed.emit(event)
        self.state_changed.emit()

    def _report_if_settled(self, turn: Turn) -> None:
        if turn.ended:
            self._awaited.remove(turn.conversation)
        if turn.waiting or (turn.ended and turn.ended.outcome != "stopped"):
            self.settled.emit(turn)

    def _follow_stream(self, event: StreamEvent) -> None:
        if event.conversation == self.conversation_id:
            self.streamed.emit(event)


def permitted_decisions(approval: Approval) -> tuple[Decision, ...]:
    """A call that may already have run can only be run again, or not."""
    return ("approve", "reject") if approval.state == "unknown" else approval.held.decisions


def _question_of(turn: Turn) -> Question:
    asked = turn.question
    return Question(asked.text, asked.attachments, asked.resources, asked.scope)
