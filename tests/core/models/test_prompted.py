"""Tools for a model that has no way of its own to call them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.models import prompted
from deskhand.models.interface import ChatMessage, Delta, Finish, Request, ToolCall, ToolSpec
from deskhand.system import resources, schemas
from tests.support.formats import QUESTION, read, read_every_way, runnable

CALCULATE = ToolSpec("calculate", "Exact arithmetic.", schemas.parameters("expression", expression=""))
REMEMBER = ToolSpec("remember", "Keeps a fact.", schemas.parameters("fact", fact=""))
TOOLS = (CALCULATE, REMEMBER)
SUM = json.dumps({"name": "calculate", "arguments": {"expression": "6*7"}})


class Replies:
    """A model that gives these replies, one for each request."""

    def __init__(self, *replies, cut_off=False):
        self.requests = []
        self._replies = list(replies)
        self._cut_off = cut_off

    async def __call__(self, request):
        self.requests.append(request)
        for character in self._replies.pop(0):
            yield Delta(character)
        yield Finish(cut_off=self._cut_off)


async def ask(source, question=QUESTION, **options):
    *deltas, finish = [part async for part in prompted.stream(source, Request((question,), tools=TOOLS, **options))]
    return "".join(delta.text for delta in deltas), finish.calls


_facts = st.text('{}"\\ 字<', max_size=6)
_calls = st.lists(_facts.map(lambda fact: ToolCall("remember", {"fact": fact})), min_size=1, max_size=4)


@given(st.sampled_from(["", "Sure.", "a < b, 读 <tool"]), _calls, st.integers(1, 9))
def test_calls_are_read_as_they_are_shown_wherever_the_stream_is_cut(lead, calls, step):
    written = prompted.as_text(Request((ChatMessage("assistant", lead, tuple(calls)),))).messages[0].content
    pieces = [written[start : start + step] for start in range(0, len(written), step)]
    assert read(prompted.parser(TOOLS), pieces) == (lead, "", tuple(calls))


@pytest.mark.parametrize(
    "written",
    [
        SUM,
        f"[{SUM}]",
        f"```json\n{SUM}\n```",
        f"<\u200btool_call>{SUM}<\u200b/tool_call>",
        f"<tool_call>[{SUM}]</tool_call> It is 4.",
    ],
)
def test_a_call_is_known_in_the_forms_that_models_give_it(written):
    text, _, calls = read_every_way(lambda: prompted.parser(TOOLS), written)
    assert (text, runnable(calls)) == ("", [("calculate", {"expression": "6*7"})])


@pytest.mark.parametrize(
    ("written", "answer"),
    [
        ('{"name": "Li", "age": 3}', '{"name": "Li", "age": 3}'),
        ("[1] says so.", "[1] says so."),
        ("remember the milk", "remember the milk"),
        ("re", "re"),
        ("<tool_response>\nIt ends in May [1].\n</tool_response>", "It ends in May [1]."),
        ("<tool_call>[]</tool_call>\nIt ends in May.", "It ends in May."),
    ],
)
async def test_a_plain_answer_has_no_tags_and_takes_one_request(written, answer):
    model = Replies(written)
    question = ChatMessage("user", "Remember when we discussed the lease? When does it end?")
    assert await ask(model, question) == (answer, ())
    (request,) = model.requests
    assert ([message.role for message in request.messages], request.shape) == (["system", "user"], None)


def test_a_chinese_question_is_reminded_in_chinese_whatever_its_passages_are_in():
    question = ChatMessage("user", "<passages>\nThe rent is due monthly.\n</passages>\n\n租金什么时候付？")
    sent = prompted.as_text(Request((question,), tools=TOOLS)).messages[-1].content
    assert sent.endswith("租金什么时候付？\n\n如果不用工具也能回答，请用完整的句子回答。")


@pytest.mark.parametrize("is_order", [True, False])
def test_all_but_an_order_comes_with_a_reminder_that_no_tool_is_needed(is_order):
    message = ChatMessage("user", "Multiply 3 by 4.", is_order=is_order)
    first = prompted.as_text(Request((message,), tools=TOOLS)).messages
    assert first[-1].content.endswith(resources.prompt("prefer_words")) != is_order
    later = (message, ChatMessage("assistant", "Done."), QUESTION)
    assert prompted.as_text(Request(later, tools=TOOLS)).messages[:2] == first  # so the cached prompt stays


@pytest.mark.parametrize(
    "attempt",
    [
        '<tool_call>{"name": "calculator", "arguments": {"expression": "6*7"}}</tool_call>',
        '<tool_call>{"name": "calculate", "arguments": {"sum": "6*7"}}</tool_call>',
        "<tool_call>{'name': 'calculate', 'arguments': {'expression': '6*7'}}</tool_call>",
        "calculate(6*7)",
        '<calculate>[{"expression": "6*7"}]</calculate>',
    ],
)
async def test_a_call_that_does_not_fit_is_written_again_under_its_tools_grammar(attempt):
    model = Replies(attempt, SUM)
    assert await ask(model) == ("", (ToolCall("calculate", {"expression": "6*7"}),))
    assert model.requests[1].shape == prompted.shape(CALCULATE)


async def test_a_tool_that_the_model_invents_does_not_become_another():
    model = Replies('Use a CSV. <tool_call>{"name": "export", "arguments": {}}</tool_call>')
    assert await ask(model) == ("Use a CSV.", (ToolCall("export", {}),))


async def test_a_call_that_was_cut_off_is_not_completed():
    _, (call,) = await ask(Replies(f"<tool_call>{SUM[:-5]}", cut_off=True))
    assert call.fault


async def test_no_tool_is_described_or_called_once_calls_are_over():
    model = Replies(f"So far.<tool_call>{SUM}</tool_call>")
    assert await ask(model, may_call=False) == ("So far.", ())
    assert model.requests[0].messages == (QUESTION,)

    calls = (ToolCall("calculate", {"expression": "6*7"}),)
    messages = (QUESTION, ChatMessage("assistant", "", calls), ChatMessage("tool", "42", calls))
    (sent,) = prompted.as_text(Request(messages, tools=TOOLS, may_call=False)).messages
    assert sent.content == f"{QUESTION.content}\n\n<tool_response>\n42\n</tool_response>"


@pytest.mark.parametrize(("order", "reminder"), [("Calculate it.", "use_result"), ("算。", "use_result_in_chinese")])
def test_the_results_of_a_step_end_with_one_reminder_to_answer(order, reminder):
    calls = (ToolCall("calculate", {"expression": "6*7"}), ToolCall("calculate", {"expression": "6*8"}))
    results = [ChatMessage("tool", "42", calls[:1]), ChatMessage("tool", "48", calls[1:])]
    messages = (ChatMessage("user", order), ChatMessage("assistant", "", calls), *results)
    sent = prompted.as_text(Request(messages, tools=TOOLS)).messages[-1].content
    assert sent.endswith(f"48\n</tool_response>\n\n{resources.prompt(reminder)}")
    assert sent.count(resources.prompt(reminder)) == 1


def test_no_reminder_to_answer_follows_an_error():
    calls = (ToolCall("multiply", {}),)
    messages = (QUESTION, ChatMessage("assistant", "", calls), ChatMessage("tool", "No such tool.", calls, failed=True))
    assert prompted.as_text(Request(messages, tools=TOOLS)).messages[-1].content.endswith("</tool_response>")


async def test_a_real_model_without_tool_training_makes_a_valid_call_on_each_back_end(app, real_model):
    schema = schemas.parameters("city", "days", city="", days={"type": "integer"}, unit={"enum": ["C", "F"]})
    model = await app.engine._models.open(real_model)
    assert await model.backend.tool_support() == "prompted"

    def source(request):  # the attempt is given, so that the real model has to write the call under the grammar
        return model.plain(request) if request.shape else Replies("forecast(Paris, 3 days)")(request)

    question = ChatMessage("user", "What is the weather in Paris for the next 3 days?")
    request = Request((question,), tools=(ToolSpec("forecast", "The weather.", schema),))
    (made,) = [part async for part in prompted.stream(source, request)][-1].calls
    assert (made.name, made.fault, schemas.fault(schema, made.arguments)) == ("forecast", "", "")
