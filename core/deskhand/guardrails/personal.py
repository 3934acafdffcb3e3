"""Finds personal details and secrets. Checksums and nearby words keep ordinary figures out."""

import ipaddress
import re
from collections.abc import Callable, Container, Iterable, Iterator

from stdnum import iban, luhn
from stdnum.cn import ric
from stdnum.us import ssn

from deskhand.common.personal import KINDS
from deskhand.protocol.base import Value


class Detail(Value):
    start: int
    end: int
    kind: str


# One character for one, so that positions stay right: full-width forms, odd spaces and dashes.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("\u3000\xa0\u202f‐‑–", "   ---")
# ASCII classes throughout: to \b and \w a Chinese character is a letter, and would hide a number beside it.
_PATTERNS = {
    "PRIVATE_KEY": r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z ]+-----|\Z)",
    "API_KEY": r"\b(?:sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|(?:AKIA|ASIA|LTAI)[0-9A-Za-z]{12,}|AIza[\w-]{35}"
    r"|gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|hf_[A-Za-z0-9]{30,}|xox[abprs]-[\w-]{10,}"
    r"|eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]{10,})",
    "EMAIL": r"(?<![\w.%+-])[\w.%+-]{1,64}@(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24}",
    "MAC": r"(?<![\w:-])[0-9A-Fa-f]{2}([:-])(?:[0-9A-Fa-f]{2}\1){4}[0-9A-Fa-f]{2}(?![\w-])",
    "URL": r"\b(?:https?://|www\.)[!#-&*-;=?-Z_a-z~]*[\w/=#]",
}
_SIMPLE = {kind: re.compile(pattern, re.ASCII) for kind, pattern in _PATTERNS.items()}
_ASSIGNED_SECRET = re.compile(
    r"(?:api[_ -]?key|secret(?:_access)?(?:[_ -]?key)?|token|passw(?:or)?d|密码|密钥)"
    r"[\"']?\s{0,3}(?:[:=]|是)\s{0,3}[\"']?"
    r"((?=[!-~]{0,200}\d)[\w+/=!@#$%^&*.-]{8,200})"
    r"|bearer ([\w+/=.-]{20,500})|://[^\s:/@]{1,64}:([^\s/@]{3,200})@",
    re.ASCII | re.IGNORECASE,
)
_IBAN = re.compile(r"\b[A-Za-z]{2}\d\d(?: ?[A-Za-z0-9]){11,30}", re.ASCII)
_IPV6 = re.compile(r"(?<![\w:])[0-9A-Fa-f]{1,4}(?::[0-9A-Fa-f]{0,4}){2,7}(?![\w:])", re.ASCII)
_NUMBER = re.compile(
    r"[+(\d](?<![\d+].)(?<!\d[.,].)"  # not from the middle of a figure
    r"(?:\d|[ .-]?\(\d{1,4}\)|[ .)-] ?(?=\d)){5,40}(?:[xX]\d{0,5})?",
    re.ASCII,
)

_PHONE = re.compile(
    r"\+\d[\d ().-]{7,20}(x\d+)?"  # international
    r"|(1[ .-]|001-)?(\([2-9]\d\d\) ?\d{3}[ .-]\d{4}|[2-9]\d\d([.-])\d{3}\4\d{4})(x\d+)?"  # North American
    r"|((00)?86[ -]?)?1[3-9]\d([ -]?)\d{4}\8\d{4}|\(?0\d{2,3}[-)] ?\d{7,8}"  # Chinese
    r"|0\d{1,4}([ .-])\d{2,4}(\9\d{2,4}){1,3}"  # with a trunk prefix
)
_PHONE_BEFORE = re.compile(
    r"(\b(\w*phone|tel|mobile|cell|fax|call(ed|ing)?|dial|reach(ed)?|contact|text|sms|whatsapp|messages?|answer(ing)?)\b"
    r"|电话|電話|手机|手機|传真|傳真|座机|致电|拨打|联系)[^\d$€£¥]{0,25}$",
    re.IGNORECASE | re.ASCII,
)
_PHONE_AFTER = re.compile(r"[ (-]{1,2}(office|fax|mobile|cell|home|work)\W*(\n|$|\\|,)", re.IGNORECASE)
_CARD_BEFORE = re.compile(r"(card|\bcc\b|visa|amex|卡)[^\d]{0,30}$", re.IGNORECASE)
_ORDER_BEFORE = re.compile(r"(单号|流水号|\b(order|tracking|invoice) (no\.?|number|#))\W{0,3}$", re.IGNORECASE)
_NUMBERING_BEFORE = re.compile(r"(v|version|section|§|版本号?|第) ?$", re.IGNORECASE)
_UNIT_AFTER = re.compile(r"%|[万亿]?(?:[美欧港日]?元(?![旦宵])|股(?![东份])|吨)")
_DATE_OR_AMOUNT = re.compile(r"\d{4}([.-])\d\d?\1\d\d?|\d\d?([.-])\d\d?\2\d{4}|\d+\.\d+|(19|20)\d\d[ -](19|20)\d\d")


