"""Gemma 4's calls, which are like JSON with bare keys, and strings between special tokens in place of escapes."""

import json
import re
from collections.abc import Iterator
from typing import Any

from deskhand.models.formats.arguments import PYTHON_CONSTANTS
from deskhand.models.formats.syntaxes import Schemas, expect, made
from deskhand.models.interface import ToolCall

QUOTE = '<|"|>'

_HEAD = re.compile(r"\s*call:(?P<name>[^\s{]+)\s*(?={)")
_STRING = re.compile(r'<\|"\|>(.*?)<\|"\|>', re.DOTALL)
_KEY = re.compile(r"""(?:<\|"\|>(.*?)<\|"\|>|"([^"]*)"|'([^']*)'|([^:{}]+?))\s*:""")
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_WORD = re.compile(r"[\w.+-]+")
_SPACE = re.compile(r"\s*")


def read_gemma(text: str, schemas: Schemas) -> tuple[list[ToolCall], str]:
    """call:add{a:1,note:<|"|>text<|"|>}"""
    head = expect(_HEAD, text, 0)
    values = _Values(text, head.end())
    given = values.read()
    return [made(head["name"], given, schemas)], text[values.position :]


class _Values:
    def __init__(self, text: str, position: int) -> None:
        self._text = text
        self.position = position

    def read(self) -> Any:
        if self._skip("{"):
            return {self._key(): self.read() for _ in self._items_until("}")}
        if self._skip("["):
            return [self.read() for _ in self._items_until("]")]
        if self._text.startswith(QUOTE, self.position):
            return self._take(_STRING)[1]
        if self._text.startswith('"', self.position):
            return json.loads(self._take(_JSON_STRING)[0], strict=False)
        word = self._take(_WORD)[0]
        return PYTHON_CONSTANTS[word] if word in PYTHON_CONSTANTS else json.loads(word)

    def _items_until(self, close: str) -> Iterator[None]:
        """Pauses before each item, for the caller to read it."""
        if self._skip(close):
            return
        yield
        while self._skip(","):
            yield
        if not self._skip(close):
            raise ValueError(f"no {close} at {self.position}")

    def _key(self) -> str:
        self._take(_SPACE)
        return next(key for key in self._take(_KEY).groups() if key is not None)

    def _skip(self, mark: str) -> bool:
        self._take(_SPACE)
        found = self._text.startswith(mark, self.position)
        if found:
            self.position += len(mark)
        return found

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str]:
        found = expect(pattern, self._text, self.position)
        self.position = found.end()
        return found
