"""What a PDF page says beyond its plain characters."""

import pymupdf
import pytest

from deskhand.documents import parsing, viewing
from deskhand.documents.readers import pdf_text
from deskhand.documents.readers.pdf_content import right_to_left, symbols
from deskhand.documents.readers.pdf_content.runs import Layer, Line, Run
from deskhand.protocol.library import Hit

SIZE = 11


@pytest.fixture
def page():
    with pymupdf.open() as document:
        yield document.new_page()


@pytest.fixture
def saved(page, tmp_path):
    document = page.parent

    def save():
        document.save(tmp_path / "a.pdf")
        return tmp_path / "a.pdf"

    return save


@pytest.fixture
def text(saved):
    return lambda: "\n".join(block.text for block in parsing.read(saved()).blocks)


def write(page, x, y, words, size=SIZE, **options):
    """Returns where the words end."""
    page.insert_text((x, y), words, fontsize=size, **options)
    return x + pymupdf.get_text_length(words, fontsize=size)


def field(page, kind, box, value, **properties):
    widget = pymupdf.Widget()
    widget.field_type = getattr(pymupdf, f"PDF_WIDGET_TYPE_{kind}")
    widget.field_name = f"field{round(box[0])}_{round(box[1])}"
    widget.rect = pymupdf.Rect(box)
    widget.field_value = value
    for name, setting in properties.items():
        setattr(widget, name, setting)
    return page.add_widget(widget).xref


@pytest.mark.parametrize(
    ("mark", "size", "rise", "expected"),
    [("3", 7, 4, "40³"), ("3", SIZE, 4, "40³"), ("2", 7, -2, "40₂"), ("(b)", 7, 4, "40^(b)"), ("3", 7, 0, "403")],
)
def test_size_and_height_tell_a_raised_or_lowered_mark(page, text, mark, size, rise, expected):
    end = write(page, 50, 100, "The toll is 40")
    end = write(page, end, 100 - rise, mark, size)
    write(page, end, 100, " a day.")
    assert text() == f"The toll is {expected} a day."


def test_a_mark_that_is_drawn_last_goes_to_its_place(page, text):
    end = write(page, 50, 100, "Up to 10")
    write(page, end + 4, 100, " spores are allowed.")
    write(page, 50, 114, "More are not.")
    write(page, end, 96, "4", size=7)
    assert text().startswith("Up to 10⁴ spores are allowed.\nMore are not.")


def test_an_initial_does_not_raise_its_line(page, text):
    end = write(page, 50, 104, "T", size=24)
    write(page, end, 96, "he 12 barges left at dawn.")
    assert "he 12 barges left at dawn." in text()


@pytest.mark.parametrize("rotation", [0, 90])
@pytest.mark.parametrize("how", ["line", "mitred line", "rectangle", "annotation"])
def test_struck_out_text_is_marked(page, text, how, rotation):
    write(page, 50, 100, "Pay within 14 21 days.")
    old = page.search_for("14")[0]
    if how == "line":
        page.draw_line((old.x0, 97), (old.x1, 97), width=0.6)
    elif how == "mitred line":
        contents = page.get_contents()[0]
        y = page.rect.height - 97
        stroke = f" 0.8 w 0 j 10 M 2 J {old.x0} {y} m {old.x1} {y} l S".encode()
        page.parent.update_stream(contents, page.read_contents() + stroke)
    elif how == "rectangle":
        page.draw_rect((old.x0, 96.7, old.x1, 97.3), color=None, fill=(1, 0, 0))
    else:
        page.add_strikeout_annot(old)
    page.set_rotation(rotation)
    assert text() == "Pay within [struck out: 14] 21 days."


def test_underlines_borders_and_shading_strike_nothing(page, text):
    page.draw_rect((48, 90, 200, 104), color=(0, 0, 0), fill=(0.9, 0.9, 0.9))
    end = write(page, 50, 100, "Pay within 21 days")
    page.draw_line((50, 101.5), (end, 101.5), width=0.6)
    write(page, 50, 113, "of the invoice.")
    page.draw_line((20, 110), (500, 110), width=0.3)
    assert text() == "Pay within 21 days of the invoice."


