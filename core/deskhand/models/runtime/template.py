"""A request as the tokens of a model's own chat template, and what the model writes as an answer."""

import ctypes
import re

import llama_cpp
from llama_cpp.llama_chat_format import CHATML_CHAT_TEMPLATE, Jinja2ChatFormatter

from deskhand.models.formats.parser import Parser
from deskhand.models.interface import ChatMessage, Request

IMAGE = "<__media__>"  # llama.cpp's marker
_USUAL_PIECE = 64  # bytes


class Template:
    """Needs only the model's vocabulary and metadata."""

    def __init__(self, model: llama_cpp.llama_model_p) -> None:
        vocabulary = llama_cpp.llama_model_get_vocab(model)
        assert vocabulary
        self._vocabulary = vocabulary
        self._start = llama_cpp.llama_vocab_bos(vocabulary)
        self._adds_start = bool(llama_cpp.llama_vocab_get_add_bos(vocabulary))
        self.takes_tools = False
        source = llama_cpp.llama_model_chat_template(model, None)
        self._formatter = Jinja2ChatFormatter(
            source.decode() if source else CHATML_CHAT_TEMPLATE,
            eos_token=self._text_of(llama_cpp.llama_vocab_eos(vocabulary)),
            bos_token=self._text_of(self._start) if self._adds_start else "",
        )
        every = range(llama_cpp.llama_vocab_n_tokens(vocabulary))
        controls = [self._text_of(token) for token in every if llama_cpp.llama_vocab_is_control(vocabulary, token)]
        self._controls = re.compile("|".join(re.escape(text) for text in (IMAGE, *controls) if text))

    def text(self, request: Request) -> str:
        messages = [{"role": message.role, "content": self._content(message)} for message in request.messages]
        try:
            return self._formatter(messages=messages, enable_thinking=request.think).prompt  # type: ignore[arg-type]
        except ValueError:  # some templates refuse a system message
            system, first, *rest = messages
            first["content"] = f"{system['content']}\n\n{first['content']}"
            return self._formatter(messages=[first, *rest]).prompt  # type: ignore[list-item]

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

    def parser(self, request: Request, prompt: str) -> Parser:
        """For what the model writes after `prompt`, which is the text of `request`."""
        return Parser("" if request.shape else prompt)

    def _content(self, message: ChatMessage) -> str:
        # A control token spelled out in a message would start a new role: a zero-width space keeps it text.
        return IMAGE * len(message.images) + self._controls.sub(lambda m: f"{m[0][0]}\u200b{m[0][1:]}", message.content)

    def _text_of(self, token: int) -> str:
        return self.piece(token).decode(errors="replace") if token >= 0 else ""
