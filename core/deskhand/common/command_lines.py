"""Command lines as people type them."""

import shlex
import sys


def split(line: str) -> list[str]:
    """The words, without their quotes. Raises ValueError if a quote is left open."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    if sys.platform == "win32":  # where backslashes and apostrophes are parts of paths
        lexer.escape = ""
        lexer.quotes = '"'
    return list(lexer)
