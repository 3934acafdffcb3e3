"""Tick boxes and ticks in symbol fonts, which a PDF gives as letters or as private characters."""

import re
from functools import lru_cache

_PRIVATE_AREA = 0xF000  # Windows puts the codes of a symbol font here
_SIGNS = {
    "wingdings2": {"☐": "*\xa3", "☑": "R", "☒": "QST", "✓": "P", "✗": "O"},
    "wingdings3": {},
    "wingdings": {"☐": "opqr\xa8", "☑": "\xfe", "☒": "x\xfd", "✓": "\xfc", "✗": "\xfb", "•": "lnv\x9f\xa7\xd8"},
    "webdings": {"☐": "c", "✓": "a", "✗": "r"},
    "dingbats": {"☐": "opqr", "✓": "34", "✗": "5678", "●": "l", "○": "m", "■": "n"},
}


@lru_cache(maxsize=256)
def signs_of(font: str) -> dict[int, str]:
    """A table for `str.translate`. It is empty for a font of letters."""
    name = re.sub(r"[\W_]", "", font.lower())
    family = next((family for family in _SIGNS if family in name), None)
    if family is None:
        return {}
    table = {}
    for sign, codes in _SIGNS[family].items():
        for code in map(ord, codes):
            table[code] = sign
            table[_PRIVATE_AREA + code] = sign
    return table
