"""The replay viewer in a real browser. The board is read back from the picture, not from the page's data."""

from dataclasses import replace

import pytest

from windcity_arena import View
from windcity_arena.game import (
    DRAW,
    MOVE,
    LogError,
    Observer,
    board_for,
    events_since,
    load_ruleset,
    read_turns,
    recheck,
)
from windcity_arena.game.chance import deal_stations
from windcity_arena.game.events import SETTLE
from windcity_arena.report.viewer.extras import Extras, Mistake, Remark, SeatOutput
from windcity_arena.report.viewer.page import viewer_html

READ = """(rows) => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const cell = (x, y) => [Math.floor(x / 40), rows - Math.floor(y / 40)];
  const at = (element) => cell(...element.getAttribute("transform").match(/[-\\d.]+/g).slice(0, 2));
  const points = (path) => [...path.getAttribute("d").matchAll(/M([\\d.]+)[, ]([\\d.]+)m|L(\\S+) (\\S+)/g)];
  const cells = (path) => points(path).map((found) => cell(found[1] ?? found[3], found[2] ?? found[4]));
  const shapes = (piece) => all("use", piece).map((use) => use.getAttribute("href").slice(1)).join(" ");
  return {
    pieces: all("#board .piece").map((piece) => [...at(piece), shapes(piece)]),
    stone: at(document.querySelector("#board .stone")),
    reach: all("#board .reach").flatMap(cells),
    path: all("#board .trail").flatMap(cells),
    seats: all("#seats tr").map((row) => all("td", row).map((td) => td.textContent)),
    card: document.querySelector("#card h3")?.firstChild.textContent ?? null,
    plan: all("#card li").flatMap((row, index) => (row.matches(".planned") ? [index + 1] : [])),
    lines: all("#chart .past").length,
  };
}"""
READ_EVERY_STEP = f"""([rows, length]) => Array.from({{ length }}, () => {{
  const shown = ({READ})(rows);
  document.getElementById("forward").click();
  return shown;
}})"""


