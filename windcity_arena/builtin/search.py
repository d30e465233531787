"""A bot that plays samples of the game ahead, with nothing but the public API."""

from windcity_arena import Game, InputError, View
from windcity_arena.builtin.greedy import Greedy
from windcity_arena.builtin.routes import Route

MAX_ROLLOUTS = 1_000_000
HEATS = 3  # each drops the worse half of the routes, so 8 can take part
HOPELESS = 2.5  # a route this many plain houses behind the best this turn is not tried
CLEAR_LEAD = 2  # a lead of this many plain houses counts as half a win


class Search(Greedy):
    """Tries its best moves in samples of the next round; the option `rollouts` sets how many.

    It places, insures and builds as `Greedy` does. A sample gives the mover a random plan where a real one
    aims, so rollouts would underrate insurance.
    """

    def __init__(self, rollouts: int = 200) -> None:
        if isinstance(rollouts, bool) or not isinstance(rollouts, int) or not 1 <= rollouts <= MAX_ROLLOUTS:
            raise InputError(
                f"search: the option `rollouts` is {rollouts!r:.40}. "
                f"Give a whole number from 1 to {MAX_ROLLOUTS:,}."
            )
        self.rollouts = rollouts

    def _choose(self, view: View, ranked: list[Route]) -> Route:
        """Successive halving: the better a route does, the more of the rollouts it gets."""
        # With few rollouts, fewer routes: luck alone would lift one of many to the top.
        most = min(2**HEATS, 1 + self.rollouts // 6)
        totals = dict.fromkeys(_shortlist(view, ranked, most), 0.0)
        while len(totals) > 1:
            for _ in range(self.rollouts // HEATS // len(totals)):
                sample = view.sample(self.rng)  # all the routes meet the same cards, so luck cancels
                for route in totals:
                    totals[route] += self._rollout(view, sample.copy(), route)
            best = sorted(totals, key=lambda route: -totals[route])[: (len(totals) + 1) // 2]
            totals = {route: totals[route] for route in best}
        return next(iter(totals))

    def _rollout(self, view: View, game: Game, route: Route) -> float:
        """Plays the route, then a turn for every seat, this one last."""
        turn = view.turn
        while game.turn == turn and (decision := game.decision) and decision.kind != "build":
            kind = decision.kind
            game.apply(route.plan if kind == "plan" else route.order if kind == "order" else ())
        horizon = turn + view.players - len(view.bankrupt) + 1
        game.play_out(self.rng, max(horizon - game.turn, 0))
        return _prospects(game, view.seat)


def _shortlist(view: View, ranked: list[Route], most: int) -> list[Route]:
    """The routes that do best this turn, but of those that leave the same board only the first."""
    floor = ranked[0].worth - HOPELESS * view.ruleset.house_value.plain
    by_outcome: dict[object, Route] = {}
    for route in ranked:
        if route.worth < floor or len(by_outcome) == most:
            break
        move, buys = route.move, len(route.order) < len(route.plan)
        by_outcome.setdefault((move.path[-1:], frozenset(move.lost + move.stations), buys), route)
    return list(by_outcome.values())


def _prospects(game: Game, seat: int) -> float:
    """For each rival, from -1 (it has beaten `seat`) to 1 (`seat` has beaten it), added up."""
    if result := game.result:
        own = result.places[seat]
        return sum((own < place) - (own > place) for place in result.places)
    scores = game.scores
    clear = max(CLEAR_LEAD * game.ruleset.house_value.plain, 1)
    total = 0.0
    for score in scores:
        lead = scores[seat] - score
        total += lead / (abs(lead) + clear)
    return total
