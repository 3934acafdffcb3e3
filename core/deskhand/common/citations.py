"""The syntax of citation markers, shared by the engine that checks them and the shells that show them."""

import re
from collections.abc import Callable

from deskhand.common.formulas import FORMULA

MARKER = re.compile(r"[\[【]\^?([1-9]\d{0,3}(?: ?[,，、;] ?[1-9]\d{0,3})*)[\]】](?!\()")
_CODE_OR_MARKER = re.compile(
    rf"(?s:```.*?(?:```|\Z))|(?s:~~~.*?(?:~~~|\Z))|`[^`\n]*`|{MARKER.pattern}|{FORMULA.pattern}"
)


def numbers(marker: re.Match[str]) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", marker[1])]


def rewrite(text: str, replace: Callable[[re.Match[str]], str]) -> str:
    """Replace each marker. In code and formulas, `x[1]` is an index and stays."""
    return _CODE_OR_MARKER.sub(lambda match: replace(match) if match[1] else match[0], text)
