"""Columns, paragraphs and tables, from where the text of a page stands."""

import random
import re
import textwrap
from collections import Counter

import pymupdf
import pytest

from deskhand.documents import parsing
from deskhand.documents.layout.page import page_blocks
from deskhand.documents.layout.pieces import Page, Piece, Rule
from deskhand.documents.layout.wording import length
from deskhand.documents.readers import pdf
from deskhand.library.chunker import chunk

SIZE = 10
LETTER = 5  # wide
STORIES = [
    "The ferry leaves the north pier at dawn and calls at both islands unless the wind is too strong, "
    "in which case it waits until noon and the fare is paid back in full.",
    "Bicycles travel free of charge on the lower deck, where they must be tied to the rail, "
    "and dogs are welcome on board as long as they stay on a lead at all times.",
    "Tickets are sold at the kiosk beside the slipway, which opens an hour before each sailing "
    "and takes cards as well as coins, but gives no change for large notes.",
]


def at(x, y, text, *, bold=False):
    return Piece(text, x, y, x + LETTER * length(text), y + 12, SIZE, bold)


def ending(x, y, text, **options):
    return at(x - LETTER * length(text), y, text, **options)


def centred(x, y, text, **options):
    return at(x - LETTER * length(text) / 2, y, text, **options)


def row(y, texts, xs=(50, 250, 330, 410), **options):
    return [at(x, y, text, **options) for x, text in zip(xs, texts, strict=False) if text]


def borders(xs, ys):
    return [Rule(xs[0], y, xs[-1], y) for y in ys] + [Rule(x, ys[0], x, ys[-1]) for x in xs]


def blocks_of(pieces, rules=()):
    return page_blocks(Page(pieces, 600, 800, number=1, find_rules=lambda: rules))


def texts(pieces, rules=()):
    return [block.text for block in blocks_of(pieces, rules)]


def save(path, pages, rotation=0):
    """A PDF that shows these pieces."""
    with pymupdf.open() as document:
        for pieces in pages:
            page = document.new_page(width=800, height=800)
            page.set_rotation(rotation)
            shape = page.new_shape()
            for piece in pieces:
                point = pymupdf.Point(piece.left, piece.bottom) * page.derotation_matrix
                font = "hebo" if piece.bold else "helv"
                shape.insert_text(point, piece.text, fontsize=SIZE, fontname=font, rotate=rotation)
            shape.commit()
        document.save(path)
    return path


LEDGER = [("Entry", "Out", "In", "Left"), ("Paint", "12.00", "", "88.00"), ("Refund", "", "5.50", "93.50")]


@pytest.mark.parametrize("rotation", [0, 90, 270])
def test_an_empty_cell_keeps_its_column(tmp_path, rotation):
    pieces = [piece for index, cells in enumerate(LEDGER) for piece in row(100 + 18 * index, cells)]
    (table,) = parsing.read_tables(save(tmp_path / "a.pdf", [pieces], rotation))
    assert [table.columns, *(row.cells for row in table.rows)] == LEDGER


def test_a_table_that_is_drawn_column_by_column_keeps_its_rows():
    rows = [("Berth", "Fee"), *((f"Berth {number}", str(number * 11)) for number in range(1, 15))]
    pieces = [piece for index, cells in enumerate(rows) for piece in row(100 + 14 * index, cells)]
    assert texts(sorted(pieces, key=lambda piece: piece.left)) == [" | ".join(cells) for cells in rows]


@pytest.mark.parametrize("figures_at", [0, 6, 12], ids=["top", "middle", "bottom"])
@pytest.mark.parametrize(("row_step", "rest"), [(30, "Teak Deck"), (24, "teak deck")], ids=["spaced", "even"])
def test_a_wrapped_cell_joins_its_row(figures_at, row_step, rest):
    pieces = row(100, ("Work", "Hours", "Cost"))
    for index, name in enumerate(("Sand", "Oil", "Seal")):
        top = 118 + row_step * index
        pieces += [at(50, top, f"{name} whole"), at(50, top + 12, rest)]
        pieces += row(top + figures_at, ("", str(index + 1), "40.00"))
    assert texts(pieces)[1:] == [
        f"Sand whole {rest} | 1 | 40.00",
        f"Oil whole {rest} | 2 | 40.00",
        f"Seal whole {rest} | 3 | 40.00",
    ]


