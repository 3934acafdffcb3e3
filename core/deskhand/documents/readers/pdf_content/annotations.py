"""What people have added to a page: the values of form fields, typed text, strikes and comments."""

from typing import Any, Literal

import pymupdf

from deskhand.documents import inline
from deskhand.documents.blocks import Block
from deskhand.protocol.base import Value
from deskhand.system.text import shorten

_TICKED_KINDS = (pymupdf.PDF_WIDGET_TYPE_CHECKBOX, pymupdf.PDF_WIDGET_TYPE_RADIOBUTTON)
_CHOICES = (pymupdf.PDF_WIDGET_TYPE_COMBOBOX, pymupdf.PDF_WIDGET_TYPE_LISTBOX)
_UNSEEN = pymupdf.PDF_ANNOT_IS_HIDDEN | pymupdf.PDF_ANNOT_IS_NO_VIEW
_ON_TEXT = (
    pymupdf.PDF_ANNOT_HIGHLIGHT,
    pymupdf.PDF_ANNOT_UNDERLINE,
    pymupdf.PDF_ANNOT_SQUIGGLY,
    pymupdf.PDF_ANNOT_STRIKE_OUT,
)
_MAX_QUOTE = 200  # characters of the text that a comment is about


class Entry(Value):
    """Something filled in. Its text is empty if it was left blank."""

    text: str
    box: Any  # a Rect on the unrotated page
    kind: Literal["field", "tick", "remark"] = "field"  # a remark is free text, which may or may not fill a blank
    label: str = ""  # that the file gives it, for screen readers
    author: str = ""


def has_any(page: Any) -> bool:
    return bool(page.first_annot or page.first_widget)


def entries(page: Any) -> list[Entry]:
    found = [entry for widget in page.widgets() if (entry := _field(page, widget))]
    for annotation in _visible(page):
        if annotation.type[0] == pymupdf.PDF_ANNOT_FREE_TEXT:
            is_typed_in = "typewriter" in _key(page, annotation.xref, "IT").lower()
            kind: Literal["field", "remark"] = "field" if is_typed_in else "remark"
            found.append(Entry(_content(annotation), annotation.rect, kind, author=annotation.info["title"]))
    return found


def struck_areas(page: Any) -> list[Any]:
    strikes = [note for note in _visible(page) if note.type[0] == pymupdf.PDF_ANNOT_STRIKE_OUT]
    return [area for strike in strikes for area in _marked_areas(strike)]


def comments(page: Any) -> list[Block]:
    """Sticky notes, stamps and the comments on marked text, each with the text that it is about."""
    notes = [note for note in _visible(page) if note.type[0] != pymupdf.PDF_ANNOT_FREE_TEXT]
    said = [(note, text) for note in notes if (text := _content(note))]
    words = page.get_text("words", flags=pymupdf.TEXT_MEDIABOX_CLIP) if said else []
    return [
        Block(inline.comment(text, author=note.info["title"], about=_about(note, words)), page=page.number + 1)
        for note, text in said
    ]


def _visible(page: Any) -> list[Any]:
    visible = []
    annotation = page.first_annot  # `page.annots()` searches from the start for each
    while annotation:
        if not annotation.flags & _UNSEEN and annotation.type[0] != pymupdf.PDF_ANNOT_POPUP:
            visible.append(annotation)
        annotation = annotation.next
    return visible


def _content(annotation: Any) -> str:
    text: str = annotation.info["content"]
    if not text and annotation.type[0] in (pymupdf.PDF_ANNOT_STAMP, pymupdf.PDF_ANNOT_FREE_TEXT):
        text = annotation.get_text()
    return " ".join(text.split())


def _marked_areas(annotation: Any) -> list[Any]:
    """One for each line of the marked text."""
    corners = annotation.vertices or []
    areas = [pymupdf.Quad(corners[start : start + 4]).rect for start in range(0, len(corners) - 3, 4)]
    return areas or [annotation.rect]


def _about(note: Any, words: list[Any]) -> str:
    middles = [((left + right) / 2, (top + bottom) / 2, text) for left, top, right, bottom, text, *_ in words]
    if note.type[0] in _ON_TEXT:
        areas = [tuple(area) for area in _marked_areas(note)]
    elif note.type[0] in (pymupdf.PDF_ANNOT_TEXT, pymupdf.PDF_ANNOT_CARET):
        areas = [(float("-inf"), note.rect.y0, float("inf"), note.rect.y1)]  # the lines beside it
    else:
        return ""
    quoted = [
        text
        for x, y, text in middles
        if any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in areas)
    ]
    return shorten(" ".join(quoted), _MAX_QUOTE)


def _field(page: Any, widget: Any) -> Entry | None:
    """None for a button, a password or a hidden field."""
    flags = _key(page, widget.xref, "F")
    if flags.isdigit() and int(flags) & _UNSEEN:
        return None
    label = widget.field_label or ""
    if widget.field_type in _TICKED_KINDS:
        return Entry(inline.tick_box(_is_ticked(page, widget)), widget.rect, "tick", label)
    if widget.field_type in _CHOICES:
        text = _chosen(widget)
    elif widget.field_type == pymupdf.PDF_WIDGET_TYPE_SIGNATURE:
        text = _drawn_in(page, widget) if widget.is_signed else ""
    elif widget.field_type != pymupdf.PDF_WIDGET_TYPE_TEXT or widget.field_flags & pymupdf.PDF_TX_FIELD_IS_PASSWORD:
        return None
    elif widget.script_format and widget.field_value:  # it holds 0.045, and shows 4.5%
        text = _drawn_in(page, widget) or widget.field_value
    else:
        text = widget.field_value or ""
    return Entry(" ".join(text.split()), widget.rect, label=label)


def _is_ticked(page: Any, widget: Any) -> bool:
    """The buttons of a group share one value, so it is the state that each is drawn in that tells."""
    if state := _key(page, widget.xref, "AS"):
        return state != "/Off"
    return widget.field_type == pymupdf.PDF_WIDGET_TYPE_CHECKBOX and widget.field_value not in (None, "", "Off")


def _chosen(widget: Any) -> str:
    """An option may have a code, which is stored, and a text, which is shown."""
    shown = {option[0]: option[1] for option in widget.choice_values or () if not isinstance(option, str)}
    value = pymupdf.mupdf.pdf_dict_gets_inheritable(_object_of(widget), "V")
    if pymupdf.mupdf.pdf_is_array(value):
        items = [pymupdf.mupdf.pdf_array_get(value, index) for index in range(pymupdf.mupdf.pdf_array_len(value))]
        codes = [pymupdf.mupdf.pdf_to_text_string(item) for item in items]
    else:
        codes = [widget.field_value or ""]
    return ", ".join(shown.get(code, code) for code in codes)


def _object_of(widget: Any) -> Any:
    document = pymupdf.mupdf.pdf_specifics(widget.parent.parent.this)
    return pymupdf.mupdf.pdf_load_object(document, widget.xref)


def _drawn_in(page: Any, widget: Any) -> str:
    text: str = page.get_text(clip=widget.rect)
    return text.replace("_", "").strip()


def _key(page: Any, xref: int, name: str) -> str:
    kind, value = page.parent.xref_get_key(xref, name)
    return "" if kind == "null" else str(value)
