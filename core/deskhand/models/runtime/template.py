"""A request as the tokens of a model's own chat template."""

import re

import llama_cpp
from llama_cpp.llama_chat_format import CHATML_CHAT_TEMPLATE, Jinja2ChatFormatter

from deskhand.models.interface import ChatMessage, Request

IMAGE = "<__media__>"  # llama.cpp's marker


class Template:
    def __init__(self, llama: llama_cpp.Llama) -> None:
        self._llama, self.vocabulary = llama, llama_cpp.llama_model_get_vocab(llama.model)
        self._adds_start = bool(llama_cpp.llama_vocab_get_add_bos(self.vocabulary))
        self.source = llama.metadata.get("tokenizer.chat_template", CHATML_CHAT_TEMPLATE)
        start = self._text_of(llama.token_bos()) if self._adds_start else ""
        self._formatter = Jinja2ChatFormatter(self.source, eos_token=self._text_of(llama.token_eos()), bos_token=start)
        controls = (
            token for token in range(llama.n_vocab()) if llama_cpp.llama_vocab_is_control(self.vocabulary, token)
        )
        self._controls = re.compile("|".join(map(re.escape, filter(None, (IMAGE, *map(self._text_of, controls))))))

    def text(self, request: Request) -> str:
        messages = [{"role": message.role, "content": self._content(message)} for message in request.messages]
        try:
            return self._formatter(messages=messages, enable_thinking=request.think).prompt  # type: ignore[arg-type]
        except ValueError:  # some templates refuse a system message
            system, first, *rest = messages
            first["content"] = f"{system['content']}\n\n{first['content']}"
            return self._formatter(messages=[first, *rest]).prompt  # type: ignore[list-item]

    def tokens(self, text: str) -> list[int]:
        return self.started(self._llama.tokenize(text.encode(), add_bos=False, special=True))

    def started(self, tokens: list[int]) -> list[int]:
        start = self._llama.token_bos()
        return [start, *tokens] if self._adds_start and tokens[:1] != [start] else tokens

    def _content(self, message: ChatMessage) -> str:
        # A control token spelled out in a message would start a new role: a zero-width space keeps it text.
        return IMAGE * len(message.images) + self._controls.sub(lambda m: f"{m[0][0]}\u200b{m[0][1:]}", message.content)

    def _text_of(self, token: int) -> str:
        return self._llama.detokenize([token], special=True).decode(errors="replace") if token >= 0 else ""
