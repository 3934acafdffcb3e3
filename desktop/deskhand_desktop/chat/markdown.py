"""Markdown to the pieces that the chat shows. Raw HTML stays text and images are never loaded."""

import html
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from deskhand.common.formulas import FORMULA, is_displayed
from deskhand.protocol.base import Value

PIECE_LINES = 40  # prose is cut into pieces, so that streaming redraws only the last
MAX_HIGHLIGHTED = 30_000  # characters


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
    parser.add_render_rule("fence", _nested_code)
    parser.add_render_rule("code_block", _nested_code)
    parser.add_render_rule("softbreak", lambda *_: "<br>")
    parser.inline.ruler.before("escape", "formula", _inline_formula)
    parser.block.ruler.before("table", "formula", _block_formula, {"alt": ["paragraph", "list", "blockquote"]})
    parser.add_render_rule("formula", _formula)
    return parser


def _inline_formula(state: Any, silent: bool) -> bool:
    if state.src[state.pos] not in "$\\":
        return False
    formula = FORMULA.match(state.src, state.pos, state.posMax)
    if not formula:
        return False
    if not silent:
        state.push("formula", "", 0).content = formula[0]
    state.pos = formula.end()
    return True


def _block_formula(state: Any, first_line: int, end_line: int, silent: bool) -> bool:
    """Reads a formula on lines of its own, some of which Markdown would take for a list or a heading."""
    formula = FORMULA.match(state.src, state.bMarks[first_line] + state.tShift[first_line])
    if not formula or not is_displayed(formula[0]):
        return False
    last_line = first_line + formula[0].count("\n")
    if last_line >= end_line:
        return False
    rest_of_line = state.src[formula.end() : state.eMarks[last_line]]
    if rest_of_line.strip():
        return False
    if not silent:
        token = state.push("formula", "", 0)
        token.content = state.getLines(first_line, last_line + 1, state.blkIndent, keepLastLF=False).strip()
        token.map = [first_line, last_line + 1]
        state.line = last_line + 1
    return True


def _nested_code(_renderer: Any, tokens: Sequence[Any], index: int, *_: object) -> str:
    """Without the last newline, which Qt would draw as an empty line."""
    return f"<pre>{html.escape(tokens[index].content.rstrip())}</pre>"


def _formula(_renderer: Any, tokens: Sequence[Any], index: int, *_: object) -> str:
    source = f'<code class="formula">{html.escape(tokens[index].content)}</code>'
    return f'<p class="formula" align="center">{source}</p>' if tokens[index].block else source


def pieces(text: str) -> list[Piece]:
    """The text as pieces of prose and of code."""
    groups: list[list[Any]] = []
    for token in _parser().parse(text):
        if not groups or _begins_piece(token, current_start=groups[-1][0]):
            groups.append([])
        groups[-1].append(token)
    return [_piece(tokens) for tokens in groups]


def _begins_piece(token: Any, current_start: Any) -> bool:
    begins_block = token.level == 0 and token.nesting >= 0
    if not begins_block:
        return False
    if "fence" in (token.type, current_start.type):
        return True
    lines_so_far: int = token.map[0] - current_start.map[0]
    return lines_so_far > PIECE_LINES


def _piece(tokens: Sequence[Any]) -> Piece:
    first = tokens[0]
    line, _ = first.map
    if first.type == "fence":
        info_words = first.info.split()
        return Piece(line, code=first.content.rstrip("\n"), language=info_words[0] if info_words else "")
    parser = _parser()
    return Piece(line, html=parser.renderer.render(tokens, parser.options, {}))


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
    pieces("Ready.")
    highlighted("ready = True", "python", "default")
