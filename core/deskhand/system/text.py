"""Measuring and tidying text without loading a tokenizer."""

import re
import string

# Scripts written without spaces: Han, kana and Hangul syllables.
CJK = "\u3007\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003134f"

_HAN = re.compile("[\u4e00-\u9fff]")
_COSTLY = (string.digits + string.punctuation).encode()
_SURROGATE = re.compile("[\ud800-\udfff]")
# Text that would close one of our wrappers, pass for a tool call, or be read as a chat template's control token.
_MARKUP = re.compile(r"<(?=/?(?:passages?|quote|tool_call|tool_response)>|[|｜])", re.IGNORECASE)
_SECRET_WORDS = frozenset(
    "key apikey token secret password passwd pwd pass passphrase credential credentials auth authorization pat "
    "cookie".split()
)
_TOKENS_PER_COSTLY = 0.7
_LETTERS_PER_TOKEN = 5


def is_secret_name(name: str) -> bool:
    """Whether a variable, header, option or argument is named like a secret, in any naming style."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)
    return name != "PWD" and any(word.lower() in _SECRET_WORDS for word in words)


def has_chinese(text: str) -> bool:
    return bool(_HAN.search(text))


def quoted(text: str) -> str:
    """With a zero-width space inside any markup, so that a model reads it as plain text."""
    return _MARKUP.sub("<\u200b", text)


def unquoted(text: str) -> str:
    """Also undoes what a chat template's markers got, some of which are in square brackets."""
    return text.replace("<\u200b", "<").replace("[\u200b", "[")


def estimate_tokens(text: str) -> float:
    """Close to common tokenizers: a CJK character is one token, and digits cost more than letters."""
    data = text.encode("utf-8", "replace")
    wide = (len(data) - len(text)) / 2  # a CJK character takes two more bytes than an ASCII one
    costly = len(data) - len(data.translate(None, _COSTLY))
    letters = max(0, len(text) - wide - costly)
    return wide + costly * _TOKENS_PER_COSTLY + letters / _LETTERS_PER_TOKEN


def storable(text: str) -> str:
    """Without lone surrogates, which UTF-8 cannot hold."""
    return _SURROGATE.sub("\ufffd", text)


def shorten(text: str, length: int) -> str:
    """As one line of at most `length` characters."""
    start = text[: length * 4]  # enough even if most is white space, and a long text is not split whole
    line = " ".join(start.split())
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"


def unfenced(text: str) -> str:
    """Without the code fence that came along from a chat or a web page. Line numbers stay as they are."""
    first, _, rest = text.strip().partition("\n")
    if first.startswith("```") and rest.endswith("```"):
        return "\n" + rest.removesuffix("```")
    return text
