"""Measuring and tidying text without loading a tokenizer."""

import re
import string

# Scripts written without spaces: Han, kana and Hangul syllables.
CJK = "\u3007\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003134f"

_COSTLY = (string.digits + string.punctuation).encode()
_SURROGATE = re.compile("[\ud800-\udfff]")


def estimate_tokens(text: str) -> float:
    """Close to common tokenizers: a CJK character is one token, and digits cost more than letters."""
    data = text.encode("utf-8", "replace")
    wide = (len(data) - len(text)) / 2
    costly = len(data) - len(data.translate(None, _COSTLY))
    return wide + 0.7 * costly + max(0, len(text) - wide - costly) / 5


def storable(text: str) -> str:
    """Without lone surrogates, which UTF-8 cannot hold."""
    return _SURROGATE.sub("\ufffd", text)


def shorten(text: str, length: int) -> str:
    line = " ".join(text[: length * 4].split())
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"
