"""Numbers that are written in words, in English and Chinese."""

import re

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""".split()
_ENGLISH = (
    {word: value for value, word in enumerate(_SMALL)}
    | {word: 10 * value for value, word in enumerate(_TENS, 2)}
    | {word: value for value, word in enumerate(_ORDINALS, 1)}
)
_DIGITS = dict(zip("零一二三四五六七八九", range(10), strict=True)) | {"〇": 0, "两": 2}
_DIGITS |= dict(zip("壹贰叁肆伍陆柒捌玖", range(1, 10), strict=True))
_PLACES = {"十": 10, "百": 100, "千": 1000, "拾": 10, "佰": 100, "仟": 1000}
_GROUPS = {"万": 10**4, "亿": 10**8}

_BELOW_HUNDRED = rf"(?:(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_SMALL[1:10])}))?|{'|'.join(_SMALL)})\b"
_BELOW_THOUSAND = rf"{_BELOW_HUNDRED}(?: hundred(?: (?:and )?{_BELOW_HUNDRED})?)?"
ENGLISH = (
    rf"\b(?:{_BELOW_THOUSAND}(?: thousand,? (?:and )?{_BELOW_THOUSAND})?|(?:{'|'.join(_ORDINALS)})\b"
    r"|a hundred\b|a(?= (?:thousand|million|billion)\b))"
)
_DIGIT = f"[{''.join(_DIGITS)}]"
CHINESE = rf"(?:{_DIGIT}|[十拾])(?:{_DIGIT}|[十百千拾佰仟]|[万亿](?={_DIGIT})){{0,20}}(?:点{_DIGIT}{{1,6}})?"


def english_value(text: str) -> int:
    thousands = 0
    rest = 0
    for word in re.split("[-, ]+", text):
        if word == "hundred":
            rest *= 100
        elif word == "thousand":
            thousands = rest
            rest = 0
        elif word == "a":
            rest = 1
        elif word != "and":
            rest += _ENGLISH[word]
    return 1000 * thousands + rest


def chinese_value(text: str) -> float:
    whole, _, decimals = text.partition("点")
    total = 0
    group = 0
    digits = 0
    for character in whole:
        if character in _DIGITS:
            digits = 10 * digits + _DIGITS[character]  # a year is read digit by digit
        elif character in _PLACES:
            group += (digits or 1) * _PLACES[character]
            digits = 0
        else:
            total += (group + digits) * _GROUPS[character]
            group = digits = 0
    fraction = "".join(str(_DIGITS[character]) for character in decimals)
    return float(f"{total + group + digits}.{fraction}")
