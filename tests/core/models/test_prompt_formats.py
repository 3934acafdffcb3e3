"""Requests, rendered through the families' real templates."""

import datetime

import pytest

from deskhand.models.formats.chat_format import IMAGE, ChatFormat
from deskhand.models.interface import ChatMessage, Request, ToolCall, ToolSpec
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Image
from deskhand.system import schemas
from tests.support import llama_source
from tests.support.formats import QUESTION, TEMPLATES, chat_format, read

SYSTEM = ChatMessage("system", "Be brief.")
LOOK = ToolSpec("look_up", "查 a <b> word.", schemas.parameters("word", word="The word."))
CALLS = (ToolCall("look_up", {"word": "Straße"}, "call_from_elsewhere"), ToolCall("look_up", {"word": "水"}, "2"))
STEP = (
    ChatMessage("assistant", "Looking.", CALLS, reasoning="I need both."),
    ChatMessage("tool", "a street", CALLS[:1]),
    ChatMessage("tool", "water", CALLS[1:]),
)
every_family = pytest.mark.parametrize("name", TEMPLATES)


def prompt(name, *messages, tools=(LOOK,), **options):
    return chat_format(name).text(Request(messages, tools=tools, **options))


@every_family
def test_tools_calls_and_results_reach_the_model_in_order(name):
    assert chat_format(name).takes_tools
    text = prompt(name, SYSTEM, QUESTION, *STEP)
    for part in (SYSTEM.content, QUESTION.content, LOOK.description, "Straße", "水", "a street", "water"):
        assert text.count(part) == 1, part
    assert text.index(QUESTION.content) < text.index("Straße") < text.index("a street") < text.index("water")


@pytest.mark.parametrize("name", ["qwen3", "qwen3.5", "gemma4", "gpt-oss", "ministral3"])
def test_the_reasoning_of_the_current_turn_goes_back(name):
    assert prompt(name, SYSTEM, QUESTION, *STEP).count("I need both.") == 1


@every_family
@pytest.mark.parametrize("think", [True, False])
def test_a_step_keeps_the_prompt_before_it(name, think):
    first, second, third = (prompt(name, SYSTEM, QUESTION, *STEP * steps, think=think) for steps in range(3))
    assert second.startswith(first[: first.index(QUESTION.content)] + QUESTION.content)
    assert third.startswith(second[: second.index("water")] + "water")


@every_family
def test_every_order_of_messages_that_a_chat_can_have_is_taken(name):
    again = ChatMessage("user", "Stop and answer.")
    for messages in [
        (SYSTEM, QUESTION, *STEP, again),
        (SYSTEM, QUESTION, again),
        (QUESTION, ChatMessage("assistant", ""), again),
        (SYSTEM, ChatMessage("assistant", "Hello."), again),
        (SYSTEM, QUESTION, *STEP, ChatMessage("assistant", "A."), ChatMessage("assistant", "B."), QUESTION, again),
        (SYSTEM, again, ChatMessage("assistant", "No."), again),
    ]:
        text = prompt(name, *messages)
        assert again.content in text[-150:]
        assert text.count(LOOK.description) == 1


def test_gemma_stays_in_its_turn_after_a_result():
    text = prompt("gemma4", QUESTION, *STEP, *STEP)
    assert text.endswith('response:look_up{value:<|"|>water<|"|>}<tool_response|>')
    assert text.count("<|turn>model") == 1


def test_mistral_gets_its_own_ids_back_and_others_in_its_form():
    own = ToolCall("look_up", {}, "a1B2c3D4e")
    text = prompt("small3.2", QUESTION, *STEP, ChatMessage("assistant", "", (own,)), ChatMessage("tool", "", (own,)))
    called = [part[:9] for part in text.split("[CALL_ID]")[1:]]
    assert called == [part[:9] for part in text.split("[TOOL_RESULTS]")[1:]]
    assert len(set(called)) == 3
    assert called[-1] == own.id


