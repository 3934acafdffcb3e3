"""HTML, Markdown and plain text keep their meaning."""

import pytest

from deskhand.documents import parsing
from deskhand.documents.flow.numerals import numeral
from deskhand.documents.readers import markdown, markup


def lines(blocks):
    return [block.text for block in blocks]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("$60<sup>3</sup> and CO<sub>2</sub>", ["$60³ and CO₂"]),
        ("<del>2<b>0</b></del><ins>25</ins> days", ["[struck out: 20] 25 days"]),
        ('<span style="TEXT-DECORATION: line-through">20</span> 25', ["[struck out: 20] 25"]),
        ("<style>.c1{vertical-align:super} @media print{.c1{color:red}}</style>7<span class=c1>2</span>", ["7²"]),
        ('<p hidden>old</p><span style="display:none">0007</span>7', ["7"]),
        ("ware&shy;house non&#8209;stop", ["warehouse non-stop"]),
        ("<input type=checkbox checked>Tea <input type=radio>Milk", ["☑ Tea ☐ Milk"]),
        ("Name: <input value=Ada><input type=password value=x>", ["Name: Ada"]),
        ("Size: <select><option>S<option selected>L</select>", ["Size: L"]),
        ("<ol start=3 type=i><li>a<li value=9><p>b<li>c<ul><li>d</ul></ol>", ["iii. a", "ix. b", "x. c", "- d"]),
        ("<ol reversed><li>a<li>b</ol>", ["2. a", "1. b"]),
        ("<math><mfrac><mi>a</mi><mn>2</mn></mfrac><mo>+</mo><msup><mi>x</mi><mn>2</mn></msup></math>", ["(a/2)+x²"]),
        ("<table><tr><td><h2>News</h2><p>Open<td>Menu<tr><td>Fee<td>5</table>", ["News", "Open", "Menu", "Fee | 5"]),
        (
            "<table><tr><td colspan=2>Harbour dues<tr><td>Item<td>Price<tr><td>Rope<td>12<tr><td>Hook<td>3</table>",
            ["Harbour dues", "Item | Price", "Rope | 12", "Hook | 3"],
        ),
        ("<p>one</p></body></html><p>two", ["one", "two"]),
        ("<table><thead><tr><th></thead><tr><td><td><tr></table><table></table>", []),
        ("", []),
    ],
)
def test_html_formatting_is_kept(html, expected):
    assert lines(markup.parse(html).blocks) == expected


def test_an_html_table_has_its_spans_header_title_and_units():
    (table,) = markup.parse(
        """<table><tr><td><p>Sales by port<p>(in thousands)<table>
        <thead><tr><th rowspan=2>Port<th colspan=4>Spring<tr><th colspan=2>Plan<th colspan=2>Actual</thead>
        <tr><td rowspan=2>East<td>$<td>10<td>(4<td>)<tr><td colspan=2><td colspan=2>7</table></table>"""
    ).tables
    assert (table.title, table.units) == ("Sales by port", "in thousands")
    assert table.columns == ("Port", "Spring Plan", "Spring Actual")
    assert [row.cells for row in table.rows] == [("East", "$10", "(4)"), ("East", "", "7")]


def test_labels_down_the_side_are_no_header_and_a_caption_is_the_title():
    (table,) = markup.parse("<table><caption>Boat</caption><tr><th>Name<td>Tern<tr><th>Hull<td>Oak</table>").tables
    assert (table.title, table.columns, len(table.rows)) == ("Boat", (), 2)


@pytest.mark.parametrize("tag", ["<div>", "<font>", "<table><tr><td>", "<ul><li>"])
def test_thousands_of_unclosed_tags_lose_nothing(tag):
    document = markup.parse(f"{tag}word " * 3000 + "<table><tr><th>Item<th>Price<tr><td>Rope<td>12</table>The end")
    assert " ".join(lines(document.blocks)).count("word") == 3000
    assert lines(document.blocks)[-2:] == ["Rope | 12", "The end"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("~~20~~ 25 m<sup>2</sup> of List<String>", ["[struck out: 20] 25 m² of List<String>"]),
        ("- [x] Tea\n- [ ] Milk\n- Bread", ["☑ Tea", "☐ Milk", "- Bread"]),
        ("4. Four\n4. Five", ["4. Four", "5. Five"]),
        ("See[^1]\n\n[^1]: Ibid.", ["See[^1]", "[^1]: Ibid."]),
        ("<table><tr><th>Item<th>Price<tr><td>Rope<td>12</table>", ["Item | Price", "Rope | 12"]),
    ],
)
def test_markdown_formatting_is_kept(text, expected):
    assert lines(markdown.parse(text)) == expected


@pytest.mark.parametrize("depth", [10, 100])
def test_a_deep_markdown_list_is_read_whole(depth):
    text = "".join(f"{'  ' * level}- item\n" for level in range(depth)) + "\nThe end"
    read = "\n".join(lines(markdown.parse(text)))
    assert read.count("item") == depth
    assert read.endswith("The end")


@pytest.mark.parametrize("name", ["a.log", "a.txt", "a.log.1"])
@pytest.mark.parametrize("noise", ["\0", "\0\0\0", "\0" * 4097, "\x1b[31m\x1b[0m"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_log_with_gaps_or_colours_is_text(tmp_path, name, noise, encoding):
    (tmp_path / name).write_bytes(f"pump started\n{noise}水泵已经停止运行".encode(encoding))
    assert "\n".join(lines(parsing.read(tmp_path / name).blocks)) == "pump started\n水泵已经停止运行"


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("一", ["三", "十", "十四", "二十八", "一百零五", "一百一十"]),
        ("i", ["iii", "x", "xiv", "xxviii", "cv", "cx"]),
        ("a", ["c", "j", "n", "ab", "da", "df"]),
        ("①", ["③", "⑩", "⑭", "28", "105", "110"]),
    ],
)
def test_numerals(style, expected):
    assert [numeral(number, style) for number in (3, 10, 14, 28, 105, 110)] == expected
