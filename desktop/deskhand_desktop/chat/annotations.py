"""The citations and marks in an answer's text.

They pass through the Markdown parser as placeholders, which then become chips in its HTML.
"""

import html
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from deskhand.common import citations
from deskhand.common.marked_answers import general_knowledge, mark, mark_position
from deskhand.protocol.base import Value
from deskhand.protocol.chat import Turn
from deskhand.protocol.library import Hit
from deskhand.protocol.records import Answered, Passage
from deskhand.protocol.statements import Quote, Statement
from deskhand_desktop.chat import chips
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.wording import hit_label, quote_text

MAX_HINT = 600  # characters of quotes
# Rare punctuation, since a letter beside `**` would change what Markdown takes for emphasis.
_PLACEHOLDER = re.compile(r"⸀(?P<role>[os])(?P<key>[0-9]{1,6})⸁")  # "o" opens a statement, "s" shows a note
_TAG_OR_PLACEHOLDER = re.compile(r"(<[^>]*>|⸀[os][0-9]{1,6}⸁)")
_BLOCK_SYNTAX = re.compile(r"(?:[\s>|]|#+ |[-*+] |[0-9]+[.)] )*")
_AFTER_NAME = re.compile(r"(?<=[0-9A-Za-z_])")
_NUMBER_LINK = '&#8202;<a class="cite" href="cite:{key}">&nbsp;{number}&nbsp;</a>&#8202;'  # in hair spaces


class Note(Value):
    """What a citation or a mark stands for."""

    look: Literal["number"] | chips.Look  # a plain number, in an answer that has no checked statements
    hint: str  # on hovering
    copied: str  # in its place, when the text is copied
    number: int = 0
    hit: Hit | None = None  # what a click opens
    quotes: tuple[Quote, ...] = ()


class _Edit(NamedTuple):
    start: int
    end: int
    placeholders: str


