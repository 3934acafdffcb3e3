import itertools
import random

from hypothesis import given
from hypothesis import strategies as st

from deskhand.documents.blocks import Block, Document, table_row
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
    rows = [table_row([f"part {n}", str(n)], row=n + 2) for n in range(300)]
    headings = [Block("Stock", "heading", level=1), Block("Bolts", "heading", level=2)]
    chunks = list(chunk(Document([*headings, table_row(["Name", "Count"], header=True, row=1), *rows], "Inventory")))
    assert chunks[-1].heading == "Inventory › Stock › Bolts\nName | Count"
    assert chunks[-1].place.endswith("-301")
    assert sum(passage.body.count("part ") for passage in chunks) == 300


def test_a_running_header_does_not_bring_the_last_sections_heading():
    first = [Block("Income", "heading", level=1, page=1), Block("Sales rose.", page=1)]
    second = [Block("Contents", page=2), Block("Assets", "heading", level=1, page=2), Block("Cash fell.", page=2)]
    assert [passage.heading for passage in chunk(Document(first + second))] == ["Income", ""]
