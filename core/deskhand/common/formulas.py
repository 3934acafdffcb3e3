"""The syntax of LaTeX formulas in an answer."""

import re

MAX_LENGTH = 2000
_ANY_LINES = rf"(?s:.{{1,{MAX_LENGTH}}}?)"
_DOUBLE_DOLLARS = rf"\$\${_ANY_LINES}\$\$"
_BRACKETS = rf"\\\[(?!\d+\\\]){_ANY_LINES}\\\]"  # but \[1\] is an escaped citation
_PARENTHESES = rf"\\\({_ANY_LINES}\\\)"
# The spaces and digits around single dollars tell a formula from prices.
_SINGLE_DOLLARS = rf"(?<![\dA-Za-z\\$])\$(?![\s$])[^$\n]{{1,{MAX_LENGTH}}}(?<![\s\\])\$(?!\d)"
FORMULA = re.compile(f"{_DOUBLE_DOLLARS}|{_BRACKETS}|{_PARENTHESES}|{_SINGLE_DOLLARS}")


def latex_of(formula: str) -> str:
    """The formula without its delimiters."""
    delimiter_length = 2 if formula.startswith(("$$", "\\")) else 1
    return formula[delimiter_length:-delimiter_length].strip()


def is_displayed(formula: str) -> bool:
    """Whether it is meant to stand on a line of its own."""
    return formula.startswith(("$$", "\\["))