@pytest.mark.parametrize("rotation", [0, 270])
def test_fields_stand_beside_their_labels(page, text, rotation):
    write(page, 50, 100, "Skipper:")
    field(page, "TEXT", (150, 88, 300, 104), "Ines Valk")
    write(page, 50, 130, "Berth")
    choice = field(page, "COMBOBOX", (150, 118, 300, 134), "N", choice_values=["N", "S"])
    page.parent.xref_set_key(choice, "Opt", "[[(N) (North quay)] [(S) (South quay)]]")
    write(page, 50, 160, "Gate code:")
    field(page, "TEXT", (150, 148, 300, 164), "7391", field_flags=pymupdf.PDF_TX_FIELD_IS_PASSWORD)
    write(page, 50, 190, "Home port", size=8)
    field(page, "TEXT", (50, 193, 300, 209), "Hoorn")
    start = write(page, 50, 250, "I will stay ")
    end = write(page, start, 250, "________")
    write(page, end, 250, " nights.")
    field(page, "TEXT", (start, 238, end, 254), "12")
    write(page, 70, 290, "Shore power")
    field(page, "CHECKBOX", (50, 280, 62, 292), True)
    end = write(page, 50, 320, "Water")
    field(page, "CHECKBOX", (end + 5, 310, end + 17, 322), False)
    field(page, "TEXT", (50, 400, 300, 416), "Late arrival", field_label="Remarks")
    page.set_rotation(rotation)
    assert text().split("\n") == [
        "Skipper: Ines Valk",
        "Berth: North quay",
        "Gate code:",
        "Home port: Hoorn",
        "I will stay 12 nights.",
        "☑ Shore power",
        "Water ☐",
        "Remarks: Late arrival",
    ]


def test_only_the_chosen_radio_button_is_ticked(page, text):
    write(page, 50, 100, "Hull:")
    for x, label, state in ((85, "Wood", "/Off"), (160, "Steel", "/Yes")):
        write(page, x + 16, 100, label)
        xref = field(page, "CHECKBOX", (x, 90, x + 12, 102), True)
        page.parent.xref_set_key(xref, "Ff", str(pymupdf.PDF_BTN_FIELD_IS_RADIO))
        page.parent.xref_set_key(xref, "AS", state)
    assert " ".join(text().replace("|", "").split()) == "Hull: ☐ Wood ☑ Steel"


def test_a_list_gives_all_that_was_chosen(page, text):
    write(page, 50, 100, "Sails:")
    xref = field(page, "LISTBOX", (150, 88, 300, 134), "Jib", choice_values=["Jib", "Main", "Genoa"])
    page.parent.xref_set_key(xref, "V", "[(Jib) (Genoa)]")
    assert text() == "Sails: Jib, Genoa"


def test_fields_in_a_grid_are_cells(page, text):
    for x, name in ((50, "Cargo"), (200, "Tonnes")):
        write(page, x, 100, name)
    for top, row in ((106, ("Salt", "18")), (126, ("Timber", "7")), (146, ("Coal", "30"))):
        for x, value in zip((50, 200), row, strict=True):
            field(page, "TEXT", (x, top, x + 120, top + 18), value)
    assert text() == "Cargo | Tonnes\nSalt | 18\nTimber | 7\nCoal | 30"


def test_ticks_in_symbol_fonts(page, text):
    for y, sign, label in ((100, "4", "Flares"), (114, "o", "Raft")):
        write(page, 50, y, sign, fontname="zadb")
        write(page, 63, y, label)
    assert text() == "✓ Flares\n☐ Raft"
    assert "\uf0fe\xa8".translate(symbols.signs_of("ABCDEF+Wingdings-Regular")) == "☑☐"
    assert "R\uf0a3".translate(symbols.signs_of("Wingdings 2")) == "☑☐"


def test_comments_say_what_they_are_about(page, text):
    write(page, 50, 100, "Mooring costs 30 a night.")
    write(page, 50, 200, "Fuel is sold on Fridays.")
    write(page, 50, 300, "Signed by:")
    page.add_text_annot((400, 90), "Free in winter.").set_info(title="Ines")
    page.add_highlight_annot(page.search_for("Fridays")[0]).set_info(content="Now daily.")
    page.add_highlight_annot(page.search_for("Fuel")[0])
    page.add_text_annot((400, 500), "Withdrawn.").set_flags(pymupdf.PDF_ANNOT_IS_HIDDEN)
    page.add_freetext_annot((120, 288, 300, 304), "Joris Ploeg")
    page.add_freetext_annot((50, 400, 300, 420), "Ask about the crane.")
    assert text().split("\n") == [
        "Mooring costs 30 a night.",
        "Fuel is sold on Fridays.",
        "Signed by: Joris Ploeg",
        "[Comment: Ask about the crane.]",
        "[Comment by Ines on “Mooring costs 30 a night.”: Free in winter.]",
        "[Comment on “Fridays.”: Now daily.]",
    ]


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_text_that_is_drawn_sideways_is_turned_upright(page, turn):
    about = (pymupdf.Point(300, 400), pymupdf.Matrix(turn))
    write(page, 200, 380, "The first line of the notice", morph=about)
    write(page, 200, 394, "and its second", morph=about)
    write(page, 290, 820, "7")
    first, second, number = pdf_text.read_page(page).pieces
    assert (first.text, second.text, number.text) == ("The first line of the notice", "and its second", "7")
    assert (second.left, second.top) == pytest.approx((first.left, first.top + 14), abs=0.1)
    assert number.top > second.bottom