def find(text: str) -> list[Detail]:
    return merged(candidates(plain(text), KINDS.keys() - {"URL"}))


def plain(text: str) -> str:
    return text if text.isascii() else text.translate(_PLAIN)


def merged(found: Iterable[Detail]) -> list[Detail]:
    """In order, without overlaps."""
    details: list[Detail] = []
    for detail in sorted(found, key=lambda one: (one.start, -one.end)):
        if not details or detail.start >= details[-1].end:
            details.append(detail)
        elif detail.end > details[-1].end:
            details[-1] = Detail(details[-1].start, detail.end, details[-1].kind)
    return details


def replaced(
    text: str, details: Iterable[Detail], hide: Callable[[str, str], str], between: Callable[[str], str] = str
) -> str:
    """`hide` gets each detail's kind and value, and `between` the rest of the text."""
    parts, done = [], 0
    for detail in details:
        parts += [between(text[done : detail.start]), hide(detail.kind, text[detail.start : detail.end])]
        done = detail.end
    return "".join([*parts, between(text[done:])])


def candidates(text: str, kinds: Container[str]) -> Iterator[Detail]:
    """`text` is plain."""
    return (detail for detail in _candidates(text, kinds) if detail.kind in kinds)


def _candidates(text: str, kinds: Container[str]) -> Iterator[Detail]:
    for kind, pattern in _SIMPLE.items():
        if kind in kinds:
            yield from (Detail(*match.span(), kind) for match in pattern.finditer(text))
    for match in _ASSIGNED_SECRET.finditer(text):
        yield Detail(*match.span(match.lastindex or 0), "SECRET")
    for match in _IBAN.finditer(text):  # the pattern may run on into the next word
        ends = (end for end in range(len(match[0]), 14, -1) if match[0][end - 1] != " ")
        if end := next((end for end in ends if iban.is_valid(match[0][:end], check_country=False)), None):
            yield Detail(match.start(), match.start() + end, "IBAN")
    yield from (
        Detail(*match.span(), "IP") for match in _IPV6.finditer(text) if len(match[0]) > 8 and _is_address(match[0])
    )
    for match in _NUMBER.finditer(text):
        yield from _numbers(text, *match.span())


def _numbers(text: str, start: int, end: int) -> Iterator[Detail]:
    """A run of digits may be one number, or several with spaces between."""
    if text[start] == "(" and text.count("(", start, end) > text.count(")", start, end):
        start += 1
    words = [match.span() for match in re.compile(r"\S+").finditer(text, start, end)]
    first = 0
    while first < len(words):
        for last in reversed(range(first, len(words))):
            left, right = words[first][0], words[last][1]
            if kind := _kind(text, left, right, alone=(left, right) == (start, end)):
                yield Detail(left, right, kind)
                first = last
                break
        first += 1


def _kind(text: str, start: int, end: int, alone: bool) -> str | None:
    value, before = text[start:end], text[max(0, start - 40) : start]
    digits = re.sub(r"\D", "", value.partition("x")[0])
    if value.count(".") == 3 and _is_address(value):
        return None if _NUMBERING_BEFORE.search(before) else "IP"
    if len(digits) < 7 or before.endswith(tuple("$€£¥")) or _UNIT_AFTER.match(text, end):
        return None
    if len(digits) >= 17 and ric.is_valid(value.replace(" ", "")):
        return "RESIDENT_ID"
    if (
        12 <= len(digits) <= 19
        and re.fullmatch(r"\d+|\d{4}([ -])\d{4,6}(\1\d{3,7}){1,3}", value)
        and luhn.is_valid(digits)
    ):
        known = len(digits) >= 14 and digits[0] in "23456" and not re.match(r"(20\d\d ){2}", value)
        if (known and not _ORDER_BEFORE.search(before)) or _CARD_BEFORE.search(before):
            return "CARD"
    if re.fullmatch(r"\d{3}-\d\d-\d{4}", value) and ssn.is_valid(value):
        return "SSN"
    if len(digits) > 15 or _DATE_OR_AMOUNT.fullmatch(value):
        return None
    if len(digits) >= 9 and _PHONE.fullmatch(value):
        return "PHONE"
    return "PHONE" if alone and (_PHONE_BEFORE.search(before) or _PHONE_AFTER.match(text, end)) else None


def _is_address(value: str) -> bool:
    """Addresses that are the same on every machine identify nobody, and answers about networks need them."""
    try:
        address = ipaddress.ip_address(value)
    except ValueError:
        return False
    return not (address.is_loopback or address.is_unspecified or value.startswith("255."))
