"""Lists a match's kills, damage, pickups and flags, from the messages that its bots get."""

from bisect import insort_left
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise

from defilade.bridge.gamebots.messages import Damaged, Hit, PickedUp
from defilade.bridge.gamebots.session import Event
from defilade.bridge.perception.perception import Perception
from defilade.experiments.schedule.results import MatchEvent
from defilade.ut2004.game import Vector


class EventRecorder:
    def __init__(self) -> None:
        self.events: list[MatchEvent] = []
        self._players: dict[str, tuple[str, Callable[[], Vector | None]]] = {}
        self._flag_moves = defaultdict[int, list[MatchEvent]](list)
        """What was seen of each flag, by the team that owns it."""
        self._scored_at = defaultdict[int, list[float]](list)
        """When each point of a team was first known."""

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
        team, name = 1 - senses.me.team, self._players[senses.id][0]
        self._add_flag_move(team, MatchEvent(time, kind, name, place=_rounded(senses.position)))

    def look_for_returns(self, time: float, senses: Perception) -> None:
        """Notes each dropped flag that is home again. Nobody is told who returned it."""
        for team, flag in senses.flags.items():
            moves = self._flag_moves[team]
            if flag.state.lower() == "home" and moves and moves[-1].kind == "flag_dropped":
                self._add_flag_move(team, MatchEvent(time, "flag_returned", place=moves[-1].place))

    def take_score(self, time: float, team: int, captures: int) -> None:
        self._scored_at[team] += [time] * (captures - len(self._scored_at[team]))

    def take_final_score(
        self, time: float, team: int, captures: int, side: str, base: Vector
    ) -> None:
        """Makes the team's listed captures add up to its score."""
        moves = self._flag_moves[1 - team]
        # A match can end between a carrier's capture and the batch that would have shown it.
        if captures > len(self._scored_at[team]) and moves and moves[-1].kind == "flag_taken":
            capture = MatchEvent(time, "flag_captured", moves[-1].bot, place=_rounded(base))
            self._add_flag_move(1 - team, capture)
        self.take_score(time, team, captures)
        self._add_unseen_captures(team, side, base)

    def _add_unseen_captures(self, team: int, side: str, base: Vector) -> None:
        """Adds the captures that only the team's score showed.

        A bot can pick up a flag that lies at its own base, and capture it, between two batches.
        """
        moves = self._flag_moves[1 - team]
        seen = [move.time for move in moves if move.kind == "flag_captured"]
        likeliest_seen_first = sorted(
            self._scored_at[team], key=lambda at: min((abs(at - s) for s in seen), default=0)
        )
        for told_at in likeliest_seen_first[len(seen) :]:
            time, known = told_at, [move for move in moves if move.time <= told_at]
            ends_of_drops = [end for drop, end in pairwise(known) if drop.kind == "flag_dropped"]
            if ends_of_drops and known[-1].kind != "flag_dropped":
                time = ends_of_drops[-1].time
                # A captured flag goes home too, and that was taken for a return.
                if ends_of_drops[-1].kind == "flag_returned":
                    self.events = [e for e in self.events if e is not ends_of_drops[-1]]
            for kind in ("flag_captured", "flag_taken"):
                event = MatchEvent(time, kind, side, place=_rounded(base))
                insort_left(self.events, event, key=lambda listed: listed.time)

    def _add_flag_move(self, team: int, move: MatchEvent) -> None:
        self.events.append(move)
        self._flag_moves[team].append(move)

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
