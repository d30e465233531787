"""The engine beside OpenSpiel and catanatron. Each contender runs in turns with the others."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from statistics import median
from time import process_time

from windcity_arena import Game, IllegalMove
from windcity_arena.game import position_of
from windcity_arena.game.chance import QuickRandom
from windcity_arena.game.playout import QuickPlayer
from windcity_arena.game.storm import blow

Row = tuple[str, float, str, float, str]
ROUNDS, SECONDS = 5, 0.5


def rates(*contenders: Callable[[], int]) -> list[float]:
    """For each contender, which returns how much it did, the median amount in a CPU second."""
    found: list[list[float]] = [[] for _ in contenders]
    for _ in range(ROUNDS):
        for contender, samples in zip(contenders, found, strict=True):
            done, start = 0, process_time()
            while (spent := process_time() - start) < SECONDS:
                done += contender()
            samples.append(done / spent)
    return [median(samples) for samples in found]


def wind_city(random: Callable[[], float]) -> int:
    """A seat that is offered cover takes none or, as often, one house at random if it can pay."""
    game, decisions = Game(4, str(random())), 0
    while (decision := game.decision) is not None:
        kind, _, options = decision
        choice = options[int(random() * len(options))]
        try:
            game.apply(choice if kind not in ("insure", "renew") else [choice] if random() < 0.5 else [])
        except IllegalMove:
            game.apply([])
        decisions += 1
    return decisions


def open_spiel(game, random: Callable[[], float]) -> int:
    """PortableRandom are thrown but, like our draws of a card, are not counted as decisions."""
    state, decisions = game.new_initial_state(), 0
    while not state.is_terminal():
        decisions += not state.is_chance_node()
        options = state.legal_actions()
        state.apply_action(options[int(random() * len(options))])
    return decisions


def catan(random: Callable[[], float]) -> int:
    import catanatron

    game, decisions = catanatron.Game([catanatron.RandomPlayer(color) for color in catanatron.Color]), 0
    while game.winning_color() is None and game.state.num_turns < 1000:
        options = game.state.playable_actions
        game.execute(options[int(random() * len(options))])
        decisions += 1
    return decisions


def playouts() -> Iterator[Row]:
    import pyspiel

    random = Random(1).random
    peers = {
        f"OpenSpiel `{name}`": partial(open_spiel, pyspiel.load_game(name), random)
        for name in ("backgammon", "connect_four")
    } | {"catanatron": partial(catan, random)}
    ours, *theirs = rates(partial(wind_city, random), *peers.values())
    for peer, rate in zip(peers, theirs, strict=True):
        yield "Decisions a second in random playouts", ours, peer, rate, ""


def copies() -> Iterator[Row]:
    import pyspiel

    rng = Random(1)
    game, state = Game(4, "bench"), pyspiel.load_game("backgammon").new_initial_state()
    game.play_out(rng, turns=12)
    for _ in range(100):
        state.apply_action(rng.choice(state.legal_actions()))
    assert game.result is None
    assert not state.is_terminal()

    def thousand(copy: Callable[[], object]) -> int:
        for _ in range(1000):
            copy()
        return 1000

    ours, theirs = rates(partial(thousand, game.copy), partial(thousand, state.clone))
    yield "Copies a second in mid-game", ours, "OpenSpiel `backgammon`", theirs, ""


def quick_player() -> Iterator[Row]:
    """Whether `QuickPlayer`'s own copy of the movement rule pays."""
    game = Game(4, "bench")
    game.play_out(Random(1), turns=6)
    position = position_of(game)
    card, row = position.board.cards[position.card], position.stone // position.board.width
    orders = {order for plan in card.plans(row) for order in card.by_actions[plan].orders(row)}
    player = QuickPlayer(position, QuickRandom(0.5))
    ours, theirs = rates(
        lambda: len([player.plan() for _ in range(20)]),
        lambda: len([[blow(position, card, order) for order in orders] for _ in range(20)]),
    )
    yield "Plans a second in a playout", ours, "Only the engine's paths of the same orders", theirs, ""


if __name__ == "__main__":
    for measure in (playouts, copies, quick_player):
        for what, ours, peer, theirs, _ in measure():
            print(f"| {what} | {ours:,.0f} | {peer} | {theirs:,.0f} | {ours / theirs:.2f} |")
