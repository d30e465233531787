"""Reads one item of a config's `bots`, or a bot as the command line names it."""

from dataclasses import dataclass

from windcity_arena.base import Node, name_problem, parse_yaml


@dataclass(frozen=True)
class BotSpec:
    """One item of `bots`: a `reference` to a plugin, or else a `command` and its `folder`."""

    node: Node
    reference: str = ""
    name: str | None = None
    options: Node | None = None
    command: tuple[str, ...] = ()
    folder: Node | None = None

    @property
    def target(self) -> str:
        """What it points at, as typed: a command's folder, or else the reference."""
        return self.folder.text() if self.folder else self.reference


def read_bot(node: Node) -> BotSpec:
    if not node.is_mapping:
        return BotSpec(node, node.text().strip())
    keys = node.fields(optional=["name", "bot", "options", "command", "folder"])
    name = keys["name"].text().strip() if "name" in keys else None
    if name is not None and (problem := name_problem(name)):
        raise keys["name"].error(problem)
    options = keys.get("options")
    if options is not None:
        options.entries()
    if "command" in keys and "bot" not in keys:
        if "folder" not in keys:
            raise node.error(
                "`folder` is missing. Name the folder that holds this bot's files, and only them."
            )
        return BotSpec(node, "", name, options, read_command(keys["command"]), keys["folder"])
    if "command" in keys or "folder" in keys or not ("bot" in keys or name):
        raise node.error("give either `bot`, or `command` and `folder`.")
    return BotSpec(node, keys["bot"].text().strip() if "bot" in keys else name or "", name, options)


def read_command(node: Node) -> tuple[str, ...]:
    if node.is_list:
        return tuple(word.text() for word in node.items(1, 100))
    import shlex

    try:
        words = shlex.split(node.text())
    except ValueError:
        words = []
    if not words:
        raise node.error("write the command as a list, such as `[node, bot.js]`.")
    return tuple(words)


def bot_from_argument(argument: str) -> BotSpec:
    """A bot as the command line names it: as an item of a config's `bots`, mapping and all."""
    if argument.lstrip().startswith("{"):
        return read_bot(parse_yaml(argument.encode(errors="replace"), "the command line"))
    return read_bot(Node(argument, "the command line"))
