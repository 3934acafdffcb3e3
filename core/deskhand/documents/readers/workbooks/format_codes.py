"""Takes apart a number format's code, such as `#,##0.00 [$€-407];[Red]-#,##0.00` (ECMA-376, part 1, 18.8.31)."""

import operator
import re
from decimal import Decimal
from typing import Literal

from deskhand.protocol.base import Value

GENERAL = "General"
_ISO_DATE = "yyyy-mm-dd"

# Formats that a workbook names only by number. Where the reader's own language decides, dates are given in ISO order.
BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    **dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0;(#,##0)"),
    **dict.fromkeys((7, 8, 39, 40, 43, 44), "#,##0.00;(#,##0.00)"),
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    **dict.fromkeys((14, 27, 28, 29, 30, 36, 50, 51, 52, 53, 54, 57, 58), _ISO_DATE),
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    **dict.fromkeys((20, 32, 34, 55), "h:mm"),
    **dict.fromkeys((21, 33, 35, 56), "h:mm:ss"),
    22: f"{_ISO_DATE} hh:mm",
    31: "yyyy年m月d日",
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
}
WITH_LOCAL_CURRENCY = (5, 6, 7, 8, 42, 44)  # a workbook spells these out, with the sign of its country

TokenKind = Literal["literal", "general", "digits", "percent", "date"]

_TOKEN = re.compile(
    r"""(?P<end>;)
    | "(?P<quoted>[^"]*)"? | [\\!](?P<escaped>.) | (?P<padding>[_*].)
    | \[\$(?P<currency>[^]-]*)[^]]*] | \[(?P<comparison><=|>=|<>|[<>=])(?P<bound>-?\d+(?:\.\d+)?)]
    | (?P<general>General|G/通用格式|@)
    | (?P<digits>[0\#?.,]+(?:E[-+][0\#]+)?) | (?P<percent>%)
    | (?P<date>\[(?:h+|m+|s+)]|y+|m+|d+|h+|s+|a{3,4}|AM/PM|A/P|上午/下午)
    | (?P<colour>\[[^]]*]) | (?P<other>.)""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_NUMBER_SECTIONS = 3  # for positive, negative and zero; a fourth is for text


class Token(Value):
    kind: TokenKind
    text: str


class Section(Value):
    tokens: tuple[Token, ...]
    condition: tuple[str, Decimal] | None = None

    def applies_to(self, value: Decimal) -> bool:
        if self.condition is None:
            return True
        comparison, bound = self.condition
        return bool(_COMPARISONS[comparison](value, bound))


def sections(code: str) -> list[Section]:
    found = []
    tokens: list[Token] = []
    condition = None
    for match in _TOKEN.finditer(code):
        if match["end"]:
            found.append(Section(tuple(tokens), condition))
            tokens = []
            condition = None
        elif match["comparison"]:
            condition = (match["comparison"], Decimal(match["bound"]))
        elif token := _token(match):
            tokens.append(token)
    if not (found and tokens == [Token("general", "@")]):
        found.append(Section(tuple(tokens), condition))
    return found[:_NUMBER_SECTIONS]


def _token(match: re.Match[str]) -> Token | None:
    kinds: tuple[TokenKind, ...] = ("general", "digits", "percent", "date")
    for kind in kinds:
        if match[kind]:
            return Token(kind, match[kind])
    literal = match["quoted"] or match["escaped"] or match["currency"] or match["other"]
    return Token("literal", literal) if literal else None
