"""Recognises the units of a whole table, and those of one column."""

import re

_CURRENCY = r"(?:US|HK|NT|[ACS])?[$€£¥￥₹]|USD|EUR|GBP|CNY|RMB|JPY|CHF|HKD|CAD|AUD|INR|dollars|euros?|pounds|yuan"
_SCALE = r"(?:thousand|million|billion|lakh|crore)s?|['’]?000s?"
_CHINESE_MONEY = r"(?:人民币|人民幣)?[十百千]?[万萬亿億]?(?:元|美元|港元|港币|欧元|日元)"
_CHINESE_MEASURE = r"[百千万萬亿億]?(?:吨|噸|公斤|千克|克|平方米|立方米|公里|米|升|件|个|台|人|户|次|天|小时|股)"
_MEASURE = (
    r"[kmµμ]?g|t|tonnes?|tons?|lbs?|oz|[kcmµμn]?m[²³23]?|ft|mi|ha|m?l|m?s|sec|min|h|hrs?|hours|days|years"
    r"|°[CF]?|℃|[kMG]?Wh?|[km]?V|[kMG]?Hz|[hkM]?Pa|bar|ppm|mol|rpm|mph|[KMGT]B|pcs|units|%|‰"
)
_MONEY = rf"(?:{_CURRENCY}) ?(?:{_SCALE}|[km]|mn|bn)?|[kmT](?:{_CURRENCY})|(?:{_SCALE})(?: (?:of )?(?:{_CURRENCY}))?"
_UNIT = rf"(?:{_MONEY}|{_CHINESE_MONEY}|{_CHINESE_MEASURE}|{_MEASURE})"

_COLUMN_UNIT = re.compile(rf"(?:in )?{_UNIT}(?: ?/ ?\w+)?|[(\[（][^\d()]{{1,20}}[)\]）]|\({_UNIT}\)", re.IGNORECASE)
_AROUND_AMOUNT = re.compile(rf"(?:{_CURRENCY})\s?|\s?(?:{_CURRENCY}|{_CHINESE_MONEY})$")
_TABLE_UNITS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:金额|金額|货币)?(?:单位|單位) ?[:：] ?(?:{_CHINESE_MONEY}|{_CHINESE_MEASURE}|%)(?![^\W币幣])",
        rf"(?:\b(?:all )?(?:amounts|figures|values|dollars) (?:are )?|\$ ?)?\bin (?:{_MONEY})(?!\w)[^()]*",
        rf"\b(?:units?|currency) ?: ?{_UNIT}(?!\w)[^()]*",
        rf"(?<=[(（])(?:{_MONEY}|{_CHINESE_MONEY})(?=[)）])",
    )
]


def is_unit(text: str) -> bool:
    """Whether a cell holds nothing but a unit, such as "kg", "(€m)" or "万元"."""
    return bool(_COLUMN_UNIT.fullmatch(text))


def without_currency(text: str) -> str:
    """The figure of an amount such as "USD 40" or "40万元"."""
    return _AROUND_AMOUNT.sub("", text)


def units_in(caption: str) -> str:
    """The words of a caption that give a table's units, such as "in millions" or "单位：万元". Empty if it has none."""
    for pattern in _TABLE_UNITS:
        if found := pattern.search(caption):
            return found[0].strip()
    return ""


def is_only_units(caption: str) -> bool:
    units = units_in(caption)
    return bool(units) and not caption.replace(units, "").strip("()（）[]. ")
