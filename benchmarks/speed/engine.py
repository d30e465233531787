"""The engine, compared with OpenSpiel and catanatron where they are installed."""

from collections.abc import Callable
from functools import partial
from random import Random

from benchmarks.measuring import (
    Ratio,
    installed,
    rates,
)
from windcity_arena import Game, IllegalMove


def wind_city(random: Callable[[], float]) -> int:
    """A seat that is offered cover takes none or, as often, one house at random if it can pay."""
    game, decisions = Game(4, str(random()), "classic"), 0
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
    """Dice are thrown but, like our draws of a card, are not counted as decisions."""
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


def playouts(size):
    rng, peers = Random(1), {}
    if installed("pyspiel"):
        import pyspiel

        for name in ("backgammon", "connect_four"):
            peers[f"OpenSpiel `{name}`"] = partial(open_spiel, pyspiel.load_game(name), rng.random)
    if installed("catanatron"):
        peers["catanatron"] = partial(catan, rng.random)

    def play_out():
        Game(4, str(rng.random()), "classic").play_out(rng)
        return 1

    whole, ours, *theirs = rates(size, play_out, partial(wind_city, rng.random), *peers.values())
    for peer in list(zip(peers, theirs, strict=True)) or [()]:
        yield Ratio("Decisions a second in random playouts", ours, *peer)
    yield Ratio("Games a second in `Game.play_out`", whole)


def copies(size):
    def thousand(copy):
        for _ in range(1000):
            copy()
        return 1000

    rng, game, measure = Random(1), Game(4, "bench", "classic"), "Copies a second in mid-game"
    game.play_out(rng, turns=12)
    assert game.result is None
    if not installed("pyspiel"):
        yield Ratio(measure, *rates(size, partial(thousand, game.copy)))
        return
    import pyspiel

    state = pyspiel.load_game("backgammon").new_initial_state()
    for _ in range(100):
        state.apply_action(rng.choice(state.legal_actions()))
    assert not state.is_terminal()
    ours, theirs = rates(size, partial(thousand, game.copy), partial(thousand, state.clone))
    yield Ratio(measure, ours, "OpenSpiel `backgammon`", theirs)


def quick_player(size):
    """Whether `QuickPlayer`'s own copy of the movement rule pays."""
    # These are private, and are imported here so that the benchmarks above run under any release.
    from windcity_arena.game import position_of
    from windcity_arena.game.chance import QuickRandom
    from windcity_arena.game.playout import QuickPlayer
    from windcity_arena.game.position import blow

    game = Game(4, "bench", "classic")
    game.play_out(Random(1), turns=6)
    position = position_of(game)
    card, row = position.board.cards[position.card], position.stone // position.board.width
    orders = {order for plan in card.plans(row) for order in card.by_actions[plan].orders(row)}
    player = QuickPlayer(position, QuickRandom(0.5))
    ours, theirs = rates(
        size,
        lambda: len([player.plan() for _ in range(20)]),
        lambda: len([[blow(position, card, order) for order in orders] for _ in range(20)]),
    )
    yield Ratio("Plans a second in a playout", ours, "Only the engine's paths of the same orders", theirs)