def engine_steps(log, seat=None):
    """What the page should show at each step, from the engine's own events and views."""
    players = len(log.header.bots)
    board, events = board_for(log.ruleset, players), events_since(recheck(log), 0)
    everything, own = (Observer(board, deal_stations(log.header.seed, board)) for _ in range(2))
    everything.seen = [event.packed() for event in events]
    own.seen = [(event if seat is None else event.seen_by(seat)).packed() for event in events]
    lengths = [next(index for index, event in enumerate(events) if event.kind == DRAW)]
    lengths += [index + (e.kind == SETTLE) for index, e in enumerate(events) if e.kind in (MOVE, SETTLE)]
    moves = [event for event in events if event.kind == MOVE]
    for step, length in enumerate(lengths):
        position, view = everything.position_after(length), View(seat or 0, 0, None, own, length)
        pieces = [[*cell, "station"] for cell in view.stations]
        for cell, house in view.houses.items():
            shapes = f"{'duplex' if house.duplex else 'house'} emblem{house.owner}"
            pieces.append([*cell, f"cover {shapes} shield" if house.insured else shapes])
        move = moves[step // 2 - 1] if step and step % 2 == 0 else None
        card = move.card if move else view.card and view.card.id
        figures = zip(position.money, position.homes, map(position.score, range(players)), strict=True)
        yield {
            "pieces": sorted(pieces),
            "stone": list(view.stone),
            "reach": sorted(map(list, view.reach)) if step % 2 else [],
            "path": [list(cell) for cell in board.named(move.cells)] if move else [],
            "seats": [
                [str(money), str(len(homes)), str(score)]
                if seat in (None, n)
                else ["?", str(len(homes)), "?"]
                for n, (money, homes, score) in enumerate(figures)
            ],
            "card": None if step == 0 else "Card and plan" if card is None else f"Card {card}",
            "plan": list(move.actions if move else view.plan or ()),
            "lines": players if seat is None else 1,
        }


def tidy(shown):
    return shown | {"pieces": sorted(shown["pieces"]), "reach": sorted(shown["reach"])}


def assert_every_step_is_the_engines(page, log, seat=None):
    shown = page.evaluate(
        READ_EVERY_STEP, [log.ruleset.rows(len(log.header.bots)), 2 * recheck(log).turn + 1]
    )
    for step, (found, expected) in enumerate(zip(shown, engine_steps(log, seat), strict=True)):
        assert tidy(found) == expected, f"step {step}"


@pytest.fixture
def watch(visit, tmp_path):
    def open_(log, fragment="", extras=None, **options):
        path = tmp_path / "game.html"
        path.write_text(viewer_html(log, extras or Extras()), encoding="utf-8")
        return visit(path.as_uri() + fragment, **options)

    return open_


@pytest.mark.parametrize("name", ["two-seats-bankruptcy", "three-seats-forfeit", "four-seats", "five-seats"])
def test_the_board_at_every_step_is_the_engines(watch, example_log, name):
    log = example_log(name)
    assert_every_step_is_the_engines(watch(log), log)


def test_another_ruleset_is_drawn_as_well(watch, random_log):
    rules = load_ruleset(None).as_dict() | {"max_turns": 20, "start_money": 500}
    rules["board"] = {"width": 17, "sea_rows": 2, "strip_rows": 5, "stations_per_part": 2}
    for card in rules["deck"]:
        card["actions"] += [{"do": "east", "steps": steps, "price": 1} for steps in (3, 9, 20)]
    log = random_log("wide", ruleset=rules)
    page = watch(log)
    assert_every_step_is_the_engines(page, log)
    assert page.locator("#card li").count() == 8


def test_a_seat_sees_only_what_its_view_held(watch, example_log):
    log = example_log("three-seats-forfeit")
    page = watch(log)
    secrets = ["bot0", "bot2", "example-1", "forfeit"]
    assert [word in page.text_content("#viewer") for word in secrets] == [True] * 4
    page.select_option("#seen-by", "1")
    assert_every_step_is_the_engines(page, log, seat=1)
    page.evaluate("location.hash = '#turn=4&seat=1'")
    page.locator("#moment", has_text="Turn 4").wait_for()
    assert [word for word in secrets if word in page.inner_html("#viewer")] == []
    assert "bot1" in page.inner_text("#seats")
    assert len(page.get_attribute("#chart .future", "points").split()) == 1
    page.keyboard.press("End")
    assert page.text_content(".winner").startswith("Seat 2 wins with a score of")
    assert [word for word in [*secrets, "autopilot"] if word in page.inner_html("#viewer")] == []


def test_a_forfeit_is_told_at_its_decision(watch, random_log):
    log = random_log(1, fault_at="order")
    turn = next(turn for turn in read_turns(log) if turn.forfeits)
    page, bot = watch(log, f"#turn={turn.number}&at=offer"), log.header.bots[turn.mover]
    assert page.text_content("#sentence").startswith(f"{bot} draws a card and makes a plan.")
    assert page.locator("#sentence .fault, .autopilot").count() == 0
    page.keyboard.press("ArrowRight")
    told = f"Asked to order its moves, {bot} crashed and forfeits; the autopilot takes over. {bot} sends"
    assert told in page.text_content("#sentence")
    assert page.locator(".autopilot").count() == 1


def test_keys_step_jump_and_change_seats(watch, example_log):
    page = watch(example_log("three-seats-forfeit"))
    last = page.get_attribute("#slider", "max")
    presses = [("ArrowLeft", "0"), ("ArrowRight", "1"), ("Shift+ArrowRight", "2"), ("Shift+ArrowRight", "4")]
    presses += [
        ("ArrowLeft", "3"),
        ("Shift+ArrowLeft", "2"),
        ("End", last),
        ("ArrowRight", last),
        ("Home", "0"),
    ]
    for key, step in presses:
        page.keyboard.press(key)
        assert page.input_value("#slider") == step, key
    for key, seat in [("2", "2"), ("4", "2"), ("a", "")]:
        page.keyboard.press(key)
        assert page.input_value("#seen-by") == seat, key


def test_the_slider_and_the_buttons_work_from_the_keyboard(watch, example_log):
    page = watch(example_log("three-seats-forfeit"))
    page.locator("#slider").fill("6")
    page.locator("#slider").press("ArrowRight")
    assert page.inner_text("#moment").startswith("Turn 4")
    assert page.input_value("#slider") == "7"
    page.locator("#back").press("Space")
    assert (page.input_value("#slider"), page.get_attribute("#play", "aria-label")) == ("6", "Play")


def test_a_link_opens_its_turn_and_follows_the_viewer(watch, example_log):
    log = example_log("three-seats-forfeit")
    page = watch(log, "#turn=3&at=offer&seat=1")
    assert tidy(page.evaluate(READ, 12)) == list(engine_steps(log, 1))[5]
    page.keyboard.press("ArrowRight")
    assert page.get_attribute("#link", "href") == "#turn=3&seat=1"
    page.wait_for_url("**/game.html#turn=3&seat=1")
    assert watch(log, "#turn=nonsense&seat=7").inner_text("#moment") == "Set-up"
    assert "The game is over: the stone left the board." in watch(log, "#turn=9999").inner_text("#sentence")


def test_a_turn_shows_its_sentence_and_payments(watch, example_log):
    page = watch(example_log("three-seats-forfeit"), "#turn=4")
    assert "bot0 ran out of time" in page.text_content("#sentence")
    assert "bot0 sends the stone west 6, then east 2. It destroys a house of bot0." in page.text_content(
        "#sentence"
    )
    assert page.locator("#payments li").all_text_contents() == ["Premiumbot2 → bot03", "Planbot0 → bank7"]


def test_the_stone_travels_its_path_around_the_edge_and_through_a_slide(watch, random_log):
    def wraps_and_slides(log):
        steps = list(engine_steps(log))
        for step, shown in enumerate(steps):
            columns = [column for column, _ in shown["path"]]
            if {0, 11} <= set(columns) and len(columns) < 12:
                turn = [line for line in map(log.event, range(len(log.lines))) if "order" in line][
                    step // 2 - 1
                ]
                card = next(card for card in log.ruleset.deck if card.id == turn["card"])
                if (slid := len(columns) - sum(card.action(n).steps for n in turn["order"])) > 0:
                    return log, step, steps, slid

    logs = (random_log(seed, ruleset="classic") for seed in range(200))
    log, step, steps, slid = next(filter(None, map(wraps_and_slides, logs)))
    page = watch(log, f"#turn={step // 2}&at=offer", reduced_motion="no-preference")
    page.clock.install(time=0)
    page.clock.pause_at(1000)
    page.click("#forward")
    page.clock.run_for(20)
    visited = []
    for _ in steps[step]["path"]:
        page.clock.run_for(150)
        visited.append(page.evaluate(READ, 12)["stone"])
    assert visited == steps[step]["path"]
    page.clock.run_for(150)
    assert tidy(page.evaluate(READ, 12)) == steps[step]
    assert page.locator("#board .slide").count() == slid
    on_top = """marks => marks.map(mark => {
        const {x, y, width, height} = mark.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2) === mark;
    })"""
    assert page.eval_on_selector_all("#board use[href='#slide']", on_top) == [True] * slid


def test_play_runs_to_the_end_and_can_be_paused(watch, example_log):
    page = watch(example_log("three-seats-forfeit"))
    page.clock.install(time=0)
    page.clock.pause_at(1000)
    page.keyboard.press("Space")
    page.clock.run_for(2100)
    page.keyboard.press("Space")
    page.clock.run_for(60_000)
    assert page.input_value("#slider") == "3"
    page.click("#play")
    page.clock.run_for(120_000)
    assert page.input_value("#slider") == page.get_attribute("#slider", "max")
    assert page.get_attribute("#play", "aria-label") == "Play"
    assert page.locator("#seats .tag:not(.bad)").all_text_contents() == ["3rd", "2nd", "1st"]


def test_the_end_names_the_winner_and_marks_the_autopilots_score(watch, example_log):
    page = watch(example_log("three-seats-forfeit"), "#turn=3")
    assert (page.is_visible("#ending"), page.locator(".autopilot").count()) == (False, 0)
    page.keyboard.press("End")
    assert page.text_content(".winner").startswith("bot2 wins with a score of")
    assert "bot0 forfeited, so it ranks below" in page.text_content("#ending")
    assert page.locator(".autopilot").all_text_contents() == ["107"]
    page.click("#open-help")
    assert "A weather station pays 5" in page.inner_text("#help")


def test_the_chart_and_the_next_event_lead_to_their_turns(watch, example_log):
    log = example_log("four-seats")
    page, turn, eventful = watch(log), 0, []
    for line in recheck(log).events:
        turn += line["type"] == "draw"
        if line.get("lost") or line.get("bankrupt") or line["type"] == "build":
            eventful.append(2 * turn)
    jumps = """count => Array.from({length: count}, () => {
        document.getElementById("next-event").click();
        return +document.getElementById("slider").value;
    })"""
    eventful = sorted(set(eventful))
    assert page.evaluate(jumps, len(eventful)) == eventful
    page.keyboard.press("p")
    assert page.input_value("#slider") == str(eventful[-2])
    page.click(
        "#chart", position={"x": 36 + (page.locator("#chart").bounding_box()["width"] - 50) / 2, "y": 80}
    )
    assert page.inner_text("#moment").startswith("Turn 18 ")


def test_a_seats_view_does_not_give_away_the_future_and_its_keys_work(watch, example_log):
    notes = [Remark(2, "plan", "<i>now</i>", [(3, 4), (99, 0)]), Remark(9, "plan", "later on")]
    private = {
        1: SeatOutput("printed late", notes=notes),
        2: SeatOutput(notes=[Remark(2, "insure", "rival's")]),
    }
    extras = Extras(private=private, mistakes=[Mistake(1, 8, "plan", "a blunder", [(5, 5)])])
    shown = []
    for name in ("three-seats-forfeit", "four-seats"):
        page = watch(example_log(name), "#turn=2", extras)
        assert all(
            words in page.text_content("#viewer") for words in ("rival's", "printed late", "a blunder")
        )
        page.focus("#seen-by")
        page.select_option("#seen-by", "1")
        shown.append((page.get_attribute("#slider", "max"), page.get_attribute("#chart .cursor", "d")))
        text = page.inner_html("#viewer") + page.title()
        assert [words for words in ("later on", "rival's", "printed late", "bot0") if words in text] == []
    assert shown[0] == shown[1]
    assert "<i>now</i>" in page.text_content("#remarks")
    assert page.locator("#board .marked").evaluate_all(
        "all => all.map(e => e.getAttribute('transform'))"
    ) == ["translate(140,500)"]
    page.keyboard.press("ArrowRight")
    assert (page.input_value("#seen-by"), page.input_value("#slider")) == ("1", "5")
    assert page.text_content("#remarks") == ""
    page.keyboard.press("End")
    assert "printed late" in page.text_content("#output")
    entries = page.evaluate("history.length")
    page.click("#review a")
    assert "a blunder" in page.text_content("#remarks .mistake")
    assert (page.input_value("#slider"), page.evaluate("history.length")) == ("15", entries)


def test_a_phone_shows_the_score_and_the_sentence_and_tells_twins_apart(watch, random_log):
    name = "W" * 60
    page = watch(random_log(1, [name, name, "cy"]), "#turn=2", viewport={"width": 360, "height": 640})
    assert f"{name} (seat 1) " in page.text_content("#sentence")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    score, sentence, controls = (
        page.locator(s).first.bounding_box() for s in ("#seats b", "#sentence", ".controls")
    )
    assert score["x"] + score["width"] < 360
    assert controls["y"] + controls["height"] < sentence["y"] < 600


def test_hostile_names_and_seeds_stay_text(watch, random_log, hostile):
    page = watch(random_log(hostile[1], [*hostile, "\u202eevil"]), "#turn=2")
    assert page.locator("#seats .bot").all_text_contents() == [*hostile, "\\u202eevil"]
    assert page.text_content("#about code") == hostile[1]
    assert hostile[1] in page.text_content("#sentence")
    assert page.locator("main img, [onload], [onerror]").count() == 0


def test_a_log_that_breaks_the_rules_gets_no_viewer(example_log):
    log = example_log("two-seats-bankruptcy")
    forged = replace(log, lines=[*log.lines[:-1], log.lines[-1].replace("75", "76")])
    with pytest.raises(LogError, match="scores"):
        viewer_html(forged)
