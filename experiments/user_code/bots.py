"""Finds the bot that a user names, and makes a team of it."""

import inspect
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, cast

from defilade.base.errors import DefiladeError, unknown, wrong_type
from defilade.bridge.bots.bot import Bot
from defilade.bridge.bots.reference_bot import ReferenceBot, reference_team
from defilade.bridge.bots.tunable import Tunable, tunables_of
from defilade.experiments.user_code.bot_command import BotCommand, CommandSource, load_command
from defilade.experiments.user_code.from_files import NameInFile
from defilade.plugins.plugin import read_with_neighbours
from defilade.plugins.plugin_import import PluginFile, import_file, users_traceback

BotSource = str | os.PathLike[str] | Callable[[], Bot]
BOT_FILE = re.compile(r"(?P<path>.+\.py)(?::(?P<name>\w+))?", re.IGNORECASE)


@dataclass(frozen=True)
class BotKind:
    """Who plays a side. Two kinds are equal if they make the same bots."""

    name: str = field(compare=False)
    maker: Callable[[], Bot] | NameInFile
    """A class, or a function that gives a new bot."""
    tunables: Mapping[str, Tunable[Any]] = field(default_factory=dict, compare=False)
    values: Mapping[str, float] = field(default_factory=dict)
    """The value of each tunable that does not keep its default."""
    command: BotCommand | None = None
    """If set, an outside program plays, and the bots that are made here only watch."""

    @property
    def is_reference(self) -> bool:
        return self.maker is ReferenceBot

    @property
    def is_stock(self) -> bool:
        """Whether the server plays this side itself, with the game's own bots."""
        return self.maker is _StockPlaceholder

    @property
    def is_users(self) -> bool:
        """Whether it is the user's code, in Python or as a program."""
        return not (self.is_reference or self.is_stock)

    def make(self) -> Bot:
        maker: Any = self.maker.value if isinstance(self.maker, NameInFile) else self.maker
        if self.values and isinstance(maker, type):
            bot: Bot = cast(Any, maker).__new__(maker)
            vars(bot).update(self.values)  # First, since `__init__` may read them.
            bot.__init__()  # type: ignore[misc]
            for name in (name for name, v in self.values.items() if vars(bot)[name] != v):
                message = f"{self.name} assigns `self.{name}` itself, so it cannot be set or tuned."
                raise DefiladeError("bad_bot", message)
        else:
            bot = maker()
            vars(bot).update(self.values)
        return bot

    def team(self, size: int) -> list[Bot]:
        return [give_role(self.make(), number) for number in range(size)]


def give_role(bot: Bot, number: int) -> Bot:
    """Returns the bot. If it is a reference bot with no role, it gets that of its number."""
    if isinstance(bot, ReferenceBot) and not _chooses_its_role(bot):
        bot.defends = reference_team(number + 1)[number].defends
    return bot


def _chooses_its_role(bot: ReferenceBot) -> bool:
    owners = (bot, *(kind for kind in type(bot).__mro__ if kind is not ReferenceBot))
    return any("defends" in vars(owner) for owner in owners)


REFERENCE = BotKind("reference", ReferenceBot, tunables_of(ReferenceBot))


class _Bystander(Bot):
    def think(self) -> None:
        """It does nothing."""


class _StockPlaceholder(Bot):
    """Marks the stock kind. No match makes one."""


STOCK = BotKind("stock", _StockPlaceholder)


def outside_bot(source: CommandSource, option: str) -> BotKind:
    command = load_command(source, option)
    return BotKind(command.name, _Bystander, command=command)


def load_bot(source: BotSource) -> BotKind:
    """Returns the bot for `reference`, `stock`, `FILE.py[:Name]`, a class or a function."""
    if source is ReferenceBot or (isinstance(source, str) and source.lower() == REFERENCE.name):
        return REFERENCE
    if isinstance(source, str) and source.lower() == STOCK.name:
        return STOCK
    if isinstance(kind := getattr(source, "__self__", None), BotKind):  # A tuning's `bot`.
        return kind
    if callable(source):
        named = source.func if isinstance(source, partial) else source
        name = getattr(named, "__name__", "")
        made = _class_made_by(source, name or "The bot's maker")
        return BotKind(name if name.isidentifier() else made.__name__, source, tunables_of(made))
    if isinstance(source, Bot):
        message = f"Each match makes its own bots, so give {type(source).__name__} without the ()."
        raise DefiladeError("bad_bot", message)
    text = os.fspath(source) if isinstance(source, os.PathLike) else source
    if not isinstance(text, str) or "\0" in text or not (found := BOT_FILE.fullmatch(text)):
        raise wrong_type(
            "a bot", "`reference`, `stock`, FILE.py, FILE.py:Class or a Bot class", text
        )
    return bot_in(read_with_neighbours(Path(found["path"])), found["name"])


def bot_in(file: PluginFile, name: str | None = None) -> BotKind:
    """Returns the bot with this name in the file, or else the last one that it defines."""
    names = vars(import_file(file))
    if name is None:
        own = [
            n for n, v in names.items() if _is_bot_class(v) and v.__module__ == names["__name__"]
        ]
        if not own:
            raise DefiladeError("bad_bot", f"{file.path} defines no class of `defilade.Bot`.")
        name = own[-1]
    if not callable(names.get(name)):
        raise unknown("bot", name, (name for name, value in names.items() if _is_bot_class(value)))
    return BotKind(name, NameInFile(file, name), tunables_of(_class_made_by(names[name], name)))


def _is_bot_class(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Bot)


def _class_made_by(maker: Callable[[], Any], name: str) -> type:
    """Returns the class of the maker's bots. A function is called once to find it."""
    if isinstance(maker, type) and not _is_bot_class(maker):
        raise DefiladeError("bad_bot", f"{name} must be a subclass of `defilade.Bot`.")
    try:
        inspect.signature(maker).bind()
    except (TypeError, ValueError) as error:
        raise DefiladeError("bad_bot", f"{name} must need no arguments: {error}.") from error
    if isinstance(maker, type):
        return maker
    try:
        bot = maker()
    except Exception as error:
        raise DefiladeError("bad_bot", f"{name} failed.\n{users_traceback(error)}") from error
    if not isinstance(bot, Bot):
        raise wrong_type(f"what {name} returns", "a Bot", bot)
    return type(bot)
