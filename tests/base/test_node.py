import pytest

from windcity_arena import InputError
from windcity_arena.base.node import Node
from windcity_arena.base.text import quote
from windcity_arena.base.yaml_file import parse_yaml


def parse(text):
    return parse_yaml(text.encode(), "cup.yaml")


def test_keys_and_words_may_be_typed_in_any_style():
    fields = parse("Table Size: 4.0\nFORMAT: Round Robin\nseed:").fields(["table_size"], ["format", "seed"])
    assert set(fields) == {"table_size", "format"}
    assert fields["table_size"].integer(2, 5) == 4
    assert fields["format"].word(["swiss", "round-robin"]) == "round-robin"


def test_an_error_names_the_line_and_the_way_to_the_value():
    bots = parse("bots:\n  - a\n  - name: b\n    optoins: {}").fields(["bots"])["bots"]
    with pytest.raises(InputError) as caught:
        bots.items()[1].fields(["name"], ["options"])
    assert str(caught.value) == "cup.yaml, line 4: bots[2].optoins: unknown key. Did you mean 'options'?"


def test_a_stored_file_may_have_new_keys_but_not_numbers_as_text():
    fields = Node({"deals": "3", "later": 1}, "manifest", strict=False).fields(["deals"])
    assert list(fields) == ["deals"]
    with pytest.raises(InputError, match="whole number"):
        fields["deals"].integer(1, 9)


@pytest.mark.parametrize("value", [True, 1.5, "1e2", "٣", "9" * 5000, 10**5000, [], None], ids=lambda _: "")
def test_only_a_whole_number_in_range_is_an_integer(value):
    with pytest.raises(InputError, match="whole number from 0 to 100"):
        Node(value, "data").integer(0, 100)


def test_data_that_holds_itself_is_refused():
    loop = []
    loop.append(loop)
    with pytest.raises(InputError, match="nested more than 20 deep"):
        Node(loop, "data").data()


def test_any_value_can_be_quoted_in_one_short_harmless_line():
    class Loud:
        def __repr__(self):
            return "\x1b[2J\n"

    class Broken:
        def __repr__(self):
            raise KeyError

    assert quote(Loud()) == r"\x1b[2J\n"
    assert quote(Broken()) == "<Broken>"
    assert len(quote("x" * 1000)) == 80
