"""The syntax of citation markers, shared by the engine that checks them and the shells that show them."""

import re
from collections.abc import Callable, Iterable

from deskhand.common.formulas import FORMULA
from deskhand.protocol.statements import Statement

_NUMBER = r"[1-9]\d{0,3}"
# [1], [1, 2], [^1] or 【1、2】, but not the text of a link, as in [1](address).
MARKER = re.compile(rf"[\[【]\^?(?P<numbers>{_NUMBER}(?: ?[,，、;] ?{_NUMBER})*)[\]】](?!\()")
CODE = r"(?s:```.*?(?:```|\Z))|(?s:~~~.*?(?:~~~|\Z))|`[^`\n]*`"
_CODE_MARKER_OR_FORMULA = re.compile(f"{CODE}|{MARKER.pattern}|{FORMULA.pattern}")


def numbers(marker: re.Match[str]) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", marker["numbers"])]


def rewrite(text: str, replace: Callable[[re.Match[str]], str]) -> str:
    """Replace each marker. In code and formulas, `x[1]` is an index and stays."""
    return _CODE_MARKER_OR_FORMULA.sub(lambda match: replace(match) if match["numbers"] else match[0], text)


def markers(passages: Iterable[int]) -> str:
    return "".join(f"[{number}]" for number in dict.fromkeys(passages))


def cited_numbers(statement: Statement) -> list[int]:
    return list(dict.fromkeys(quote.passage for quote in statement.cited_quotes))


def markers_of(answer: str, statement: Statement) -> list[re.Match[str]]:
    """Its markers in a checked answer: the last of each number that it cites. Any other bracket is plain text."""
    cited = cited_numbers(statement)
    last = {numbers(marker)[0]: marker for marker in MARKER.finditer(answer, statement.start, statement.end)}
    return sorted((last[number] for number in cited if number in last), key=re.Match.start)
