"""The families' real chat templates, and ways to stream a reply through a parser."""

import functools
import itertools

from deskhand.models.formats.chat_format import ChatFormat
from deskhand.models.interface import ChatMessage, Request
from tests.support import llama_source

TEMPLATES = {
    "qwen3": "Qwen-Qwen3-0.6B",
    "qwen3.5": "Qwen3.5-4B",
    "gemma4": "google-gemma-4-31B-it",
    "gpt-oss": "openai-gpt-oss-120b",
    "llama3.1": "meta-llama-Llama-3.1-8B-Instruct",
    "llama3.2": "meta-llama-Llama-3.2-3B-Instruct",
    "llama3.3": "meta-llama-Llama-3.3-70B-Instruct",
    "nemo": "mistralai-Mistral-Nemo-Instruct-2407",
    "small3.2": "Mistral-Small-3.2-24B-Instruct-2506",
    "ministral3": "mistralai-Ministral-3-14B-Reasoning-2512",
    "devstral": "unsloth-mistral-Devstral-Small-2507",
    "qwq": "Qwen-QwQ-32B",
    "hermes": "NousResearch-Hermes-2-Pro-Llama-3-8B-tool_use",
}
QUESTION = ChatMessage("user", "What now?")


@functools.cache
def chat_format(name):
    source = llama_source.template(TEMPLATES.get(name, name))
    return ChatFormat(source, start="<s>", end="</s>", control_tokens=["<|im_end|>", "<|eot_id|>", "<turn|>", "</s>"])


def parser_maker(name, tools=(), think=True):
    request = Request((QUESTION,), think=think, tools=tuple(tools))
    return functools.partial(chat_format(name).parser, request, chat_format(name).text(request))


def read(parser, pieces):
    """The text, the reasoning and the calls. As in the runtime, nothing is fed once the parser is done."""
    deltas = [parser.feed(piece) for piece in itertools.takewhile(lambda _: not parser.done, pieces)]
    rest, calls = parser.finish()
    deltas.append(rest)
    return "".join(delta.text for delta in deltas), "".join(delta.reasoning for delta in deltas), calls


def read_every_way(make_parser, written):
    """What `read` gives, which must be the same for single characters and for a cut at any place."""
    whole = read(make_parser(), [written])
    assert read(make_parser(), written) == whole, written
    for cut in range(1, len(written)):
        assert read(make_parser(), [written[:cut], written[cut:]]) == whole, (written[:cut], written[cut:])
    return whole


def runnable(calls):
    return [(call.name, call.arguments) for call in calls if not call.fault]
