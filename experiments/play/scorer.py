"""Counts a match from what a server tells its clients, so that the arena is counted alike.

A control port reports no kills and no damage, so those come from the bots' own messages. Stock
bots get no messages. Their places and scores come from the control port.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial

from msgspec.structs import replace

from defilade.arena.game import Game
from defilade.arena.in_process import Match
from defilade.arena.rules.modes import Mode
from defilade.arena.stock.awareness import LOOK_SECONDS
from defilade.arena.stock.skill import Skill
from defilade.bridge.gamebots.messages import Damaged, Died, Hit, Killed, Message, TeamScore
from defilade.bridge.gamebots.session import Batch, Event
from defilade.bridge.perception.perception import Perception
from defilade.experiments.play.assault import Assault, Fighter, give_one_life
from defilade.experiments.play.event_recorder import EventRecorder
from defilade.experiments.play.extraction import Post
from defilade.experiments.play.ledger import Ledger
from defilade.experiments.play.match_setup import MatchBot, scenario_of, set_up_bots, stock_entries
from defilade.experiments.play.replay_recorder import ReplayRecorder
from defilade.experiments.play.stock_players import (
    BatchReader,
    ControlBatch,
    deaths_between,
    is_in_view,
)
from defilade.experiments.schedule.match_spec import MatchSpec
from defilade.experiments.schedule.results import Result
from defilade.experiments.setup.options import Guards
from defilade.planner.state import Enemy
from defilade.ut2004.game import GAME_SECONDS_PER_REAL_SECOND, Vector


class Scorer:
    """Sets up a match's bots, counts what happens to them, and says when the match is over."""

    def __init__(self, spec: MatchSpec, password: str | None = None) -> None:
        self._spec, self._mode = spec, spec.rules.mode
        self._ledger = Ledger(self._mode)
        self.sides = self._ledger.sides
        self._world = spec.match_map.world
        self._scenario = scenario_of(self._world, spec.rules, spec.seed)
        self._recorder = ReplayRecorder(spec) if spec.records_replay else None
        self.watcher = self._recorder.thoughts if self._recorder else None
        """Records what the match's planners think, for a replay."""
        self.bots = set_up_bots(spec, self.sides, self._scenario, password, self.watcher)
        self.stock = stock_entries(spec)
        self._events = EventRecorder() if spec.rules.events else None
        self._time = 0.0
        """Game seconds since the match began, by the latest batch."""
        self.is_over = False
        self._began: float | None = None
        self._carriers: set[str] = set()
        self._dead: set[str] = set()
        """The players that have died. In a one-sided match nobody has a second life."""
        self._captures_seen = Counter[int]()
        self._stock_ids: dict[str | None, str] = {}
        self._stock_skills: dict[str, Skill] = {}
        self._stock_positions: dict[str, Vector] = {}
        self._control = BatchReader()
        self._last_batch: ControlBatch | None = None
        self._next_look = 0.0
        self._last_blows: dict[str, Damaged] = {}

    def add_stock_bots(self, game: Game, team: int) -> None:
        """Adds a team's stock bots to the arena. On a server, the caller adds them."""
        for index, (order, _) in enumerate(self.stock):
            if order.team != team:
                continue
            if isinstance(assault := self._scenario, Assault):
                position, weapon = assault.defenders[index]
                pawn = game.add_stock_bot(order.name, team, order.skill, position, assault.position)
                give_one_life(game, pawn, weapon)
                self._stock_positions[pawn.id] = position
            else:
                pawn = game.add_stock_bot(order.name, team, order.skill)
            self._stock_ids[order.name] = pawn.id

    def start(self, match: Match | None = None, stock_ids: Sequence[str] = ()) -> None:
        """Begins counting. Call it once all the GameBots bots have joined.

        On a server the caller gives the stock bots' ids, and then gives the control port's messages
        to `take_control`.
        """
        if match and self.stock:
            stock_ids = [self._stock_ids[entry.order.name] for entry in self.stock]
            match.open_control_port(self.take_control)
        if match and isinstance(self._scenario, Assault):
            attackers = (pawn for pawn in match.game.pawns if not pawn.controller)
            for pawn, fighter in zip(attackers, self._scenario.attackers, strict=True):
                give_one_life(match.game, pawn, fighter.weapon)
        for player, (order, side) in zip(stock_ids, self.stock, strict=True):
            self._ledger.side_of[player] = side
            self._stock_skills[player] = Skill.at(order.skill or self._spec.rules.skill)
            if self._events:
                self._events.add_player(
                    player, str(order.name), partial(self._stock_positions.get, player)
                )
        for bot in self.bots:
            senses = bot.pilot.senses
            assert senses is not None
            self._ledger.side_of[senses.id] = bot.side
            bot.pilot.watcher = partial(self._watch, bot, senses)
            if self._events:
                self._events.add_player(
                    senses.id, bot.pilot.entry.name, partial(getattr, senses, "position")
                )
        if self._recorder:
            self._recorder.start([bot.pilot for bot in self.bots], self._ledger.side_of, match)
        self._tell_of_guards()

    def finish(self) -> Result:
        """Tells the bots that the match is over, and returns what was counted."""
        for bot in self.bots:
            bot.pilot.finish()
        sides = self._ledger.close(self._world)
        recording = self._recorder.finish() if self._recorder else b""
        events = self._events.events if self._events else None
        return replace(self._spec.blank_result(), sides=sides, events=events, recording=recording)

    @property
    def length(self) -> float:
        """The most game seconds that the match lasts."""
        if self._scenario:
            return self._scenario.seconds
        return self._spec.rules.minutes * 60 * GAME_SECONDS_PER_REAL_SECOND

    def take_control(self, messages: Iterable[Message]) -> None:
        for batch in self._control.read(messages):
            if self.is_over or not self._keep_time(batch.time):
                return
            if self._last_batch and not self.bots:  # Else the bots are told of each kill.
                for victim, killer in deaths_between(self._last_batch, batch, self._ledger.side_of):
                    self._take_death(victim, self._stock_positions.get(victim), killer, None)
            self._last_batch = batch
            if self._mode is Mode.CTF:
                for team, score in batch.team_scores.items():
                    self._ledger.note_team_score(team ^ self._spec.leg, score)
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
        if scenario is None or self._spec.rules.guards is Guards.UNKNOWN:
            return
        guards = [player for player, side in side_of.items() if side is None]
        posts: list[Fighter | Post] = [
            *(scenario.defenders if isinstance(scenario, Assault) else scenario.posts)
        ]
        for bot in self.bots:
            if bot.side is not None and bot.pilot.senses:
                for guard, post in zip(guards, posts, strict=True):
                    bot.pilot.senses.remind_of(Enemy(post.position, guard, post.weapon))

    def _watch(self, bot: MatchBot, senses: Perception, event: Event) -> None:
        if self.is_over:
            return
        if self._recorder:
            self._recorder.on_event(senses, event)
        if type(event) is Batch:
            self._take_batch(bot.side, senses, event)
            return
        if self._events:
            self._events.take_message(self._time, senses, event)
        if type(event) is Died:
            self._take_own_death(bot.side, senses, event)
        elif type(event) is Killed and event.id in self._stock_skills and bot is self.bots[0]:
            position = self._stock_positions.get(event.id)
            self._take_death(event.id, position, event.killer, event.damage_type)
        elif type(event) is Hit and bot.side is not None and event.id != senses.id:
            self.sides[bot.side].damage += event.damage
        elif type(event) is Damaged and bot.side is not None:
            self._take_damage(bot.side, senses, event)

    def _keep_time(self, now: float) -> bool:
        """Returns whether the match is still on at this time."""
        self._began = now if self._began is None else self._began
        self.is_over = now - self._began >= self.length
        if not self.is_over:
            self._time = max(self._time, round(now - self._began, 2))
        return not self.is_over

    def _take_batch(self, side: int | None, senses: Perception, batch: Batch) -> None:
        if not self._keep_time(batch.time):
            return
        seen = (enemy.id for enemy in senses.enemies)
        self._ledger.note_living(senses.id, batch.time, senses.position, seen)
        if side is None:
            return
        if senses.flags:
            self._watch_flag(side, senses, batch)
        self._tell_of_guards()
        if self._has_succeeded(senses.position):
            self.sides[side].points, self.is_over = 1, True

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
            self._captures_seen[side] += 1
            self._ledger.note_captures(side, self._captures_seen[side])
        for told in batch.messages:
            if type(told) is TeamScore and told.team == senses.team:
                self._ledger.note_team_score(side, told.score)
        if self._events:
            self._events.look_for_returns(self._time, senses)

    def _record_flag(self, senses: Perception, kind: str) -> None:
        if self._events:
            self._events.take_flag_move(self._time, senses, kind)

    def _take_damage(self, side: int, senses: Perception, hit: Damaged) -> None:
        # A fall out of the level deals 1,000, and a few of those would swamp a mean.
        had = max(senses.me.health, 0) + senses.me.armor
        self.sides[side].damage_taken += min(hit.damage, had)
        self._last_blows.pop(senses.id, None)
        is_by_another = hit.damage and hit.is_by_a_weapon and hit.instigator != senses.id
        if self.stock and is_by_another and not self._scenario:
            self._last_blows[senses.id] = hit
            self.sides[1 - side].damage += hit.damage
            if self._events:
                self._events.take_stock_hit(self._time, senses.id, hit, "AB"[1 - side])

    def _take_own_death(self, side: int | None, senses: Perception, died: Died) -> None:
        if senses.id in self._carriers:
            self._carriers.remove(senses.id)
            self._record_flag(senses, "flag_dropped")
        self._take_death(senses.id, senses.position, died.killer, died.damage_type)
        if side is None:
            return
        if self._scenario:
            self.is_over = self._dead.issuperset(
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
