"""What each family writes, read back as text, reasoning and calls."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskhand.models.formats import families
from deskhand.models.interface import ChatMessage, Delta, Request, ToolCall, ToolSpec
from deskhand.system import schemas, values
from deskhand.system.text import unquoted
from tests.support.formats import QUESTION, TEMPLATES, chat_format, parser_maker, read, read_every_way, runnable
from tests.support.llama_cases import Cases

BOOK = ToolSpec(
    "book",
    "Books a room.",
    schemas.parameters(
        "guest",
        guest="",
        nights={"type": "integer"},
        price={"type": "number"},
        paid={"type": "boolean"},
        floor={"type": ["integer", "null"]},
        extras={"type": "array", "items": {"type": "string"}},
        address={"type": "object", "properties": {"zip": {"type": "string"}, "door": {"type": "integer"}}},
    ),
)
LI = [("book", {"guest": "李", "nights": 2})]
JSON_CALL = '{"name": "book", "arguments": {"guest": "李", "nights": 2}}'
ARGUMENTS = '{"guest": "李", "nights": 2}'
XML_CALL = "<function=book>\n<parameter=guest>\n李\n</parameter>\n<parameter=nights>\n2\n</parameter>\n</function>"
GEMMA_CALL = '<|tool_call>call:book{guest:<|"|>李<|"|>,nights:2}<tool_call|>'
NEXT = "<|end|><|start|>assistant"


@pytest.fixture(scope="module")
def cases():
    return Cases()


@pytest.mark.parametrize("name", [name for name in TEMPLATES if name != "qwen3"])  # it has none for that template
def test_replies_are_read_as_llama_cpp_expects(cases, name):
    reasoning_markers = ("<think>", "[THINK]", "<|channel")
    compared = 0
    for case in cases.of(TEMPLATES[name]):
        if any(marker in case.text for marker in reasoning_markers):  # a mode that leaves the reasoning in the text
            continue
        text, reasoning, calls = read_every_way(parser_maker(name, case.tools, case.think), case.written)
        expected_reasoning = case.reasoning.removeprefix("<think>").strip()  # we show no second marker either
        assert (text, reasoning, runnable(calls)) == (case.text.strip(), expected_reasoning, case.calls), case.written
        compared += 1
    assert compared


@pytest.mark.parametrize(
    ("name", "written", "text", "reasoning", "calls"),
    [
        ("qwen3", "<think>\n想 a<b\n</think>\n\nYes [1].", "Yes [1].", "想 a<b", []),
        ("qwen3", f"<think>\n\n</think>\n\nOK.\n<tool_call>\n{JSON_CALL}\n</tool_call>", "OK.", "", LI),
        ("qwen3", f"<tool_call>{JSON_CALL}</tool_call>\n<tool_call>{JSON_CALL}</tool_call>", "", "", LI + LI),
        ("qwen3", f"<tool_call>{JSON_CALL}</tool_call>\n<tool_response>Booked</tool_response>", "", "", LI),
        ("qwen3", f"<think>Or <tool_call>{JSON_CALL}?</think>No.", "No.", f"Or {JSON_CALL}?", []),
        ("qwen3", "Use <think> and `<tool_call>` tags.", "Use <think> and `<tool_call>` tags.", "", []),
        ("qwen3", f"See `a`<tool_call>{JSON_CALL}</tool_call>", "See `a`", "", LI),
        ("qwen3", "Calls go in <tool_call> tags, as JSON.", "Calls go in <tool_call> tags, as JSON.", "", []),
        ("qwen3", f"用<tool_call>标签。<tool_call>{JSON_CALL}</tool_call>", "用<tool_call>标签。", "", LI),
        ("qwen3.5", "No <tool_call> is needed.</think>Four.", "Four.", "No <tool_call> is needed.", []),
        ("qwen3.5", "</think>Write <function=book> to call it.", "Write <function=book> to call it.", "", []),
        ("gpt-oss", "<|channel|>final It is 4.", "It is 4.", "", []),
        ("qwen3", "It is 3 <", "It is 3 <", "", []),
        ("qwen3.5", f"Hm.\n</think>\n\n<tool_call>\n{XML_CALL}\n</tool_call>", "", "Hm.", LI),
        ("qwen3.5", f"</think>Booking.\n{XML_CALL}\n</tool_call>", "Booking.", "", LI),
        ("qwen3.5", "</think>End with </parameter></function>.", "End with </parameter></function>.", "", []),
        ("devstral", "```html\n<s>old</s>\n```</s>", "```html\n<s>old</s>\n```", "", []),
        ("qwen3.5", "Still thinking", "", "Still thinking", []),
        ("gemma4", "<|channel>thought\nA<channel|>One <|channel>thought\nB<channel|>two", "One two", "A\n\nB", []),
        ("gemma4", f"<|channel>thought\nHm.\n<channel|>{GEMMA_CALL}{GEMMA_CALL}<|tool_response>", "", "Hm.", LI + LI),
        ("gemma4", '<|tool_call>call:book{ guest: "李", nights: 2 }<tool_call|>', "", "", LI),
        ("gpt-oss", f"<|channel|>analysis<|message|>Hm.{NEXT}<|channel|>final<|message|>a|b", "a|b", "Hm.", []),
        ("gpt-oss", f"<|channel|>commentary<|message|>A{NEXT}<|channel|>final<|message|>B{NEXT}C", "A\n\nB", "", []),
        ("gpt-oss", f"<|channel|>commentary to=functions.book<|constrain|>json<|message|>{ARGUMENTS}", "", "", LI),
        ("gpt-oss", "No header.", "No header.", "", []),
        ("llama3.1", '<|python_tag|>{"name": "book", "parameters": {"guest": "李", "nights": "2"}}', "", "", LI),
        (
            "llama3.2",
            f'{{"type": "function", "name": "book", "parameters": {ARGUMENTS}}}; {JSON_CALL}',
            "",
            "",
            LI + LI,
        ),
        ("llama3.3", '{"name": "Li", "age": 3}', '{"name": "Li", "age": 3}', "", []),
        ("llama3.3", "book a room", "book a room", "", []),
        ("nemo", f"[TOOL_CALLS][{JSON_CALL}, {JSON_CALL}]", "", "", LI + LI),
        ("small3.2", f"See [1].[TOOL_CALLS]book[CALL_ID]a1B2c3D4e[ARGS]{ARGUMENTS}", "See [1].", "", LI),
        ("ministral3", f"[THINK][T] is [1][/THINK][TOOL_CALLS]book[ARGS]{ARGUMENTS}", "", "[T] is [1]", LI),
        ("devstral", f"[TOOL_CALLS]book{ARGUMENTS}", "", "", LI),
        ("google-gemma-2-2b-it", f"<tool_call>{JSON_CALL}<|im_end|>", f"<tool_call>{JSON_CALL}", "", []),
    ],
)
def test_a_reply_is_read_the_same_wherever_it_is_cut(name, written, text, reasoning, calls):
    found = read_every_way(parser_maker(name, [BOOK]), written)
    assert (found[0], found[1], runnable(found[2])) == (text, reasoning, calls)


@pytest.mark.parametrize(
    ("name", "reasoning", "switch"),
    [
        ("qwen3", "<think>\n", "\n</think>\n\n"),
        ("qwen3.5", "", "\n</think>\n\n"),
        ("gemma4", "<|channel>thought\n", "<channel|>"),
        ("gpt-oss", "<|channel|>analysis<|message|>", f"{NEXT}<|channel|>final<|message|>"),
        ("ministral3", "[THINK]", "[/THINK]"),
    ],
)
def test_words_come_out_as_they_arrive(name, reasoning, switch):
    parser = parser_maker(name, [BOOK])()
    deltas = [parser.feed(piece) for piece in (reasoning, "Let", " me", switch, "It", " is")]
    assert deltas == [Delta(), Delta("", "Let"), Delta("", " me"), Delta(), Delta("It"), Delta(" is")]


def test_without_tools_an_answer_can_show_how_a_call_is_written():
    answer = f"Like this:\n```\n<tool_call>\n{JSON_CALL}\n</tool_call>\n```"
    assert read_every_way(parser_maker("qwen3"), answer) == (answer, "", ())


def test_generation_stops_when_the_model_makes_up_a_result():
    parser = parser_maker("qwen3", [BOOK])()
    parser.feed(f"<tool_call>{JSON_CALL}</tool_call>\n<tool")
    assert not parser.done
    parser.feed("_response>")
    assert parser.done


@pytest.mark.parametrize(
    ("name", "opening", "call"),
    [
        ("qwen3", "<tool_call>", JSON_CALL),
        ("qwen3.5", "<tool_call>", XML_CALL),
        ("gemma4", "<|tool_call>", 'call:book{guest:<|"|>}<tool_call|><|tool_call>call:book{}<|"|>,nights:25}'),
        ("gpt-oss", " to=functions.book<|channel|>commentary<|message|>", ARGUMENTS),
        ("llama3.2", '{"name": "book"', f', "parameters": {ARGUMENTS}}}'),
        ("nemo", "[TOOL_CALLS]", f"[{JSON_CALL}]"),
        ("devstral", "[TOOL_CALLS]", f"book[ARGS]{ARGUMENTS}"),
    ],
)
def test_an_unfinished_call_neither_runs_nor_shows(name, opening, call):
    make_parser = parser_maker(name, [BOOK])
    assert len(runnable(read(make_parser(), [opening, call])[2])) == 1
    for end in range(len(call)):
        text, reasoning, (faulty,) = read(make_parser(), [opening, call[:end]])
        assert (text, reasoning, faulty.arguments) == ("", "", {})
        assert faulty.fault


@pytest.mark.parametrize("arguments", ['{"price": 1e999}', '{"price": NaN}', '{"guest": "\\ud800"}', "[" * 5000, "[1]"])
def test_arguments_that_no_tool_could_be_sent_are_a_fault(arguments):
    _, _, (call,) = read(parser_maker("devstral", [BOOK])(), [f"[TOOL_CALLS]book[ARGS]{arguments}"])
    assert call.name == "book"
    assert call.fault


@pytest.mark.parametrize(
    ("parameter", "written", "value"),
    [
        ("guest", "007", "007"),
        ("guest", "true", "true"),
        ("guest", '{"a": 1}', '{"a": 1}'),
        ("guest", "  a\n</parameter>\nb\n", "  a\n</parameter>\nb\n"),
        ("nights", "3", 3),
        ("nights", "three", "three"),
        ("price", "-1.5", -1.5),
        ("paid", "True", True),
        ("floor", "null", None),
        ("extras", '["cot", 2]', ["cot", "2"]),
        ("address", '{"zip": "01067", "door": "4"}', {"zip": "01067", "door": 4}),
    ],
)
def test_an_argument_gets_the_type_that_its_schema_names(parameter, written, value):
    call = f"<tool_call>\n<function=book>\n<parameter={parameter}>\n{written}\n</parameter>\n</function>\n</tool_call>"
    _, _, calls = read(parser_maker("qwen3.5", [BOOK])(), call)
    assert runnable(calls) == [("book", {parameter: value})]


def test_a_constrained_answer_is_left_as_it_is():
    request = Request((QUESTION,), shape={"type": "string"})
    for name in TEMPLATES:
        written = '"<tool_call>[TOOL_CALLS]<|channel|></think>"'
        parser = chat_format(name).parser(request, chat_format(name).text(request))
        assert read(parser, written) == (written, "", ())


_MARKERS = [marker for family in families.KNOWN for marker in family.markers]
_strings = st.lists(st.sampled_from([*"a1 \n\t\"'\\{}[]<>:,字😀", "null", *_MARKERS]), max_size=5).map("".join)
_arguments = st.fixed_dictionaries(
    {"guest": _strings},
    optional={
        "nights": st.integers(-(10**12), 10**12),
        "price": st.floats(allow_nan=False, allow_infinity=False),
        "paid": st.booleans(),
        "floor": st.none() | st.integers(0, 9),
        "extras": st.lists(_strings, max_size=2),
        "address": st.fixed_dictionaries({}, optional={"zip": _strings, "door": st.integers(0, 9)}),
    },
)
_CALL_STARTS = {"gpt-oss": " to=functions", "llama3": '{"name": "book", "parameters"'}


@pytest.mark.parametrize("name", [name for name in TEMPLATES if name != "hermes"])  # it is slow to refuse a list
def test_a_call_that_the_real_template_writes_is_read_back(name):
    form = chat_format(name)
    make_parser = parser_maker(name, [BOOK], think=False)
    start = _CALL_STARTS.get(name.partition(".")[0]) or form.family.calls.opens[0]

    @settings(max_examples=30)
    @given(st.lists(_arguments, min_size=1, max_size=1 if form.family.one_call_per_message else 3), st.integers(1, 9))
    def check(wanted, step):
        calls = tuple(ToolCall("book", arguments, str(number)) for number, arguments in enumerate(wanted))
        results = [ChatMessage("tool", "Booked.", (call,)) for call in calls]
        prompt = form.text(Request((QUESTION, ChatMessage("assistant", "", calls), *results), tools=(BOOK,)))
        written = prompt[prompt.index(start, prompt.index(QUESTION.content)) :]
        text, reasoning, found = read(make_parser(), [written[at : at + step] for at in range(0, len(written), step)])
        assert (text, reasoning) == ("", "")
        assert [values.rewritten(call.arguments, unquoted) for call in found] == wanted

    check()
