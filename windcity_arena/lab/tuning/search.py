"""Plays the trials of a search."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from windcity_arena.base import Entrant, InputError, Warn, count
from windcity_arena.execution import Executor
from windcity_arena.lab.table import Deal, lead, play_deals
from windcity_arena.lab.tuning.spsa import Options, Trial
from windcity_arena.referee import Terms

_PLUS, _MINUS = "one setting", "its mirror image"


def with_options(bot: Entrant, options: Options, name: str) -> Entrant:
    return replace(bot, name=name, options=dict(sorted((bot.options | options).items())))


@dataclass
class TrialPlayer:
    """Without a `rival`, a trial's two settings meet. With one, each plays it on the same deal."""

    bot: Entrant
    rival: Entrant | None
    others: Sequence[Entrant]
    terms: Terms
    _forfeits: Counter[str] = field(default_factory=Counter)
    _first_forfeit: dict[str, str] = field(default_factory=dict)

    @property
    def games_a_trial(self) -> int:
        return (2 + len(self.others)) * (2 if self.rival else 1)

    def leads(self, trials: Sequence[Trial], seed: str, executor: Executor) -> list[float]:
        """For each trial, the points a game of its `plus` setting less those of its `minus`."""
        tables = [(trial, table) for trial in trials for table in self._tables(trial)]
        numbered = ((trial.number, table) for trial, table in tables)
        deals = list(play_deals(numbered, seed, self.terms, executor))
        for (_, table), deal in zip(tables, deals, strict=True):
            self._note_forfeits(table, deal)
        if trials[0].number == 1:
            self._refuse_if_no_setting_starts(deals)
        if self.rival is None:
            return [lead(deal, _PLUS, _MINUS) for deal in deals]
        return [
            lead(one, _PLUS) - lead(other, _MINUS) for one, other in zip(deals[::2], deals[1::2], strict=True)
        ]

    def _tables(self, trial: Trial) -> Iterator[list[Entrant]]:
        plus, minus = with_options(self.bot, trial.plus, _PLUS), with_options(self.bot, trial.minus, _MINUS)
        for pair in [(plus, self.rival), (minus, self.rival)] if self.rival else [(plus, minus)]:
            yield [*pair, *self.others]

    def _note_forfeits(self, table: Sequence[Entrant], deal: Deal) -> None:
        bots = {bot.name: bot for bot in table}
        for game in deal:
            for seated in game.record.bots:
                if forfeit := game.forfeit(seated):
                    tuned = seated in (_PLUS, _MINUS)
                    name = self.bot.name if tuned else seated
                    self._forfeits[name] += 1
                    setting = f", with {bots[seated].options}" if tuned else ""
                    self._first_forfeit.setdefault(name, f"The first{setting}: {forfeit}")

    def _refuse_if_no_setting_starts(self, deals: Sequence[Deal]) -> None:
        """If the bot fails to start with one setting, that loses. If with all, the ranges are wrong."""
        forfeits = [
            game.forfeit(name)
            for deal in deals
            for game in deal
            for name in game.record.bots
            if name in (_PLUS, _MINUS)
        ]
        if all(forfeit and forfeit.in_start_up for forfeit in forfeits):
            raise InputError(
                f"{self.bot.name} starts with none of the settings tried, so check each --option's range. "
                f"{self._first_forfeit[self.bot.name]}"
            )

    def warn_of_forfeits(self, warn: Warn) -> None:
        for name, games in self._forfeits.items():
            warn(f"In the search, {name} forfeited {count(games, 'time')}. {self._first_forfeit[name]}")
