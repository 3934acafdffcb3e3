"""A request as the tokens of a model's own chat template, and the model's tokens as text."""

import ctypes
import re

import llama_cpp

from deskhand.models.formats.chat_format import ChatFormat
from deskhand.models.formats.parser import Parser
from deskhand.models.interface import Request

_USUAL_PIECE = 64  # bytes
_CONTROL = llama_cpp.LLAMA_TOKEN_ATTR_CONTROL | llama_cpp.LLAMA_TOKEN_ATTR_UNKNOWN
# User-defined tokens that stand for their own text: words, runs of white space, and in Gemma 3 the tags of HTML.
_ORDINARY = re.compile(
    r"[\w\s▁]+|.|</?(a|b|i|s|u|em|h[1-6]|t[dhr]|li|ul|div|img|su[bp]|body|code|html|span|table|t(head|body|foot)"
    r"|footer|iframe|strong|caption|blockquote)>"
)


class Template:
    """Needs only the model's vocabulary and metadata."""

    def __init__(self, model: llama_cpp.llama_model_p) -> None:
        vocabulary = llama_cpp.llama_model_get_vocab(model)
        assert vocabulary
        self._vocabulary = vocabulary
        self._start = llama_cpp.llama_vocab_bos(vocabulary)
        self._adds_start = bool(llama_cpp.llama_vocab_get_add_bos(vocabulary))

        controls, user_defined = self._special_tokens()
        start = self._text_of(self._start)
        self._format = ChatFormat(
            _source(model, None),
            tool_template=_source(model, b"tool_use"),
            start=start if self._adds_start or start in controls else "",  # llama.cpp makes one up where there is none
            end=self._text_of(llama_cpp.llama_vocab_eos(vocabulary)),
            special_tokens=controls | user_defined,
            control_tokens=controls,
        )
        self.takes_tools = self._format.takes_tools

    def text(self, request: Request) -> str:
        return self._format.text(request)

    def parser(self, request: Request, prompt: str) -> Parser:
        """For what the model writes after `prompt`, which is the text of `request`."""
        return self._format.parser(request, prompt)

    def tokens(self, text: str) -> list[int]:
        encoded = text.encode(errors="replace")
        room = 3 * len(encoded) + 8  # a space can become three byte tokens
        tokens = (llama_cpp.llama_token * room)()
        count = llama_cpp.llama_tokenize(self._vocabulary, encoded, len(encoded), tokens, room, False, True)
        return self.started(tokens[:count])

    def started(self, tokens: list[int]) -> list[int]:
        """With the token that begins a text, if the model wants one."""
        if self._adds_start and tokens[:1] != [self._start]:
            return [self._start, *tokens]
        return tokens

    def piece(self, token: int) -> bytes:
        """A token's text, special or not. It may be part of a character."""
        buffer = ctypes.create_string_buffer(_USUAL_PIECE)
        size = llama_cpp.llama_token_to_piece(self._vocabulary, token, buffer, len(buffer), 0, True)
        if size < 0:  # the room that it needs
            buffer = ctypes.create_string_buffer(-size)
            size = llama_cpp.llama_token_to_piece(self._vocabulary, token, buffer, len(buffer), 0, True)
        return buffer.raw[:size]

    def ends_turn(self, token: int) -> bool:
        return bool(llama_cpp.llama_vocab_is_eog(self._vocabulary, token))

    def _special_tokens(self) -> tuple[set[str], set[str]]:
        """The control tokens and the user-defined ones. The tokenizer looks for both in any text."""
        controls = set()
        user_defined = set()
        for token in range(llama_cpp.llama_vocab_n_tokens(self._vocabulary)):
            attributes = llama_cpp.llama_vocab_get_attr(self._vocabulary, token)
            if attributes & _CONTROL:
                controls.add(self._text_of(token))
            elif attributes & llama_cpp.LLAMA_TOKEN_ATTR_USER_DEFINED:
                user_defined.add(self._text_of(token))
        return controls, {text for text in user_defined if not _ORDINARY.fullmatch(text)}

    def _text_of(self, token: int) -> str:
        return self.piece(token).decode(errors="replace") if token >= 0 else ""


def _source(model: llama_cpp.llama_model_p, name: bytes | None) -> str:
    source = llama_cpp.llama_model_chat_template(model, name)
    return source.decode(errors="replace") if source else ""
