"""Equations on one line, as people type them: (a+b)/2, x², √(n)."""

import re
from typing import Any

from deskhand.documents import inline
from deskhand.documents.readers.safe_xml import attribute, children, name_of

_SINGLE_TERM = re.compile(r"[\w.]*|\([^()]*\)")


def from_office(element: Any) -> str:
    """Office Math, as in Word and PowerPoint."""
    name = name_of(element)
    if name == "t":
        return element.text or ""
    if name.endswith("Pr") or name == "del":
        return ""
    parts = [(part_name, from_office(part)) for part_name, part in children(element) if not part_name.endswith("Pr")]
    texts = [text for _, text in parts]
    part = dict(parts)
    base = part.get("e", "")

    def sign(setting: str, default: str) -> str:
        return attribute(element.find(f"{{*}}{name}Pr/{{*}}{setting}"), "val", default)

    match name:
        case "f":
            line = "¦" if sign("type", "") == "noBar" else "/"
            return _fraction(part.get("num", ""), part.get("den", ""), line)
        case "sSup" | "sSub" | "sSubSup":
            return base + _scripts(part.get("sub", ""), part.get("sup", ""))
        case "sPre":
            return _scripts(part.get("sub", ""), part.get("sup", "")) + base
        case "limLow" | "limUpp":
            return f"{base}({part.get('lim', '')}) "
        case "rad":
            return _root(base, part.get("deg", ""))
        case "nary":
            return f"{sign('chr', '∫')}{_scripts(part.get('sub', ''), part.get('sup', ''))} {base}"
        case "d":
            return sign("begChr", "(") + sign("sepChr", "|").join(texts) + sign("endChr", ")")
        case "acc":
            return base + sign("chr", "\u0302")
        case "func":
            return " ".join(texts)
        case "mr":
            return ", ".join(texts)
        case "m" | "eqArr":
            return "; ".join(texts)
    return "".join(texts)


def from_mathml(element: Any) -> str:
    name = name_of(element)
    if name.startswith("annotation"):
        return ""
    texts = [from_mathml(part) for part in element]
    match name, texts:
        case "mfrac", [above, below]:
            return _fraction(above, below, "/")
        case "msup" | "mover", [base, above]:
            return base + _scripts("", above)
        case "msub" | "munder", [base, below]:
            return base + _scripts(below, "")
        case "msubsup" | "munderover", [base, below, above]:
            return base + _scripts(below, above)
        case "mroot", [base, degree]:
            return _root(base, degree)
        case "msqrt", _:
            return _root("".join(texts), "")
        case "mfenced", _:
            return attribute(element, "open", "(") + ", ".join(texts) + attribute(element, "close", ")")
        case "mtr", _:
            return ", ".join(texts)
        case "mtable", _:
            return "; ".join(texts)
    return (element.text or "").strip() + "".join(texts)


def _grouped(text: str) -> str:
    return text if _SINGLE_TERM.fullmatch(text) else f"({text})"


def _fraction(above: str, below: str, line: str) -> str:
    """In brackets, so that 1 and a half is not 11/2."""
    if len(below) > 1 and not below.isdecimal():
        below = f"({below})"
    return f"({_grouped(above)}{line}{below})"


def _scripts(below: str, above: str) -> str:
    lowered = inline.lowered(below) if below.isdecimal() or not below else f"_({below})"
    return lowered + inline.raised(above)


def _root(base: str, degree: str) -> str:
    return f"{inline.raised(degree)}√({base})"
