import json

from hypothesis import given
from hypothesis import strategies as st

from deskhand.models.endpoints.fragments import CallFragments

arguments = st.dictionaries(st.sampled_from("abc"), st.text('{}"\\ 字<', max_size=6) | st.integers(-9, 9), max_size=3)
wishes = st.lists(st.tuples(st.sampled_from(["read", "write"]), arguments), min_size=1, max_size=4)


@given(wishes, st.integers(1, 12), st.sampled_from(["index", "id", "neither", "always zero"]), st.booleans())
def test_fragments_merge_however_a_provider_marks_them(calls, step, marked, late_name):
    fragments = CallFragments()
    for at, (name, given_arguments) in enumerate(calls):
        mark = {"index": {"index": at}, "id": {"id": f"c{at}"}, "neither": {}, "always zero": {"index": 0}}[marked]
        text = json.dumps(given_arguments)
        pieces = [{"arguments": text[start : start + step]} for start in range(0, len(text), step)]
        pieces.insert(late_name and marked in ("index", "id"), {"name": name, "arguments": None})
        for piece in pieces:
            fragments.add(mark | {"function": piece})
    assert [(call.name, call.arguments) for call in fragments.calls()] == calls
