"""Configs as people write them, and as they get them wrong."""

import unicodedata

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from windcity_arena import InputError, load_ruleset
from windcity_arena.base import Limits
from windcity_arena.tournament.config import read_config
from windcity_arena.tournament.plan import make_plan

CLEAN = """\
name: "no"
format: round-robin
table_size: 2
deals: 3
seed: "007"
bots:
  - greedy
  - {name: "no", bot: search, options: {rollouts: 5}}
limits: {move: 0.5, memory: 256}
"""
TYPED = {
    "bom": b"\xef\xbb\xbf" + CLEAN.encode(),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "unquoted": CLEAN.replace('"', "").encode(),
    "words": CLEAN.replace("round-robin", "Round Robin").replace("table_size", "Table Size").encode(),
    "bot's case": CLEAN.replace("greedy", "Greedy").encode(),
    "units": CLEAN.replace("0.5", "500 ms").replace("256", "0.25 GB").encode(),
    "spaces": CLEAN.replace("\n", " \t\n\t\n").replace(": ", ":\u00a0 ").encode(),
    "quoted number": CLEAN.replace("deals: 3", "deals: '3'").encode(),
    "markers": f"---\n{CLEAN}---\n".encode(),
    "defaults spelt out": (CLEAN + "tables: all\nruleset: Standard\nsame_deals: Yes\nrounds:\n").encode(),
}


def plan_of(arena, data, warnings=None):
    path = arena.folder / "cup.yaml"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return make_plan(read_config(path), None, (warnings if warnings is not None else []).append)


@pytest.mark.parametrize("way", TYPED)
def test_a_config_means_the_same_however_it_is_typed(arena, way):
    plan = plan_of(arena, TYPED[way])
    assert (plan.seed, plan.draft.bots, plan.draft.config.name) == ("007", ("greedy", "no"), "no")
    assert plan.draft.limits() == Limits(move=0.5, memory=256 * 2**20)
    assert plan.draft == plan_of(arena, CLEAN).draft


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 8}]\n" for n in range(12)
)
MISTAKES = [
    ("bots: [greedy, random]\ndeels: 2", 2, "Did you mean 'deals'?"),
    ("bots:\n  - random\n  - gredy", 3, "Did you mean 'greedy'?"),
    ("bots: [greedy, random]\nformat: swis", 2, "Did you mean 'swiss'?"),
    ("bots: [greedy, random]\nlimits:\n  mvoe: 1s", 3, "Did you mean 'move'?"),
    ("bots:\n- random\n- bot: search\n  options:\n    rolouts: 5", 5, "Did you mean 'rollouts'?"),
    ("bots: [greedy, random]\ndeals: 1\ndeals: 2", 3, "repeated (first on line 2)"),
    ("bots: [greedy, random]\nSeed: 1\nseed: 2", 3, "repeated"),
    ("bots:\n- greedy\n- {name: Greedy, bot: random}", 3, "two entrants are called"),
    ("bots: [greedy]", 1, "needs 2 to"),
    ("bots: [greedy, random]\ntable_size: 3", 2, "too few"),
    ("bots: [greedy, random]\ntable_size: 6", 2, "from 2 to 5"),
    ("bots: greedy, random", 1, "expected a list"),
    ("deals: 2", 1, "`bots` is missing"),
    ("bots:\n\t- greedy", 2, "not tabs"),
    ("bots: [greedy, random]\nlimits: {move: '1,5s'}", 2, "with a point"),
    ("bots: [greedy, random]\nlimits: {move: -1}", 2, "expected a time"),
    ("bots: [greedy, random]\nlimits: {memory: 536870912}", 2, "a bare number is MB"),
    ("bots: [greedy, random]\nruleset: mine.yaml", 2, "no file"),
    ("bots: [greedy, random]\ndeals: 15000000", 2, "over the limit of 20,000,000"),
    ("bots: [greedy, random]\nformat: swiss\nrounds: 0", 3, "rounds"),
    ("bots: [greedy, bots/absent.py]", 1, "no file or folder"),
    ("bots:\n- greedy\n- {name: x, command: [no-such-program], folder: .}", 3, "neither on PATH"),
    ('bots:\n- greedy\n- {name: "a\\e[2J", bot: random}', 3, "control character"),
    ("bots: !!python/object/apply:os.getcwd []", 1, "not allowed"),
    ("bots: " + "[" * 100_000, 1, "nested more than 20"),
    (BOMB, 6, "aliases"),
]


