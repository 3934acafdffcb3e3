import itertools
import random

from hypothesis import given
from hypothesis import strategies as st

from deskhand.documents.blocks import Block, Document, table_blocks
from deskhand.documents.tables.model import Row, Table
from deskhand.library.chunker import MAX_TOKENS, chunk
from deskhand.system.text import estimate_tokens


@st.composite
def documents(draw):
    """Blocks of every kind, made of words that each occur once."""
    numbers = itertools.count()
    blocks = []
    page = 1
    shapes = st.tuples(st.sampled_from(["text", "heading", "header", "row", "code", "page"]), st.integers(1, 3))
    for kind, level in draw(st.lists(shapes, max_size=25)):
        glue = draw(st.sampled_from([" ", ". ", "\n", "。", "的"]))
        length = draw(st.integers(1, 400 if kind in ("text", "code") else 8))
        text = glue.join(f"W{next(numbers)}p{page}x" for _ in range(length))
        if kind == "page":
            page += 1
        else:
            blocks.append(Block(text, kind, level, page))
    return Document(blocks)


@given(documents())
def test_no_word_is_lost_and_passages_keep_their_size_and_page(document):
    chunks = list(chunk(document))
    everything = " ".join(f"{passage.heading} {passage.body}" for passage in chunks)
    for block in document.blocks:
        words = block.text.replace("的", " ").replace("。", " ").replace(".", " ").split()
        assert [word for word in words if word not in everything] == []
    for passage in chunks:
        assert 0 < estimate_tokens(passage.body) <= MAX_TOKENS
        assert not any(f"p{page}x" in passage.body for page in (passage.page - 1, passage.page + 1))


@given(st.text(max_size=50), st.integers(1, 300))
def test_any_text_is_cut_into_pieces_of_itself(piece, times):
    text = piece * times
    bodies = [passage.body for passage in chunk(Document([Block(text)]))]
    assert all(body in text for body in bodies)
    assert set("".join(bodies).strip()) >= set("".join(text.split()))


def prose(sentences, seed=0):
    chance = random.Random(seed)
    words = "harbour lantern keeper signal weather vessel morning quietly repaired".split()
    return [" ".join(chance.choices(words, k=chance.randint(6, 16))).capitalize() + "." for _ in range(sentences)]


def test_prose_is_cut_at_sentences_with_about_a_tenth_of_overlap():
    text = " ".join(prose(600))
    bodies = [passage.body for passage in chunk(Document([Block(text)]))]
    assert all(body.endswith(".") for body in bodies)
    assert 1.06 < sum(map(len, bodies)) / len(text) < 1.16


def test_an_edit_changes_only_the_passages_near_it():
    sentences = prose(1500)
    edited = prose(3, seed=1) + sentences
    before = {passage.body for passage in chunk(Document([Block(" ".join(sentences))]))}
    after = {passage.body for passage in chunk(Document([Block(" ".join(edited))]))}
    assert len(after - before) <= 6 < len(before) / 10


def test_passages_carry_their_headings_and_their_table_header():
    rows = [Row((f"part {n}", str(n)), number=n + 2) for n in range(300)]
    headings = [Block("Stock", "heading", level=1), Block("Bolts", "heading", level=2)]
    table = Table(("Name", "Count"), rows, header_number=1)
    chunks = list(chunk(Document([*headings, *table_blocks(table)], "Inventory")))
    assert chunks[-1].heading == "Inventory › Stock › Bolts\nName | Count"
    assert chunks[-1].place.endswith("-301")
    assert sum(passage.body.count("part ") for passage in chunks) == 300


def test_a_running_header_does_not_bring_the_last_sections_heading():
    first = [Block("Income", "heading", level=1, page=1), Block("Sales rose.", page=1)]
    second = [Block("Contents", page=2), Block("Assets", "heading", level=1, page=2), Block("Cash fell.", page=2)]
    assert [passage.heading for passage in chunk(Document(first + second))] == ["Income", ""]


def test_every_passage_of_a_table_has_its_title_units_and_header_across_pages():
    rows = [Row((f"shop {n}", str(n)), page=1 + n // 80) for n in range(200)]
    small = Table(("Rate", "Value"), [Row(("VAT", "20%"), page=1)], title="Rates")
    large = Table(("Shop", "Sales"), rows, title="Takings", units="in thousands")
    chunks = list(chunk(Document([*table_blocks(small), *table_blocks(large)])))
    assert {passage.page for passage in chunks} == {1, 2, 3}
    assert "Rates" in chunks[0].body
    for passage in chunks:
        assert all(part in passage.heading + passage.body for part in ("Takings", "in thousands", "Shop | Sales"))


def test_a_table_that_fits_a_passage_is_not_cut():
    table = Table(("Shop", "Sales"), [Row((f"shop {n}", str(n))) for n in range(25)])
    for sentences in range(8, 40):
        chunks = chunk(Document([Block(" ".join(prose(sentences))), *table_blocks(table)]))
        assert len([passage for passage in chunks if "shop " in passage.body]) == 1
