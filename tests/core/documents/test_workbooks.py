"""Each kind of workbook shows its cells as people see them, and keeps what is stored behind them."""

import datetime
import struct
import tracemalloc
import zipfile
from decimal import Decimal

import pytest
import xlsxwriter
import xlwt

from deskhand.documents import parsing
from deskhand.documents.blocks import UnreadableError
from deskhand.documents.readers.workbooks import cells
from deskhand.documents.tables.model import Stored
from deskhand.library.chunker import chunk
from tests.support import files
from tests.support.tables import figures, notes, query

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
DAY = 47_912  # 5 March 2031


@pytest.mark.parametrize(
    ("number", "code", "text", "unit"),
    [
        (0.1 + 0.2, "General", "0.3", ""),
        (0.00001, "General", "0.00001", ""),
        (0.0725, "0.00%", "7.25%", "%"),
        (0.0725, "0%", "7% (exactly 7.25%)", "%"),
        (1 / 3, "0.0%", "33.3%", "%"),
        (9400.5, '"€"#,##0.00', "€9,400.50", "€"),
        (-9400.5, "#,##0.00\\ [$€-407]", "-9,400.50 €", "€"),
        (9400.25, "[$CHF-807] #,##0", "CHF 9,400 (exactly 9400.25)", "CHF"),
        (12, "0.00 USD", "12.00 USD", "USD"),
        (-12, ACCOUNTING, "$(12.00)", "$"),
        (0, ACCOUNTING, "$-", "$"),
        (-12, "0;[Red]0", "-12", ""),
        (-12, "¥#,##0.00;[红色]¥-#,##0.00", "¥-12.00", "¥"),
        (12.5, "0.0元", "12.5元", "元"),
        (12, 'General" kg"', "12 kg", "kg"),
        (86_000, '0\\.0,"万"', "8.6万 (exactly 86000)", ""),
        (7_000_000, '#,##0,"k"', "7,000k (exactly 7000000)", ""),
        (1234, "[DBNum2][$-804]General", "1234", ""),
        (42, "00000", "00042", ""),
        (2025550147, "[<=9999999]###-####;(###) ###-####", "(202) 555-0147", ""),
        (2.25, "# ?/?", "2 1/4 (exactly 2.25)", ""),
        (0.1875, "?/16", "3/16 (exactly 0.1875)", ""),
        (0.00012, "0.0E+00", "1.2E-04", ""),
        (2 / 3 + 1000, "#,##0.00", "1,000.67", ""),
        (1.5, "0.0#", "1.5", ""),
        (42, ";;;", "42", ""),
        (42, "@", "42", ""),
    ],
)
def test_a_number_is_shown_by_its_format(number, code, text, unit):
    assert cells.Style(code).number(number) == (text, Stored(Decimal(f"{number:.15g}"), unit))


@pytest.mark.parametrize(
    ("serial", "code", "text", "value"),
    [
        (DAY, "yyyy-mm-dd", "2031-03-05", datetime.date(2031, 3, 5)),
        (DAY, 'yyyy"年"m"月"d"日" aaaa', "2031年3月5日 星期三", datetime.date(2031, 3, 5)),
        (DAY, "[$-F800]dddd\\,\\ mmmm\\ d\\,\\ yyyy", "Wednesday, March 5, 2031", datetime.date(2031, 3, 5)),
        (DAY, "dd/mm/yy;@", "05/03/31 (2031-03-05)", datetime.date(2031, 3, 5)),
        (DAY + 0.52083333, "yyyy/m/d h:mm AM/PM", "2031/3/5 12:30 PM", datetime.datetime(2031, 3, 5, 12, 30)),
        (1, "yyyy-mm-dd", "1900-01-01", datetime.date(1900, 1, 1)),
        (0.75, "hh:mm:ss", "18:00:00", datetime.time(18)),
        (1.5, "[h]:mm", "36:00", datetime.timedelta(hours=36)),
        (-5, "yyyy-mm-dd", "-5", Decimal(-5)),
        (1e30, "yyyy-mm-dd", "1E+30", Decimal("1e30")),
    ],
)
def test_a_serial_number_is_shown_as_its_date(serial, code, text, value):
    assert cells.Style(code).number(serial) == (text, Stored(value))


# The same workbook in each format: a label merged down, a rate, a 1904 date, an error, a hidden row and a hidden sheet.
HEADER = ("Yard", "Rate", "Due", "Area")
DAY_FROM_1904 = DAY - 1462


