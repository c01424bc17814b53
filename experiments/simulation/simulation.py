"""A game that its caller steps, and whose true state it may read."""

import os
import time
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any, Self

from defilade.arena.game import TICK_SECONDS
from defilade.base.errors import DefiladeError, unknown
from defilade.base.files import checked_path
from defilade.base.limits import check_amount
from defilade.bridge.bots.bot import Bot
from defilade.bridge.perception.flags import Flag
from defilade.experiments.play.replay_recorder import ReplayRecorder
from defilade.experiments.play.scorer import Scorer
from defilade.experiments.schedule.match_spec import MapSource
from defilade.experiments.simulation.arguments import checked_setup, mode_of
from defilade.experiments.simulation.lineup import THINK_SECONDS, Entrant, Lineup, RefusedError
from defilade.experiments.simulation.scene import PickupPlan
from defilade.experiments.simulation.stepping import SteppedGame
from defilade.experiments.simulation.true_state import (
    GameEvent,
    PlayerState,
    event_of,
    flag_states,
    player_state,
)
from defilade.planner.maps.graph import Pickup
from defilade.planner.profiles.profile_file import ProfileSource
from defilade.planner.terms.terms import Term
from defilade.ut2004.game import GAME_SECONDS_PER_REAL_SECOND
from defilade.viewer.events import MatchBegun
from defilade.viewer.pages import write_replay
from defilade.viewer.recorders.game_recorder import GAMES
from defilade.viewer.streams import LiveStream

_USUAL_MINUTES = 5.0


class Simulation:
    """One game in the simulated arena. docs/simulation.md describes the arguments.

    Each of `red` and `blue` is a `Bot`, its class, "stock", "reference", "FILE.py", or any of those
    in a `Participant`, which gives it a place, health or weapons to begin with.
    """

    def __init__(
        self,
        map: MapSource,
        red: Sequence[Any] = (),
        blue: Sequence[Any] = (),
        *,
        mode: str = "team",
        seed: int = 0,
        minutes: float | None = None,
        goal_score: int = 0,
        skill: float = 4.0,
        profile: ProfileSource = "balanced",
        terms: Sequence[Term] = (),
        pickups: PickupPlan | None = None,
        guards: str = "known",
        defenders_skill: float | None = None,
        leg: int = 0,
        replay: bool = False,
        view: int | None = None,
        speed: float = 1.0,
    ) -> None:
        check_amount("goal_score", goal_score)
        check_amount("speed", speed)
        if mode_of(mode).is_one_sided and (minutes is not None or goal_score):
            message = f"The mode {mode} ends by itself, and takes no `minutes` or `goal_score`."
            raise DefiladeError("bad_value", message)
        minutes = _USUAL_MINUTES if minutes is None else minutes
        rules = {"minutes": minutes, "skill": skill, "terms": terms, "guards": guards}
        setup = checked_setup(map, mode, seed, (red, blue), profile, leg, defenders_skill, **rules)
        self.world = setup.world
        self._exits, self._speed, self._has_replay = ExitStack(), speed, bool(replay)
        self._has_finished = False
        self._events: list[GameEvent] = []
        live, recorder = None if view is None else LiveStream(), None
        if replay or live:
            heading = MatchBegun(GAMES[setup.mode], "arena", setup.names, red_side=setup.red_side)
            heading.is_one_sided = setup.mode.is_one_sided
            recorder = ReplayRecorder(self.world, heading, live, keeps_replay=self._has_replay)
        lineup = Lineup(setup, watcher=recorder.thoughts if recorder else None)
        self.stepped = SteppedGame(Scorer(lineup, recorder), pickups, goal_score)
        """For Defilade's own environments."""
        self._game, self._entrants = self.stepped.game, lineup.entrants
        self._game.combat_log.is_kept = True
        self.stepped.match.spectator = self._after_tick
        self.url = None if live is None else self._serve(live, view)
        """The address of the live view."""
        self._next_tick_at = time.perf_counter()

    def step(self, seconds: float = THINK_SECONDS) -> list[GameEvent]:
        """Plays on, by default until each bot has thought once. Returns what happened meanwhile."""
        check_amount("seconds", seconds)
        return self._play(max(round(seconds / TICK_SECONDS), 1) if seconds else 0)

    def run(self) -> list[GameEvent]:
        """Plays until the game is over. Returns what happened meanwhile."""
        return self._play(float("inf"))

    @property
    def time(self) -> float:
        return round(self._game.time, 2)

    @property
    def is_over(self) -> bool:
        return self._has_finished

    @property
    def score(self) -> tuple[int, int]:
        """Red's points and blue's."""
        return self.stepped.score

    @property
    def players(self) -> list[PlayerState]:
        """Every player: red's in their order, and then blue's."""
        entrants = sorted(self._entrants, key=lambda entrant: (entrant.team, entrant.number))
        return [self._state_of(entrant) for entrant in entrants]

    def player(self, who: str | Bot) -> PlayerState:
        """Returns the player with that name, id or bot."""
        for entrant in self._entrants:
            names = (entrant.name, self.stepped.pawns[entrant.name].id)
            if (isinstance(who, str) and who in names) or (
                entrant.pilot and entrant.pilot.bot is who
            ):
                return self._state_of(entrant)
        raise unknown("player", str(who), self.stepped.pawns)

    @property
    def flags(self) -> dict[int, Flag]:
        """Each team's flag, with red as 0. It is empty unless this is a flag game."""
        return flag_states(self._game)

    @property
    def pickups(self) -> list[Pickup]:
        """The level's pickups that are there now."""
        game, graph = self._game, self.world.graph
        there = {pickup.id for pickup in game.pickups.placed if pickup.back_at <= game.time}
        return [pickup for pickup in graph.pickups if graph.full_id(pickup.name) in there]

    def save_replay(self, path: str | os.PathLike[str]) -> None:
        """Writes the game so far as a page that needs nothing else."""
        if not (self._has_replay and (recorder := self.stepped.scorer.recorder)):
            raise DefiladeError("bad_value", "Give `replay=True` to have the game recorded.")
        if not self._has_finished:
            recorder.add_frame()
        write_replay(self.world, recorder.packed(), checked_path(path, "`path`"))

    def close(self) -> None:
        """Ends the game, and its live view."""
        self._finish()
        self._exits.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _play(self, ticks: float) -> list[GameEvent]:
        stepped = self.stepped
        if not self._has_finished:
            try:
                stepped.play(ticks)
            except RefusedError as error:
                raise (error.__cause__ or error) from None
            if stepped.is_out_of_time or stepped.is_decided:
                self._finish()
        events, self._events = self._events, []
        return events

    def _finish(self) -> None:
        if not self._has_finished:
            self._has_finished = True
            self.stepped.scorer.finish()

    def _after_tick(self) -> None:
        if entries := self._game.combat_log.entries:
            self._events += filter(None, (event_of(entry, self.time) for entry in entries))
        if recorder := self.stepped.scorer.recorder:
            recorder.after_tick()
        entries.clear()
        if self.url and self._speed:
            now = time.perf_counter()
            self._next_tick_at += TICK_SECONDS / GAME_SECONDS_PER_REAL_SECOND / self._speed
            self._next_tick_at = max(self._next_tick_at, now)
            time.sleep(self._next_tick_at - now)

    def _serve(self, live: LiveStream, port: object) -> str:
        from defilade.viewer.server import checked_port, serving  # aiohttp is slow to import.

        return self._exits.enter_context(serving(live, checked_port(port)))

    def _state_of(self, entrant: Entrant) -> PlayerState:
        return player_state(self._game, self.stepped.pawns[entrant.name], entrant.team)
