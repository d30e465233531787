"""The names and options that a release's docs show are still there."""

import dataclasses
import inspect
import re
from importlib import import_module
from pathlib import Path

import click
import pytest
import yaml

from windcity_arena import Season, run_tournament
from windcity_arena.cli import main

PUBLIC = yaml.safe_load((Path(__file__).parents[1] / "data/release-1.1.0/public.yaml").read_text())


def signatures(text):
    """Each name, with its parameters as text, or None if the docs do not call it."""
    return [match.groups() for match in re.finditer(r"(\w+)(?:\((.*?)\))?", text or "")]


def check_parameters(function, documented):
    try:
        parameters = inspect.signature(function).parameters
    except ValueError:  # what is compiled has no signature
        return
    in_order, _, keywords = (re.findall(r"\w+|\.\.\.", part) for part in documented.partition("*"))
    positional = [name for name, each in parameters.items() if each.kind is not each.KEYWORD_ONLY]
    positional = [name for name in positional if name != "self"]
    assert len(positional) >= len(in_order), function
    for then, now in zip(in_order, positional, strict=False):
        assert then in ("...", now), (function, then)
    assert set(keywords) <= set(parameters), function


@pytest.mark.parametrize("module", PUBLIC["python"])
def test_the_python_names_are_still_there(module):
    for heading, members in PUBLIC["python"][module].items():
        [(name, parameters)] = signatures(heading)
        value = getattr(import_module(module), name)
        if parameters is not None:
            check_parameters(value, parameters)
        fields = [each.name for each in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
        for member, parameters in signatures(members):
            assert member in fields or hasattr(value, member), (name, member)
            if parameters is not None:
                check_parameters(getattr(value, member), parameters)


@pytest.mark.parametrize("name", PUBLIC["commands"])
def test_the_options_are_still_there(name):
    command = main
    for word in name.split():
        command = command.get_command(click.Context(command), word)
    options = {flag for option in command.params for flag in option.opts + option.secondary_opts}
    assert set((PUBLIC["commands"][name] or "").split()) <= options


def blank(keys):
    """A blank value counts as absent, but an unknown key is refused."""
    return dict.fromkeys(keys.split())


def test_the_keys_of_a_config_are_still_read(tmp_path):
    keys = PUBLIC["config"]
    config = blank(keys["keys"]) | {
        "bots": [blank(keys["bot"]) | {"bot": "random", "name": name} for name in "ab"],
        "deals": 1,
        "limits": dict.fromkeys(keys["limits"].split(), 64),
        "report": dict.fromkeys(keys["report"].split(), True),
    }
    assert run_tournament(config, tmp_path / "out", workers=1, report=False).finished


def test_the_keys_of_a_season_are_still_read(arena):
    settings = arena.write("settings.yaml", yaml.safe_dump(PUBLIC["season"]))
    arena("season", "init", "league", "--config", settings)
    assert [row["bot"] for row in Season(arena.folder / "league").standings()] == ["random"]
