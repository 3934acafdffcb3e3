"""Markdown, with GitHub's tables, struck-out text and task lists."""

import html
import re
from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from deskhand.documents import inline
from deskhand.documents.blocks import Block, Document, Source
from deskhand.documents.readers import markup, plain

_MAX_NESTING = 120  # a list takes two for each level
_FRONT_MATTER = re.compile(r"\A---\n(.*?)\n---\n", re.DOTALL)
_TASK = re.compile(r"(<li>\s*(?:<p>)?)\[([ xX])\](?=\s)")
_FORMATTING_TAG = re.compile(r"</?(sup|sub|del|ins|strike|br ?/?)>", re.IGNORECASE)
_FOOTNOTE = re.compile(r"^\[\^([^\]\s]+)\]:(?= *\S+ *$)", re.MULTILINE)  # of one word, which reads as a link's address


def read(source: Source) -> Document:
    text = plain.load(source)
    if front_matter := _FRONT_MATTER.match(text):
        return Document(plain.paragraphs(front_matter[1]) + parse(text[front_matter.end() :]))
    return Document(parse(text))


def parse(text: str) -> list[Block]:
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING}).enable(["table", "strikethrough"])
    parser.add_render_rule("html_inline", _raw_tag)
    if "<table" in text:
        parser.add_render_rule("html_block", _raw_block)
    else:
        parser.disable("html_block")
    tokens = parser.parse(_FOOTNOTE.sub(r"\\[^\1]:", text))
    if any(token.level >= _MAX_NESTING - 1 for token in tokens):  # where the parser gives up, and drops the rest
        return plain.paragraphs(text)
    page = parser.renderer.render(tokens, parser.options, {})
    return markup.parse(_TASK.sub(lambda task: task[1] + inline.tick_box(task[2] != " "), page)).blocks


def _raw_tag(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """Raw HTML stays text, as `List<String>` in a note must, except for what Markdown has no other way to say."""
    tag = tokens[index].content
    return tag if _FORMATTING_TAG.fullmatch(tag) else html.escape(tag)


def _raw_block(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    content = tokens[index].content
    return content if re.search(r"</?(table|tr|td)\b", content) else f"<p>{html.escape(content)}</p>"
