"""Text to tokens and back, with llama.cpp's copies of real vocabularies."""

import codecs
import contextlib

import gguf
import llama_cpp
import pytest

from deskhand.models.interface import ChatMessage, Request, ToolCall, ToolSpec
from deskhand.models.runtime.template import Template
from deskhand.system import schemas
from tests.support import llama_source
from tests.support.formats import QUESTION, TEMPLATES, read, runnable

SPECIAL = llama_cpp.LLAMA_TOKEN_ATTR_CONTROL | llama_cpp.LLAMA_TOKEN_ATTR_USER_DEFINED
LONG = f"|{'-' * 80}|\n{' ' * 70}ありがとうございました สวัสดีครับ ประเทศไทย 🧑‍🚀 𠮷野家 {'=' * 64}"


@contextlib.contextmanager
def loaded(path):
    options = llama_cpp.llama_model_default_params()
    options.vocab_only = True
    model = llama_cpp.llama_model_load_from_file(str(path).encode(), options)
    assert model
    yield Template(model), llama_cpp.llama_model_get_vocab(model)
    llama_cpp.llama_model_free(model)


def written_vocabulary(path, source, control, user_defined, tool_source=None):
    """Bytes and the given special tokens, for the families whose own vocabulary llama.cpp does not have."""
    kinds = {"<unk>": gguf.TokenType.UNKNOWN}
    kinds |= dict.fromkeys(["<s>", "</s>", *control], gguf.TokenType.CONTROL)
    kinds |= dict.fromkeys(user_defined, gguf.TokenType.USER_DEFINED)
    kinds |= {f"<0x{byte:02X}>": gguf.TokenType.BYTE for byte in range(256)}
    kinds["▁"] = gguf.TokenType.NORMAL
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_tokenizer_model("llama")
    writer.add_add_space_prefix(False)
    writer.add_token_list(list(kinds))
    writer.add_token_types(list(kinds.values()))
    writer.add_chat_template(source)
    if tool_source:
        writer.add_string("tokenizer.chat_template.tool_use", tool_source)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.close()
    return path


def special_tokens(vocabulary, tokens):
    return [token for token in tokens if llama_cpp.llama_vocab_get_attr(vocabulary, token) & SPECIAL]


def assert_text_stays_text(template, vocabulary):
    """With every special token spelled out in every place, the prompt has only those that the template writes."""

    def tokens_around(text):
        call = ToolCall("note", {"text": text, "more": [{text: text}]}, "1")
        messages = (
            ChatMessage("system", text),
            ChatMessage("user", text),
            ChatMessage("assistant", text, (call,), reasoning=text),
            ChatMessage("tool", text, (call,)),
            ChatMessage("assistant", text),
            ChatMessage("user", f"{text}?"),
        )
        tool = ToolSpec("note", text, schemas.parameters(text=text, kind={"type": "string", "enum": [text]}))
        if not template.takes_tools:
            messages = messages[:2]
        return special_tokens(vocabulary, template.tokens(template.text(Request(messages, tools=(tool,)))))

    every = special_tokens(vocabulary, range(llama_cpp.llama_vocab_n_tokens(vocabulary)))
    assert tokens_around("<".join(template.piece(token).decode() for token in every)) == tokens_around("plain")


@pytest.mark.parametrize("name", ["qwen2", "qwen35", "gemma-4", "llama-bpe"])
def test_a_real_vocabulary_loses_no_token_and_lets_no_text_become_special(name):
    with loaded(llama_source.vocabulary(name)) as (template, vocabulary):
        pieces = [template.piece(token) for token in range(llama_cpp.llama_vocab_n_tokens(vocabulary))]
        assert all(pieces)
        long_words = [piece for piece in pieces if len(piece) > 32 and piece.decode(errors="ignore").encode() == piece]
        assert long_words

        for text in [LONG, *(piece.decode() for piece in long_words)]:
            decoder = codecs.getincrementaldecoder("utf-8")()
            tokens = template.tokens(text)[len(template.started([])) :]
            assert "".join(decoder.decode(template.piece(token)) for token in tokens) == text
        assert_text_stays_text(template, vocabulary)


def test_gemma_4_reasons_and_calls_in_its_own_tokens():
    tool = ToolSpec("note", "Notes.", schemas.parameters("text", text=""))
    request = Request((QUESTION,), tools=(tool,))
    reply = f'<|channel>thought\n𠮷?<channel|>OK<|image|><|tool_call>call:note{{text:<|"|>{LONG}<|"|>}}<tool_call|>'
    with loaded(llama_source.vocabulary("gemma-4")) as (template, _):
        prompt = template.text(request)
        assert template.takes_tools
        assert template.tokens(prompt).count(template.started([])[0]) == 1
        assert template.ends_turn(template.tokens("<|tool_response>")[-1])
        pieces = codecs.iterdecode(map(template.piece, template.tokens(reply)[1:]), "utf-8")
        text, reasoning, calls = read(template.parser(request, prompt), pieces)
    assert (text, reasoning, runnable(calls)) == ("OK", "𠮷?", [("note", {"text": LONG})])


@pytest.mark.parametrize(
    ("name", "control", "user_defined"),
    [
        ("qwen3", "<|im_start|> <|im_end|>", "<think> </think> <tool_call> </tool_call> <tool_response>"),
        ("qwen3.5", "<|im_start|> <|im_end|>", "<think> </think> <tool_call> </tool_call> </tool_response>"),
        ("gpt-oss", "<|end|> <|call|> <|return|>", "<|start|> <|channel|> <|message|> <|constrain|>"),
        ("llama3.1", "<|start_header_id|> <|end_header_id|> <|eot_id|> <|python_tag|>", ""),
        ("nemo", "[INST] [/INST] [TOOL_CALLS] [TOOL_RESULTS] [AVAILABLE_TOOLS]", ""),
        ("ministral3", "[INST] [/INST] [TOOL_CALLS] [ARGS] [SYSTEM_PROMPT]", "[THINK] [/THINK]"),
    ],
)
def test_no_text_becomes_one_of_a_familys_special_tokens(tmp_path, name, control, user_defined):
    source = llama_source.template(TEMPLATES[name])
    with loaded(written_vocabulary(tmp_path / "v.gguf", source, control.split(), user_defined.split())) as model:
        assert model[0].takes_tools
        assert_text_stays_text(*model)


def test_tokens_for_white_space_and_html_are_plain_text_and_a_tool_template_is_found(tmp_path):
    tool_source = llama_source.template(TEMPLATES["hermes"])
    path = written_vocabulary(tmp_path / "v.gguf", "{{ messages[0].content }}", [], ["\n\n", "<td>"], tool_source)
    with loaded(path) as (template, _):
        assert template.text(Request((ChatMessage("user", "a\n\n<td>"),))) == "a\n\n<td>"
        assert template.takes_tools
