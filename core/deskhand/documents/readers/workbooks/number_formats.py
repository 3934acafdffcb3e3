"""A number as its format shows it."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from deskhand.documents.readers.workbooks.format_codes import Section, Token

MINUS_SIGNS = "-−–(（▲△▼"

_ROUNDING = Context(prec=700, rounding=ROUND_HALF_UP)  # wide enough for any number that a cell can hold
_PLACEHOLDERS = "0#?"
_MAX_PLAIN_EXPONENT = 20
_TYPED_DECIMALS = 2  # a value with no more decimals, or no more digits, was probably typed
_TYPED_DIGITS = 4
_NOT_A_DIGIT = re.compile(r"\D")
_NOT_OF_A_UNIT = " \u00a0()+-−–/.,:"
_FRACTION = re.compile(r"(?P<whole>[0#?,]+ +)?[0#?]+ */ *(?P<denominator>[0-9#?]+)")
_PATTERN = re.compile(r"(?P<whole>[0#?,]*?)(?P<early>,*)(?:\.(?P<decimals>[0#?]*))?(?P<late>,*)(?P<exponent>[Ee].*)?")


def general(value: Decimal) -> str:
    return f"{value:f}" if abs(value.adjusted()) < _MAX_PLAIN_EXPONENT else str(value)


def with_hidden_digits(text: str, value: Decimal, unit: str) -> str:
    """Adds a value that the format shows in thousands, or rounds though someone typed it. A division's tail is left."""
    if unit == "%":
        value = value.scaleb(2)
    plain = general(abs(value))
    digits = plain.replace(".", "").strip("0")
    shown_digits = _NOT_A_DIGIT.sub("", text)
    whole, _, decimals = plain.partition(".")
    is_scaled = len(shown_digits) < len(whole.lstrip("0"))
    if digits in shown_digits and not is_scaled:
        return text or "0"
    is_typed = len(decimals) <= _TYPED_DECIMALS or len(digits) <= _TYPED_DIGITS
    if not is_typed and not is_scaled and shown_digits.strip("0"):
        return text
    in_full = general(value) + ("%" if unit == "%" else "")
    return f"{text} (exactly {in_full})" if text.strip("-") else in_full


class NumberFormat:
    def __init__(self, sections: list[Section]) -> None:
        self._sections = sections
        self._layouts = [_Layout(section.tokens) for section in sections]
        self._has_conditions = any(section.condition for section in sections)

    def show(self, value: Decimal) -> tuple[str, str]:
        """The text, and the unit that the format gives the number."""
        index = self._section_for(value)
        layout = self._layouts[index]
        text, is_complete = layout.show(abs(value))
        # The section for negative numbers has its own sign or brackets. A colour alone would be lost here.
        if value < 0 and not (index == 1 and layout.shows_sign):
            text = f"-{text}"
        unit = (layout if self._has_conditions else self._layouts[0]).unit
        return text if is_complete else with_hidden_digits(text, value, unit), unit

    def _section_for(self, value: Decimal) -> int:
        count = len(self._sections)
        if self._has_conditions:
            return next((index for index in range(count) if self._sections[index].applies_to(value)), count - 1)
        if value < 0 and count > 1:
            return 1
        return 2 if value == 0 and count > 2 else 0


