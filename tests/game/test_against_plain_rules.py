"""The engine against a second, slow one that follows docs/author/rules.md line by line and shares no code."""

from collections import Counter
from functools import cache
from hashlib import sha256
from itertools import combinations, permutations
from random import Random

from windcity_arena import Game
from windcity_arena.game.arranging import arrange
from windcity_arena.game.chance import bot_seed

WAYS = {"north": (0, 1), "south": (0, -1), "east": (1, 0), "west": (-1, 0)}


def chance(*parts):
    return int(sha256("/".join(map(str, parts)).encode()).hexdigest(), 16)


def by_row(cells):
    return sorted(cells, key=lambda cell: cell[::-1])


def listed(cells):
    return [list(cell) for cell in cells]


def legal_orders(card, plan, row):
    for order in permutations(n for n in plan if card.action(n).do != "buy"):
        rises = [WAYS[card.action(n).do][1] * card.action(n).steps for n in order]
        if all(row + sum(rises[:made]) >= 0 for made in range(len(order) + 1)):
            yield order


def legal_plans(card, row):
    plans = [plan for size in (1, 2, 3) for plan in combinations(range(1, len(card.actions) + 1), size)]
    return [plan for plan in plans if list(legal_orders(card, plan, row))]


@cache
def reach_by_brute_force(rules, rows, stone):
    cells = set()
    for card in rules.deck:
        for order in {o for plan in legal_plans(card, stone[1]) for o in legal_orders(card, plan, stone[1])}:
            column, row = stone
            for east, north in [WAYS[a.do] for a in map(card.action, order) for _ in range(a.steps)]:
                column, row = (column + east) % rules.board.width, row + north
                if row == rows:
                    break
                cells.add((column, row))
    return frozenset(cells)


class PlainGame:
    """`play` yields each decision and is sent its answer."""

    def __init__(self, rules, players, seed):
        self.rules, self.players, self.seed = rules, players, seed
        self.setup, self.board = rules.setup(players), rules.board
        sea, strip = self.board.sea_rows, self.board.strip_rows
        self.rows = sea + strip * self.setup.strips
        bands = [range(sea)] + [range(first, first + strip) for first in range(sea, self.rows, strip)]
        self.parts = [[(x, y) for y in band for x in range(self.board.width)] for band in bands]
        self.stations = set()
        for p, part in enumerate(self.parts):
            cells = list(part)
            for k in range(self.board.stations_per_part):
                self.stations.add(cells.pop(chance(seed, "station", p, k) % len(cells)))
        self.money = [rules.start_money] * players
        self.owners, self.insured, self.duplexes, self.bankrupt = {}, set(), set(), []
        self.bank, self.stone, self.log, self.oddities = 0, None, [], Counter()

    def write(self, kind, seat, **fields):
        self.log.append({"type": kind, "seat": seat, **fields})

    def ask(self, kind, seat, options):
        return options[0] if len(options) == 1 else (yield kind, seat, tuple(options))

    def ask_cell(self, kind, seat, cells):
        cell = yield from self.ask(kind, seat, by_row(cells))
        self.write(kind, seat, cell=list(cell))
        return cell

    def houses(self, seat):
        return {cell for cell, owner in self.owners.items() if owner == seat}

    def price(self, prices, cells):
        premium = [cell for cell in cells if cell[1] == self.board.sea_rows or cell in self.duplexes]
        return prices.premium * len(premium) + prices.plain * (len(cells) - len(premium))

    def lose(self, cell):
        self.bank += 1 + (cell in self.duplexes)
        self.oddities["duplex lost"] += cell in self.duplexes
        del self.owners[cell]
        self.duplexes.discard(cell)
        self.insured.discard(cell)

    def plots(self, seat):
        mine = self.houses(seat)
        beach = sum(row == self.board.sea_rows for _, row in mine)
        for strip, cells in enumerate(self.parts[1:]):
            left = self.setup.houses_per_strip - len(mine.intersection(cells))
            for cell in set(cells) - self.stations - set(self.owners) if left else ():
                if cell[1] == self.board.sea_rows:
                    if beach < self.setup.max_beach:
                        yield cell
                elif strip or beach or left > 1:
                    yield cell

    def play(self):
        shore = {(column, 0) for column in range(self.board.width)} - self.stations
        self.stone = yield from self.ask_cell("start", 0, shore)
        for n in range(self.players * self.setup.strips * self.setup.houses_per_strip):
            seat = (n + 1) % self.players
            self.owners[(yield from self.ask_cell("place", seat, self.plots(seat)))] = seat
        mover, end = 0, "turn_limit"
        for turn in range(self.rules.max_turns):
            lap, drawn = divmod(turn, len(self.rules.deck))
            deck = sorted(self.rules.deck, key=lambda card: chance(self.seed, "deck", lap, card.id))
            yield from self.turn(mover, deck[drawn])
            if self.stone[1] == self.rows or len(self.bankrupt) == self.players - 1:
                end = "north" if self.stone[1] == self.rows else "last_player"
                break
            mover = next(seat for seat in self.rivals(mover) if seat not in self.bankrupt)
        seats = range(self.players)
        scores = [self.money[seat] + self.price(self.rules.house_value, self.houses(seat)) for seat in seats]
        merits = [self.bankrupt.index(seat) - 10 if seat in self.bankrupt else scores[seat] for seat in seats]
        places = [1 + sum(other > merit for other in merits) for merit in merits]
        self.log.append({"type": "result", "end": end, "scores": scores, "places": places})
        yield None

    def rivals(self, mover):
        return [(mover + n) % self.players for n in range(1, self.players)]

    def cover(self, kind, seat, options, prices):
        cells = yield kind, seat, tuple(by_row(options))
        self.insured = self.insured - options | set(cells)
        self.money[seat] -= self.price(prices, cells)
        self.write(kind, seat, cells=listed(by_row(cells)))
        return self.price(prices, cells)

    def turn(self, mover, card):
        rules = self.rules
        self.write("draw", mover, card=card.id)
        plan = yield from self.ask("plan", mover, legal_plans(card, self.stone[1]))
        self.write("plan", mover, actions=list(plan))
        if insured := self.houses(mover) & self.insured:
            yield from self.cover("renew", mover, insured, rules.renewal)
        reach = reach_by_brute_force(rules, self.rows, self.stone)
        for seat in self.rivals(mover):
            if (exposed := self.houses(seat) - self.insured) & reach:
                paid = yield from self.cover("insure", seat, exposed, rules.insurance)
                self.money[mover] += paid
        order = yield from self.ask("order", mover, sorted(legal_orders(card, plan, self.stone[1])))
        earned = self.move(mover, card, plan, order)
        sites = [
            cell for cell in self.houses(mover) - self.insured - self.duplexes if cell[1] > self.stone[1]
        ]
        if len(order) < len(plan) and self.bank and sites and self.stone[1] < self.rows - rules.no_buy_rows:
            self.duplexes.add((yield from self.ask_cell("build", mover, sites)))
            self.bank -= 1
        owed = sum(card.action(n).price for n in plan)
        self.money[mover] += earned - owed
        self.write("settle", mover, earned=earned, owed=owed, bankrupt=self.money[mover] < 0)
        self.oddities["left with nothing"] += self.money[mover] == 0
        if self.money[mover] < 0:
            self.money[mover] = 0
            self.bankrupt.append(mover)
            for cell in self.houses(mover):
                self.lose(cell)

    def move(self, mover, card, plan, order):
        path = []

        def step(east, north):
            if self.stone[1] < self.rows:
                self.stone = (self.stone[0] + east) % self.board.width, self.stone[1] + north
                path.append(self.stone)

        for action in map(card.action, order):
            if self.stone[1] < self.rows and self.stone[1] + WAYS[action.do][1] * action.steps < 0:
                self.oddities["dropped"] += 1
                continue
            for _ in range(action.steps):
                step(*WAYS[action.do])
            ended = self.stone
            while self.stone in self.insured:
                step(*WAYS[action.do])
                self.oddities["slide"] += 1
                if self.stone == ended:
                    break
        entered = list(dict.fromkeys(path))
        lost = [cell for cell in entered if cell in self.owners and cell not in self.insured]
        taken = [cell for cell in entered if cell in self.stations]
        clean = any(row >= self.board.sea_rows for _, row in path) and self.owners.keys().isdisjoint(path)
        for cell in lost:
            self.lose(cell)
        self.stations -= set(taken)
        route = {"path": listed(path), "lost": listed(lost), "stations": listed(taken)}
        self.write("move", mover, card=card.id, actions=list(plan), order=list(order), **route)
        return len(taken) * self.rules.station_value + clean * self.rules.bonus


