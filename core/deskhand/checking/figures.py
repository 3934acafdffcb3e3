"""The figures in a text, and whether two of them say the same."""

import math
import re
from dataclasses import dataclass, replace

from deskhand.checking import numerals

_SCALES = {
    **dict.fromkeys(["thousand", "k", "千", "000"], 1e3),
    **dict.fromkeys(["million", "mn", "mm", "m", "百万"], 1e6),
    **dict.fromkeys(["billion", "bn", "b", "十亿"], 1e9),
    **dict.fromkeys(["trillion", "万亿"], 1e12),
    "万": 1e4,
    "千万": 1e7,
    "亿": 1e8,
}
_UNITS = {
    "%": r"%|per ?cent\b",
    "year": r"years?\b|年",
    "month": r"months?\b|个月",
    "week": r"weeks?\b|周(?![年岁])|个?星期",
    "day": r"(?:business |working |calendar )?days?\b|天|个工作日",
    "hour": r"hours?\b|个?小时",
    "minute": r"minutes?\b|分钟",
    "dollar": r"\$|usd\b|dollars?\b|美元",
    "euro": r"€|eur\b|euros?\b|欧元",
    "pound": r"£|gbp\b|英镑",
    "yuan": r"¥|rmb\b|cny\b|yuan\b|元",
}
CURRENCIES = frozenset(["dollar", "euro", "pound", "yuan"])
_CONVERSIONS = {("year", "month"): 12, ("week", "day"): 7, ("day", "hour"): 24, ("hour", "minute"): 60}
_UNIT = {name: re.compile(pattern) for name, pattern in _UNITS.items()}
_DIGITS = (
    r"\d{1,3}(?:\.\d{3})+,\d\d?(?!\d)|(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d{1,30})(?:\.\d{1,30})?|(?<![\w.])\.\d{1,30}"
)
_FIGURE = re.compile(
    r"(?P<minus>(?<![a-z\d%)-])[-−]|negative |minus |负)?(?P<lead>[$€£¥] ?|\b(?:usd|eur|gbp|rmb) ?|百分之)?"
    rf"(?P<inner>[-−(])?(?:(?P<digits>{_DIGITS})|(?P<english>{numerals.ENGLISH})|(?P<chinese>{numerals.CHINESE}))\)?"
    r"(?:[ 多余]?(?P<scale>(?:thousand|million|billion|trillion|bn|mn)(?=s?\b)|[百千]?万亿?|十?亿|千(?![米克瓦]))"
    r"|(?P<letter>k|mm|m|b)\b)?"
    rf"(?:[- ]?(?P<unit>{'|'.join(_UNITS.values())})(?!(?<=[$€£¥]) ?\d))?"
)
_HEDGE = re.compile(r"(?:about|around|approximately|roughly|nearly|almost|over|than|some|[~≈约近过]|约为) ?$")
_RANGE = re.compile(r" ?(?:to|and|or|[-–~至到]) ?")
_MEASURE_WORD = re.compile("[个名位次种家座条项届岁人件张份倍台部本所场层]")
_STATED_SCALE = re.compile(
    r"(?:\bin |[$€£¥(] ?|\b(?:usd|eur|rmb) ?)(thousand|million|billion)s?\b|[$€£¥] ?(m|bn|k)\b"
    r"|(?<!\d)[$€£¥'’(](000)s?\b|(?<![\d.] )(?<![\d一二三四五六七八九十百千多余])(百万|千|万|亿)[美欧港]?元"
)
SMALL_COUNT = 10
_EXACT = 1e-12


