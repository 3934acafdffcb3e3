"""Sentences that give one thing's amount for several years, each as a table of one row."""

import re
from collections.abc import Sequence

from deskhand.agent.cells.tables import SourceRow, Table
from deskhand.agent.cells.words import is_of_a_date, stems_in, words_in
from deskhand.checking.splitting import sentences
from deskhand.common.passage_tables import TextRow
from deskhand.common.table_text import is_row
from deskhand.protocol.library import Hit

_DIGITS = r"\d(?:[\d,.]*\d)?"
_SCALE = re.compile(r" (thousand|million|billion)$")
# A number counts as an amount only with a unit, which a day or a clause's number lacks.
_AMOUNT = re.compile(
    rf"(?<![-−(])[$€£¥] ?{_DIGITS}(?: (?:thousand|million|billion))?(?![\w,.]*[a-zA-Z])"
    rf"|(?<![-−(\d,.$€£¥]){_DIGITS} ?(?:%|[万亿]?元)"
)
_YEAR = re.compile(r"(?<![\d$€£¥])(?:19|20)\d\d(?![\d%元万亿]|[,.]\d)")
_LISTED_YEAR = re.compile(rf"[,、和]? ?(?:and |in |In )?{_YEAR.pattern}年?")
_IN_TURN = re.compile("respectively|分别")
_LINKING_VERB = re.compile(r"(?:\b(?:was|were|is|are|of|amounted to|total+ed)|分别|为|是|达到?|\W)+$")
_CLAUSE_END = re.compile(r"[,;，；]|$")
_MAX_SENTENCE = 500  # characters


def tables_in_prose(hits: Sequence[Hit]) -> list[Table]:
    tables = []
    for hit in hits:
        for line in hit.body.split("\n"):
            if not is_row(line):
                tables += [_table(hit, line[start:end].strip()) for start, end in sentences(line)]
    return [table for table in tables if table]


def _table(hit: Hit, sentence: str) -> Table | None:
    amounts = list(_AMOUNT.finditer(sentence))
    years = list(_YEAR.finditer(sentence))
    if len(sentence) > _MAX_SENTENCE or not _pair_up(amounts, years, sentence):
        return None
    name = _LINKING_VERB.sub("", _LISTED_YEAR.sub("", sentence[: amounts[0].start()])).strip()
    if not name or not _is_about_one_thing(sentence, name, amounts, years):
        return None

    figures = [amount[0] for amount in amounts]
    scales = {scale[1] if (scale := _SCALE.search(figure)) else "" for figure in figures}
    units = ""
    if len(scales) == 1 and (common_scale := scales.pop()):
        units = f"in {common_scale}s"
        figures = [_SCALE.sub("", figure) for figure in figures]
    header = (units, *(year[0] for year in years))
    row = TextRow(line=sentence, cells=(name, *figures), columns=header)
    return Table(header, caption="", source_rows=[SourceRow(hit, row)], is_prose=True)


def _pair_up(amounts: Sequence[re.Match[str]], years: Sequence[re.Match[str]], sentence: str) -> bool:
    """Whether the first amount is that of the first year, and so on."""
    if len(amounts) < 2 or len({year[0] for year in years}) != len(years) or len(years) != len(amounts):
        return False
    in_order = sorted([*amounts, *years], key=lambda found: found.start())
    if years in (in_order[::2], in_order[1::2]):
        return True
    return bool(_IN_TURN.search(sentence)) and years in (in_order[: len(years)], in_order[len(years) :])


def _is_about_one_thing(
    sentence: str, name: str, amounts: Sequence[re.Match[str]], years: Sequence[re.Match[str]]
) -> bool:
    """Not so if it tells of a change, or brings in another thing or a condition after its first amount."""
    last = max(amounts[-1].end(), years[-1].end())
    clause_end = _CLAUSE_END.search(sentence, last)
    assert clause_end
    rest = _AMOUNT.sub(" ", sentence[amounts[0].start() : clause_end.start()])
    new_words = [word for word in words_in(rest) if not word.is_filler and word.stem not in stems_in(name)]
    tells_of_change = any(word.cue in ("change", "difference", "growth") for word in words_in(name))
    return not tells_of_change and all(is_of_a_date(word.stem) for word in new_words)
