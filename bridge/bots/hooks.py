"""Calls a bot's `on_` methods as things happen to it."""

import inspect
import logging
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from defilade.bridge.bots.bot import Bot
from defilade.bridge.bots.rig import Rig
from defilade.bridge.gamebots.messages import Damaged, Died, Killed, Message, PickedUp

_log = logging.getLogger("defilade")


class Hooks:
    """For one match. Nothing is called before the first batch, when the bot knows too little."""

    def __init__(self, bot: Bot, rig: Rig) -> None:
        self._bot, self._senses, self._known_map = bot, rig.senses, rig.known_map
        self._is_in_match = self._is_alive = False
        self._flag_states: dict[int, str] = {}

    def on_batch(self) -> None:
        if not self._is_in_match:
            self._is_in_match = True
            self._call("on_start")
        if not self._is_alive:
            self._is_alive = True
            self._call("on_spawn")
        for team, flag in self._senses.flags.items():
            before, self._flag_states[team] = self._flag_states.get(team, "home"), flag.state
            if flag.state != before:
                self._call("on_flag", flag)

    def on_event(self, event: Message) -> None:
        if not self._is_in_match:
            return
        own_id = self._senses.id
        match event:
            case Damaged():
                self._call("on_damage", event.damage, event.instigator)
            case Killed() if event.killer == own_id != event.id:
                self._call("on_kill", event.id)
            case Died():
                self._is_alive = False
                self._call("on_death", event.killer)
            case PickedUp() if not self._senses.is_starting_weapon(event):
                self._call("on_pickup", self._known_map.on_map(self._senses.pickup_taken(event)))

    def on_end(self) -> None:
        if self._is_in_match:
            self._is_in_match = False
            self._call("on_end")

    def _call(self, name: str, *arguments: object) -> None:
        kind: type = type(self._bot)
        if hook := _hook_of(kind, name, len(arguments)):
            hook(self._bot, *arguments)


@lru_cache(maxsize=256)
def _hook_of(kind: type, name: str, argument_count: int) -> Callable[..., Any] | None:
    """Returns the class's method, unless it uses the name for something else.

    A bot that was written for 0.1.0 may have its own `on_flag`, since that had no hooks.
    """
    hook = inspect.getattr_static(kind, name)
    if not inspect.isfunction(hook):
        return None
    if _is_called_by_its_class(kind, name):
        _log.warning("%s calls its own %s, so that is not called for it.", kind.__name__, name)
        return None
    try:
        inspect.signature(hook).bind(*range(1 + argument_count))
    except TypeError:
        form = f"{name}({', '.join(inspect.signature(getattr(Bot, name)).parameters)})"
        _log.warning("%s.%s is never called for you: write it as %s.", kind.__name__, name, form)
        return None
    return hook


def _is_called_by_its_class(kind: type, hook_name: str) -> bool:
    methods = inspect.getmembers_static(kind, inspect.isfunction)
    return any(
        hook_name in method.__code__.co_names
        for name, method in methods
        if not (name.startswith("on_") and name in vars(Bot))
    )
