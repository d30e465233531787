"""A group is a field that plays one format. A stage has one or more, whose rounds are played side by side."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction

from windcity_arena.base import InputError, printable, quote
from windcity_arena.results import Manifest, StoredStage, Tallies, places
from windcity_arena.tournament.formats import given_tables
from windcity_arena.tournament.formats.base import Field, Format, SettingError, snake
from windcity_arena.tournament.methods import SCORINGS, format_of

Merit = tuple[Fraction | int, ...]


@contextmanager
def format_errors(name: str) -> Iterator[None]:
    """A format can be a plugin, whose mistakes need a message too."""
    try:
        yield
    except (InputError, SettingError):
        raise
    except Exception as error:
        problem = printable(f"{type(error).__name__}: {error}")
        raise InputError(f"The format {quote(name)} failed ({problem}). Mend its plugin.") from error


def references_of(manifest: Manifest) -> tuple[str, ...]:
    """A benchmark's reference bots, which are entrants but do not compete."""
    first = manifest.stages[0]
    names = first.settings.get("references")
    return tuple(names) if isinstance(names, list) and format_of(first).is_benchmark else ()


def competitors_of(manifest: Manifest) -> tuple[str, ...]:
    references = references_of(manifest)
    return tuple(bot for bot in manifest.bots if bot not in references)


@dataclass
class Group:
    name: str
    terms: StoredStage
    format: Format
    tallies: Tallies
    """As played. Its matches number their rounds from the start of the stage."""
    absent_rank_last: bool
    is_over: bool = False
    through: list[str] = field(default_factory=list)

    @property
    def bots(self) -> tuple[str, ...]:
        return self.format.field.draw

    def ranks(self, ruled: Tallies | None = None, struck: Collection[str] = ()) -> dict[str, int]:
        """Each bot's rank: as played, or by `ruled`, the tallies without the `struck` bots."""
        tallies = self.tallies if ruled is None else ruled
        merit = self.format.merit if ruled is None else self.format.merit_after_rulings
        with format_errors(self.terms.format):
            return places(
                {
                    bot: (0,) if self.is_absent(bot) else (1, *merit(bot, tallies))
                    for bot in self.bots
                    if bot not in struck
                }
            )

    def tie_break(self) -> str | None:
        """What decided the last place to go through, if a bot of the same rank is out."""
        ranks = self.ranks() if self.through else {}
        if not ranks or sum(rank <= ranks[self.through[-1]] for rank in ranks.values()) == len(self.through):
            return None
        return "seeding" if self.format.field.seeded else "the draw"

    def is_absent(self, bot: str) -> bool:
        tally = self.tallies[bot]
        return self.absent_rank_last and tally.games > 0 and tally.forfeits == tally.games


def make_groups(manifest: Manifest, number: int, drawn: Sequence[str]) -> list[Group]:
    """Stage `number`, from 0. `drawn` is its bots by the draw, or in a later stage by seeding."""
    terms = manifest.stages[number]
    if terms.groups > len(drawn):
        raise SettingError("groups", f"{len(drawn)} bots are too few for {terms.groups} groups. Use fewer.")
    piles = snake(drawn, terms.groups)
    return [
        _make_group(manifest, number, _letters(index) if len(piles) > 1 else "", pile)
        for index, pile in enumerate(piles)
    ]


def _letters(index: int) -> str:
    """A to Z, then AA and so on."""
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _make_group(manifest: Manifest, number: int, name: str, pile: tuple[str, ...]) -> Group:
    terms, members = manifest.stages[number], set(pile)
    bots = pile if number else tuple(bot for bot in manifest.bots if bot in members)
    field_ = Field(
        bots,
        pile,
        terms.table_size,
        terms.deals,
        terms.settings,
        seeded=number > 0,
        same_deals=manifest.config.same_deals,
    )
    format_: Format
    if manifest.config.tables:
        format_ = given_tables.GivenTables(field_, manifest.config.tables)
    else:
        kind = format_of(terms)
        if len(bots) < terms.table_size and not (kind.repeats_bots or kind.is_benchmark):
            raise SettingError(
                "table_size",
                f"{len(bots)} bots are too few for tables of {terms.table_size}. Add bots or lower it.",
            )
        with format_errors(terms.format):
            format_ = kind(field_)
    references = [] if number else [bot for bot in references_of(manifest) if bot in manifest.bots]
    scoring = SCORINGS[manifest.methods.scoring]
    return Group(name, terms, format_, Tallies.of([*bots, *references]), scoring.absent_rank_last)


def advance(groups: Sequence[Group]) -> list[str]:
    """Sends the best of each group through, and gives the next stage's seeding.

    Winners come first, by points per match and mean score. Then come the runners-up in the order of their
    winners, and so on, which keeps two bots of one group apart in the first round of a knockout.
    """
    for group in groups:
        ranks = group.ranks()
        group.through = sorted(group.bots, key=ranks.__getitem__)[: group.terms.advance]

    def winners_record(group: Group) -> Merit:
        tally = group.tallies[group.through[0]]
        return tally.points_per_match, tally.mean_score

    order = sorted(groups, key=winners_record, reverse=True)
    seeding = [group.through[0] for group in order]
    if len(order) % 2 and len(order) > 1:  # or the last winner would meet its own runner-up
        order[-2:] = order[:-3:-1]
    for place in range(1, max(len(group.through) for group in groups)):
        seeding += [group.through[place] for group in order if place < len(group.through)]
    return seeding


def count_games(manifest: Manifest) -> int:
    """The count does not depend on who goes through, so each group's first bots stand in for them."""
    bots, games = competitors_of(manifest), 0
    for number, terms in enumerate(manifest.stages):
        try:
            groups = make_groups(manifest, number, bots)
        except SettingError as error:
            raise StageError(number, error) from None
        with format_errors(terms.format):
            games += sum(group.format.games() for group in groups)
        bots = tuple(bot for group in groups for bot in group.bots[: terms.advance])
    return games


class StageError(SettingError):
    """A format's refusal, with the number of its stage."""

    def __init__(self, stage: int, error: SettingError) -> None:
        super().__init__(error.key, str(error))
        self.stage = stage
