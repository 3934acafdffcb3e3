"""The chat controller, on a real engine and with no widget."""

import subprocess
import sys
import threading

import pytest

from deskhand.protocol import chat
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.models import ConnectEndpoint, Endpoint
from deskhand.protocol.records import Finished
from deskhand_desktop.chat.controller import ChatController, Question
from deskhand_desktop.link import Link
from tests.support import files
from tests.support.driver import until
from tests.support.scripted import DONE, Raw, Status, call, delta


class Window:
    """Stands in for a view: it has a link and a controller of its own, and notes what they tell it."""

    def __init__(self, engine):
        self.link = Link(engine)
        self.controller = ChatController(self.link, self._ask_image_consent)
        self.consent = "cancel"
        self.warnings = []
        self.problems = []
        self.settled = []
        self.streamed = []
        self.link.failed.connect(self.problems.append)
        self.controller.settled.connect(self.settled.append)
        self.controller.streamed.connect(self.streamed.append)

    @property
    def streamed_text(self):
        return "".join(event.text for event in self.streamed if isinstance(event, chat.Streamed))

    async def send(self, text, *attachments):
        self.controller.set_unsent(Question(text, tuple(map(str, attachments))))
        await self.controller.send()

    async def ask(self, text, *attachments):
        await self.send(text, *attachments)
        return await self.finished_turn()

    async def finished_turn(self):
        await self.link.call(chat.WaitForAnswer(self.controller.conversation_id))
        await until(lambda: self.controller.last_turn and not self.controller.running)
        return self.controller.last_turn

    async def _ask_image_consent(self, warning):
        self.warnings.append(warning)
        return self.consent


@pytest.fixture
async def window(model, app):
    window = Window(app.engine)
    yield window
    await window.link.close()


@pytest.fixture
async def second_window(model, app):
    window = Window(app.engine)
    yield window
    await window.link.close()


def endless(text):
    return Raw([delta(content=text), threading.Event(), *DONE])


def test_it_imports_no_widgets():
    code = "import sys, deskhand_desktop.chat.controller; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "PySide6.QtCore" in modules
    assert not {"PySide6.QtWidgets", "PySide6.QtGui"} & set(modules)


async def test_the_first_message_makes_a_conversation_and_pins_its_model(window, model, app):
    model.say("An answer.")
    turn = await window.ask("A question")
    assert turn.answer == window.streamed_text == "An answer."
    assert window.settled == [turn]
    assert window.controller.unsent == Question()
    (stored,) = await app.call(chat.ListConversations())
    assert (stored.id, stored.setup.model) == (window.controller.conversation_id, "Environment:scripted")


async def test_a_question_that_cannot_be_sent_stays_and_a_blank_one_is_not_sent(window, docs):
    await window.send(" \n")
    assert window.controller.conversation is None
    await window.send("Keep me", docs / "gone.pdf")
    assert window.controller.unsent == Question("Keep me", (str(docs / "gone.pdf"),))
    assert [problem.kind for problem in window.problems] == ["input"]


async def test_a_second_send_meanwhile_is_ignored_and_what_is_typed_meanwhile_is_kept(window, model):
    controller = window.controller
    model.say("Once.")
    controller.set_unsent(Question("First"))
    sending = [window.link.spawn(controller.send()) for _ in range(2)]
    window.link.loop.call_soon(controller.set_unsent, Question("First, and more"))
    await until(lambda: all(task.done() for task in sending))
    assert (await window.finished_turn()).question.text == "First"
    assert controller.unsent.text == ", and more"


async def test_retry_and_edit_make_versions_and_keep_what_was_typed(window, model):
    controller = window.controller
    model.say(Status(404), "Second try.", "Edited answer.")
    failed = await window.ask("Question")
    controller.set_unsent(Question("my draft"))
    await controller.retry(failed)
    retried = await window.finished_turn()
    assert (retried.answer, controller.unsent.text) == ("Second try.", "my draft")

    controller.start_edit(retried)
    assert controller.unsent.text == "Question"
    edited = await window.ask("Another question")
    assert edited.versions == (failed.id, retried.id, edited.id)
    assert (controller.editing, controller.unsent.text) == (None, "my draft")

    await controller.show_version(edited, retried.id)
    await until(lambda: controller.last_turn.answer == "Second try.")


