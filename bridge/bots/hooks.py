"""Calls a bot's `on_` methods as things happen to it."""

from defilade.bridge.bots.bot import Bot
from defilade.bridge.gamebots.messages import Damaged, Died, Killed, Message, PickedUp
from defilade.bridge.perception.perception import Perception
from defilade.bridge.routing.known_map import KnownMap


class Hooks:
    """Serves one match. No hook is called before the first batch, when the bot knows nothing."""

    def __init__(self, bot: Bot, senses: Perception, known_map: KnownMap) -> None:
        self._bot, self._senses, self._known_map = bot, senses, known_map
        self._is_in_match = self._is_alive = False
        self._flag_states: dict[int, str] = {}

    def on_batch(self) -> None:
        if not self._is_in_match:
            self._is_in_match = True
            self._bot.on_start()
        if not self._is_alive:
            self._is_alive = True
            self._bot.on_spawn()
        for team, flag in self._senses.flags.items():
            before, self._flag_states[team] = self._flag_states.get(team, "home"), flag.state
            if flag.state != before:
                self._bot.on_flag(flag)

    def on_event(self, event: Message) -> None:
        if not self._is_in_match:
            return
        own_id = self._senses.id
        match event:
            case Damaged():
                self._bot.on_damage(event.damage, event.instigator)
            case Killed() if event.killer == own_id != event.id:
                self._bot.on_kill(event.id)
            case Died():
                self._is_alive = False
                self._bot.on_death(event.killer)
            case PickedUp() if not self._senses.is_starting_weapon(event):
                self._bot.on_pickup(self._known_map.on_map(self._senses.pickup_taken(event)))

    def on_end(self) -> None:
        if self._is_in_match:
            self._is_in_match = False
            self._bot.on_end()
