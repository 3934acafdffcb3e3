"""Formatting that carries meaning, written the same way for every format."""

import re

_PLAIN = "0123456789+-−=()n"
_RAISED = str.maketrans(_PLAIN, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ")
_STRUCK_OUT = re.compile(r"\[struck out: (?:[^\[\]]|\[[^\[\]]*\])*\]?|~~[^~\n]+~~")  # the second is Markdown's
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_HARMLESS_WHEN_RAISED = ("st", "nd", "rd", "th", "®", "™", "©", "*", "**", "†", "‡")


def raised(text: str) -> str:
    """An exponent or a footnote's mark, which must not join the figure before it: $40¹ is not $401."""
    mark = text.strip()
    if not mark or mark in _HARMLESS_WHEN_RAISED:
        return text
    if all(character in _PLAIN for character in mark):
        return text.translate(_RAISED)
    is_bracketed = mark.startswith("(") and mark.endswith(")")
    return text.replace(mark, f"^{mark}" if is_bracketed else f"^({mark})")


def lowered(text: str) -> str:
    return text.translate(_LOWERED)


def struck_out(text: str) -> str:
    """Text that no longer applies, in words that even a small model cannot take for the text that does."""
    words = text.strip()
    return text.replace(words, f"[struck out: {words}]") if words else text


def without_struck_out(text: str) -> str:
    """With blanks in its place, so that offsets stay the same."""
    return _STRUCK_OUT.sub(lambda struck: " " * len(struck[0]), text)


def has_struck_out(text: str) -> bool:
    return "[struck out: " in text


def hidden_sheet(name: str) -> str:
    return f"{name} [hidden sheet]"


def hidden_slide(title: str) -> str:
    return f"{title} [hidden slide]".strip()


def hidden_row(text: str) -> str:
    return f"[hidden row] {text}"


def hidden_column(name: str) -> str:
    return f"{name} [hidden column]".strip()


def tick_box(ticked: bool) -> str:
    return "☑" if ticked else "☐"


def comment(text: str, author: str = "", about: str = "") -> str:
    """A comment or a sticky note. `about` is the text or the cell that it is attached to."""
    by = f" by {author}" if author else ""
    on = f" on “{about}”" if about else ""
    return f"[Comment{by}{on}: {' '.join(text.split())}]"


def footnote(mark: str, text: str) -> str:
    """A footnote or an endnote, to follow the paragraph that refers to it."""
    return f"[Note {mark}: {text}]" if mark else f"[Note: {text}]"


def is_comment(text: str) -> bool:
    return text.startswith("[Comment")
