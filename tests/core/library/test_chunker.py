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
    numbers, blocks, page = itertools.count(), [], 1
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
    everything = " ".join(f"{found.heading} {found.body}" for found in chunks)
    for block in document.blocks:
        words = block.text.replace("的", " ").replace("。", " ").replace(".", " ").split()
        assert [word for word in words if word not in everything] == []
    for found in chunks:
        assert 0 < estimate_tokens(found.body) <= MAX_TOKENS
        assert not any(f"p{page}x" in found.body for page in (found.page - 1, found.page + 1))


@given(st.text(max_size=50), st.integers(1, 300))
def test_any_text_is_cut_into_pieces_of_itself(piece, times):
    text = piece * times
    bodies = [found.body for found in chunk(Document([Block(text)]))]
    assert all(body in text for body in bodies)
    assert set("".join(bodies).strip()) >= set("".join(text.split()))


def prose(sentences, seed=0):
    chance, words = random.Random(seed), "harbour lantern keeper signal weather vessel morning quietly repaired".split()
    return [" ".join(chance.choices(words, k=chance.randint(6, 16))).capitalize() + "." for _ in range(sentences)]


def test_prose_is_cut_at_sentences_with_about_a_tenth_of_overlap():
    text = " ".join(prose(600))
    bodies = [found.body for found in chunk(Document([Block(text)]))]
    assert all(body.endswith(".") for body in bodies)
    assert 1.06 < sum(map(len, bodies)) / len(text) < 1.16


def test_an_edit_changes_only_the_passages_near_it():
    sentences = prose(1500)
    before, after = (
        {found.body for found in chunk(Document([Block(" ".join(s))]))} for s in (sentences, prose(3, 1) + sentences)
    )
    assert len(after - before) <= 6 < len(before) / 10


def test_passages_carry_their_headings_and_their_table_header():
    rows = [table_row([f"part {n}", str(n)], row=n + 2) for n in range(300)]
    headings = [Block("Stock", "heading", 1), Block("Bolts", "heading", 2)]
    chunks = list(chunk(Document([*headings, table_row(["Name", "Count"], header=True, row=1), *rows], "Inventory")))
    assert chunks[-1].heading == "Inventory › Stock › Bolts\nName | Count"
    assert chunks[-1].place.endswith("-301")
    assert sum(found.body.count("part ") for found in chunks) == 300


def test_a_running_header_does_not_bring_the_last_sections_heading():
    first = [Block("Income", "heading", 1, 1), Block("Sales rose.", page=1)]
    second = [Block("Contents", page=2), Block("Assets", "heading", 1, 2), Block("Cash fell.", page=2)]
    assert [found.heading for found in chunk(Document(first + second))] == ["Income", ""]