@dataclass(frozen=True)
class Figure:
    written: str
    start: int
    end: int
    digits: float  # without its sign and scale
    step: float = 1  # of its last digit; it stands for anything within half of this
    scale: float = 1
    unit: str = ""
    negative: bool = False
    is_year: bool = False
    is_loose: bool = False  # "one of", "first" or "two ways": a writer's own count, which no source has to spell out

    @property
    def value(self) -> float:
        return self.digits * self.scale

    def stands_for(self, amount: float) -> bool:
        """Whether it is that amount, or that amount rounded. The sign is not compared."""
        if math.isclose(self.value, abs(amount), rel_tol=_EXACT):
            return True
        if self.is_year or (self.digits < 10 * self.step and self.step == 1 == self.scale):
            return False  # 3 is no way to write 3.4, and would match by chance
        return abs(self.value - abs(amount)) <= self.step * self.scale / 2 * (1 + 1e-9)

    def is_given_by(self, source: "Figure", stated_scales: frozenset[float]) -> bool:
        """`stated_scales` are those that the source's passage gives for all its figures, as "in thousands" does."""
        if self.negative and not source.negative:
            return False
        if self.unit and source.unit and self.unit != source.unit:
            factor = _CONVERSIONS.get((self.unit, source.unit), 0)
            inverse = _CONVERSIONS.get((source.unit, self.unit), 0)
            return self.value * factor == source.value > 0 or source.value * inverse == self.value > 0
        if source.is_year:
            return self.value == source.value
        scales = {1.0} if source.scale != 1 or source.unit == "%" else {1.0, *stated_scales}
        return any(self.stands_for(source.value * scale) for scale in scales)


def figures_in(folded: str) -> list[Figure]:
    """`folded` has had its dates taken out."""
    figures = [_figure(match) for match in _FIGURE.finditer(folded)]
    for position in range(len(figures) - 1):
        first, second = figures[position : position + 2]
        is_range = _RANGE.fullmatch(folded, first.end, second.start) and first.digits < second.digits
        if is_range and first.scale == 1 and not first.is_year:  # "2 to 3 million"
            figures[position] = replace(first, scale=second.scale, unit=first.unit or second.unit)
    return figures


def stated_scales(folded: str) -> frozenset[float]:
    return frozenset(_SCALES[word] for words in _STATED_SCALE.findall(folded) for word in words if word)


def _figure(match: re.Match[str]) -> Figure:
    text = match.string
    digits, step = _digits_and_step(match)
    lead = match["lead"] or ""
    unit = "%" if lead == "百分之" else _unit(lead.strip() or match["unit"] or "")
    scale = _SCALES.get(match["scale"] or "", 1)
    if match["letter"] and (lead or match["letter"] == "k"):  # without a currency, 5m is a length
        scale = _SCALES[match["letter"]]

    is_year = len(match["digits"] or match["chinese"] or "") == 4 and 1000 <= digits < 2200 and step == 1
    is_year = is_year and scale == 1 and unit in ("", "year")
    if text[max(0, match.start() - 2) : match.start()] == "fy" and digits < 100:
        digits += 2000
        is_year = True
    if _HEDGE.search(text[max(0, match.start() - 15) : match.start()]) and not is_year:
        step = _hedged_step(digits, step)

    is_loose = False
    if not (match["digits"] or unit or is_year) and scale == 1:
        is_counted = match["english"] or len(match["chinese"]) > 1 or _MEASURE_WORD.match(text, match.end())
        is_loose = digits <= SMALL_COUNT or not is_counted
    return Figure(
        written=match[0].strip("()") if not lead else match[0],
        start=match.start(),
        end=match.end(),
        digits=digits,
        step=step,
        scale=scale,
        unit="" if is_year else unit,
        negative=bool(match["minus"] or (lead and match["inner"])) and not is_year,
        is_year=is_year,
        is_loose=is_loose,
    )


def _digits_and_step(match: re.Match[str]) -> tuple[float, float]:
    if match["english"]:
        return numerals.english_value(match["english"]), 1
    if match["chinese"]:
        return numerals.chinese_value(match["chinese"]), 10 ** -len(match["chinese"].partition("点")[2])
    digits = match["digits"]
    if digits.rfind(",") > digits.rfind(".") > 0:  # 1.200,50
        digits = digits.replace(".", "").replace(",", ".")
    return float(digits.replace(",", "")), 10 ** -len(digits.partition(".")[2])


def _hedged_step(digits: float, step: float) -> float:
    """In "about 1,200", the figure is rounded to hundreds."""
    if step < 1 or not digits:
        return step
    whole = str(int(digits))
    return float(10 ** (len(whole) - len(whole.rstrip("0"))))


def _unit(written: str) -> str:
    return next((name for name, pattern in _UNIT.items() if pattern.fullmatch(written)), "")
