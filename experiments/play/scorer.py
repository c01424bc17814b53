"""Counts a match from what a server tells its clients, so that the arena is counted alike.

A control port reports no kills and no damage, so those come from the bots' own messages. Stock
bots get no messages. Their places and scores come from the control port.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from defilade.arena.game import Game
from defilade.arena.in_process import Match
from defilade.arena.rules.flags import flag_bases
from defilade.arena.rules.modes import Mode
from defilade.arena.stock.awareness import LOOK_SECONDS
from defilade.arena.stock.skill import Skill
from defilade.bridge.gamebots.messages import Damaged, Died, Hit, Killed, Message, TeamScore
from defilade.bridge.gamebots.session import Batch, Event
from defilade.bridge.perception.perception import Perception
from defilade.experiments.play.assault import Assault, Fighter
from defilade.experiments.play.event_recorder import EventRecorder
from defilade.experiments.play.extraction import Post
from defilade.experiments.play.ledger import Ledger
from defilade.experiments.play.replay_recorder import ReplayRecorder
from defilade.experiments.play.stock_players import (
    BatchReader,
    ControlBatch,
    deaths_between,
    is_in_view,
)
from defilade.experiments.schedule.results import MatchEvent, Side
from defilade.experiments.setup.options import Guards
from defilade.experiments.simulation.lineup import Entrant, Lineup
from defilade.planner.state import Enemy
from defilade.ut2004.game import GAME_SECONDS_PER_REAL_SECOND, Vector


class Scorer:
    """Counts what happens to a game's players, and says when the game is over."""

    def __init__(
        self, lineup: Lineup, recorder: ReplayRecorder | None = None, *, lists_events: bool = False
    ) -> None:
        self.lineup, self.recorder, self.sides = lineup, recorder, lineup.totals
        self._setup, self._scenario = lineup.setup, lineup.scenario
        self._ledger = Ledger(self._setup.mode, self.sides)
        self._world = self._setup.world
        self._events = EventRecorder() if lists_events else None
        self._game: Game | None = None
        self._time = 0.0
        """Game seconds since the match began, by the latest batch."""
        self.is_over = False
        self.is_decided = False
        """Whether a one-sided game has ended in success or death, and not for want of time."""
        self._began: float | None = None
        self._carriers: set[str] = set()
        self._dead: set[str] = set()
        """The players that have died. In a one-sided match nobody has a second life."""
        self._stock_skills: dict[str, Skill] = {}
        self._stock_positions: dict[str, Vector] = {}
        self._control = BatchReader()
        self._last_batch: ControlBatch | None = None
        self._next_look = 0.0
        self._last_blows: dict[str, Damaged] = {}

    def start(self, stock_ids: Sequence[str], match: Match | None = None) -> None:
        """Begins counting, once all have joined. `stock_ids` are in the order of `lineup.stock`.

        With no `match`, as on a server, the caller gives the control port's messages to
        `take_control`.
        """
        lineup, self._game = self.lineup, match.game if match else None
        if match and lineup.stock:
            match.open_control_port(self.take_control)
        for player, entrant in zip(stock_ids, lineup.stock, strict=True):
            self._stock_skills[player] = Skill.at(entrant.skill)
            if entrant.participant.place is not None:
                self._stock_positions[player] = self._world.position_of(entrant.participant.place)
            self._add_player(player, entrant, partial(self._stock_positions.get, player))
        for entrant in lineup.entrants:
            if entrant.pilot and (senses := entrant.pilot.senses):
                entrant.pilot.watcher = partial(self._watch, entrant, senses)
                self._add_player(senses.id, entrant, partial(getattr, senses, "position"))
        if self.recorder:
            self.recorder.start(lineup.pilots, self._ledger.side_of, self._game)
        if self.recorder and match:
            match.spectator = self.recorder.after_tick
        self._tell_of_guards()

    def _add_player(
        self, player: str, entrant: Entrant, position: Callable[[], Vector | None]
    ) -> None:
        self._ledger.side_of[player] = entrant.side
        if self._events:
            self._events.add_player(player, entrant.name, position)

    def finish(self) -> tuple[Side, Side]:
        """Tells the bots that the game is over, and returns each side's totals."""
        self.is_over = True
        for pilot in self.lineup.pilots:
            pilot.finish()
        if self._game and not self._scenario:
            self._settle(self._game)
        if self._events and self._setup.mode is Mode.CTF:
            self._list_last_captures(self._events)
        sides = self._ledger.close(self._world)
        if self.recorder:
            points = [] if self._scenario else [side.points for side in sides]
            self.recorder.end(self._outcome(), points)
        return sides

    def _settle(self, game: Game) -> None:
        """Takes the arena's own score, since the game may end before its last point is told."""
        for side in (0, 1):
            own = (p.score for p in game.pawns if self._ledger.side_of.get(p.id) == side)
            team = side ^ self._setup.red_side
            self._ledger.settle(side, game.team_scores[team] if game.mode.has_teams else sum(own))

    def _list_last_captures(self, events: EventRecorder) -> None:
        """Completes the events of each team but one of stock bots, whose flag moves are unseen."""
        bases = flag_bases(self._world)
        for team in sorted({entrant.team for entrant in self.lineup.entrants if entrant.pilot}):
            side = team ^ self._setup.red_side
            captures, name = self.sides[side].captures, self._setup.names[side]
            events.take_final_score(self._time, team, captures, name, bases[team])

    def _outcome(self) -> str:
        """Returns how a one-sided game ended, in words. In other games the score says it."""
        if self._scenario is None:
            return ""
        totals, is_assault = self.sides[self._setup.red_side], isinstance(self._scenario, Assault)
        who = "The attackers" if is_assault else "The runner"
        ending = "died" if self.is_decided else "ran out of time"
        if totals.points:
            ending = "took the post" if is_assault else "got out"
        return (
            f"{who} {ending} after {self._time:.0f} s, having taken {totals.damage_taken} damage."
        )

    @property
    def events(self) -> list[MatchEvent] | None:
        return self._events.events if self._events else None

    @property
    def length(self) -> float:
        """The most game seconds that the game lasts."""
        if self._scenario:
            return self._scenario.seconds
        return self._setup.minutes * 60 * GAME_SECONDS_PER_REAL_SECOND

    def take_control(self, messages: Iterable[Message]) -> None:
        for batch in self._control.read(messages):
            if self.is_over or not self._keep_time(batch.time):
                return
            if self._last_batch and not self.lineup.pilots:  # Else the bots are told of each kill.
                for victim, killer in deaths_between(self._last_batch, batch, self._ledger.side_of):
                    self._take_death(victim, self._stock_positions.get(victim), killer, None)
            self._last_batch = batch
            if self._setup.mode is Mode.CTF:
                for team, score in batch.team_scores.items():
                    self._ledger.note_team_score(team ^ self._setup.red_side, score)
            if batch.time >= self._next_look:
                self._next_look = batch.time + LOOK_SECONDS - 1e-3
                self._look_at_stock_bots(batch)

    def _look_at_stock_bots(self, batch: ControlBatch) -> None:
        side_of = self._ledger.side_of
        for player, skill in self._stock_skills.items():
            if (told := batch.living.get(player)) and told.location:
                enemies = (p for p in batch.living.values() if side_of.get(p.id) != side_of[player])
                seen = [
                    enemy.id for enemy in enemies if is_in_view(self._world, told, skill, enemy)
                ]
                self._stock_positions[player] = told.location
                self._ledger.note_living(player, batch.time, told.location, seen)

    def _tell_of_guards(self) -> None:
        """Keeps the planner aware of where each guard or defender was last known to be."""
        scenario, side_of = self._scenario, self._ledger.side_of
        if scenario is None or self._setup.guards is Guards.UNKNOWN:
            return
        guards = [player for player, side in side_of.items() if side is None]
        posts: list[Fighter | Post] = [
            *(scenario.defenders if isinstance(scenario, Assault) else scenario.posts)
        ]
        for entrant in self.lineup.entrants:
            if entrant.side is not None and entrant.pilot and entrant.pilot.senses:
                for guard, post in zip(guards, posts, strict=True):
                    entrant.pilot.senses.remind_of(Enemy(post.position, guard, post.weapon))

    def _watch(self, entrant: Entrant, senses: Perception, event: Event) -> None:
        if self.is_over or (type(event) is Batch and not self._keep_time(event.time)):
            return
        if self.recorder:
            self.recorder.on_event(senses, event)
        if type(event) is Batch:
            self._take_batch(entrant.side, senses, event)
            return
        if self._events:
            self._events.take_message(self._time, senses, event)
        if type(event) is Died:
            self._take_own_death(entrant.side, senses, event)
        elif type(event) is Killed and event.id in self._stock_skills:
            if (
                entrant.pilot is not self.lineup.pilots[0]
            ):  # Every bot is told, and one report counts.
                return
            position = self._stock_positions.get(event.id)
            self._take_death(event.id, position, event.killer, event.damage_type)
        elif type(event) is Hit and entrant.side is not None and event.id != senses.id:
            self.sides[entrant.side].damage += event.damage
        elif type(event) is Damaged and entrant.side is not None:
            self._take_damage(entrant.side, senses, event)

    def _keep_time(self, now: float) -> bool:
        """Returns whether the match is still on at this time."""
        self._began = now if self._began is None else self._began
        self.is_over = now - self._began >= self.length
        if not self.is_over:
            self._time = max(self._time, round(now - self._began, 2))
        return not self.is_over

    def _take_batch(self, side: int | None, senses: Perception, batch: Batch) -> None:
        seen = (enemy.id for enemy in senses.enemies)
        self._ledger.note_living(senses.id, batch.time, senses.position, seen)
        if side is None:
            return
        if senses.flags:
            self._watch_flag(side, senses, batch)
        self._tell_of_guards()
        if self._has_succeeded(senses.position):
            self.sides[side].points = 1
            self.is_over = self.is_decided = True

    def _has_succeeded(self, position: Vector) -> bool:
        """Returns whether a runner there has got out, or an attacker has taken the post."""
        if isinstance(self._scenario, Assault):
            living = (
                at for player, at in self._stock_positions.items() if player not in self._dead
            )
            return self._scenario.is_taken(position, living)
        return self._scenario is not None and self._scenario.is_at_an_exit(self._world, position)

    def _watch_flag(self, side: int, senses: Perception, batch: Batch) -> None:
        """Counts a capture when a carrier loses the flag and lives.

        The team's score shows a capture that fell between two batches. It comes only with every
        fifth batch, so it alone would be too late.
        """
        if senses.has_flag and senses.id not in self._carriers:
            self._carriers.add(senses.id)
            self._record_flag(senses, "flag_taken")
        elif senses.id in self._carriers and not senses.has_flag:
            self._carriers.remove(senses.id)
            self._record_flag(senses, "flag_captured")
            self._ledger.note_capture(side, senses.id)
        for told in batch.messages:
            if type(told) is TeamScore and told.team == senses.team:
                self._ledger.note_team_score(side, told.score, senses.id)
        if self._events:
            self._events.look_for_returns(self._time, senses)
            self._events.take_score(self._time, senses.me.team, self.sides[side].captures)

    def _record_flag(self, senses: Perception, kind: str) -> None:
        if self._events:
            self._events.take_flag_move(self._time, senses, kind)

    def _take_damage(self, side: int, senses: Perception, hit: Damaged) -> None:
        # A fall out of the level deals 1,000, and a few of those would swamp a mean.
        had = max(senses.me.health, 0) + senses.me.armor
        self.sides[side].damage_taken += min(hit.damage, had)
        self._last_blows.pop(senses.id, None)
        is_by_another = hit.damage and hit.is_by_a_weapon and hit.instigator != senses.id
        if self.lineup.stock and is_by_another and not self._scenario:
            self._last_blows[senses.id] = hit
            self.sides[1 - side].damage += hit.damage
            if self._events:
                self._events.take_stock_hit(self._time, senses.id, hit, self._setup.names[1 - side])

    def _take_own_death(self, side: int | None, senses: Perception, died: Died) -> None:
        if senses.id in self._carriers:
            self._carriers.remove(senses.id)
            self._record_flag(senses, "flag_dropped")
        self._take_death(senses.id, senses.position, died.killer, died.damage_type)
        if side is None:
            return
        if self._scenario:
            self.is_over = self.is_decided = self._dead.issuperset(
                p for p, s in self._ledger.side_of.items() if s == side
            )
        # No server reports the blow that kills a stock bot, so theirs are left out too.
        blow = self._last_blows.pop(senses.id, None)
        if blow and blow.damage_type == died.damage_type:
            self.sides[1 - side].damage -= blow.damage

    def _take_death(
        self, victim: str, position: Vector | None, killer: str | None, cause: str | None
    ) -> None:
        self._dead.add(victim)
        self._ledger.note_death(victim, position, killer)
        if self._events:
            self._events.take_kill(self._time, victim, killer, cause)
