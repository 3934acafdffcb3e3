"""Fonts in which a letter's code stands for a tick box, a Greek letter or another sign."""

import string

BOXES = "☐☑☒"
_PRIVATE_AREA = 0xF000  # Word stores a symbol's code either as it is, or added to this

_SIGNS = {
    "wingdings": dict(
        zip("\xfe\xfd\x78\xa8\x6f\x70\x71\x72\xfc\xfb\xe0\xe8\xdf\xe7JL", "☑☒☒☐☐☐☐☐✓✗→→←←☺☹", strict=True)
    ),
    "wingdings 2": dict(zip("RQST\xa3*PO", "☑☒☒☒☐☐✓✗", strict=True)),
    "webdings": dict(zip("acr", "✓☐✗", strict=True)),
    "symbol": {
        **dict(zip(string.ascii_lowercase, "αβχδεφγηιϕκλμνοπθρστυϖωξψζ", strict=True)),
        **dict(zip(string.ascii_uppercase, "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True)),
        **dict(zip("\xa3\xa5\xac\xae\xb3\xb4\xb7\xb8\xb9\xbb\xd6\xe5\xd2\xd3\xd4", "≤∞←→≥×•÷≠≈√∑®©™", strict=True)),
    },
}
_DECORATIVE_BULLETS = "opqr"  # squares that Office offers as ordinary bullets


def symbol_font(name: str | None) -> str:
    """The font's name as `in_font` takes it, or nothing for a font of ordinary letters."""
    font = (name or "").strip("'\" ").lower()
    return font if font in _SIGNS else ""


def in_font(text: str, font: str) -> str:
    signs = _SIGNS.get(font, {})
    return "".join(signs.get(character, character) for character in map(_code, text))


def box_bullet(bullet: str, font: str) -> str:
    """The tick box that a list uses as its bullet, if it does."""
    if len(bullet) != 1 or _code(bullet) in _DECORATIVE_BULLETS:
        return ""
    sign = in_font(bullet, font)
    return sign if sign in BOXES else ""


def _code(character: str) -> str:
    code = ord(character) - _PRIVATE_AREA
    return chr(code) if 0 <= code <= 0xFF else character
