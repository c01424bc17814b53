"""Warns of a bot that carries something from one match into the next."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from experiments.user_code.bots import BotKind
from experiments.user_code.fingerprint import fingerprint_if_possible
from experiments.user_code.from_files import NameInFile

_checked: set[str] = set()


@contextmanager
def checking_for_leftovers(bots: Iterable[BotKind]) -> Iterator[None]:
    """Compares each bot's class and globals before and after its first match in this process."""
    new = [bot for bot in bots if not (bot.is_reference or bot.command or bot.name in _checked)]
    _checked.update(bot.name for bot in new)
    before = list(map(_state_of, new))
    yield
    for bot, state in zip(new, before, strict=True):
        if state and _state_of(bot) != state:
            logging.getLogger("defilade").warning(
                "%s changed its class or a global in a match. Unless that is a cache, results will "
                "depend on the order of matches. Keep a team's notes in `self.shared`.",
                bot.name,
            )


def _state_of(bot: BotKind) -> str | None:
    maker = bot.maker.value if isinstance(bot.maker, NameInFile) else bot.maker
    return fingerprint_if_possible(maker)