async def test_each_conversation_keeps_what_was_typed_and_a_temporary_one_goes_when_it_is_left(window, model, app):
    controller = window.controller
    model.say("One.", "Two.")
    kept = await window.ask("Kept")
    controller.set_unsent(Question("half a thought"))
    controller.start_new(temporary=True)
    assert controller.unsent == Question()
    temporary = await window.ask("Secret")
    await controller.open(kept.conversation)
    assert (controller.unsent.text, controller.temporary, controller.last_turn) == ("half a thought", False, kept)

    async def is_gone():
        try:
            await app.call(chat.OpenConversation(temporary.conversation))
        except DeskhandError:
            return True
        return False

    await until(is_gone)


@pytest.mark.parametrize(("consent", "images_sent"), [("send_images", True), ("send_text", False)])
async def test_images_go_to_the_cloud_only_with_consent(window, other_server, app, docs, consent, images_sent):
    other_server.say("OK.", "A picture.")
    await app.call(ConnectEndpoint(Endpoint("Far", other_server.url, vision=True), model="big"))
    window.controller.change_setup(chat.ChatSetup(model="Far:big"))
    other_server.requests.clear()
    picture = docs / "photo.png"
    picture.write_bytes(files.picture("Hello"))

    await window.send("What is this?", picture)
    assert "Far" in str(window.warnings[0])
    assert (other_server.requests, window.controller.unsent.text) == ([], "What is this?")

    window.consent = consent
    assert (await window.ask("What is this?", picture)).answer == "A picture."
    assert ("image_url" in str(other_server.requests)) == images_sent


async def test_a_call_that_waits_is_decided_and_the_turn_goes_on(window, model, app):
    model.say(call("run_python", code="print(6 * 7)"), "Done.")
    assert (await window.ask("Compute")).waiting
    (approval,) = await app.pending()
    await window.controller.decide(approval, "edit", arguments={"code": "print(6 * 9)"})
    turn = await window.finished_turn()
    assert "54" in turn.last(Finished).text
    assert [settled.waiting for settled in window.settled] == [True, False]


async def test_typing_warms_up_once_for_each_setup(window, monkeypatch):
    commands = []
    monkeypatch.setattr(window.link, "do", commands.append)
    for text in ("", "H", "He"):
        window.controller.set_unsent(Question(text))
    window.controller.change_setup(chat.ChatSetup(instructions="Rhyme."))
    window.controller.set_unsent(Question("Hel"))
    assert commands == [chat.WarmUp(chat.ChatSetup()), chat.WarmUp(chat.ChatSetup(instructions="Rhyme."))]


async def test_a_closed_link_starts_nothing(app):
    link = Link(app.engine)
    await link.close()
    late = link.spawn(link.call(chat.NewConversation()))
    await until(late.done)
    assert late.cancelled()


async def test_two_controllers_answer_side_by_side_and_stop_only_their_own(window, second_window, model):
    model.say(endless("Slow"), endless("Slower"))
    await window.send("One")
    await until(lambda: window.streamed_text)
    await second_window.send("Two")
    await until(lambda: second_window.streamed_text)
    second_window.controller.stop()
    stopped = await second_window.finished_turn()
    assert (stopped.ended.outcome, stopped.answer, second_window.settled) == ("stopped", "Slower", [])
    assert (window.controller.running, window.streamed_text) == (True, "Slow")


async def test_a_second_controller_follows_the_same_conversation_and_can_stop_it(window, second_window, model):
    model.say(endless("Slow"), "Quick.")
    await window.send("One")
    await until(lambda: window.streamed_text)
    await second_window.controller.open(window.controller.conversation_id)
    assert second_window.controller.running
    second_window.controller.stop()
    assert (await window.finished_turn()).ended.outcome == "stopped"

    turn = await second_window.ask("Two")
    assert window.controller.last_turn == turn
    assert (window.settled, second_window.settled) == ([], [turn])