def save_xlsx(path):
    with xlsxwriter.Workbook(path, {"date_1904": True}) as book:
        sheet = book.add_worksheet("Yards")
        sheet.write_row(0, 0, HEADER)
        sheet.merge_range("A2:A3", "East")
        sheet.write("B2", 0.0725, book.add_format({"num_format": "0.00%"}))
        sheet.write("C2", DAY_FROM_1904, book.add_format({"num_format": 14}))
        sheet.write_rich_string("D2", "40 m", book.add_format({"font_script": 1}), "2")
        sheet.write_formula("B3", "=1/0", None, "#DIV/0!")
        sheet.write("D3", "sold", book.add_format({"font_strikeout": True}))
        sheet.set_row(2, options={"hidden": True})
        old = book.add_worksheet("Old")
        old.write("A1", "Closed in spring")
        old.hide()


def save_xls(path):
    book = xlwt.Workbook()
    book.dates_1904 = True
    sheet = book.add_sheet("Yards")
    for column, name in enumerate(HEADER):
        sheet.write(0, column, name)
    sheet.write_merge(1, 2, 0, 0, "East")
    sheet.write(1, 1, 0.0725, xlwt.easyxf(num_format_str="0.00%"))
    sheet.write(1, 2, DAY_FROM_1904, xlwt.easyxf(num_format_str="M/D/YY"))
    sheet.write_rich_text(1, 3, ["40 m", ("2", xlwt.easyfont("escapement superscript"))])
    sheet.row(2).set_cell_error(1, "#DIV/0!")
    sheet.write(2, 3, "sold", xlwt.easyxf("font: struck_out on"))
    sheet.row(2).hidden = True
    old = book.add_sheet("Old")
    old.write(0, 0, "Closed in spring")
    old.visibility = 1
    book.save(path)


def ods_content(styles, tables):
    prefixes = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "style")
    )
    return f"""<office:document-content {prefixes}><office:automatic-styles>{styles}</office:automatic-styles>
        <office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body></office:document-content>"""


def ods_cell(text, attributes=""):
    return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"


def save_ods(path):
    styles = """<style:style style:name="up"><style:text-properties style:text-position="super 58%"/></style:style>
        <style:style style:name="out"><style:text-properties style:text-line-through-style="solid"/></style:style>
        <style:style style:name="unseen"><style:table-properties table:display="false"/></style:style>"""
    first = [
        ods_cell("East", 'table:number-rows-spanned="2"'),
        ods_cell("7.25%", 'office:value-type="percentage" office:value="0.0725"'),
        ods_cell("2031-03-05", 'office:value-type="date" office:date-value="2031-03-05"'),
        ods_cell('40<text:s/>m<text:span text:style-name="up">2</text:span>'),
    ]
    second = [
        "<table:covered-table-cell/>",
        ods_cell("#DIV/0!", 'table:formula="of:=1/0"'),
        "<table:table-cell/>",
        ods_cell("sold", 'table:style-name="out"'),
    ]
    tables = f"""<table:table table:name="Yards">
        <table:table-row>{"".join(map(ods_cell, HEADER))}</table:table-row>
        <table:table-row>{"".join(first)}</table:table-row>
        <table:table-row table:visibility="collapse">{"".join(second)}</table:table-row>
        <table:table-row table:number-rows-repeated="1048573">
            <table:table-cell table:number-columns-repeated="16384"/></table:table-row></table:table>
        <table:table table:name="Old" table:style-name="unseen">
        <table:table-row>{ods_cell("Closed in spring")}</table:table-row></table:table>"""
    files.zipped(path, {"content.xml": ods_content(styles, tables)})


def record(kind, *fields):
    data = b"".join(fields)
    head = bytes([kind]) if kind < 128 else bytes([kind & 127 | 128, kind >> 7])
    return head + bytes([len(data)]) + data


def words(*numbers):
    return struct.pack(f"<{len(numbers)}I", *numbers)


def wide(text):
    return words(len(text)) + text.encode("utf-16-le")


def links(**targets):
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    listed = [
        f'<Relationship Id="{name}" Type="{kind}/{name.rstrip("12")}" Target="{target}"/>'
        for name, target in targets.items()
    ]
    namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{"".join(listed)}</Relationships>'