def play_both(game, any_answer):
    plain, rng = PlainGame(game.ruleset, game.players, game.seed), Random(game.seed)
    assert game.first_stations == listed(by_row(plain.stations))
    script = plain.play()
    decision = next(script)
    while decision is not None:
        assert game.decision == decision
        view = game.view(decision[1])
        assert (view.stone, view.bank, view.money) == (plain.stone, plain.bank, plain.money[view.seat])
        assert list(view.stations) == by_row(plain.stations)
        assert [(cell, *house[:3]) for cell, house in view.houses.items()] == [
            (cell, plain.owners[cell], cell in plain.duplexes, cell in plain.insured)
            for cell in by_row(plain.owners)
        ]
        answer = any_answer(game, rng)
        game.apply(answer)
        decision = script.send(answer)
    assert game.decision is None
    assert game.events == plain.log
    return plain


def test_decisions_options_and_logs_follow_the_rules(new_game, any_answer):
    for seed in range(2):
        play_both(new_game(seed), any_answer)


def test_the_rare_rules_are_followed_too(rulesets, any_answer):
    met = Counter()
    for seed in range(120):
        name = ("crowded", "crowded", "poor", "becalmed")[seed % 4]
        plain = play_both(Game(2 + seed % 3, seed, rulesets[name]), any_answer)
        met += plain.oddities + Counter([plain.log[-1]["end"]])
    assert set(met) == {
        *("slide", "dropped", "duplex lost", "left with nothing"),
        *("north", "last_player", "turn_limit"),
    }


def test_reach_is_every_cell_that_some_order_of_some_card_enters(new_game):
    game = new_game(0)
    rules, rows = game.ruleset, game.ruleset.rows(game.players)
    # The card must offer a choice: a plan made without asking would carry the stone away.
    for row in range(rows):
        stone = (3 * row % rules.board.width, row)
        card = next(card for card in rules.deck if len(legal_plans(card, row)) > 1)
        view = arrange(stone=stone, card=card.id, players=game.players, ruleset=rules).view(1)
        assert list(view.reach) == by_row(reach_by_brute_force(rules, rows, stone))


def test_a_slide_in_a_row_full_of_insured_houses_goes_once_around():
    game = arrange(
        stone=(0, 5), card=1, houses=[(column, 5, 1, "insured") for column in range(12)], ruleset="classic"
    )
    game.apply((3,))  # east 2
    move = next(event for event in game.events if event["type"] == "move")
    assert move["path"] == [[column % 12, 5] for column in range(1, 15)]
    assert move["lost"] == []


def test_a_bots_seed_follows_the_rules():
    assert [bot_seed("é/1", seat) for seat in range(5)] == [chance("é/1", "bot", s) % 2**53 for s in range(5)]