def test_short_words_under_each_other_are_rows_of_their_own():
    rows = [("Knot", "Use"), ("Bowline", "loop"), ("reef", "binding"), ("hitch", "mooring")]
    pieces = [piece for index, cells in enumerate(rows) for piece in row(100 + 12 * index, cells)]
    assert texts(pieces) == [" | ".join(cells) for cells in rows]


def test_a_financial_statement():
    ends = (330, 400, 470, 540)
    pieces = [at(50, 60, "Results by Harbour", bold=True), at(50, 74, "(in thousands)")]
    pieces += [centred(350, 100, "North"), centred(490, 100, "South")]
    pieces += [ending(end, 112, year) for end, year in zip(ends, ("2031", "2030") * 2, strict=True)]
    pieces += [at(50, 124, "Income:"), at(60, 136, "Moorings " + "." * 30)]
    for end, figure in zip(ends, ("1,200", "(35", "—", "980"), strict=True):
        pieces += [at(end - 50, 136, "$"), ending(end, 136, figure)]
    pieces += [at(409, 136, ")"), at(50, 148, "Costs"), at(60, 160, "Dredging"), ending(400, 160, "17")]
    blocks = blocks_of(pieces)
    table = blocks[-1].table
    assert (table.title, table.units) == ("Results by Harbour", "in thousands")
    assert table.columns == ("", "North 2031", "North 2030", "South 2031", "South 2030")
    assert [block.text for block in blocks[3:]] == [
        "Income:",
        "Moorings | $1,200 | $(35) | $— | $980",
        "Costs",
        "Dredging | | 17",
    ]


def test_borders_give_merged_and_wrapped_cells_in_chinese():
    rules = [Rule(50, y, 350, y) for y in (100, 140, 190)] + [Rule(150, y, 350, y) for y in (120, 170)]
    rules += [Rule(x, 100, x, 190) for x in (50, 150, 350)] + [Rule(250, 120, 250, 190)]
    pieces = [centred(200, 66, "码头收入表"), ending(350, 84, "单位：万元")]
    pieces += [at(55, 114, "地区"), centred(250, 104, "本期"), at(155, 124, "项目"), at(255, 124, "金额")]
    pieces += [at(55, 160, "东港"), at(155, 142, "船舶停靠及"), at(155, 155, "装卸服务"), at(255, 148, "1,250.00")]
    pieces += [at(155, 174, "仓储"), at(255, 174, "86.40")]
    table = blocks_of(pieces, rules)[-1].table
    assert (table.title, table.units) == ("码头收入表", "单位：万元")
    assert table.columns == ("地区", "本期 项目", "本期 金额")
    assert [row.cells for row in table.rows] == [("东港", "船舶停靠及装卸服务", "1,250.00"), ("东港", "仓储", "86.40")]


def test_borders_around_columns_only_do_not_make_one_row_of_all():
    pieces = [piece for index, cells in enumerate(LEDGER) for piece in row(100 + 18 * index, cells)]
    rules = borders((45, 245, 325, 405, 480), (96, 115, 300))
    assert texts(pieces, rules)[1:] == ["Paint | 12.00 | | 88.00", "Refund | | 5.50 | 93.50"]


def test_a_framed_table_is_read_in_its_place_though_the_footer_is_drawn_first():
    pieces = [at(50, 760, "Harbour office"), at(50, 60, "Before it."), *row(100, ("Boat", "Owner"))]
    pieces += [*row(120, ("Tern", "Ada")), at(50, 170, "After it.")]
    found = texts(pieces, borders((45, 245, 400), (96, 116, 136)))
    assert found == ["Before it.", "Boat | Owner", "Tern | Ada", "After it.", "Harbour office"]


