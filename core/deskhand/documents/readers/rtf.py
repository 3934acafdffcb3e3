"""Rich Text Format."""

import copy
from dataclasses import dataclass, field

from msgspec.structs import replace

from deskhand.documents import inline, limits
from deskhand.documents.blocks import Block, Document, Source
from deskhand.documents.flow import symbols
from deskhand.documents.flow.paragraphs import BULLET, PLAIN, Flow, Look, heading_level_of_style, one_line
from deskhand.documents.readers import plain, rtf_equations
from deskhand.documents.readers.rtf_tables import TABLE_WORDS, TableBuilder
from deskhand.documents.readers.rtf_tokens import tokens

_UNREAD = frozenset(
    """colortbl info pict objdata listtable listoverridetable revtbl nonshppict nonesttables shprslt sp xe tc pntxta
    pntxtb mmathPict moMathParaPr fldinst unknown""".split()
)
_OPTIONAL_BUT_READ = frozenset("shpinst do moMathPara".split())
_NOTES = frozenset("footnote annotation shptxt dptxbxtext".split())
_MARGINS = frozenset("header headerl headerr headerf footer footerl footerr footerf".split())
_VALUES = frozenset("listtext pntext atnauthor ffl".split())  # whose text is kept for later
_CHARACTERS = {
    "line": "\n", "tab": " ", "nbsp": " ", "nbhyphen": "-", "emdash": "—", "endash": "–", "emspace": " ",
    "enspace": " ", "bullet": "•", "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”",
    "nestcell": ", ",
}  # fmt: skip
_SWITCHES = {"strike": "struck", "striked": "struck", "deleted": "deleted", "v": "hidden"}
_CODE_PAGES = {  # by a font's character set
    2: 28591, 77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255,
    178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250,
}  # fmt: skip
_CODECS = {10000: "mac_roman", 28591: "latin-1", 65001: "utf-8"}  # of the code pages that Python names otherwise
_NO_RESULT = 25  # what a form field holds until somebody has changed it
_TICK_BOX = 1
_DROP_DOWN = 2


def read(source: Source) -> Document:
    data = limits.text_bytes(source.path)
    if b"{\\rtf" not in data[:100]:
        return plain.read_text(source)
    return Document(_Reader().blocks(data))


@dataclass
class _Font:
    name: str = ""
    code_page: int | None = None


class _Story:
    """The body, a note or a margin."""

    def __init__(self) -> None:
        self.flow = Flow()
        self.table = TableBuilder(self.flow)

    def finish(self) -> list[Block]:
        self.table.end()
        return self.flow.finish()


@dataclass
class _Group:
    """What holds inside one pair of braces. It starts as a copy of what holds around them."""

    story: _Story
    destination: str = ""  # what its text is for; nothing for ordinary text
    opened: str = ""  # the destination, if this very group began it
    is_optional: bool = False  # it is to be skipped unless its first word is known
    look: Look = PLAIN
    font: int | None = None
    fallback_length: int = 1  # of what follows a Unicode character, for programs that know none
    in_table: bool = False
    heading_level: int = 0


@dataclass
class _Form:
    settings: dict[str, int] = field(default_factory=dict)
    entries: list[str] = field(default_factory=list)


