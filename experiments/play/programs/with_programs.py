"""Plays one match in the arena, with outside programs on one side or both."""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from typing import NamedTuple

from defilade.arena.game import TICK_SECONDS, Game
from defilade.arena.network.lock_step import HOST, Entrance, GuestSockets
from defilade.experiments.play.match_setup import result_of
from defilade.experiments.play.programs.program import Program
from defilade.experiments.play.programs.side_service import Service, side_service
from defilade.experiments.play.scorer import Scorer
from defilade.experiments.schedule.match_spec import MatchSpec
from defilade.experiments.schedule.results import A, B, Result
from defilade.experiments.user_code.bot_command import BotCommand
from defilade.ut2004.game import GAME_SECONDS_PER_REAL_SECOND

_REAL_TICK = TICK_SECONDS / GAME_SECONDS_PER_REAL_SECOND
_STARTING_TURNS = 3
"""The time that a program has to join, in multiples of `think_seconds`."""
_WAKING_SECONDS, _SETTLING_SECONDS = 5.0, 0.5
_MOST_INERT_BATCHES = 120  # Half a minute of the game.
_MOST_DEAD_TICKS = round(30 / TICK_SECONDS)
_DYING_SECONDS = 2.0


class _Player(NamedTuple):
    program: Program
    entrance: Entrance
    service: Service
    side: int


def play_with_programs(spec: MatchSpec, scorer: Scorer, started: list[Program]) -> Result:
    """Adds each program to `started`, so that the caller has its output however the match ends."""
    with ExitStack() as stack:
        return _MatchOfPrograms(spec, scorer, stack, started).play()


class _MatchOfPrograms:
    def __init__(
        self, spec: MatchSpec, scorer: Scorer, stack: ExitStack, started: list[Program]
    ) -> None:
        self._spec, self._rules, self._started = spec, spec.rules, started
        self._scorer = scorer
        self._game = Game(spec.match_map.world, spec.rules.mode, spec.seed)
        self._sockets = stack.enter_context(GuestSockets(self._game))
        self._players: list[_Player] = []
        for side in (A, B):
            if command := spec.contenders[side].bot.command:
                self._players += self._start(side, command, stack)
        self._tick_began = time.perf_counter()

    def play(self) -> Result:
        self._await_players()
        for player in self._players:  # A slow start may be the machine's fault, and loses no match.
            player.program.side = player.side
        shadows = [guest.shadow for player in self._players for guest in player.entrance.guests]
        lineup = self._scorer.lineup
        match, pawns = lineup.enter(self._game, shadows)
        # The bots that joined first have had the level to themselves. Red respawns first.
        self._game.pawns.sort(key=lambda pawn: pawn.team if lineup.stock else 0)
        self._game.restart()
        self._sockets.send()
        match.deliver()
        self._scorer.start([pawns[entrant.name].id for entrant in lineup.stock], match)
        for _ in range(round(self._scorer.length / TICK_SECONDS)):
            self._tick_began = time.perf_counter()
            match.tick()
            self._sockets.after_tick()
            if self._rules.lock_step:
                self._sockets.await_answers(self._check_players)
            else:
                self._sockets.serve_until(self._tick_began + _REAL_TICK / self._rules.game_speed)
            self._check_players()
            if self._scorer.is_over:
                break
        return result_of(self._spec, self._scorer)

    def _start(self, side: int, command: BotCommand, stack: ExitStack) -> Iterator[_Player]:
        totals, recorder = self._scorer.sides[side], self._scorer.recorder
        watcher = recorder.thoughts if recorder else None
        service = stack.enter_context(side_service(self._spec, side, totals, watcher))
        team = [
            entrant.pilot
            for entrant in self._scorer.lineup.entrants
            if entrant.pilot and entrant.side == side
        ]
        for shadows in [team] if command.starts_a_team else [[shadow] for shadow in team]:
            entrance, entry = self._sockets.open_entrance(shadows), shadows[0].entry
            facts = {
                "host": HOST,
                "port": entrance.port,
                "control_port": self._sockets.control_port,
                "team": entry.team,
                "name": "AB"[side] if command.starts_a_team else entry.name,
                "seed": entry.seed % 2**31,  # So that it fits Java's int.
                "skill": f"{entry.skill:g}",
                "count": len(shadows),
                "map": self._spec.match_map.name,
                "profile": service.profile,
                "planner": service.endpoint,
            }
            program = Program(command, facts, in_lock_step=self._rules.lock_step)
            self._started.append(program)
            yield _Player(stack.enter_context(program), entrance, service, side)

    def _await_players(self) -> None:
        """Runs the game at its own pace until every bot has joined, and has begun to act."""
        limit = _STARTING_TURNS * self._rules.think_seconds
        deadline = time.perf_counter() + limit
        while late := [player for player in self._players if not player.entrance.is_full]:
            if time.perf_counter() > deadline:
                fault = f"did not join within {limit:g} s"
                if not all(guest.has_joined for guest in late[0].entrance.guests):
                    fault += ". It connected, and sent no INIT line that ends with CR LF"
                raise late[0].program.end_with(fault)
            self._idle()
        guests = [guest for player in self._players for guest in player.entrance.guests]
        deadline = time.perf_counter() + _WAKING_SECONDS
        while time.perf_counter() < deadline and not all(g.answered_batches for g in guests):
            self._idle()
        for _ in range(round(_SETTLING_SECONDS / _REAL_TICK)):
            self._idle()

    def _idle(self) -> None:
        self._tick_began = time.perf_counter()
        if self._game.pawns:
            self._game.tick()
        self._sockets.after_tick()
        self._sockets.serve_until(self._tick_began + _REAL_TICK)
        self._check_players()

    def _check_players(self) -> None:
        """Raises if a program has ended, left or hung, or is playing without the planner."""
        waited, limit = time.perf_counter() - self._tick_began, self._rules.think_seconds
        for program, entrance, service, _ in self._players:
            if program.has_ended:
                raise program.end_with("ended before its match did", _DYING_SECONDS)
            if service.refusals:  # It would go on by its own routes, and be scored for ours.
                raise program.end_with(f"was refused by the planner: {service.refusals[0]}")
            if entrance.is_overrun:
                advice = "A command that starts a whole team must have {count} in it"
                raise program.end_with(f"started more bots than its side has players. {advice}")
            for guest in entrance.guests:
                if guest.is_closed and guest.has_ever_joined:
                    raise program.end_with("left its match", _DYING_SECONDS)
                if guest.is_thinking and guest.ends_turns and waited > limit:
                    raise program.end_with(f"did not end its turn within {limit:g} s")
                if guest.inert_batches > _MOST_INERT_BATCHES:
                    raise program.end_with("spawned, and sent no command for 30 s of the game")
                if guest.dead_ticks > _MOST_DEAD_TICKS:
                    raise program.end_with("did not spawn for 30 s of the game")
