import json
import re

from deskhand.system import schemas
from deskhand.tools.remote import alias


def test_schemas_are_mended_and_references_inlined_without_fetching(closed_url):
    node = {"type": "object", "properties": {"next": {"$ref": "#/$defs/node"}, "n": {"type": "INT"}}}
    properties = {"any": {"description": "?"}, "tags": {"type": "array"}, "tree": {"$ref": "#/$defs/node"}}
    schema = schemas.mended({"properties": properties | {"far": {"$ref": f"{closed_url}/x"}}, "$defs": {"node": node}})
    assert "$ref" not in json.dumps(schema)
    assert all("type" in one or "anyOf" in one for one in schema["properties"].values())
    assert schemas.fault(schema, {"any": 1, "tags": ["x"], "tree": {"n": 1, "next": {}}, "far": "x"}) == ""
    assert schemas.fault(schema, {"tree": {"n": "x"}}).startswith("tree.n:")
    bomb = {f"d{n}": {"properties": dict.fromkeys("abcdef", {"$ref": f"#/$defs/d{n + 1}"})} for n in range(30)}  # noqa: RUF024
    assert len(json.dumps(schemas.mended({"$ref": "#/$defs/d0", "$defs": bomb}))) < 2_000_000


def test_aliases_are_portable_and_distinct():
    pairs = [
        ("天气", "查询"),
        ("天气", "预报"),
        ("s", "x" * 120 + "a"),
        ("s", "x" * 120 + "b"),
        ("s", "a.b"),
        ("s", "a_b"),
    ]
    names = [alias(*pair) for pair in [*pairs, ("a__b", "c"), ("a", "b__c"), ("1", "t")]]
    assert len(set(names)) == len(names)
    assert all(re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,63}", name) for name in names)
