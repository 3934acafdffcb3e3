"""The window's language. The command line installs none, and so stays in English.

The window's own texts are found by their English, and the engine's messages by their ids.
packaging/translate.py collects the literal arguments of `tr`, `translatable` and `message` for translation.
"""

from typing import Protocol

from deskhand.common.messages import LINES, LISTING
from deskhand.protocol.base import Message, Text

_FULL_WIDTH_STOPS = ("。", "？", "！", "：", "）")  # these bring their own space


class Catalog(Protocol):
    """One language's translations. Both methods return an empty string where there is none."""

    def window_text(self, english: str) -> str: ...

    def message_template(self, message_id: str) -> str: ...


_catalog: Catalog | None = None  # one for the process, as Qt's translators are


def use(catalog: Catalog | None) -> None:
    """None is English."""
    global _catalog
    _catalog = catalog


def tr(text: str) -> str:
    """Translates a literal, a text marked as `translatable`, or one that ships in resources/. Never compose it."""
    if _catalog is None or not text:
        return text
    return _catalog.window_text(text) or text


def translatable(text: str) -> str:
    """Marks a literal in a table for translation. It is passed to `tr` when it is shown."""
    return text


def translated(text: Text) -> str:
    """Translates a message. A plain string holds somebody else's words, and is returned as it is."""
    if _catalog is None or not isinstance(text, Message):
        return str(text)
    if text.parts:
        return _join_parts(text)
    template = _catalog.message_template(text.id)
    if not template:
        return text.text
    arguments = {name: _translated_argument(value) for name, value in text.arguments.items()}
    try:
        return template.format(**arguments)
    except (LookupError, ValueError):  # it was stored by a version in which the message had other fields
        return text.text


def _translated_argument(value: Text | int | float) -> str | int | float:
    return translated(value) if isinstance(value, Message) else value


def _join_parts(message: Message) -> str:
    parts = [translated(part) for part in message.parts]
    if message.id == LINES:
        return "\n".join(parts)
    if message.id == LISTING:
        return tr(", ").join(parts)
    joined = parts[0]
    for sentence in parts[1:]:
        separator = "" if joined.endswith(_FULL_WIDTH_STOPS) else " "
        joined += separator + sentence
    return joined