def save_xlsb(path):
    def row(index, hidden=False):
        return record(0, words(index, 0), struct.pack("<HHB", 300, 0x1000 if hidden else 0, 0), words(0))

    def sheet_data(*records):
        return b"".join([record(129), record(148, words(0, 2, 0, 3)), record(145), *records, record(146)])

    def font(flags=0, script=0):
        return record(43, struct.pack("<4H", 220, flags, 400, script), bytes(13), wide("Arial"))

    def style(number_format=0, font=0):
        return record(47, struct.pack("<3H", 0, number_format, font), bytes(10))

    sheets = [record(156, words(0, 1), wide("worksheet1"), wide("Yards"))]
    sheets += [record(156, words(1, 2), wide("worksheet2"), wide("Old"))]
    fonts = [record(611, words(3)), font(), font(script=1), font(flags=8), record(612)]
    styles = [record(617, words(4)), style(), style(number_format=10), style(number_format=14), style(font=2)]
    area = record(19, b"\1", wide("40 m2"), words(1), struct.pack("<HH", 4, 1))
    yards = sheet_data(
        row(0),
        *(record(6, words(column, 0), wide(name)) for column, name in enumerate(HEADER)),
        row(1),
        record(6, words(0, 0), wide("East")),
        record(5, words(1, 1), struct.pack("<d", 0.0725)),
        record(2, words(2, 2, DAY_FROM_1904 << 2 | 2)),
        record(7, words(3, 0, 0)),
        row(2, hidden=True),
        record(3, words(1, 0), b"\7"),
        record(6, words(3, 3), wide("sold")),
    )
    parts = {
        "_rels/.rels": links(officeDocument="xl/workbook.bin"),
        "xl/_rels/workbook.bin.rels": links(
            worksheet1="worksheets/sheet1.bin",
            worksheet2="worksheets/sheet2.bin",
            styles="styles.bin",
            sharedStrings="sharedStrings.bin",
        ),
        "xl/workbook.bin": b"".join(
            [record(131), record(153, words(1, 0, 0)), record(143), *sheets, record(144), record(132)]
        ),
        "xl/styles.bin": b"".join([record(278), *fonts, *styles, record(618), record(279)]),
        "xl/sharedStrings.bin": record(159, words(1, 1)) + area + record(160),
        "xl/worksheets/sheet1.bin": b"".join(
            [yards, record(177, words(1)), record(176, words(1, 2, 0, 0)), record(178), record(130)]
        ),
        "xl/worksheets/sheet2.bin": sheet_data(row(0), record(6, words(0, 0), wide("Closed in spring"))) + record(130),
    }
    files.zipped(path, parts)


@pytest.mark.parametrize(
    ("name", "save"),
    [("a.xlsx", save_xlsx), ("a.xls", save_xls), ("a.ods", save_ods), ("a.xlsb", save_xlsb), ("b.xls", save_xlsx)],
)
def test_every_kind_of_workbook_reads_the_same(tmp_path, name, save):
    save(tmp_path / name)
    yards, old = chunk(parsing.read(tmp_path / name))
    assert yards.body.splitlines() == [
        "Yard | Rate | Due | Area",
        "East | 7.25% | 2031-03-05 | 40 m²",
        "[hidden row] East | #DIV/0! | | [struck out: sold]",
    ]
    assert (old.heading, old.body, old.place) == ("Old [hidden sheet]", "Closed in spring", "Old, row 1")
    (table,) = parsing.read_tables(tmp_path / name)
    first, second = table.rows
    assert first.stored == (None, Stored(Decimal("0.0725"), "%"), Stored(datetime.date(2031, 3, 5)), None)
    assert (second.stored[1].problem, second.hidden, second.number) == ("error", True, 3)
    assert [doubt.id for doubt in table.doubts] == ["table.struck_out"]


def test_every_passage_of_a_hidden_sheet_says_so(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("Empty")
        sheet = book.add_worksheet("Old")
        sheet.hide()
        rows = [["Bought"], ["Part", "Cost"], *([f"nut {n}", n] for n in range(200)), [], ["Maker", "Debt"]]
        for number, row in enumerate([*rows, *([f"firm {n}", n] for n in range(200))]):
            sheet.write_row(number, 0, row)
    document = parsing.read(tmp_path / "a.xlsx")
    passages = list(chunk(document))
    assert len(passages) > 3
    assert all("Old [hidden sheet]" in passage.heading + passage.body for passage in passages)
    assert "Bought" not in passages[-1].heading
    assert [table.hidden for table in document.tables] == [True, True]


def test_formulas_say_whether_they_have_a_result_and_whether_they_add_up(tmp_path):
    formulas = {
        "=B2*2": "",
        "=B2*3": 0,  # what a program that cannot calculate stores
        "=SUM(B2:B4)": 4,
        "=SUBTOTAL(9,$B$2:$B$5)": 4,
        "=SUM(A2:A6)": 4,
        "=SUM(B2:B7)*0.2": 4,
    }
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["Part", *"abcdefg"])
        sheet.write_column("B1", ["Cost", 4])
        for row, (formula, result) in enumerate(formulas.items(), 2):
            sheet.write_formula(row, 1, formula, None, result)
    rows = parsing.read_tables(tmp_path / "a.xlsx")[0].rows[1:]
    assert rows[0].cells[1] == "[formula with no stored result: =B2*2]"
    assert [row.stored[1].problem for row in rows] == ["uncomputed", "uncomputed", "", "", "", ""]
    assert [row.stored[1].adds_up for row in rows] == [False, False, True, True, False, False]


