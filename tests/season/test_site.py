import os
import re
import shutil

import pytest

from windcity_arena.season.site.build import site_files
from windcity_arena.season.site.views import team_view


def files_of(folder):
    return {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}


def test_an_update_writes_only_what_is_new_and_equals_a_rebuild(season):
    before = {name: path.stat().st_ino for name, path in files_of(season.folder / "report").items()}
    season.play(1, workers=1)
    after = files_of(season.folder / "report")
    kept = {name for name, path in after.items() if before.get(name) == path.stat().st_ino}
    assert {"assets/style.css", "replay.html"} < kept
    assert {name for name in after.keys() & before.keys() if name.startswith("replays/")} & kept
    assert "index.html" not in kept
    rebuilt = dict(site_files(season.folder, season.state()))
    assert {name: path.read_bytes() for name, path in after.items()} == rebuilt


def test_every_link_leads_somewhere_and_nothing_private_is_shown(ended):
    for name, path in files_of(ended / "report").items():
        text = path.read_text()
        assert "gale-two" not in text
        for address in re.findall(r'(?:href|src)="([^"#:]+)(?:#[^"]*)?"', text) if ".html" in name else ():
            assert (path.parent / address).exists(), (name, address)
        for game in re.findall(r"#game=(b[\w-]+)", text):
            assert (ended / "report" / "replays" / f"{game}.js").exists()


def test_the_chart_keeps_its_size_however_long_the_season(simulated):
    season = simulated(0, batch=2)
    for number in range(600):
        if number % 200 == 0:
            player = season.enter("gale", 1500)
        season.play(((0, player),), figures=((player, 1500 + number, 1450 + number, 1550 + number),))
    chart = team_view(season.state, "gale").chart
    assert [(each.version, round(each.start, 1)) for each in chart.stretches] == [(1, 0), (2, 0.3), (3, 0.7)]
    assert "to 2099 with version 3" in chart.summary
    assert sum(each.line.count("L") for each in chart.stretches) < 130


def test_in_a_browser_on_a_phone(ended):
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    chromium = os.environ.get("WINDCITY_CHROMIUM") or shutil.which("chromium") or give_up("no chromium")
    playwright = pytest.importorskip("playwright.sync_api")
    problems = []
    with playwright.sync_playwright() as driver:
        quiet = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
        page = driver.chromium.launch(executable_path=chromium, args=quiet).new_page()
        page.set_default_timeout(120_000)
        page.set_viewport_size({"width": 360, "height": 740})
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.goto((ended / "report" / "index.html").as_uri())
        assert page.locator(".ladder tbody tr").count() == 4
        assert "=Mistral <b>" in page.locator(".ladder").inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.locator(".ladder").get_by_role("link", name="Gale").click()
        page.locator(".history").wait_for()
        assert page.locator(".history .line").count() == 2
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.locator(".watch").first.click()
        page.locator("#viewer").wait_for()
        assert "Batch 3" in page.locator("#title").inner_text()
    assert problems == []


def test_a_damaged_log_costs_only_its_replay(season, tmp_path):
    for pack in season.folder.glob("batches/000003/games/*"):
        pack.write_bytes(b"damaged")
    shutil.rmtree(season.folder / "report")
    season.update_site()
    season.export(tmp_path / "public")
    for site in (season.folder / "report", tmp_path / "public" / "report"):
        linked = set(re.findall(r"#game=(b\d)", (site / "index.html").read_text()))
        assert linked == {path.name[:2] for path in site.glob("replays/*")} == {"b1", "b2"}
