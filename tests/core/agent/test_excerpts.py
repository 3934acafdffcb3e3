from hypothesis import given
from hypothesis import strategies as st

from deskhand.agent.excerpts import GAP, condensed
from deskhand.protocol.library import Hit
from deskhand.system.text import estimate_tokens


def test_the_lines_that_answer_stay_with_their_tables_header():
    prose = "The garden is lovely in spring. " * 40
    table = "Year | Rent\n" + "".join(f"{year} | {year - 900}\n" for year in range(1980, 2030))
    hits = [Hit("a", 1, prose + "押金为两个月的租金。" + prose, 1), Hit("b", 2, table, 0.9)]
    first, second = condensed("押金是多少 rent in 2019", hits, 150)
    assert (
        "押金为两个月的租金。" in first.body,
        second.body.startswith("Year | Rent"),
        "2019 | 1119" in second.body,
    ) == (True, True, True)
    assert estimate_tokens(first.body + second.body) < 150


@given(st.lists(st.text("ab. \n字。|", min_size=1, max_size=300), min_size=1, max_size=5), st.integers(1, 200))
def test_an_excerpt_is_only_ever_parts_of_its_passage_in_order(bodies, room):
    for hit in condensed("ab 字", [Hit(str(at), 1, body, 1) for at, body in enumerate(bodies)], room):
        rest = bodies[int(hit.path)]
        for part in hit.body.split(GAP.strip()):
            rest = rest[rest.index(part.strip()) + len(part.strip()) :]