@pytest.mark.parametrize(("text", "line", "words"), MISTAKES, ids=[words for _, _, words in MISTAKES])
def test_a_mistake_is_named_with_its_file_and_line(arena, text, line, words):
    with pytest.raises(InputError) as caught:
        plan_of(arena, text)
    assert f"cup.yaml, line {line}: " in str(caught.value)
    assert words in str(caught.value)


def test_a_mistake_stops_the_command_before_any_folder_is_made(arena):
    arena.write("cup.yaml", "bots: [greedy, randon]")
    assert "Did you mean 'random'?" in arena("run", "cup.yaml", status=2).stderr
    arena.write("big.yaml", "#" * 2**20 + "\nbots: [greedy, random]")
    assert "limit of 1 MB" in arena("run", "big.yaml", status=2).stderr
    assert not (arena.folder / "results").exists()


def test_a_ruleset_must_have_every_table_size_that_the_format_seats(arena):
    rules = load_ruleset().as_dict()
    arena.write("four.yaml", yaml.safe_dump(rules | {"setups": rules["setups"][2:3]}))
    bots = "".join(f"- {{name: b{n}, bot: random}}\n" for n in range(7))
    assert plan_of(arena, f"ruleset: four.yaml\ntable_size: 4\nbots:\n{bots}").draft.config.table_size == 4
    with pytest.raises(InputError, match=r"line 1: ruleset: it has no setup for 3 players"):
        plan_of(arena, f"ruleset: four.yaml\ntable_size: 4\nformat: swiss\nbots:\n{bots}")


def test_warnings_name_a_short_seed_an_idle_key_and_an_enormous_field(arena):
    warnings = []
    bots = "".join(f"- {{name: b{n}, bot: random}}\n" for n in range(30))
    plan_of(arena, f"seed: abc\nrounds: 5\ntable_size: 4\ntables: all\nbots:\n{bots}", warnings)
    assert [word for word in ("guess", "line 2: rounds", "balanced") if word not in " ".join(warnings)] == []
    assert len(warnings) == 3


KEYS = "name format table_size deals rounds tables seed secret beacon"
KEYS += " ruleset limits allow_builtin check_sizes same_deals isolation compress report bots"
INNER = "name bot options command folder move memory bot_output board deck"
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=8)
    | st.sampled_from(["swiss", "1s"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(INNER.split()), inner, max_size=3)
    ),
    max_leaves=5,
)
DOCUMENTS = st.dictionaries(st.sampled_from(KEYS.split()), VALUES, max_size=2).map(
    lambda keys: yaml.safe_dump({"bots": ["a", "b"]} | keys).encode()
)
DAMAGED = st.tuples(st.integers(0, len(CLEAN)), st.binary(max_size=6)).map(
    lambda pair: CLEAN.encode()[: pair[0]] + pair[1] + CLEAN.encode()[pair[0] + 1 :]
)


@given(data=DOCUMENTS | DAMAGED | st.binary())
def test_any_file_gives_a_config_or_a_clear_error(tmp_path_factory, data):
    path = tmp_path_factory.getbasetemp() / "fuzzed.yaml"
    path.write_bytes(data)
    try:
        outcome = read_config(path).bots[0].node.place
    except InputError as error:
        outcome = str(error)
    assert outcome.startswith(str(path))


def test_accents_mean_the_same_joined_or_parted(arena):
    text = "name: Café\nformat: gauntlet\nchallenger: Zoë\nbots: [greedy, {name: Zoë, bot: random}]"
    joined, parted = (plan_of(arena, unicodedata.normalize(form, text)).draft for form in ("NFC", "NFD"))
    assert joined == parted


@pytest.mark.parametrize(
    ("line", "warned"),
    [
        ("name: Cup #3", True),
        ("seed: a #b", True),
        ("name: Cup  # the title", False),
        ("name: 'Cup #3'", False),
    ],
)
def test_a_name_that_a_comment_cuts_short_gets_a_warning(arena, line, warned):
    warnings = read_config(arena.write("cup.yaml", f"bots: [greedy, random]\n{line}\n")).warnings
    assert [("line 2" in warning, "starts a comment" in warning) for warning in warnings] == [
        (True, True)
    ] * warned
