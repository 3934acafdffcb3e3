"""Arabic and Hebrew in the order in which they are read. A PDF only says where each glyph stands."""

import itertools
import re
import unicodedata

import pymupdf
from msgspec.structs import replace

from deskhand.documents.readers.pdf_content.runs import Layer, Line, Run

LETTER = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

_UNKNOWN = "\ufffd"
_ALEF_BEFORE_LAM = re.compile("[اأإآ]ل")  # never one glyph, so the font lists lam-alef from the left
_SAME_PLACE = 0.01  # points

# As shares of the type's size.
_SAME_LINE = 0.5
_SPACE_GAP = 0.25
_CELL_GAP = 1.0

# A line is described by one letter a glyph: R and L for letters, D for digits, C for the signs inside a figure,
# S for plus and minus, T for currency and percent signs, and N for the rest.
_CLASSES = {"R": "R", "AL": "R", "L": "L", "EN": "D", "AN": "D", "CS": "C", "ES": "S", "ET": "T"}
_FORWARD_IN_HEBREW = re.compile("L(?:[^R]*[LD])?T*|T*D+(?:[CS]D+)*T*")
_FORWARD_IN_ARABIC = re.compile("L(?:[^R]*[LD])?T*|D+(?:CD+)*T*")
_BACKWARD = re.compile("R(?:[^L]*R)?")
_TURNED_BRACKET = re.compile(r"(?<!\S)[)\]](?=\w)|(?<=\S)[(\[](?!\w)")
_MIRRORED = str.maketrans("()[]", ")(][")


def in_reading_order(layer: Layer) -> Layer:
    """For lines of single characters. A page that reads from the right is mirrored, with its columns and tables."""
    from_the_right = _reads_from_the_right("".join(line.text for line in layer.lines))
    lines = []
    for level in _at_one_height(layer.lines):
        if not any(LETTER.search(line.text) for line in level):
            lines += level
            continue
        glyphs = [glyph for line in level for glyph in _glyphs(line.runs)]
        parts = _parted_at_gaps(sorted(glyphs, key=lambda glyph: glyph.left + glyph.right))
        if from_the_right:
            parts.reverse()
        lines += [Line(_reordered(part, from_the_right), level[0].paragraph) for part in parts]
    layer = replace(layer, lines=[line for line in lines if line.text.strip()])
    return _mirrored(layer) if from_the_right else layer


def _reads_from_the_right(text: str) -> bool:
    return 2 * len(LETTER.findall(text)) > sum(map(str.isalpha, text))


def _at_one_height(lines: list[Line]) -> list[list[Line]]:
    """MuPDF starts a new line wherever the direction changes."""
    levels: list[list[Line]] = []
    for line in lines:
        main = line.main
        if levels and abs(levels[-1][0].main.baseline - main.baseline) < _SAME_LINE * main.size:
            levels[-1].append(line)
        else:
            levels.append([line])
    return levels


def _glyphs(characters: list[Run]) -> list[Run]:
    """Each with all of its characters.

    A ligature's later letters have no width, and stand at its right edge. Where MuPDF has turned a word round, they
    come before their glyph, and backwards.
    """
    glyphs: list[Run] = []
    waiting = ""
    for character in characters:
        if character.right - character.left > _SAME_PLACE:
            glyphs.append(replace(character, text=character.text + waiting))
            waiting = ""
        elif glyphs and not waiting and _belongs_to(glyphs[-1], character):
            glyphs[-1] = replace(glyphs[-1], text=glyphs[-1].text + character.text)
        else:
            waiting = character.text + waiting
    if waiting:
        glyphs.append(replace(characters[-1], text=waiting))
    # Some programs give a whole word to one glyph, and nothing to the word's other glyphs.
    unknown = [glyph for glyph in glyphs if glyph.text == _UNKNOWN]
    if len(unknown) <= len(characters) - len(glyphs):
        glyphs = [replace(glyph, text="") if glyph.text == _UNKNOWN else glyph for glyph in glyphs]
    return [replace(glyph, text=_spelled_out(glyph.text)) for glyph in glyphs]


def _belongs_to(glyph: Run, character: Run) -> bool:
    is_vowel_sign = unicodedata.category(character.text) == "Mn"
    return is_vowel_sign or abs(glyph.right - character.left) <= _SAME_PLACE


def _spelled_out(glyph: str) -> str:
    """With plain letters for their joined forms."""
    if not LETTER.search(glyph):
        return glyph
    letters = unicodedata.normalize("NFKC", glyph)
    return letters[::-1] if _ALEF_BEFORE_LAM.fullmatch(letters) else letters


def _parted_at_gaps(glyphs: list[Run]) -> list[list[Run]]:
    inked = [glyph for glyph in glyphs if not glyph.text.isspace()]
    spaces = [(glyph.left + glyph.right) / 2 for glyph in glyphs if glyph.text.isspace()]
    parts = [inked[:1]]
    for before, glyph in itertools.pairwise(inked):
        gap = glyph.left - before.right
        if gap > _CELL_GAP * glyph.size:
            parts.append([])
        elif gap > _SPACE_GAP * glyph.size or any(before.right < middle < glyph.left for middle in spaces):
            parts[-1].append(replace(before, text=" ", left=before.right, right=glyph.left))
        parts[-1].append(glyph)
    return parts


def _reordered(glyphs: list[Run], page_from_the_right: bool) -> list[Run]:
    """From glyphs as they stand, left to right. Figures and Latin words keep their order inside an Arabic line."""
    classes = "".join(_class_of(glyph.text) for glyph in glyphs)
    if "R" not in classes:
        return glyphs
    letters = classes.strip("DCSTN")
    ends = letters[0] + letters[-1]
    if ends == "RR" or (page_from_the_right and ends != "LL"):
        return _backwards(glyphs, classes)
    ordered = list(glyphs)
    for match in _BACKWARD.finditer(classes):
        start, end = match.span()
        ordered[start:end] = _backwards(glyphs[start:end], classes[start:end])
    return ordered


def _backwards(glyphs: list[Run], classes: str) -> list[Run]:
    is_arabic = any(unicodedata.bidirectional(glyph.text[0]) == "AL" for glyph in glyphs if glyph.text)
    forward = _FORWARD_IN_ARABIC if is_arabic else _FORWARD_IN_HEBREW
    ordered = list(glyphs)
    for match in forward.finditer(classes):
        start, end = match.span()
        ordered[start:end] = reversed(glyphs[start:end])
    ordered.reverse()
    # Some programs name a bracket by its look and some by its meaning, so its neighbours have to tell.
    initials = "".join(glyph.text[:1] or _UNKNOWN for glyph in ordered)
    for match in _TURNED_BRACKET.finditer(initials):
        bracket = ordered[match.start()]
        ordered[match.start()] = replace(bracket, text=bracket.text.translate(_MIRRORED))
    return ordered


def _class_of(glyph: str) -> str:
    classes = [_CLASSES.get(unicodedata.bidirectional(character), "N") for character in glyph]
    return next((name for name in reversed(classes) if name != "N"), "N")


def _mirrored(layer: Layer) -> Layer:
    width = layer.width
    lines = [
        replace(line, runs=[replace(run, left=width - run.right, right=width - run.left) for run in line.runs])
        for line in layer.lines
    ]
    return replace(layer, lines=lines, matrix=layer.matrix * pymupdf.Matrix(-1, 0, 0, 1, width, 0))
