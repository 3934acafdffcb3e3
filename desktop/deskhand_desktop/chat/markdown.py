"""Markdown to the pieces that the chat shows. Raw HTML stays text and images are never loaded."""

import html
import re
from collections.abc import Container, Sequence
from functools import cache, lru_cache
from typing import Any

from deskhand.common import citations
from deskhand.common.formulas import FORMULA, unwrap
from deskhand.protocol.base import Value

PIECE_LINES = 40  # prose is cut into pieces, so that streaming redraws only the last
MAX_HIGHLIGHTED = 30_000


class Piece(Value):
    line: int  # where it starts in the source
    html: str = ""
    code: str | None = None
    language: str = ""


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt
    from mdit_py_cjk_friendly import cjk_friendly

    parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
    # Without references, "[1]: …" stays visible and "[1][2]" is two citations.
    parser.disable(["image", "reference"]).use(cjk_friendly)
    parser.add_render_rule("text", _text)
    for nested in ("fence", "code_block"):  # Qt would draw the last newline as an empty line
        parser.add_render_rule(
            nested, lambda _, tokens, at, *__: f"<pre>{html.escape(tokens[at].content.rstrip())}</pre>"
        )
    parser.add_render_rule("softbreak", lambda *_: "<br>")
    parser.inline.ruler.before("escape", "formula", _inline_formula)
    parser.block.ruler.before("table", "formula", _block_formula, {"alt": ["paragraph", "list", "blockquote"]})
    parser.add_render_rule("formula", _formula)
    return parser


def _inline_formula(state: Any, silent: bool) -> bool:
    if state.src[state.pos] not in "$\\" or not (found := FORMULA.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("formula", "", 0).content = found[0]
    state.pos = found.end()
    return True


def _block_formula(state: Any, line: int, end: int, silent: bool) -> bool:
    """One on lines of its own, some of which Markdown would take for a list or a heading."""
    found = FORMULA.match(state.src, state.bMarks[line] + state.tShift[line])
    last = line + found[0].count("\n") if found else end
    if not (found and last < end and unwrap(found[0])[1]) or state.src[found.end() : state.eMarks[last]].strip():
        return False
    if not silent:
        token = state.push("formula", "", 0)
        token.content, token.map = state.getLines(line, last + 1, state.blkIndent, False).strip(), [line, last + 1]
        state.line = last + 1
    return True


def _formula(_renderer: Any, tokens: Sequence[Any], index: int, *_: object) -> str:
    source = f'<code class="formula">{html.escape(tokens[index].content)}</code>'
    return f'<p class="formula" align="center">{source}</p>' if tokens[index].block else source


def _text(_renderer: Any, tokens: Sequence[Any], index: int, _options: Any, environment: dict[str, Any]) -> str:
    def link(marker: re.Match[str]) -> str:
        numbers = citations.numbers(marker)
        if not all(number in environment["citable"] for number in numbers):
            return marker[0]
        return "".join(f'&#8202;<a class="cite" href="cite:{n}">&nbsp;{n}&nbsp;</a>&#8202;' for n in numbers)

    return citations.MARKER.sub(link, html.escape(tokens[index].content, quote=False))


def pieces(text: str, citable: Container[int]) -> list[Piece]:
    parser, environment = _parser(), {"citable": citable}
    groups: list[list[Any]] = []
    for token in parser.parse(text):
        opening = groups[-1][0] if groups else None
        begins_block = token.level == 0 and token.nesting >= 0
        if not opening or (
            begins_block and ("fence" in (token.type, opening.type) or token.map[0] - opening.map[0] > PIECE_LINES)
        ):
            groups.append([])
        groups[-1].append(token)
    return [
        Piece(first.map[0], code=first.content.rstrip("\n"), language=next(iter(first.info.split()), ""))
        if (first := group[0]).type == "fence"
        else Piece(first.map[0], parser.renderer.render(group, parser.options, environment))
        for group in groups
    ]


def highlighted(code: str, language: str, style: str) -> str:
    import pygments

    lexer = _lexer(language.lower()) if len(code) <= MAX_HIGHLIGHTED else None
    body = pygments.highlight(code, lexer, _formatter(style)).rstrip("\n") if lexer else html.escape(code)
    return f'<pre style="margin: 0">{body}</pre>'


@lru_cache(maxsize=64)
def _lexer(language: str) -> Any:
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        return get_lexer_by_name(language) if language else None
    except ClassNotFound:
        return None


@cache
def _formatter(style: str) -> Any:
    from pygments.formatters.html import HtmlFormatter

    return HtmlFormatter(style=style, noclasses=True, nowrap=True)


def warm_up() -> None:
    """Load the parser and the highlighter. Run in a thread, so that the first answer does not stall on them."""
    pieces("Ready.", ())
    highlighted("ready = True", "python", "default")
