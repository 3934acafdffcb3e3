"""A list's counter as it is shown. A style is named by how it writes one: "1", "a", "I", "一", "①"."""

import string

_LARGEST = 9999  # beyond it, every style shows digits
_ROMAN = {
    "M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40,
    "X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1,
}  # fmt: skip
_SERIES = {
    "①": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "⑴": "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇",
    "㈠": "㈠㈡㈢㈣㈤㈥㈦㈧㈨㈩",
    "甲": "甲乙丙丁戊己庚辛壬癸",
    "子": "子丑寅卯辰巳午未申酉戌亥",
    "One": "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen".split(),
    "First": "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth".split(),
}
_CHINESE_DIGITS = "〇一二三四五六七八九"


def numeral(number: int, style: str) -> str:
    if not 0 < number <= _LARGEST:
        return str(number)
    match style:
        case "01":
            return f"{number:02}"
        case "a" | "A":  # after z come aa, ab
            return _in_case_of(style, _letters(number))
        case "aa" | "AA":  # after z come aa, bb
            rounds, index = divmod(number - 1, 26)
            return _in_case_of(style, string.ascii_uppercase[index] * (rounds + 1))
        case "i" | "I":
            return _in_case_of(style, _roman(number))
        case "1st":
            return f"{number}{_ordinal_ending(number)}"
        case "一":
            return _chinese(number, "零一二三四五六七八九", "十百千").removeprefix("一" if 10 <= number < 20 else "")
        case "壹":
            return _chinese(number, "零壹贰叁肆伍陆柒捌玖", "拾佰仟")
        case "一〇":
            return "".join(_CHINESE_DIGITS[int(digit)] for digit in str(number))
    series = _SERIES.get(style, "")
    return series[number - 1] if number <= len(series) else str(number)


def _in_case_of(style: str, capitals: str) -> str:
    return capitals.lower() if style.islower() else capitals


def _letters(number: int) -> str:
    letters = ""
    while number:
        number, index = divmod(number - 1, 26)
        letters = string.ascii_uppercase[index] + letters
    return letters


def _roman(number: int) -> str:
    written = ""
    for letters, value in _ROMAN.items():
        count, number = divmod(number, value)
        written += letters * count
    return written


def _ordinal_ending(number: int) -> str:
    if number % 100 in (11, 12, 13):
        return "th"
    return {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")


def _chinese(number: int, digits: str, powers: str) -> str:
    zero = digits[0]
    written = ""
    for power, digit in reversed(list(enumerate(reversed(str(number))))):
        if digit != "0":
            written += digits[int(digit)] + ("", *powers)[power]
        elif not written.endswith(zero):
            written += zero
    return written.rstrip(zero)
