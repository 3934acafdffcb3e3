"""What the user is told about a statement: what was checked, and never that it is true."""

from deskhand.common.messages import message, sentences
from deskhand.protocol.base import Text
from deskhand.protocol.statements import Quote


def matched(shared: int, total: int, *, has_values: bool) -> Text:
    values = message("check.values_found", "Its figures, dates and names were found in the source.")
    wording = message(
        "check.words_found", "Words shared with the source: {shared} of {total}.", shared=shared, total=total
    )
    return sentences(values if has_values else "", wording if total else "")


def in_named_cell() -> Text:
    return message("check.cell_found", "Table figures were compared by row and column.")


def without_scale(figure: str) -> Text:
    return message("check.no_scale", "The table does not give the scale of “{figure}”.", figure=figure)


def computed() -> Text:
    return message("check.computed", "Its figure is the result of this calculation on figures in the source.")


def from_query() -> Text:
    return message("check.from_query", "Its figures were found in the result of this query.")


def other_language() -> Text:
    return message(
        "check.other_language",
        "The source is in another language, so only figures, dates and names in Latin letters were compared.",
    )


def nothing_to_compare() -> Text:
    return message(
        "check.nothing_to_compare",
        "Not checked: the source is in another language, and this has no figure, date or name to compare.",
    )


def no_lines() -> Text:
    return message("check.no_lines", "No lines that say this were found in the passages.")


def absent(value: str) -> Text:
    return message("check.absent", "“{value}” was not found in the matching passages.", value=value)


def elsewhere(value: str, instead: str) -> Text:
    return message(
        "check.elsewhere",
        "The closest line has “{instead}” where this has “{value}”.",
        value=value,
        instead=instead,
    )


def unrelated(value: str) -> Text:
    return message("check.unrelated", "“{value}” was found only in lines about something else.", value=value)


def other_cell(value: str, quote: Quote) -> Text:
    return message(
        "check.other_cell",
        "“{value}” stands in another row or column of the table: {place}.",
        value=value,
        place=", ".join(filter(None, [quote.row, quote.column])),
    )


def negation() -> Text:
    return message("check.negation", "This and the closest line differ by a negation.")


def marker_for_value() -> Text:
    return message("check.marker_for_value", "The model wrote a citation in place of a value.")


def denied() -> Text:
    return message("check.denied", "The closest line has the question's words with a negation.")


def too_long(limit: int) -> Text:
    return message("check.too_long", "Not checked: the sentence has more than {limit:,} characters.", limit=limit)
