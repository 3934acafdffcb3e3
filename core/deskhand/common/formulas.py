"""The syntax of LaTeX formulas in an answer."""

import re

MAX_LENGTH = 2000
_ANY, _IN_A_LINE = rf"(?s:.{{1,{MAX_LENGTH}}}?)", rf"[^$\n]{{1,{MAX_LENGTH}}}"
# The spaces and digits around a single dollar tell a formula from prices, and \[1\] is an escaped citation.
FORMULA = re.compile(
    rf"\$\${_ANY}\$\$|\\\[(?!\d+\\\]){_ANY}\\\]|\\\({_ANY}\\\)|(?<![\dA-Za-z\\$])\$(?![\s$]){_IN_A_LINE}(?<![\s\\])\$(?!\d)"
)


def unwrap(formula: str) -> tuple[str, bool]:
    """Its LaTeX, and whether it stands on a line of its own."""
    fence = 2 if formula.startswith(("$$", "\\")) else 1
    return formula[fence:-fence].strip(), formula.startswith(("$$", "\\["))
