"""An equation in RTF, whose groups are the elements of Office Math with an "m" before each name."""

from collections.abc import Iterator

import lxml.etree

from deskhand.documents.readers import equations
from deskhand.documents.readers.rtf_tokens import Token


def read(tokens: Iterator[Token]) -> str:
    """Takes the tokens up to the end of the equation's group."""
    root = lxml.etree.Element("oMath")
    groups = [root]  # a group that only sets a font stands for the element around it
    follows_unicode = False
    for token in tokens:
        text = ""
        if token.kind == "open":
            groups.append(groups[-1])
        elif token.kind == "close":
            groups.pop()
            if not groups:
                break
        elif token.kind == "text":
            text = token.data[1:].decode("latin-1") if follows_unicode else token.data.decode("latin-1")
        elif token.word == "u" and token.number is not None:
            text = chr(token.number % 0x10000)
        elif token.word.startswith("m") and token.number is None and len(groups) > 1 and groups[-1] is groups[-2]:
            groups[-1] = lxml.etree.SubElement(groups[-1], token.word[1:] or "m")
        follows_unicode = token.word == "u"
        if text and text.isprintable():
            groups[-1].set("val", text.strip())  # if it is a setting, such as the sign of a sum
            lxml.etree.SubElement(groups[-1], "t").text = text
    return equations.from_office(root)