class _Layout:
    """One section of a format: the digits, and what stands before and after them."""

    def __init__(self, tokens: tuple[Token, ...]) -> None:
        indexes = [index for index, token in enumerate(tokens) if _is_number(token)]
        first, end = (indexes[0], indexes[-1] + 1) if indexes else (len(tokens), len(tokens))
        while end < len(tokens) and _ends_denominator(tokens, end):
            end += 1
        self._before = "".join(token.text for token in tokens[:first]).lstrip()
        self._after = "".join(token.text for token in tokens[end:]).rstrip()
        self._number = tokens[first:end]
        self._fraction = _FRACTION.fullmatch("".join(token.text for token in self._number))
        self._has_inner_text = any(token.kind == "literal" for token in self._number)
        digits = "".join(token.text for token in self._number if token.kind == "digits")
        pattern = _PATTERN.fullmatch(digits)
        places = pattern.groupdict("") if pattern else dict.fromkeys(_PATTERN.groupindex, "")
        self._is_general = pattern is None or any(token.kind == "general" for token in self._number)
        self._is_scientific = bool(places["exponent"])
        self._min_whole = places["whole"].count("0")
        self._min_decimals = places["decimals"].count("0")
        self._max_decimals = len(places["decimals"])
        self._last_place = Decimal(1).scaleb(-self._max_decimals)
        self._python_format = ",f" if "," in places["whole"] and not self._has_inner_text else "f"
        percents = len([token for token in tokens if token.kind == "percent"])
        thousands = len(places["early"] + places["late"])
        self._shift = 2 * percents - 3 * thousands
        self._is_plain = bool(self._number) and not (thousands or self._fraction or self._is_scientific)
        self.shows_sign = any(sign in self._before + self._after for sign in MINUS_SIGNS)
        self.unit = "%" if percents else self._unit(is_scaled=thousands > 0 or self._has_inner_text)

    def _unit(self, is_scaled: bool) -> str:
        """The "k" of a format that shows thousands is no unit of the stored value, and neither is a code's prefix."""
        before = self._before.strip(_NOT_OF_A_UNIT)
        after = self._after.strip(_NOT_OF_A_UNIT)
        if not self._number:
            return ""
        if is_scaled:
            return before or "".join(character for character in after if character in "$€£¥￥元")
        return before or after

    def show(self, value: Decimal) -> tuple[str, bool]:
        """The text, and whether it is sure to have all the value's digits."""
        scaled = value.scaleb(self._shift) if self._shift else value
        rounded = _ROUNDING.quantize(scaled, self._last_place)
        text = f"{self._before}{self._digits(value, rounded)}{self._after}".strip()
        return text, self._is_plain and rounded == scaled and bool(text)

    def _digits(self, value: Decimal, rounded: Decimal) -> str:
        if not self._number:
            return ""
        if self._fraction:
            return _as_fraction(value, self._fraction)
        if self._is_general:
            return general(value)
        if self._is_scientific:
            mantissa, _, power = f"{value:.{self._max_decimals}E}".partition("E")
            return f"{mantissa}E{int(power) if value else 0:+03}"
        whole, _, decimals = format(rounded, self._python_format).partition(".")
        whole = whole.lstrip("0").zfill(self._min_whole)
        decimals = decimals.rstrip("0").ljust(self._min_decimals, "0")
        if self._has_inner_text:
            whole = self._interleaved(whole)
        return f"{whole}.{decimals}" if decimals else whole

    def _interleaved(self, whole: str) -> str:
        """Puts digits into a pattern such as 000-0000, from the right. Those left over go in front."""
        digits = list(whole)
        pattern = [token for token in self._number if token.kind in ("digits", "literal")]
        shown = []
        for token in reversed(pattern):
            if token.kind == "literal":
                shown.append(token.text)
                continue
            places = [place for place in token.text.partition(".")[0] if place in _PLACEHOLDERS]
            shown += [digits.pop() for _ in places[: len(digits)]]
        return "".join([*digits, *reversed(shown)])


def _is_number(token: Token) -> bool:
    return token.kind == "general" or (token.kind == "digits" and any(place in token.text for place in _PLACEHOLDERS))


def _ends_denominator(tokens: tuple[Token, ...], index: int) -> bool:
    """A fixed denominator, as in `# ?/16`, is made of literals."""
    text = tokens[index].text
    if text == "/":
        return index + 1 < len(tokens) and tokens[index + 1].text.isdecimal()
    return text.isdecimal() and any(token.text == "/" for token in tokens[:index])


def _as_fraction(value: Decimal, pattern: re.Match[str]) -> str:
    places = pattern["denominator"]
    if places.isdecimal() and int(places):
        denominator = int(places)
        numerator = round(value * denominator)
    else:
        numerator, denominator = Fraction(value).limit_denominator(10 ** len(places) - 1).as_integer_ratio()
    if not pattern["whole"]:
        return f"{numerator}/{denominator}"
    whole, rest = divmod(numerator, denominator)
    if not rest:
        return str(whole)
    return f"{whole} {rest}/{denominator}" if whole else f"{rest}/{denominator}"
