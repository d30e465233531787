"""A published site is checked against the logs."""

import json
import shutil
import zlib
from base64 import b64encode
from dataclasses import replace

import pytest

from windcity_arena.report.site.build import write_site
from windcity_arena.report.site.check import check_site
from windcity_arena.report.site.packs import pack, unpack
from windcity_arena.report.site.record import builder


def change(results, address, old, new):
    path = results.folder / "report" / address
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def change_replays(results, old, new):
    [path] = (results.folder / "report/replays").iterdir()
    games = unpack(path.read_bytes()).decode()
    assert old in games
    path.write_bytes(pack(games.replace(old, new).encode()))
    return f"replays/{path.name}"


def swap_first_and_last(results):
    first, last = (f">{results.standings[index]['bot']}<" for index in (0, -1))
    for old, new in [(first, ">?<"), (last, first), (">?<", last)]:
        change(results, "index.html", old, new)


@pytest.mark.parametrize("name", ["knockout", "benchmark", "stages", "struck"])
def test_an_honest_site_passes(formats, name):
    check = check_site(formats(name))
    assert (check.problems, check.unchecked, len(check.checked)) == ([], [], 1)


def test_every_file_is_checked(copy_of_swiss):
    report = copy_of_swiss.folder / "report"
    replay = change_replays(copy_of_swiss, '"places":[1,2]', '"places":[2,1]')
    swap_first_and_last(copy_of_swiss)
    change(copy_of_swiss, "assets/replay.js", "1st", "2nd")
    change(copy_of_swiss, "bots/1-ann.html", "Mean decision", "Median decision")
    (report / "games/1.html").unlink()
    (report / "replays/r09-t001-d001-g1.js").touch()
    check = check_site(copy_of_swiss)
    named = [problem.removeprefix(f"{report}/").split(":")[0] for problem in check.problems]
    expected = [
        "index.html",
        "assets/replay.js",
        "bots/1-ann.html",
        "games/1.html",
        "replays/r09-t001-d001-g1.js",
    ]
    assert sorted(named) == sorted([*expected, replay])
    assert check.checked == []


@pytest.mark.parametrize(
    ("after_the_stream", "after_the_text", "passes"),
    [(b"", b"", True), (b"more", b"", False), (b"", b'"+(0)+"', False)],
)
def test_a_pack_may_be_compressed_differently_but_holds_nothing_else(
    copy_of_swiss, after_the_stream, after_the_text, passes
):
    [path] = (copy_of_swiss.folder / "report/replays").iterdir()
    text = b64encode(zlib.compress(unpack(path.read_bytes()), level=1) + after_the_stream)
    path.write_bytes(b'windcityPack("%b");\n' % (text + after_the_text))
    assert (check_site(copy_of_swiss).problems == []) == passes


def test_git_line_ends_and_a_hosts_own_files_do_no_harm(copy_of_swiss):
    report = copy_of_swiss.folder / "report"
    for path in filter(lambda path: path.is_file(), report.rglob("*")):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    for name in (".nojekyll", "CNAME"):
        (report / name).touch()
    check = check_site(copy_of_swiss)
    assert (check.problems, check.unchecked) == ([], ["1 file that others added to report/: CNAME"])


def test_without_output_the_rest_is_still_checked(copy_of_swiss):
    write_site(copy_of_swiss, bot_output=True)
    assert check_site(copy_of_swiss).unchecked == []
    replay = change_replays(copy_of_swiss, "my secret notes", "words put in its mouth")
    assert len(check_site(copy_of_swiss).problems) == 1
    shutil.rmtree(copy_of_swiss.folder / "output")
    check = check_site(copy_of_swiss)
    assert check.problems == []
    assert check.unchecked == ["the site's bots' output, causes of forfeits and times, for want of output/"]
    change_replays(copy_of_swiss, ',"mistakes"', ',"x":alert(1),"mistakes"')
    swap_first_and_last(copy_of_swiss)
    assert {problem.split(":")[0].split("report/")[1] for problem in check_site(copy_of_swiss).problems} == {
        replay,
        "index.html",
    }


@pytest.mark.parametrize(("shift", "passes"), [(1, True), (2, False)])
def test_ratings_may_differ_by_rounding_alone(copy_of_swiss, shift, passes):
    rows = [row | {"rating": row["rating"] + shift} for row in copy_of_swiss.standings]
    write_site(replace(copy_of_swiss, standings=rows))
    assert (check_site(copy_of_swiss).problems == []) == passes


def test_posing_as_an_older_site_shows_in_the_verdict(copy_of_swiss):
    swap_first_and_last(copy_of_swiss)
    record = copy_of_swiss.folder / "report/site.json"
    honest = json.loads(record.read_text())
    record.write_text(json.dumps(honest | {"builder": "Wind City Arena 0.9"}))
    assert any("index.html" in problem for problem in check_site(copy_of_swiss).problems)
    record.unlink()
    assert "site.json: it is missing" in check_site(copy_of_swiss).problems[0]
    change(copy_of_swiss, "index.html", builder(), "")
    for stored in (None, {"builder": "Wind City Arena 0.9"}, honest | {"finished": False}):
        if stored:
            record.write_text(json.dumps(stored))
        check = check_site(copy_of_swiss)
        assert (check.problems, check.checked) == ([], [])
        assert "the site in report/, which may show anything" in check.unchecked[0]


def test_a_folder_without_a_site_has_nothing_to_check_and_a_link_is_refused(copy_of_swiss, tmp_path):
    report = copy_of_swiss.folder / "report"
    report.rename(tmp_path / "elsewhere")
    assert not any(vars(check_site(copy_of_swiss)).values())
    report.symlink_to(tmp_path / "elsewhere")
    assert "this is a link" in check_site(copy_of_swiss).problems[0]