def test_column_names_that_stand_on_end_stay_above_their_columns(page, text):
    for x, name in ((60, "Vessel"), (160, "Crew"), (260, "Berths")):
        write(page, x, 100, name, rotate=90)
    for y, row in ((120, ("Kittiwake", "4", "6")), (136, ("Sandpiper", "2", "3")), (152, ("Turnstone", "5", "8"))):
        for x, cell in zip((50, 153, 253), row, strict=True):
            write(page, x, y, cell)
    assert text().startswith("Vessel | Crew | Berths\nKittiwake | 4 | 6")


def test_hebrew_with_figures_and_latin_words_is_in_reading_order(page, text):
    sentence = "דמי העגינה 3,200 שקל (לשנה) אצל Blue Harbour מאז 2019."
    page.insert_htmlbox((50, 50, 550, 100), f'<p dir="rtl">{sentence}</p>')
    assert text() == sentence


def drawn_from_the_left(*glyphs, turned_round):
    """A line as MuPDF gives it: a ligature's later letters have no width, and stand at its right edge."""
    characters = []
    for index, glyph in enumerate(glyphs):
        right = 10 * index + 10
        letters = [Run(letter, right, 0, right, 12, baseline=10, size=12) for letter in glyph[1:]]
        characters.append([Run(glyph[0], right - 10, 0, right, 12, baseline=10, size=12), *letters])
    if turned_round:
        runs = [run for glyph in reversed(characters) for run in reversed(glyph)]
    else:
        runs = [run for glyph in reversed(characters) for run in glyph]
    return Layer([Line(runs)], pymupdf.Matrix(1, 1), width=500, height=500)


@pytest.mark.parametrize("turned_round", [False, True])
@pytest.mark.parametrize("ligature", ["لا", "ال", "\ufefc"])
def test_an_arabic_ligature_keeps_its_letters_in_order(ligature, turned_round):
    layer = drawn_from_the_left("4", "2", " ", "م", ligature, "ك", turned_round=turned_round)
    assert [line.text for line in right_to_left.in_reading_order(layer).lines] == ["كلام 42"]


def test_glyphs_whose_letters_were_given_to_another_are_no_garbage():
    layer = drawn_from_the_left("\ufffd", "\ufffd", "بحر", turned_round=False)
    assert [line.text for line in right_to_left.in_reading_order(layer).lines] == ["بحر"]


@pytest.mark.parametrize("rotation", [0, 90])
def test_the_highlight_finds_a_passage_with_marks_in_one_of_two_columns(page, saved, rotation):
    left = ["The ferry leaves at 6", "from the outer pier and", "returns before dusk."]
    right = ["Bicycles travel free of", "charge on the lower deck", "except in high summer."]
    for index, (first, second) in enumerate(zip(left, right, strict=True)):
        end = write(page, 50, 100 + 14 * index, first)
        if index == 0:
            write(page, end, 96, "1", size=7)
        write(page, 320, 100 + 14 * index, second)
    page.set_rotation(rotation)
    passage = "The ferry leaves at 6¹ from the outer pier and returns before dusk."
    highlights = viewing.view(Hit(str(saved()), 1, passage, 1), None, 400).highlights
    to_page = pymupdf.Matrix(page.rect.width, page.rect.height) * page.derotation_matrix
    boxes = [pymupdf.Rect(box) * to_page for box in highlights]
    assert [round(box.x0) for box in boxes] == [50, 50, 50]
    assert all(box.x1 < 300 for box in boxes)


def test_a_long_comment_does_not_part_a_table_at_a_page_break(page, saved):
    rows = [("Vessel", "Crew", "Berths"), *[(f"Skiff {name}", "2", "3") for name in "ABCDEF"]]
    page.add_text_annot((400, 700), "To be checked. " * 30)
    document = page.parent
    for number, (top, stretch) in enumerate([(740, rows[:4]), (60, rows[4:])]):
        sheet = document.new_page() if number else page
        for index, row in enumerate(stretch):
            for x, cell in zip((50, 150, 250), row, strict=True):
                write(sheet, x, top + 16 * index, cell)
    (table,) = parsing.read_tables(saved())
    assert [table.columns, *(row.cells for row in table.rows)] == rows


def test_the_bar_of_a_fraction_strikes_nothing(page, text):
    start = write(page, 50, 100, "The slope is ")
    end = write(page, start, 95.5, "3", size=8)
    write(page, start, 104, "4", size=8)
    page.draw_line((start, 97), (end, 97), width=0.4)
    write(page, end, 100, " at most.")
    assert "struck" not in text()