def ledger_pages(count, *, repeat_header, rows_per_page=3):
    """Only the first page has money paid out."""
    pages = []
    for page in range(count):
        pieces = [at(50, 20, "Harbour office"), at(280, 760, f"Page {page + 1}")]
        if page == 0:
            pieces.append(at(50, 80, "Cash Book", bold=True))
        if page == 0 or repeat_header:
            pieces += row(100, LEDGER[0], bold=True)
        for index in range(rows_per_page):
            amounts = ("", "2.00") if page else ("1.00", "")
            pieces += row(118 + 18 * index, (f"Entry {page}-{index}", *amounts, "9.00"))
        pages.append(pieces)
    return pages


@pytest.mark.parametrize("repeat_header", [False, True])
@pytest.mark.parametrize("rows_per_page", [1, 3])
def test_a_table_goes_on_over_pages_and_parts(tmp_path, monkeypatch, repeat_header, rows_per_page):
    monkeypatch.setattr(pdf, "PAGES_PER_PART", 2)
    path = save(tmp_path / "a.pdf", ledger_pages(7, repeat_header=repeat_header, rows_per_page=rows_per_page))
    (table,) = parsing.read_tables(path)
    assert (table.title, table.columns) == ("Cash Book", LEDGER[0])
    assert [row.page for row in table.rows] == [page for page in range(1, 8) for _ in range(rows_per_page)]
    assert table.rows[-1].cells[1:] == ("", "2.00", "9.00")
    (passage,) = chunk(parsing.read(path, 3))
    assert "Entry | Out | In | Left\nEntry 6-0 | | 2.00 | 9.00" in passage.body


def test_a_table_of_words_goes_on_without_losing_a_row_to_the_header(tmp_path):
    first = [*row(100, ("Boat", "Owner"), bold=True), *row(118, ("Tern", "Ada"))]
    second = [*row(100, ("Gull", "Ben")), *row(118, ("Auk", "Cy"))]
    (table,) = parsing.read_tables(save(tmp_path / "a.pdf", [first, second]))
    assert [row.cells[0] for row in table.rows] == ["Tern", "Gull", "Auk"]


def test_a_table_with_a_title_of_its_own_is_another_table(tmp_path):
    pages = ledger_pages(2, repeat_header=True)
    pages[1].append(at(50, 80, "Savings Book", bold=True))
    assert [table.title for table in parsing.read_tables(save(tmp_path / "a.pdf", pages))] == [
        "Cash Book",
        "Savings Book",
    ]


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("line_by_line", [False, True])
@pytest.mark.parametrize("offset", [0, 5])
def test_columns_are_read_one_after_the_other(count, line_by_line, offset):
    columns = [
        at(30 + 185 * column, 100 + 13 * index + offset * column, line)
        for column, story in enumerate(STORIES[:count])
        for index, line in enumerate(textwrap.wrap(story, 33))
    ]
    if line_by_line:
        columns.sort(key=lambda piece: piece.top)
    above = "A notice to all who cross the sound this summer, from the harbour office."
    assert texts([at(30, 60, above), *columns, at(30, 300, "The end.")]) == [above, *STORIES[:count], "The end."]


def test_chinese_columns_are_read_one_after_the_other():
    stories = [
        "渡轮每天清晨从北码头出发，依次停靠两座小岛，如遇大风则推迟到中午，票款全额退还给乘客。",
        "自行车可以免费放在下层甲板，但必须系在栏杆上，携带宠物的乘客应当全程牵好绳索。",
    ]
    pieces = [
        at(50 + 250 * column, 100 + 14 * line, story[line * 16 : line * 16 + 16])
        for line in range(3)
        for column, story in enumerate(stories)
    ]
    assert texts(pieces) == stories


def test_stretched_spaces_part_no_cells():
    pieces = [
        at(50, 100, "The tide turns twice a day and"),
        at(50, 112, "fast."),
        ending(200, 112, "Boats must be tied to"),
    ]
    assert texts([*pieces, at(50, 124, "the quay.")]) == [
        "The tide turns twice a day and fast. Boats must be tied to the quay."
    ]


