from scripts import wire_types


def test_the_browsers_types_are_those_of_the_server():
    assert wire_types.TARGET.read_text() == wire_types.render(), "Run scripts/wire_types.py."