@every_family
def test_an_odd_schema_blocks_no_chat_and_hides_no_parameter(name):
    odd = {
        "description": {"type": "string", "description": "What went wrong."},
        "urgency": {"enum": [1, 2], "type": "integer", "default": 2},
        "anything": {},
        "whatever": True,
        "labels": {"type": "array"},
    }
    text = prompt(name, QUESTION, tools=(LOOK, ToolSpec("report", "Reports.", schemas.mended({"properties": odd}))))
    assert all(part in text for part in ("What went wrong.", "urgency", "anything", "whatever", "labels", "The word."))


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("qwen3", "<think>\n\n</think>\n\n"),
        ("qwen3.5", "<think>\n\n</think>\n\n"),
        ("gemma4", "<|channel>thought\n<channel|>"),
        ("gpt-oss", "<|start|>assistant<|channel|>final<|message|>"),
        ("ministral3", "[/INST][THINK][/THINK]"),
        ("deepseek-ai-DeepSeek-R1-Distill-Llama-8B", "<think>\n\n</think>\n\n"),
        ("llama3.2", "assistant<|end_header_id|>\n\n"),
        ("Qwen-Qwen2.5-7B-Instruct", "assistant\n"),
    ],
)
@pytest.mark.parametrize("options", [{"think": False}, {"shape": {"type": "string"}}])
def test_a_side_request_ends_where_the_answer_begins(name, ending, options):
    request = Request((QUESTION,), **options)
    text = chat_format(name).text(request)
    assert text.endswith(ending)
    assert read(chat_format(name).parser(request, text), "Yes.") == ("Yes.", "", ())


def test_effort_reaches_the_template():
    assert "Reasoning: medium" in prompt("gpt-oss", QUESTION)
    assert "Reasoning: high" in prompt("gpt-oss", QUESTION, effort="high")
    assert "Reasoning: low" in prompt("gpt-oss", QUESTION, effort="high", think=False)


@pytest.mark.parametrize("name", ["llama3.1", "llama3.2"])
def test_llama_is_told_the_date(name):
    assert str(datetime.date.today().year) in prompt(name, QUESTION)


def test_a_template_without_tools_or_a_system_message_gets_that_in_the_first_question():
    assert not chat_format("google-gemma-2-2b-it").takes_tools
    expected = "<s><start_of_turn>user\nBe brief.\n\nWhat now?<end_of_turn>\n<start_of_turn>model\n"
    assert prompt("google-gemma-2-2b-it", SYSTEM, QUESTION) == expected


def test_a_separate_template_for_tools_is_used_only_with_tools():
    form = ChatFormat("Plain: {{ messages[-1].content }}", tool_template=llama_source.template(TEMPLATES["hermes"]))
    assert form.takes_tools
    assert form.text(Request((QUESTION,))) == "Plain: What now?"
    assert LOOK.description in form.text(Request((QUESTION,), tools=(LOOK,)))


def test_templates_have_what_hugging_face_gives_them():
    source = """\
  {% for message in messages %}
    {% generation %}
{{ {"z": "é<", "a": 1} | tojson }} {{ strftime_now("%Y") }}
    {% endgeneration %}
    {% break %}
  {% endfor %}"""
    text = ChatFormat(source).text(Request((QUESTION, ChatMessage("assistant", "A."), QUESTION)))
    assert text == f'{{"z": "é<", "a": 1}} {datetime.date.today().year}\n'


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("{{ raise_exception('Only poems.') }}", "Only poems."),
        ("{{ messages.append(1) }}", "unsafe"),
        ("{{ messages.__class__.__name__ }}", "unsafe"),
        ("{% if %}", "Expected an expression"),
    ],
)
def test_a_template_that_fails_or_leaves_its_sandbox_gives_a_clear_error(source, reason):
    with pytest.raises(DeskhandError) as raised:
        ChatFormat(source).text(Request((QUESTION,)))
    assert reason in str(raised.value.problem.cause)


def test_only_an_image_gets_the_marker_of_one():
    message = ChatMessage("user", f"Is {IMAGE} here?", images=(Image("image/png", ""),))
    assert ChatFormat("").text(Request((message,))).count(IMAGE) == 1
