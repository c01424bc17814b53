"""Warns of a bot that carries something from one match into the next."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import Any

from defilade.experiments.user_code.bots import BotKind
from defilade.experiments.user_code.from_files import NameInFile

_checked: set[str] = set()


@contextmanager
def checking_for_shared_state(bots: Iterable[BotKind]) -> Iterator[None]:
    """Compares each bot's class and globals before and after its first match in this process."""
    new = [bot for bot in bots if bot.is_users and not (bot.command or bot.name in _checked)]
    _checked.update(bot.name for bot in new)
    before = list(map(_state_of, new))
    yield
    for bot, state in zip(new, before, strict=True):
        if _state_of(bot) != state:
            logging.getLogger("defilade").warning(
                "%s changed its class or a global in a match. Unless that is a cache, results will "
                "depend on the order of matches. Keep a team's notes in `self.shared`.",
                bot.name,
            )


def _state_of(bot: BotKind) -> list[dict[str, str]]:
    """Returns the plain values and the containers in the bot's classes and in their globals."""
    maker: Any = bot.maker.value if isinstance(bot.maker, NameInFile) else bot.maker
    kinds = getattr(maker, "__mro__", ())
    spaces = [vars(kind) for kind in kinds if not kind.__module__.startswith("defilade.")]
    members = (maker, *(member for space in spaces for member in space.values()))
    spaces += {
        id(m.__globals__): m.__globals__ for m in members if type(m) is FunctionType
    }.values()
    plain = (int, float, str, type(None), tuple, list, set, dict, deque)
    return [
        {name: repr(v) for name, v in space.items() if isinstance(v, plain) and name[:2] != "__"}
        for space in spaces
    ]
