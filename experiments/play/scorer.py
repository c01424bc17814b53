"""Counts a match from what its bots are told, since a real control port reports no kills."""

from collections import Counter
from functools import partial

import numpy as np
from msgspec.structs import replace
from scipy.spatial import KDTree

from defilade.arena.in_process import Match
from defilade.arena.rules.modes import Mode
from defilade.bridge.gamebots.messages import Damaged, Died, Hit, TeamScore
from defilade.bridge.gamebots.session import Batch, Event
from defilade.bridge.perception.perception import Perception
from defilade.experiments.play.event_recorder import EventRecorder
from defilade.experiments.play.extraction import draw_scenario
from defilade.experiments.play.match_setup import MatchBot, set_up_bots
from defilade.experiments.play.replay_recorder import ReplayRecorder
from defilade.experiments.schedule.match_spec import MatchSpec
from defilade.experiments.schedule.results import Result, Side
from defilade.experiments.setup.options import Guards
from defilade.planner.state import Enemy
from defilade.ut2004.game import GAME_SECONDS_PER_REAL_SECOND, Vector

_LONGEST_BATCH = 0.5
_SEEN_SECONDS = 0.3  # A little over the time between an enemy's batches.


class Scorer:
    """Sets up a match's bots, counts what happens to them, and says when the match is over."""

    def __init__(self, spec: MatchSpec, password: str | None = None) -> None:
        self._spec, self._mode = spec, spec.rules.mode
        self.sides = (Side(), Side())
        self._world = spec.match_map.world
        is_extraction = self._mode is Mode.EXTRACTION
        self._scenario = draw_scenario(self._world, spec.seed) if is_extraction else None
        self._recorder = ReplayRecorder(spec) if spec.records_replay else None
        self.watcher = self._recorder.thoughts if self._recorder else None
        """Records what the match's planners think, for a replay."""
        self.bots = set_up_bots(spec, self.sides, self._scenario, password, self.watcher)
        self._events = EventRecorder() if spec.rules.events else None
        self._time = 0.0
        """Game seconds since the match began, by the latest batch that any bot has had."""
        self.is_over = False
        self._began: float | None = None
        self._side_of: dict[str, int | None] = {}
        self._batch_at: dict[str, float] = {}
        self._seen_at: dict[str, float] = {}
        self._carriers: set[str] = set()
        self._captures_seen = Counter[int | None]()
        self._first_scores: dict[int, int] = {}
        self._positions: tuple[list[Vector], list[Vector]] = ([], [])
        self._graves: tuple[list[Vector], list[Vector]] = ([], [])

    def start(self, match: Match | None = None) -> None:
        """Begins counting. Call it once all bots have joined. On a server there is no `match`."""
        if self._recorder:
            self._recorder.start(self.bots, match)
        for bot in self.bots:
            senses = bot.pilot.senses
            assert senses is not None
            self._side_of[senses.id] = bot.side
            bot.pilot.watcher = partial(self._watch, bot, senses)
            if self._events:
                self._events.add_seat(bot.pilot.entry.name, senses)
        self._tell_runner_of_guards()

    def finish(self) -> Result:
        """Tells the bots that the match is over, and returns what was counted."""
        for bot in self.bots:
            bot.pilot.finish()
        spots = self._world.positions
        nearest = KDTree(spots)
        for side, positions, death_spots in zip(
            self.sides, self._positions, self._graves, strict=True
        ):
            visited, died_at = (
                nearest.query(np.reshape(p, (-1, 3)))[1] for p in (positions, death_spots)
            )
            side.visits = np.bincount(visited, minlength=len(spots)).tolist()
            side.died_at = died_at.tolist()
            side.seconds = round(side.seconds, 2)
            side.seconds_in_view = round(side.seconds_in_view, 2)
        recording = self._recorder.finish() if self._recorder else b""
        events = self._events.events if self._events else None
        blank = self._spec.blank_result()
        return replace(blank, sides=self.sides, events=events, recording=recording)

    def _tell_runner_of_guards(self) -> None:
        """Keeps the runner's planner aware of where each guard was last known to be."""
        if self._scenario and self._spec.rules.guards is Guards.KNOWN:
            *guards, runner = (bot.pilot.senses for bot in self.bots)
            for guard, post in zip(guards, self._scenario.posts, strict=True):
                assert runner is not None
                assert guard is not None
                runner.remind_of(Enemy(post.position, guard.id, post.weapon))

    @property
    def length(self) -> float:
        """The most game seconds that the match lasts."""
        if self._scenario:
            return self._scenario.seconds
        return self._spec.rules.minutes * 60 * GAME_SECONDS_PER_REAL_SECOND

    def _watch(self, bot: MatchBot, senses: Perception, event: Event) -> None:
        if self.is_over:
            return
        if self._recorder:
            self._recorder.on_event(senses, event)
        if type(event) is Batch:
            self._take_batch(bot, senses)
            self._take_team_scores(bot.side, senses, event)
            return
        if self._events:
            self._events.take_message(self._time, senses, event)
        if type(event) is Died:
            self._take_death(bot.side, senses, event.killer)
        elif type(event) is Hit and bot.side is not None and event.id != senses.id:
            self.sides[bot.side].damage += event.damage
        elif type(event) is Damaged and bot.side is not None:
            # A fall out of the level deals 1,000, and a few of those would swamp a mean.
            had = max(senses.me.health, 0) + senses.me.armor
            self.sides[bot.side].damage_taken += min(event.damage, had)

    def _take_batch(self, bot: MatchBot, senses: Perception) -> None:
        now = senses.time
        self._began = now if self._began is None else self._began
        if now - self._began >= self.length:
            self.is_over = True
            return
        self._time = max(self._time, round(now - self._began, 2))
        for enemy in senses.enemies:
            self._seen_at[enemy.id] = now
        if bot.side is None:
            return
        side, last = self.sides[bot.side], self._batch_at.get(senses.id)
        seconds = 0.0 if last is None else min(now - last, _LONGEST_BATCH)
        self._batch_at[senses.id] = now
        side.lives += last is None
        side.seconds += seconds
        side.seconds_in_view += seconds * (now - self._seen_at.get(senses.id, -1e9) < _SEEN_SECONDS)
        self._positions[bot.side].append(senses.position)
        if senses.flags:
            self._watch_flag(side, senses)
        self._tell_runner_of_guards()
        if self._scenario and self._scenario.is_at_an_exit(self._world, senses.position):
            side.points, self.is_over = 1, True

    def _watch_flag(self, side: Side, senses: Perception) -> None:
        """Counts a capture when a carrier loses the flag and lives."""
        if senses.has_flag and senses.id not in self._carriers:
            self._carriers.add(senses.id)
            self._record_flag(senses, "flag_taken")
        elif senses.id in self._carriers and not senses.has_flag:
            self._carriers.remove(senses.id)
            self._record_flag(senses, "flag_captured")
            self._captures_seen[senses.team] += 1
            side.captures = side.points = max(side.captures, self._captures_seen[senses.team])
        if self._events:
            self._events.look_for_returns(self._time, senses)

    def _take_team_scores(self, side: int | None, senses: Perception, batch: Batch) -> None:
        """Counts a capture that no batch showed, as when a dropped flag lay beside the base.

        The server reports the scores only every fifth batch, so they alone would come too late.
        """
        if self._mode is not Mode.CTF or side is None:
            return
        for told in batch.messages:
            if type(told) is TeamScore and told.team == senses.team:
                scored = told.score - self._first_scores.setdefault(told.team, told.score)
                totals = self.sides[side]
                totals.captures = totals.points = max(totals.captures, scored)

    def _record_flag(self, senses: Perception, kind: str) -> None:
        if self._events:
            self._events.take_flag_move(self._time, senses, kind)

    def _take_death(self, victim: int | None, senses: Perception, killer_id: str | None) -> None:
        if senses.id in self._carriers:
            self._carriers.remove(senses.id)
            self._record_flag(senses, "flag_dropped")
        self._batch_at.pop(senses.id, None)
        killer = self._side_of.get(killer_id or "")
        counts = self._mode in (Mode.DUEL, Mode.TEAM)
        if killer is not None and killer != victim:
            self.sides[killer].frags += 1
            self.sides[killer].points += counts
        if victim is not None:
            self.sides[victim].deaths += 1
            is_suicide = killer_id in (None, senses.id)
            self.sides[victim].suicides += is_suicide
            self.sides[victim].points -= counts and is_suicide
            self._graves[victim].append(senses.position)
            self.is_over = self._scenario is not None
