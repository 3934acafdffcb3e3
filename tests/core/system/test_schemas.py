from deskhand.system import schemas


def test_a_reference_into_a_list_is_followed_by_number_and_otherwise_means_anything():
    properties = {"second": {"$ref": "#/$defs/both/1"}, "named": {"$ref": "#/$defs/both/name"}}
    schema = schemas.mended({"$defs": {"both": [{"type": "string"}, {"type": "int"}]}, "properties": properties})
    assert schemas.signature(schema) == "{second?: integer, named?: any}"


def test_a_schema_that_makes_no_sense_is_the_fault():
    assert schemas.fault({"minimum": "low"}, 1).id == "schema.unusable"
