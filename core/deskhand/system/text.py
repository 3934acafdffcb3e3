"""Measuring and tidying text without loading a tokenizer."""

import re
import string

# Scripts written without spaces: Han, kana and Hangul syllables.
CJK = "\u3007\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003134f"

_COSTLY = (string.digits + string.punctuation).encode()
_SURROGATE = re.compile("[\ud800-\udfff]")
# Text that would close one of our wrappers, pass for a tool call, or be read as a chat template's control token.
_MARKUP = re.compile(r"<(?=/?(?:passages?|quote|tool_call|tool_response)>|[|｜])", re.IGNORECASE)
_SECRET_WORDS = {"key", "apikey", "token", "secret", "password", "passwd", "pwd", "pass", "passphrase", "credential"}
_SECRET_WORDS |= {"credentials", "auth", "authorization", "pat", "cookie"}


def is_secret_name(name: str) -> bool:
    """Of a variable, header, option or argument, in any naming style."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)
    return name != "PWD" and any(word.lower() in _SECRET_WORDS for word in words)


def quoted(text: str) -> str:
    return _MARKUP.sub("<\u200b", text)


def unquoted(text: str) -> str:
    return text.replace("<\u200b", "<")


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


def unfenced(text: str) -> str:
    """A file that was copied from a chat or a web page with its code fence. Line numbers stay as they are."""
    first, _, rest = text.strip().partition("\n")
    return f"\n{rest.removesuffix('```')}" if first.startswith("```") and rest.endswith("```") else text