def test_defined_tables_are_apart_even_where_they_touch(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for area, names in {"A1:B2": ["Part", "Bin"], "C1:D4": ["Maker", "Town"], "A3:B4": ["Tool", "Shed"]}.items():
            columns = [{"header": name} for name in names]
            sheet.add_table(area, {"columns": columns, "data": [[f"{area} one", f"{area} two"]]})
    tables = parsing.read_tables(tmp_path / "a.xlsx")
    assert sorted((table.columns, len(table.rows), table.doubts) for table in tables) == [
        (("Maker", "Town"), 1, ()),
        (("Part", "Bin"), 1, ()),
        (("Tool", "Shed"), 1, ()),
    ]


def test_a_column_that_is_made_wide_by_merges_does_not_part_a_table(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for row, (line, part, *rest) in enumerate([["Line", "Part", "Maker", "Cost"], [1, "Nut", "Ash", 4]]):
            sheet.write(row, 0, line)
            sheet.merge_range(row, 1, row, 4, part)
            sheet.write_row(row, 5, rest)
    (table,) = parsing.read_tables(tmp_path / "a.xlsx")
    assert [row.cells for row in table.rows] == [("1", "Nut", "Ash", "4")]


def test_notes_and_threads_name_their_cell_and_author(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["Part", "Cost"], ["Nut", 4], ["Bolt", 6]]):
            sheet.write_row(number, 0, row)
        sheet.write_comment("B2", "Ida:\nwithout tax", {"author": "Ida"})
        sheet.write_comment("B3", "[Threaded comment] for older programs")
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    for listing, kind in {"xl/_rels/workbook": "person", "xl/worksheets/_rels/sheet1": "threadedComment"}.items():
        link = f'<Relationship Id="new" Type="a/{kind}" Target="/xl/{kind}.xml"/></Relationships>'
        parts[f"{listing}.xml.rels"] = parts[f"{listing}.xml.rels"].replace("</Relationships>", link)
    parts["xl/person.xml"] = '<personList><person id="1" displayName="Bo"/></personList>'
    parts["xl/threadedComment.xml"] = (
        '<ThreadedComments><threadedComment ref="B3" personId="1"><text>Too dear</text></threadedComment>'
        "</ThreadedComments>"
    )
    blocks = parsing.read(files.zipped(tmp_path / "b.xlsx", parts)).blocks
    assert [block.text for block in blocks[-2:]] == [
        "[Comment by Ida on “B2, Nut, 4”: without tax]",
        "[Comment by Bo on “B3, Bolt, 6”: Too dear]",
    ]


def test_cells_that_are_far_apart_take_little_memory(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "near")
        sheet.write("ALL100000", "far")
    tracemalloc.start()
    blocks = parsing.read(tmp_path / "a.xlsx").blocks
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert [(block.text, block.row) for block in blocks[1:]] == [("near", 1), ("far", 100_000)]
    assert peak < 20_000_000


def test_a_date_that_cannot_be_is_text(tmp_path):
    cell = ods_cell("###", 'office:value-type="date" office:date-value="-32768-01-01"')
    content = ods_content("", f'<table:table table:name="Days"><table:table-row>{cell}</table:table-row></table:table>')
    assert parsing.read(files.zipped(tmp_path / "a.ods", {"content.xml": content})).blocks[-1].text == "###"


def test_a_cell_that_is_repeated_without_end_is_refused(tmp_path):
    cell = ods_cell("x", 'table:number-columns-repeated="16384"')
    row = f'<table:table-row table:number-rows-repeated="1048576">{cell}</table:table-row>'
    content = ods_content("", f'<table:table table:name="Wide">{row}</table:table>')
    with pytest.raises(UnreadableError, match=r"^too large: the sheet Wide"):
        parsing.read_tables(files.zipped(tmp_path / "a.ods", {"content.xml": content}))


def test_a_hidden_column_is_marked_and_keeps_its_name_in_a_query(tmp_path):
    rows = [["Part", "Was", "Cost"], ["nut", 3, 4], ["bolt", 5, 7]]
    old_book = xlwt.Workbook()
    old_sheet = old_book.add_sheet("Parts")
    old_sheet.col(1).hidden = True
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.set_column(1, 1, options={"hidden": True})
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                sheet.write(number, column, cell)
                old_sheet.write(number, column, cell)
    old_book.save(tmp_path / "a.xls")
    for path in (tmp_path / "a.xlsx", tmp_path / "a.xls"):
        assert parsing.read_tables(path)[0].columns == ("Part", "Was [hidden column]", "Cost")
        result = query(path, "SELECT sum(was) FROM t")
        assert (figures(result), notes(result)) == ("8", "Hidden columns are included: Was.")
