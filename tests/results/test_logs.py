import gzip
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from windcity_arena import CheckFailed, InputError
from windcity_arena.game import LogError, encode_log, parse_log, recheck
from windcity_arena.game.logs.reader import MAX_LOG_BYTES

SAMPLES = sorted((Path(__file__).parents[1] / "data" / "logs").glob("*.jsonl"))
LOG = next(path for path in SAMPLES if "forfeit" in path.name).read_bytes()
LINES = LOG.splitlines(keepends=True)


def check(data):
    return recheck(parse_log(data, "game.jsonl"))


def first_wrong_line(data):
    with pytest.raises(LogError) as caught:
        check(data)
    assert str(caught.value).startswith(f"game.jsonl, line {caught.value.line}: ")
    return caught.value.line


def edited(number, **fields):
    line = json.dumps(json.loads(LINES[number - 1]) | fields).encode() + b"\n"
    return b"".join([*LINES[: number - 1], line, *LINES[number:]])


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_the_engine_writes_each_sample_log_byte_for_byte(path):
    log = parse_log(path.read_bytes(), path.name)
    assert encode_log(recheck(log), log.header.bots) == path.read_bytes()


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + LOG,
        LOG.replace(b"\n", b"\r\n"),
        LOG.decode().encode("utf-16"),
        LOG.rstrip(),
        LOG.replace(b"\n", b"\n\n"),
        gzip.compress(LOG),
        b"\n".join(json.dumps(json.loads(line) | {"later": [1]}, sort_keys=True).encode() for line in LINES),
        LOG.replace(b'"price":', b'"colour":"red","price":'),
    ],
    ids=[
        "bom",
        "crlf",
        "utf-16",
        "no last newline",
        "blank lines",
        "gzip",
        "new fields",
        "new ruleset fields",
    ],
)
def test_a_log_reads_the_same_however_it_was_saved(saved):
    assert check(saved).events == check(LOG).events


@pytest.mark.parametrize(
    ("number", "fields"),
    [
        (1, {"seed": "another"}),
        (1, {"bots": ["alone"]}),
        (2, {"cell": [0, 1]}),
        (3, {"seat": 2}),
        (3, {"seat": True}),
        (57, {"earned": 3}),
        (57, {"bankrupt": 0}),
        (58, {"card": 14}),
        (59, {"actions": [5, 4, 3]}),
        (60, {"reason": "boredom"}),
        (60, {"seat": 1}),
        (64, {"lost": []}),
        (64, {"order": [4, 3]}),  # legal, but not the autopilot's
        (len(LINES), {"places": [1, 2, 3]}),
    ],
)
def test_an_edit_is_found_at_its_line(number, fields):
    assert first_wrong_line(edited(number, **fields)) == number


def test_the_first_of_two_wrong_lines_is_named():
    assert first_wrong_line(edited(57, owed=0)[:-900] + b"garbage\n") == 57


def test_a_log_cut_anywhere_fails_where_it_ends():
    for kept in range(len(LINES)):
        assert first_wrong_line(b"".join(LINES[:kept])) == kept + 1
    assert first_wrong_line(LOG[:-9]) == len(LINES)
    assert first_wrong_line(LOG + LINES[-1]) == len(LINES) + 1
    with pytest.raises(LogError, match="cut short"):
        check(gzip.compress(LOG)[:-30])


def test_a_later_format_asks_for_an_upgrade():
    with pytest.raises(InputError, match="Upgrade"):
        check(edited(1, format=2))


def test_logs_past_the_limits_are_refused():
    with pytest.raises(InputError, match="64 MB"):
        check(gzip.compress(bytes(2**20)) * (MAX_LOG_BYTES // 2**20 + 1))
    with pytest.raises(InputError, match="200,000 lines"):
        check(b"\n" * 300_000)
    assert first_wrong_line(LINES[0] + b'{"a":' + b"[" * 200_000) == 2


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=6,
)


def passes_or_is_refused(data):
    try:
        return check(data).result is not None
    except (CheckFailed, InputError) as error:
        return str(error).startswith("game.jsonl")


@given(st.data(), JSON)
def test_any_value_in_any_field_gives_a_game_or_a_clear_error(data, value):
    number = data.draw(st.sampled_from([1, 1, 2, 3, 56, 59, 60, 63, 64, 68, len(LINES)]))
    key = data.draw(st.sampled_from(sorted(json.loads(LINES[number - 1]))))
    assert passes_or_is_refused(edited(number, **{key: value}))


@given(st.integers(0, len(LOG)), st.integers(0, 20), st.binary(max_size=20), st.booleans())
def test_any_damage_gives_a_game_or_a_clear_error(at, removed, inserted, packed):
    data = gzip.compress(LOG, mtime=0) if packed else LOG
    at %= len(data)
    assert passes_or_is_refused(data[:at] + inserted + data[at + removed :])