class Annotations:
    def __init__(
        self,
        cited: Sequence[Passage] = (),
        *,
        look: Literal["number", "pending", "checked"] = "number",
        statements: Sequence[Statement] = (),
        given: Sequence[Passage] = (),
        preface: str = "",
    ) -> None:
        """`given` also has the passages that an unsupported statement only comes near."""
        self._cited = {passage.number: passage.hit for passage in cited}
        self._given = {passage.number: passage.hit for passage in (*given, *cited)}
        self._look = look
        self._statements = statements
        self.preface = preface  # goes before whatever is copied
        self._keys: dict[Note, int] = {}
        self.notes: list[Note] = []  # by key

    @classmethod
    def of(cls, answered: Answered, turn: Turn) -> "Annotations":
        if turn.question.approach == "general":
            return cls(answered.citations, preface=f"({translated(general_knowledge())})")
        if not answered.statements:
            return cls(answered.citations)
        return cls(answered.citations, look="checked", statements=answered.statements, given=turn.given)

    def with_placeholders(self, text: str) -> str:
        edits = [] if self._statements else self._unchecked_edits(text)
        for statement in self._statements:
            if statement.support == "missing":
                edits += self._mark_edits(text, statement)
            else:
                edits += self._checked_edits(text, statement)
        pieces = []
        copied = 0
        for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
            pieces += [text[copied : edit.start], edit.placeholders]
            copied = max(copied, edit.end)
        return "".join(pieces) + text[copied:]

    def in_prose(self, markup: str) -> str:
        """The parser's HTML, with chips for the placeholders and a line under each unsupported statement."""
        if self._statements:  # a chip makes its cell taller than the others in its row
            markup = markup.replace("<td", '<td valign="middle"')
        pieces: list[str] = []
        last_tag = ""
        unsupported: int | None = None  # the key of the statement that is open
        for piece in _TAG_OR_PLACEHOLDER.split(markup):
            placeholder = _PLACEHOLDER.fullmatch(piece)
            is_literal = last_tag.startswith(("<code", "<pre", "<a "))
            if piece.startswith("<"):
                last_tag = piece
            elif placeholder and int(placeholder["key"]) < len(self.notes):
                key = int(placeholder["key"])
                if placeholder["role"] == "o":
                    unsupported = key
                    continue
                if key == unsupported:
                    unsupported = None
                if self._look != "number" and not is_literal:  # a chip sits close to its word
                    pieces[-1] = pieces[-1].rstrip(" ")
                piece = html.escape(self.notes[key].copied) if is_literal else self._link(key)
            elif unsupported is not None and piece.strip("\n") and not is_literal:
                piece = f'<a class="unsupported" href="cite:{unsupported}">{piece}</a>'
            pieces.append(piece)
        return "".join(pieces)

    def in_code(self, code: str) -> str:
        def as_text(placeholder: re.Match[str]) -> str:
            key = int(placeholder["key"])
            if key >= len(self.notes):
                return placeholder[0]
            return self.notes[key].copied if placeholder["role"] == "s" else ""

        return _PLACEHOLDER.sub(as_text, code)

    def _unchecked_edits(self, text: str) -> list[_Edit]:
        edits = []

        def note_down(marker: re.Match[str]) -> str:
            numbers = citations.numbers(marker)
            may_be_index = self._look == "pending" and _AFTER_NAME.match(text, marker.start())
            if all(number in self._cited for number in numbers) and not may_be_index:
                placeholders = "".join(self._shown(self._citation(number)) for number in numbers)
                edits.append(_Edit(marker.start(), marker.end(), placeholders))
            return ""

        if self._cited:
            citations.rewrite(text, note_down)
        return edits

    def _checked_edits(self, text: str, statement: Statement) -> list[_Edit]:
        edits = []
        for marker in citations.markers_of(text, statement):
            number = citations.numbers(marker)[0]
            if number in self._cited:
                quotes = tuple(quote for quote in statement.cited_quotes if quote.passage == number)
                note = self._citation(number, quotes, translated(statement.finding))
                edits.append(_Edit(marker.start(), marker.end(), self._shown(note)))
        return edits

    def _citation(self, number: int, quotes: tuple[Quote, ...] = (), finding: str = "") -> Note:
        hit = self._cited[number]
        hint = _lines([hit_label(hit), _quoted(quotes), finding])
        return Note(self._look, hint, copied=f"[{number}]", number=number, hit=hit, quotes=quotes)

    def _mark_edits(self, text: str, statement: Statement) -> list[_Edit]:
        note = self._mark(statement)
        end = mark_position(text, statement)
        syntax = _BLOCK_SYNTAX.match(text, statement.start, end)
        start = syntax.end() if syntax else statement.start
        return [_Edit(start, start, f"⸀o{self._key(note)}⸁"), _Edit(end, end, self._shown(note))]

    def _mark(self, statement: Statement) -> Note:
        lines = [tr("Not matched to your files"), translated(statement.finding)]
        known = [quote for quote in statement.quotes if quote.passage in self._given]
        quotes = tuple(quote for quote in known if quote.passage == known[0].passage)
        hit = self._given[quotes[0].passage] if quotes else None
        if hit:
            lines += [tr("Nearest, in {}:").format(hit_label(hit)), _quoted(quotes)]
        return Note("unsupported", _lines(lines), copied=mark(statement, translated), hit=hit, quotes=quotes)

    def _shown(self, note: Note) -> str:
        return f"⸀s{self._key(note)}⸁"

    def _key(self, note: Note) -> int:
        if note not in self._keys:
            self._keys[note] = len(self.notes)
            self.notes.append(note)
        return self._keys[note]

    def _link(self, key: int) -> str:
        note = self.notes[key]
        if note.look == "number":
            return _NUMBER_LINK.format(key=key, number=note.number)
        return f'<a class="chip" href="cite:{key}">{chips.as_html(note.look, note.number)}</a>'


def _quoted(quotes: Sequence[Quote]) -> str:
    text = "\n".join(quote_text(quote) for quote in quotes)
    return text if len(text) <= MAX_HINT else f"{text[:MAX_HINT]}…"


def _lines(lines: Sequence[str]) -> str:
    return "\n".join(line for line in lines if line)
