import os

import click

from windcity_arena.cli.common import json_option, local_catalogue
from windcity_arena.cli.terminal.output import say_json, show_table
from windcity_arena.entries import Offer
from windcity_arena.referee import sandbox_obstacle


@click.command("bots")
@json_option
def command(as_json: bool) -> None:
    """Lists the bots that a bare name can mean: built in, installed, and in bots/.

    \b
    Example:
      windcity bots --json
    """
    with local_catalogue() as catalogue:
        found = catalogue.everything(import_hand_ins=sandbox_obstacle() is None)
        offers = sorted(found, key=lambda offer: offer.entrant.kind != "builtin")
    if as_json:
        say_json([_as_json(offer) for offer in offers])
    else:
        rows = ([offer.entrant.name, _origin(offer), _summary(offer)] for offer in offers)
        show_table(titles := ["Name", "From", "About"], rows, left=titles)


def _origin(offer: Offer) -> str:
    entrant = offer.entrant
    if entrant.has_files:
        return os.path.relpath(entrant.source)
    return "built in" if entrant.kind == "builtin" else f"{entrant.source} {entrant.version}"


def _summary(offer: Offer) -> str:
    return f"Cannot be loaded: {offer.failure.splitlines()[-1].strip()}" if offer.failure else offer.summary


def _as_json(offer: Offer) -> dict[str, object]:
    fields = {name: getattr(offer.entrant, name) for name in ("name", "kind", "source", "version", "sha256")}
    return fields | {"summary": offer.summary, "options": offer.options, "error": offer.failure}
