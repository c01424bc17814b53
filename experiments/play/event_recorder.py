"""Lists a match's kills, damage, pickups and flags, from the messages that its bots get."""

from collections.abc import Callable

from defilade.bridge.gamebots.messages import Damaged, Hit, PickedUp
from defilade.bridge.gamebots.session import Event
from defilade.bridge.perception.perception import Perception
from defilade.experiments.schedule.results import MatchEvent
from defilade.ut2004.game import Vector


class EventRecorder:
    def __init__(self) -> None:
        self.events: list[MatchEvent] = []
        self._players: dict[str, tuple[str, Callable[[], Vector | None]]] = {}
        self._dropped_at: dict[int, Vector] = {}
        """Where each dropped flag lies, by the team that owns it."""

    def add_player(self, player: str, name: str, position: Callable[[], Vector | None]) -> None:
        self._players[player] = name, position

    def take_kill(self, time: float, victim: str, killer: str | None, cause: str | None) -> None:
        self._add_attack(time, "kill", killer, victim, None, cause)

    def take_stock_hit(self, time: float, victim: str, hit: Damaged, side: str) -> None:
        """Notes a hit by a stock bot. If it was not seen, only its side is known."""
        self._add_attack(time, "damage", hit.instigator, victim, hit.damage, hit.damage_type)
        self.events[-1].bot = self.events[-1].bot or side

    def take_message(self, time: float, senses: Perception, message: Event) -> None:
        match message:
            # The attacker's message is used, since a victim is not told of an unseen attacker.
            case Hit(damage=damage, damage_type=cause) if damage:
                self._add_attack(time, "damage", senses.id, message.id, damage, cause)
            case Damaged(damage=damage, damage_type=cause) if damage and not message.is_by_a_weapon:
                self._add_attack(time, "damage", None, senses.id, damage, cause)
            case PickedUp() if not senses.is_starting_weapon(message):
                name, place = self._players[senses.id][0], _rounded(message.location)
                event = MatchEvent(time, "pickup", name, None, message.amount, message.type, place)
                self.events.append(event)

    def take_flag_move(self, time: float, senses: Perception, kind: str) -> None:
        """Notes what a bot did with the enemy's flag."""
        team = 1 - senses.me.team
        if kind == "flag_dropped":
            self._dropped_at[team] = senses.position
        else:
            self._dropped_at.pop(team, None)
        name = self._players[senses.id][0]
        self.events.append(MatchEvent(time, kind, name, place=_rounded(senses.position)))

    def look_for_returns(self, time: float, senses: Perception) -> None:
        """Notes each dropped flag that is home again. Nobody is told who returned it."""
        for team, flag in senses.flags.items():
            if flag.state.lower() == "home" and team in self._dropped_at:
                place = _rounded(self._dropped_at.pop(team))
                self.events.append(MatchEvent(time, "flag_returned", place=place))

    def _add_attack(
        self,
        time: float,
        kind: str,
        attacker: str | None,
        victim: str,
        damage: int | None,
        cause: str | None,
    ) -> None:
        (bot, origin), (target, place) = self._find(attacker), self._find(victim)
        self.events.append(MatchEvent(time, kind, bot, target, damage, cause, place, origin))

    def _find(self, player: str | None) -> tuple[str | None, list[int] | None]:
        """Returns a player's name, and where it was last told that it is."""
        if player not in self._players:
            return None, None
        name, find = self._players[player]
        return name, _rounded(position) if (position := find()) else None


def _rounded(position: Vector) -> list[int]:
    return [round(part) for part in position]