@pytest.mark.parametrize("marks", [("•", "•"), ("1.", "2."), ("(a)", "(b)"), ("Skipper:", "Mate:"), ("一、", "二、")])
def test_lists_and_labels_are_no_tables(marks):
    pieces = [*row(100, (marks[0], "Ada Quill"), xs=(50, 110)), *row(114, (marks[1], "Ben Marsh"), xs=(50, 110))]
    assert texts(pieces) == [f"{marks[0]} Ada Quill\n{marks[1]} Ben Marsh"]


@pytest.mark.parametrize(
    ("head", "tail", "word"),
    [
        ("self-", "taught", "self-taught"),
        ("part-", "time", "part-time"),
        ("employ-", "ment", "employment"),
        ("with-", "out", "without"),
        ("Schiff-", "fahrt", "Schifffahrt"),
        ("sea\u00ad", "going", "seagoing"),
        ("re-", "cover", "re-cover"),  # as the page spells it elsewhere
        ("Anglo-", "Danish", "Anglo-Danish"),
        ("short-", "and long-term", "short- and long-term"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line(head, tail, word):
    pieces = [at(50, 100, f"We re-cover seats, and the word is {head}"), at(50, 112, f"{tail} in this line.")]
    assert texts(pieces) == [f"We re-cover seats, and the word is {word} in this line."]


def random_page(chance):
    """Tables, columns and scattered text, in which each word occurs once."""
    numbers = iter(range(1000, 1_000_000))

    def text(words):
        return " ".join(chance.choice(("w{}", "W{},", "{}", "({})", "{}:")).format(next(numbers)) for _ in range(words))

    pieces = []
    rules = []
    y = 20
    while y < 700:
        xs = sorted(chance.sample(range(20, 560, 60), chance.randint(1, 5)))
        ys = [y + chance.choice((12, 16, 26)) * index for index in range(chance.randint(1, 6))]
        for top in ys:
            for x in (x for x in xs if chance.random() < 0.8):
                jitter = chance.choice((0, 0, 0, 3, 6))
                pieces.append(
                    at(x + jitter, top + jitter, text(chance.choice((1, 1, 2, 6))), bold=chance.random() < 0.2)
                )
        y = max(ys) + chance.choice((14, 30))
        if chance.random() < 0.5:
            frame = borders([x - 3 for x in (*xs, 590)], sorted(top - 2 for top in (*ys, y)))
            rules += [rule for rule in frame if chance.random() < 0.9]
    if chance.random() < 0.3:
        chance.shuffle(pieces)
    return pieces, rules


def test_no_text_is_lost_or_said_twice():
    for seed in range(150):
        pieces, rules = random_page(random.Random(seed))
        blocks = blocks_of(pieces, rules)
        found = Counter(number for block in blocks for number in re.findall(r"\d{4}", block.text))
        assert set(found) == {number for piece in pieces for number in re.findall(r"\d{4}", piece.text)}, seed
        # Only a cell that stands over several columns, or is merged over several rows, is repeated.
        may_repeat = " ".join(block.text for block in blocks if block.kind == "header" or (rules and block.table))
        assert not [number for number, count in found.items() if count > 1 and number not in may_repeat], seed


@pytest.mark.parametrize("figures_at", [0, 12, 24], ids=["top", "middle", "bottom"])
def test_the_order_of_drawing_ties_evenly_spaced_lines_to_their_row(tmp_path, figures_at):
    xs = (50, 100, 300)
    pieces = row(100, ("Job", "Work", "Cost"), xs)
    for index in range(3):
        top = 112 + 36 * index
        pieces.append(at(50, top + figures_at, f"J{index}"))
        pieces += [at(100, top + 12 * line, word) for line, word in enumerate(("Sand", "Teak", "Deck"))]
        pieces.append(at(300, top + figures_at, "40.00"))
    (table,) = parsing.read_tables(save(tmp_path / "a.pdf", [pieces]))
    assert table.columns == ("Job", "Work", "Cost")
    assert [row.cells for row in table.rows] == [(f"J{index}", "Sand Teak Deck", "40.00") for index in range(3)]


def test_a_running_header_is_no_row_and_a_row_may_be_cut_by_the_page_break(tmp_path):
    running = [at(50, 40, "Harbour office"), at(400, 40, "Private")]
    first = [*running, *row(66, ("Day", "Work", "Hours", "Cost")), *row(80, ("Monday", "Sand the", "2", "40.00"))]
    second = [*running, at(250, 66, "deck"), *row(80, ("Friday", "Oil", "1", "20.00"))]
    second += row(94, ("Sunday", "Rest", "0", "0.00"))
    (table,) = parsing.read_tables(save(tmp_path / "a.pdf", [first, second]))
    assert table.columns == ("Day", "Work", "Hours", "Cost")
    assert [row.cells[1] for row in table.rows] == ["Sand the deck", "Oil", "Rest"]


def test_a_row_with_an_empty_first_cell_stays_a_row():
    rows = [("Day", "Crew", "Watch"), ("Monday", "Ada", "early"), ("", "Ben", "late"), ("Friday", "Cy", "early")]
    pieces = [piece for index, cells in enumerate(rows) for piece in row(100 + 12 * index, cells)]
    assert [row.cells for row in blocks_of(pieces)[0].table.rows] == rows[1:]


@pytest.mark.parametrize(("accounts", "lengths"), [((5521, 5521, 5521), [9]), ((5521, 5521, 7730), [6, 3])])
def test_a_table_goes_on_past_its_own_letterhead_and_long_small_print(tmp_path, accounts, lengths):
    pages = ledger_pages(3, repeat_header=True)
    for pieces, account in zip(pages, accounts, strict=True):
        pieces[:] = [piece for piece in pieces if piece.top >= 100]
        pieces += row(20, ("Harbour Bank", "Branch 41"), xs=(50, 400))
        pieces += row(34, ("Ada Quill", f"Account {account}"), xs=(50, 400))
        lines = textwrap.wrap(" ".join(STORIES), 90)
        pieces += [at(50, 600 + 13 * number, line) for number, line in enumerate(lines)]
    tables = parsing.read_tables(save(tmp_path / "a.pdf", pages))
    assert [len(table.rows) for table in tables if table.columns == LEDGER[0]] == lengths


def test_figures_set_to_the_right_stay_under_names_set_to_the_left():
    pieces = row(100, ("Port", "In", "Out", "Left"), xs=(50, 150, 250, 350))
    for y, name in ((115, "Quay"), (130, "Mill")):
        pieces += [at(50, y, name), ending(235, y, "12.5"), ending(340, y, "7"), ending(440, y, "5.5")]
    assert texts(pieces) == ["Port | In | Out | Left", "Quay | 12.5 | 7 | 5.5", "Mill | 12.5 | 7 | 5.5"]


def test_a_last_row_keeps_the_figure_that_is_centred_beside_its_wrapped_label():
    pieces = [*row(100, ("Item", "Each", "Cost")), *row(122, ("Rope", "2.00", "4.00"))]
    pieces += [*row(144, ("Lamp", "3.00", "3.00")), at(250, 166, "Left"), at(330, 173, "7.00"), at(250, 180, "due")]
    assert texts(pieces)[-1] == "| Left due | 7.00"


def test_a_figure_is_parted_from_the_words_of_the_next_column():
    pieces = row(100, ("Port", "Paid", "Memo", "Qty"), xs=(50, 150, 250, 350))
    for y, name, paid in ((115, "Quay", "12.50"), (130, "Mill", "7.00")):
        pieces += [at(50, y, name), ending(246, y, paid), at(250, y, "2 ropes"), ending(440, y, "4")]
    assert texts(pieces) == ["Port | Paid | Memo | Qty", "Quay | 12.50 | 2 ropes | 4", "Mill | 7.00 | 2 ropes | 4"]


def test_a_figure_is_parted_from_its_neighbour_on_a_page_without_the_header(tmp_path):
    pages = [row(100, ("Day", "Shop", "Paid"), xs=(50, 154, 250), bold=True), []]
    for pieces in pages:
        for y in (115, 130):
            pieces += [at(100, y, "2031-05-01 Quay"), ending(340, y, "4.50")]
    (table,) = parsing.read_tables(save(tmp_path / "a.pdf", pages))
    assert [row.cells for row in table.rows] == [("2031-05-01", "Quay", "4.50")] * 4
