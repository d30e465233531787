"""Questions about a config's `bots` that are answered without loading the whole field."""

from pathlib import Path

from windcity_arena.base import InputError, fold, quote, typed_path
from windcity_arena.entries import BotSpec, Catalogue, Offer, without_py
from windcity_arena.tournament.config import Config


def config_entrant(name: str, config: Config, catalogue: Catalogue) -> Offer | None:
    """The config's entrant of that name. Items that show the name are tried first, to load few entries."""
    spelt = [spec for spec in config.bots if fold(_label(spec)) == fold(name)]
    hidden = [spec for spec in config.bots if not spec.name and spec.reference and spec not in spelt]
    for spec in spelt + hidden:
        try:
            offers = catalogue.resolve(spec)
        except InputError:
            if spec in spelt:
                raise
            continue  # what is wrong with another entry is for the organiser to mend
        for offer in offers:
            if fold(offer.entrant.name) == fold(name):
                return offer
    return None


def is_listed(entry: Path, config: Config) -> bool:
    """Whether an item of the config names this entry or its folder. No bot is loaded."""
    for spec in config.bots:
        typed = spec.target if spec.folder else spec.target.partition(":")[0]
        if typed_path(typed, config.base).resolve() in (entry.resolve(), entry.resolve().parent):
            return True
        if fold(typed) == fold(entry.stem):
            return True
    return False


def lists_folder(config: Config, folder: Path) -> bool:
    """Whether the config fields everything in this folder of entries."""
    return any(typed_path(spec.target, config.base).resolve() == folder.resolve() for spec in config.bots)


def _label(spec: BotSpec) -> str:
    return spec.name or without_py(Path(spec.target).name)


def refuse_configs_names(config: Config, names: list[str]) -> None:
    """An item that gives another bot one of these names would clash with the entry when the run starts."""
    for spec in [*config.bots, *config.references]:
        name = fold(spec.name or "")
        if spec.name and name in map(fold, names) and name != fold(Path(spec.target).stem):
            raise spec.node.error(f"the name {quote(spec.name)} is taken here. Give the entry another.")