class _Reader:
    def __init__(self) -> None:
        self._body = _Story()
        self._group = _Group(self._body)
        self._outer: list[_Group] = []
        self._fonts: dict[int | None, _Font] = {}
        self._default_font: int | None = None
        self._code_page = 1252
        self._heading_styles: dict[int, int] = {}
        self._style_number = 0
        self._to_skip = 0
        self._first_surrogate = ""
        self._note_count = 0
        self._author = ""
        self._marker = ""
        self._form = _Form()
        self._margins: list[str] = []

    def blocks(self, data: bytes) -> list[Block]:
        remaining = tokens(data)
        for token in remaining:
            if token.word == "moMath":
                self._write(f" {rtf_equations.read(remaining)} ")
                self._close()
            elif token.kind == "text":
                self._text(token.data)
            elif token.kind == "word":
                self._word(token.word, token.number)
            elif token.kind == "open":
                self._outer.append(self._group)
                self._group = copy.copy(self._group)
                self._group.opened = ""
            else:
                self._close()
        return self._body.finish() + [Block(text) for text in dict.fromkeys(self._margins) if text]

    def _flow(self) -> Flow:
        """Where the next text goes. Text outside a table ends that table. Some programs mark only rows as tables."""
        story = self._group.story
        if self._group.in_table or story.table.is_in_row:
            return story.table.cell
        story.table.end()
        return story.flow

    def _font(self) -> _Font:
        number = self._default_font if self._group.font is None else self._group.font
        return self._fonts.setdefault(number, _Font())

    def _text(self, data: bytes) -> None:
        kept = data[self._to_skip :]
        self._to_skip = max(0, self._to_skip - len(data))
        if not kept or self._group.destination in _UNREAD:
            return
        code_page = self._font().code_page or self._code_page
        try:
            self._write(kept.decode(_CODECS.get(code_page, f"cp{code_page}"), "replace"))
        except LookupError:
            self._write(kept.decode("cp1252", "replace"))

    def _write(self, text: str) -> None:
        group = self._group
        if group.destination == "fonttbl":
            self._font().name += text
        elif group.destination == "stylesheet":
            if level := heading_level_of_style(text.strip("; ")):
                self._heading_styles[self._style_number] = level
        elif not group.destination or group.destination in _VALUES:
            font = symbols.symbol_font(self._font().name.rstrip(";"))
            look = replace(group.look, font=font) if font else group.look
            flow = self._flow()
            if self._marker and not group.destination:
                flow.marker = self._marker
                self._marker = ""
            flow.write(text, look)

    def _word(self, word: str, number: int | None) -> None:
        group = self._group
        is_optional = group.is_optional
        group.is_optional = word == "*"
        self._to_skip = 0
        if word == "formfield":
            group.opened = word
            self._form = _Form()
        elif word in _VALUES and (word == "ffl" or not group.destination):
            self._begin(word, destination=word)
        elif word.startswith("ff") and number is not None:
            self._form.settings[word] = number
        elif group.destination in _UNREAD:
            return
        elif word in _NOTES or word in _MARGINS:
            self._begin(word, destination="")
        elif word in _UNREAD or word in ("fonttbl", "stylesheet"):
            group.destination = word
        elif is_optional and word not in _OPTIONAL_BUT_READ:
            if word == "nesttableprops":  # it ends a row of a table inside a cell
                self._write("\n")
            group.destination = "unknown"
        elif group.destination == "stylesheet":
            self._define_style(word, number or 0)
        else:
            self._format(word, number)

    def _begin(self, word: str, destination: str) -> None:
        """A group whose text is no part of the paragraph around it."""
        self._group = _Group(
            _Story(),
            destination=destination,
            opened=word,
            font=self._group.font,
            fallback_length=self._group.fallback_length,
        )

    def _define_style(self, word: str, number: int) -> None:
        if word in ("s", "cs"):
            self._style_number = number
        elif word == "outlinelevel" and number < 9:
            self._heading_styles[self._style_number] = number + 1

    def _format(self, word: str, number: int | None) -> None:
        group = self._group
        match word:
            case "u" if number is not None:
                self._unicode(number)
            case "uc":
                group.fallback_length = max(0, number or 0)
            case "f":
                group.font = number
            case "deff":
                self._default_font = number
            case "ansicpg" if number:
                self._code_page = number
            case "fcharset":
                self._font().code_page = _CODE_PAGES.get(number or 0)
            case "plain":
                group.look = PLAIN
                group.font = None
            case "super" | "sub" | "nosupersub":
                group.look = replace(group.look, raised=word == "super" and number != 0, lowered=word == "sub")
            case "up":
                group.look = replace(group.look, raised=number is None or number >= 6)  # half points
            case "chftn":
                self._note_mark()
            case _ if word in _SWITCHES:
                group.look = replace(group.look, **{_SWITCHES[word]: number != 0})
            case _ if word in _CHARACTERS:
                self._write(_CHARACTERS[word])
            case _ if not group.destination:
                self._structure(word, number or 0)

    def _structure(self, word: str, number: int) -> None:
        group = self._group
        match word:
            case "par" | "sect":
                self._flow().end_paragraph(group.heading_level)
                self._marker = ""
            case "pard":
                group.in_table = False
                group.heading_level = 0
            case "intbl":
                group.in_table = True
            case "s":
                group.heading_level = self._heading_styles.get(number, 0)
            case "outlinelevel":
                group.heading_level = number + 1 if 0 <= number < 9 else 0
            case _ if word in TABLE_WORDS:
                group.story.table.obey(word, number)

    def _unicode(self, number: int) -> None:
        character = chr(number % 0x10000)
        if "\ud800" <= character <= "\udbff":
            self._first_surrogate = character
        else:
            pair = self._first_surrogate + character
            self._first_surrogate = ""
            self._write(pair.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
        self._to_skip = self._group.fallback_length

    def _note_mark(self) -> None:
        if self._group.story is self._body:  # the note repeats it
            self._note_count += 1
            self._flow().write(str(self._note_count), Look(raised=True))

    def _close(self) -> None:
        if not self._outer:
            return
        closed = self._group
        self._group = self._outer.pop()
        self._to_skip = 0
        if closed.opened == "formfield":
            self._form_field()
        elif closed.opened:
            self._deliver(closed.opened, closed.story.finish())

    def _deliver(self, kind: str, blocks: list[Block]) -> None:
        text = one_line(blocks)
        match kind:
            case "listtext" | "pntext":
                is_number = any(character.isalnum() for character in text) and text != "o"
                self._marker = text if is_number or text in symbols.BOXES else BULLET
            case "atnauthor":
                self._author = text
            case "ffl":
                self._form.entries.append(text)
            case "footnote":
                self._flow().annotate([Block(inline.footnote(str(self._note_count or ""), text))])
            case "annotation":
                self._flow().annotate([Block(inline.comment(text, self._author))])
            case _ if kind in _MARGINS:
                self._margins.append(text)
            case _:
                self._flow().annotate(blocks)

    def _form_field(self) -> None:
        settings = self._form.settings
        result = settings.get("ffres", _NO_RESULT)
        if result == _NO_RESULT:
            result = settings.get("ffdefres", 0)
        if settings.get("fftype") == _TICK_BOX:
            self._flow().write_box(result == 1)
        elif settings.get("fftype") == _DROP_DOWN:
            self._flow().write(dict(enumerate(self._form.entries)).get(result))
