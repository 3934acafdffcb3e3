"""On Windows a .cmd or .bat file, such as npx.cmd, is run by cmd.exe, which gives & | < > ^ and % a meaning."""

import re
from collections.abc import Sequence

# cmd.exe has no escape for % inside quotes. An empty slice of a variable keeps it from seeing a variable's name.
_LITERAL_PERCENT = "%%cd:~,%"
_BACKSLASHES_BEFORE_QUOTE = re.compile(r'(\\+)(?="|\Z)')


def is_batch_file(program: str) -> bool:
    return program.lower().endswith((".cmd", ".bat"))


def command_line(shell: str, words: Sequence[str]) -> str:
    """A line for `shell`, which is cmd.exe's path, in which every argument stays text."""
    if any("\n" in word or "\r" in word for word in words):
        raise ValueError("an argument of a .cmd or .bat file cannot hold a line break")
    quoted = " ".join(_quoted(word) for word in words)
    return f'"{shell}" /e:ON /v:OFF /d /s /c "{quoted}"'


def _quoted(word: str) -> str:
    word = _BACKSLASHES_BEFORE_QUOTE.sub(r"\1\1", word)
    word = word.replace('"', '""').replace("%", _LITERAL_PERCENT)
    return f'"{word}"'
