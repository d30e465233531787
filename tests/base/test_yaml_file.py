"""Any file gives a value, or an error that says where and what to do."""

import codecs
import contextlib

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from windcity_arena import InputError
from windcity_arena.base.text import printable
from windcity_arena.base.yaml_file import MAX_YAML_BYTES, parse_yaml, read_yaml

fuzz = settings(derandomize=True, deadline=None, database=None, max_examples=400)
CLEAN = "name: Coupe d'été\nbots:\n  - greedy\n  - {deals: 3}\n"


def parse(text):
    return parse_yaml(text.encode(), "cup.yaml")


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        codecs.BOM_UTF8 + CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", " \t\n\t\n").replace("  ", "\u00a0\u00a0").encode(),
        f"---\n{CLEAN}---\n".encode(),
        *(CLEAN.encode(encoding) for encoding in ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")),
    ],
)
def test_files_as_people_save_them_give_the_same_data(data):
    assert parse_yaml(data, "cup.yaml").data() == {"name": "Coupe d'été", "bots": ["greedy", {"deals": 3}]}


def test_scalars_stay_as_typed_until_someone_asks():
    node = parse("[no, 007, 1_000, 1e3, '5', ~, 12:30]")
    assert [item.text() for item in node.items()] == ["no", "007", "1_000", "1e3", "5", "~", "12:30"]
    assert node.data() == [False, 7, 1000, 1000.0, "5", None, "12:30"]


def test_own_keys_win_over_merged_ones_and_earlier_merges_over_later():
    node = parse("a: &a {x: 1, y: 1}\nb: &b {x: 2, z: 2}\nc: {<<: [*a, *b], y: 3}")
    assert node.data()["c"] == {"x": 1, "y": 3, "z": 2}


def test_many_mappings_can_be_merged():
    node = parse("<<: [" + ",".join(f"{{k{n}: 1}}" for n in range(20_000)) + "]")
    assert len(node.entries()) == 20_000


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("# nothing\n", "cup.yaml: the file is empty"),
        ("a: 1\nb: 2\na: 3", "line 3: the key 'a' is repeated .first on line 1"),
        ("a:\n\t- 1", "line 2: .*spaces, not tabs"),
        ("a: [1,\nb: 2\nc: 3", "line 3: .*begins on line 1"),
        ('a: "C:\\users"', "line 1: .*single quotes"),
        ("a: 1\n---\nb: 2", "line 3: a second YAML document"),
        ("a: !!python/name:os.getcwd ''", "line 1: the tag .* is not allowed"),
        ("a: &a [*a]", "line 1: .*no finished `&` anchor"),
        ("```yaml\na: 1\n```", "line 1: .*Remove the ``` lines"),
        ("[a]: 1", "line 1: a key must be a word"),
        ("a: 1\nb: \x1b[2J", r"line 2: the character '\\x1b'"),
        ("[" * 30 + "]" * 30, "nested more than 20 deep"),
        ("[" * 100_000, "line 1: .*nest"),
        (BOMB, "over the limit of 200,000 values"),
        ("- &a " + "x" * 100_000 + "\n- *a" * 50, "or 4 MB"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_a_refusal_names_the_place_and_the_cause(text, complaint):
    with pytest.raises(InputError, match=complaint):
        parse(text)


def test_a_path_that_is_no_usable_file_is_refused(tmp_path):
    (tmp_path / "large.yaml").write_bytes(b"#" * (MAX_YAML_BYTES + 1))
    for name, complaint in {
        "absent.yaml": "no such file",
        "": "is a folder",
        "large.yaml": "over the limit of 1 MB",
        "large.yaml/below": "cannot be read",
    }.items():
        with pytest.raises(InputError, match=complaint):
            read_yaml(tmp_path / name)


PIECES = [
    *"[]{},:-?#|>'\"\\\n\t %@`~=é\u2028\ufeff\U0001f300",
    *(
        "a",
        "b: ",
        "- ",
        "\n  ",
        "&x ",
        "*x ",
        "<<: ",
        "---\n",
        "...\n",
        "!!str ",
        "!%ff ",
        "!<",
        "1e999",
        "9" * 40,
    ),
    *("%YAML 1.1\n", "%TAG ! ", '"\\ud800"', '"\\U00110000"', '"\\0"', '"\\e": ', "\\x"),
]
documents = st.lists(st.sampled_from(PIECES), max_size=12).map(lambda pieces: "".join(pieces).encode())


@fuzz
@given(documents | st.binary() | st.text().map(str.encode))
def test_any_bytes_give_a_value_or_a_printable_input_error(data):
    message = "cup.yaml"
    try:
        node = parse_yaml(data, "cup.yaml")
        for read in (node.text, node.truth, node.items, node.fields, lambda: node.integer(0, 9)):
            with contextlib.suppress(InputError):
                read()
        node.data()
    except InputError as error:
        message = str(error)
    assert message.startswith("cup.yaml")
    assert message == printable(message)


words = st.text("abc xyz:#-'é", min_size=1)
plain = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**9), 10**9) | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=8,
)


@settings(fuzz, max_examples=100)
@given(plain, st.booleans())
def test_what_pyyaml_writes_is_read_back(value, flow):
    text = yaml.safe_dump({"value": value}, default_flow_style=flow, allow_unicode=True)
    assert parse(text).data() == {"value": value}
