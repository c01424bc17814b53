"""Records what our bots are told, which is all that can be had from a real server."""

import math
from collections.abc import Mapping, Sequence

from defilade.bridge.gamebots import messages
from defilade.bridge.gamebots.session import Batch, Event
from defilade.bridge.gamebots.values import FULL_TURN, Rotator
from defilade.bridge.perception.perception import Perception
from defilade.bridge.pilot import Pilot
from defilade.offline_analysis.inspection.plots.words import in_words
from defilade.ut2004.game import Vector
from defilade.ut2004.items import splash_radius
from defilade.ut2004.vectors import moved
from defilade.viewer import events
from defilade.viewer.events import rounded
from defilade.viewer.recorders.match_log import MatchLog, side_of_team

_SHOT_LENGTH = 400.0  # How long a shot is drawn if its target is not known.


class KnowledgeRecorder:
    def __init__(
        self, log: MatchLog, pilots: Sequence[Pilot], sides: Mapping[str, int | None] | None = None
    ) -> None:
        """`sides` gives each player's side by id. Without it, sides are the game's teams."""
        self._log, self._pilots, self._sides = log, pilots, sides
        self._began: float | None = None
        self._missiles: dict[str, events.DrawnMissile] = {}
        self._frags: dict[str, int] = {}
        self._team_scores: dict[int, int] = {}
        self._side_of_team = {team: side_of_team(team) or 0 for team in (0, 1)}

    def on_event(self, senses: Perception, event: Event) -> None:
        if isinstance(event, Batch):
            self._take_batch(senses, event)
        elif isinstance(event, messages.Died):
            self._add_kill(senses.id, event.killer, event.damage_type, senses.position)
        elif isinstance(event, messages.Killed) and event.id not in self._own():
            self._add_kill(event.id, event.killer, event.damage_type or "", None)
        elif isinstance(event, messages.Damaged | messages.Hit):
            is_own_shot = isinstance(event, messages.Hit) and event.id == senses.id
            is_by_the_level = isinstance(event, messages.Damaged) and not event.is_by_a_weapon
            if (is_own_shot or is_by_the_level) and event.damage:
                player = self._number(senses.id, senses.me.name, senses.team)
                self._log.add(events.Mishap(self._log.time, player, event.damage))

    def end(self, outcome: str, score: Sequence[int] = ()) -> None:
        """Records the last moment. A server tells of scores late, so a `score` replaces its own."""
        frame = self._frame()
        frame.score = list(score) or frame.score
        self._log.add_frame(frame, self._pilots)
        self._log.end(outcome)

    def _own(self) -> dict[str, Perception]:
        return {pilot.senses.id: pilot.senses for pilot in self._pilots if pilot.senses}

    def _take_batch(self, senses: Perception, batch: Batch) -> None:
        log = self._log
        self._began = batch.time if self._began is None else self._began
        log.time = max(log.time, round(batch.time - self._began, 2))
        if self._sides and senses.team is not None:
            self._side_of_team[senses.team] = self._sides.get(senses.id) or 0
        for told in batch.messages:
            if isinstance(told, messages.Projectile) and told.location:
                splash = int(splash_radius(told.type, told.damage_radius))
                position = rounded(told.location)
                velocity = rounded(told.velocity or messages.ORIGIN)
                self._missiles[told.id] = events.DrawnMissile(position, velocity, splash)
            elif isinstance(told, messages.PlayerScore):
                self._frags[told.id] = told.score
            elif isinstance(told, messages.TeamScore):
                self._team_scores[self._side_of_team.get(told.team, 0)] = told.score
        if log.is_frame_due:
            log.add_frame(self._frame(), self._pilots)
            self._missiles = {}

    def _frame(self) -> events.Frame:
        own = self._own()
        living = [senses for senses in own.values() if senses.is_alive]
        seen = {p.id: p for senses in living for p in (*senses.enemies, *senses.teammates)}
        bodies = [self._own_body(senses) for senses in living]
        bodies += [self._seen_body(player) for player in seen.values() if player.id not in own]
        numbers = {player: self._log.number_of(player) for player in (*self._frags, *own, *seen)}
        return events.Frame(
            time=self._log.time,
            bodies=bodies,
            missiles=list(self._missiles.values()),
            gone=sorted({index for senses in living for index in self._gone(senses)}),
            flags=self._flags(living),
            score=self._score(),
            frags={n: self._frags.get(player, 0) for player, n in numbers.items() if n is not None},
        )

    def _score(self) -> list[int]:
        if self._team_scores:
            return [self._team_scores.get(side, 0) for side in (0, 1)]
        if self._sides and set(self._sides.values()) == {0, 1}:  # It is an experiment's duel.
            side_of, frags = self._sides.get, self._frags.items()
            return [sum(n for player, n in frags if side_of(player) == side) for side in (0, 1)]
        return []

    def _own_body(self, senses: Perception) -> events.DrawnBody:
        me, weapon = senses.me, in_words(senses.weapon.name) if senses.weapon else ""
        player = self._number(senses.id, me.name, senses.team)
        if me.shooting:
            self._add_shot(player, senses.position, me.rotation, senses.enemies)
        position, degrees = rounded(senses.position), _degrees(me.rotation)
        return events.DrawnBody(player, position, degrees, weapon, me.health, me.armor)

    def _seen_body(self, seen: messages.Player) -> events.DrawnBody:
        player = self._number(seen.id, seen.name or "?", seen.team)
        position, rotation = seen.location or messages.ORIGIN, seen.rotation or Rotator(0, 0)
        if seen.firing:
            self._add_shot(player, position, rotation, ())
        weapon = in_words(seen.weapon or "")
        return events.DrawnBody(player, rounded(position), _degrees(rotation), weapon)

    def _number(self, player: str, name: str, team: int | None) -> int:
        side = self._sides.get(player) if self._sides else side_of_team(team)
        return self._log.player(player, name, side)

    def _add_shot(
        self, player: int, start: Vector, rotation: Rotator, targets: Sequence[messages.Player]
    ) -> None:
        gaps = (math.dist(start, target.location) for target in targets if target.location)
        length = min(gaps, default=_SHOT_LENGTH)
        end = moved(start, rotation.direction, length)
        self._log.add(events.Shot(self._log.time, player, rounded(start), rounded(end)))

    def _add_kill(self, victim: str, killer: str | None, cause: str, at: Vector | None) -> None:
        log = self._log
        if (number := log.number_of(victim)) is not None:
            place = at and rounded(at)
            log.add_kill(
                events.PlayerKilled(log.time, number, log.number_of(killer), in_words(cause), place)
            )

    def _gone(self, senses: Perception) -> list[int]:
        gone = {spot for spot, time in senses.back_at.items() if time > senses.time}
        pickups = enumerate(self._log.world.pickups) if gone else ()
        return [index for index, pickup in pickups if senses.spot_of(pickup) in gone]

    def _flags(self, living: Sequence[Perception]) -> list[events.DrawnFlag]:
        """Returns each flag as last reported. A tie goes to a report that has its position."""
        flags = []
        for team in (0, 1):
            told = [(s.time, flag) for s in living if (flag := s.flags.get(team))]
            if not told:
                return []
            _, flag = max(told, key=lambda report: (report[0], report[1].position is not None))
            position, holder = flag.position and rounded(flag.position), flag.holder
            where = rounded(flag.home), position, self._log.number_of(holder)
            flags.append(events.DrawnFlag(self._side_of_team[team], flag.state, *where))
        return flags


def _degrees(rotation: Rotator) -> int:
    return round(rotation.yaw * 360 / FULL_TURN) % 360
