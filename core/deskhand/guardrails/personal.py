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
_FULL_WIDTH = {code: code - ord("！") + ord("!") for code in range(ord("！"), ord("～") + 1)}
_PLAIN = _FULL_WIDTH | str.maketrans("\u3000\xa0\u202f‐‑–", "   ---")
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
_WORD = re.compile(r"\S+")
_NOT_DIGIT = re.compile(r"\D")

_CARD = re.compile(r"\d+|\d{4}([ -])\d{4,6}(\1\d{3,7}){1,3}")
_YEARS = re.compile(r"(20\d\d ){2}")  # a table's heading, grouped like a card
_SSN = re.compile(r"\d{3}-\d\d-\d{4}")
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
_CURRENCY_SIGNS = tuple("$€£¥")

_CONTEXT = 40  # characters before a number, in which a word may say what it is
_SHORTEST_IBAN = 15
_SHORTEST_IPV6 = 9  # anything shorter is more likely code, such as a::b
# In digits.
_SHORTEST_NUMBER = 7
_SHORTEST_RESIDENT_ID = 17  # and an X
_CARD_LENGTHS = range(12, 20)
_SHORTEST_UNLABELLED_CARD = 14
_SHORTEST_UNLABELLED_PHONE = 9
_LONGEST_PHONE = 15
_CARD_FIRST_DIGITS = "23456"


def find(text: str) -> list[Detail]:
    """The details of every built-in kind but web addresses."""
    return merged(candidates(plain(text), KINDS.keys() - {"URL"}))


def plain(text: str) -> str:
    """With ASCII for full-width forms, odd spaces and dashes. Positions stay the same."""
    return text if text.isascii() else text.translate(_PLAIN)


def merged(candidates: Iterable[Detail]) -> list[Detail]:
    """In order. Details that overlap become one, of the kind of the first."""
    details: list[Detail] = []
    for detail in sorted(candidates, key=lambda candidate: (candidate.start, -candidate.end)):
        if not details or detail.start >= details[-1].end:
            details.append(detail)
        elif detail.end > details[-1].end:
            details[-1] = Detail(details[-1].start, detail.end, details[-1].kind)
    return details


def replaced(
    text: str,
    details: Iterable[Detail],
    hide: Callable[[str, str], str],
    between: Callable[[str], str] | None = None,
) -> str:
    """The text with `hide(kind, value)` for each detail. `between` may rewrite the stretches around them."""

    def stretch(start: int, end: int) -> str:
        return between(text[start:end]) if between else text[start:end]

    parts = []
    position = 0
    for detail in details:
        parts.append(stretch(position, detail.start))
        parts.append(hide(detail.kind, text[detail.start : detail.end]))
        position = detail.end
    parts.append(stretch(position, len(text)))
    return "".join(parts)


def candidates(text: str, kinds: Container[str]) -> Iterator[Detail]:
    """The details of these kinds in a `plain` text. They may overlap."""
    for kind, pattern in _SIMPLE.items():
        if kind in kinds:
            for match in pattern.finditer(text):
                yield Detail(match.start(), match.end(), kind)
    for search in (_assigned_secrets, _ibans, _ipv6_addresses, _numbers):
        for detail in search(text):
            if detail.kind in kinds:
                yield detail


def _assigned_secrets(text: str) -> Iterator[Detail]:
    for match in _ASSIGNED_SECRET.finditer(text):
        start, end = match.span(match.lastindex or 0)  # each form has one group, for the value
        yield Detail(start, end, "SECRET")


def _ibans(text: str) -> Iterator[Detail]:
    """The pattern may run on into the next word, so the longest valid beginning of a match counts."""
    for match in _IBAN.finditer(text):
        for length in reversed(range(_SHORTEST_IBAN, len(match[0]) + 1)):
            beginning = match[0][:length]
            if not beginning.endswith(" ") and iban.is_valid(beginning, check_country=False):
                yield Detail(match.start(), match.start() + length, "IBAN")
                break


def _ipv6_addresses(text: str) -> Iterator[Detail]:
    for match in _IPV6.finditer(text):
        if len(match[0]) >= _SHORTEST_IPV6 and _is_address(match[0]):
            yield Detail(match.start(), match.end(), "IP")


def _numbers(text: str) -> Iterator[Detail]:
    for match in _NUMBER.finditer(text):
        yield from _numbers_in_run(text, match.start(), match.end())


def _numbers_in_run(text: str, run_start: int, run_end: int) -> Iterator[Detail]:
    """A run of digits may be one number, or several with spaces between. The longest that is known is taken first."""
    if text[run_start] == "(" and text.count("(", run_start, run_end) > text.count(")", run_start, run_end):
        run_start += 1  # that bracket belongs to the sentence
    words = list(_WORD.finditer(text, run_start, run_end))
    first = 0
    while first < len(words):
        for last in reversed(range(first, len(words))):
            start = words[first].start()
            end = words[last].end()
            if kind := _kind_of_number(text, start, end, alone=(start, end) == (run_start, run_end)):
                yield Detail(start, end, kind)
                first = last
                break
        first += 1


def _kind_of_number(text: str, start: int, end: int, alone: bool) -> str | None:
    """None for an ordinary figure. A number is `alone` if it is not a part of a longer run of digits."""
    value = text[start:end]
    before = text[max(0, start - _CONTEXT) : start]
    if value.count(".") == 3 and _is_address(value):
        return None if _NUMBERING_BEFORE.search(before) else "IP"
    without_extension, _, _ = value.partition("x")
    digits = _NOT_DIGIT.sub("", without_extension)
    if len(digits) < _SHORTEST_NUMBER or before.endswith(_CURRENCY_SIGNS) or _UNIT_AFTER.match(text, end):
        return None
    if len(digits) >= _SHORTEST_RESIDENT_ID and ric.is_valid(value.replace(" ", "")):
        return "RESIDENT_ID"
    if _is_card(value, digits, before):
        return "CARD"
    if _SSN.fullmatch(value) and ssn.is_valid(value):
        return "SSN"
    if len(digits) > _LONGEST_PHONE or _DATE_OR_AMOUNT.fullmatch(value):
        return None
    if len(digits) >= _SHORTEST_UNLABELLED_PHONE and _PHONE.fullmatch(value):
        return "PHONE"
    if alone and (_PHONE_BEFORE.search(before) or _PHONE_AFTER.match(text, end)):
        return "PHONE"
    return None


def _is_card(value: str, digits: str, before: str) -> bool:
    """One number in ten passes the checksum, so it must also be called a card, or look like a common one."""
    if not (len(digits) in _CARD_LENGTHS and _CARD.fullmatch(value) and luhn.is_valid(digits)):
        return False
    if _CARD_BEFORE.search(before):
        return True
    looks_common = len(digits) >= _SHORTEST_UNLABELLED_CARD and digits[0] in _CARD_FIRST_DIGITS
    return looks_common and not _YEARS.match(value) and not _ORDER_BEFORE.search(before)


def _is_address(value: str) -> bool:
    """Whether this is an IP address that could identify somebody.

    Those that are the same on every machine cannot, and answers about networks need them.
    """
    try:
        address = ipaddress.ip_address(value)
    except ValueError:
        return False
    return not (address.is_loopback or address.is_unspecified or value.startswith("255."))
