"""Plays matches on a GameBots server, one after another. It has no seeds, and we end each."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from defilade.arena.rules.modes import Mode
from defilade.base.errors import DefiladeError, unknown
from defilade.bridge.gamebots import commands, messages
from defilade.bridge.gamebots.session import Event, Phase
from defilade.bridge.network.connection import Address
from defilade.bridge.network.control import ControlClient
from defilade.bridge.network.runner import BotConnection, run_bots
from defilade.experiments.play.crashes import crashed, is_from_a_bot
from defilade.experiments.play.match_setup import result_of, scorer_of, with_recording
from defilade.experiments.play.scorer import Scorer
from defilade.experiments.play.watchdog import run_watched
from defilade.experiments.schedule.match_spec import MatchSpec, Rules
from defilade.experiments.schedule.results import Result
from defilade.experiments.user_code.own_imports import check_for_namesakes
from defilade.planner.maps.comparison import check_same_level

_NO_LIMIT = 9999
_JOIN_SECONDS, _MAP_LOAD_SECONDS = 60.0, 120.0
_RETRY_SECONDS = 0.5


@dataclass
class ServerRunner:
    address: Address
    control: Address
    password: str | None
    confirm: Callable[[str], None]
    """Is told of a change that the server will save, and raises to prevent it."""

    def __post_init__(self) -> None:
        self._confirmed: set[str] = set()

    def __call__(self, specs: Iterable[MatchSpec]) -> Generator[Result, None, None]:
        for spec in specs:
            self._check_and_ask(spec)
            self._load_level(spec)
            with ControlClient(self.control, self.password) as server:
                check_same_level(spec.match_map.world.graph, server.graph(), "the server's level")
                self._lift_limits(server, spec)
                with _at_speed(server, spec.rules.game_speed):
                    result = self._play(spec, server)
            check_for_namesakes([side.bot for side in spec.contenders], spec.rules.plugin)
            yield result

    def _check_and_ask(self, spec: MatchSpec) -> None:
        """Refuses a server that cannot play the match, and asks before anything is changed."""
        rules, mode = spec.rules, spec.rules.mode
        with ControlClient(self.control, self.password) as server:
            if server.info.gametype != mode.gametype:
                message = f"The mode {mode} needs a server of {mode.gametype}"
                raise DefiladeError("wrong_game", f"{message}, not {server.info.gametype}.")
            server.check_empty()
            self._ask(server.info, rules)

    def _load_level(self, spec: MatchSpec) -> None:
        name = spec.match_map.name
        with ControlClient(self.control, self.password) as server:
            if server.info.level.lower() == name.lower():
                return
            offered = {level.lower(): level for level in server.maps()}
            if name.lower() not in offered:
                raise unknown("server map", name, offered.values())
            server.send([commands.ChangeMap(offered[name.lower()])])
            with suppress(DefiladeError):
                server.sync()
        deadline = time.monotonic() + _MAP_LOAD_SECONDS
        while time.monotonic() < deadline:
            time.sleep(_RETRY_SECONDS)
            with suppress(DefiladeError), ControlClient(self.control, self.password) as server:
                if server.info.level.lower() == name.lower():
                    return
        raise DefiladeError("server_lost", f"The server did not come back with {name}.")

    def _lift_limits(self, server: ControlClient, spec: MatchSpec) -> None:
        """Raises the server's score and time limits, since it closes its ports on reaching one."""
        self._ask(server.info, spec.rules)  # Another level may have other limits.
        if any(limits := _limits_in_the_way(server.info, spec.rules.mode)):
            server.send([commands.ConfigureGame(None, *(_NO_LIMIT if n else None for n in limits))])

    def _ask(self, info: messages.GameInfo, rules: Rules) -> None:
        """Asks once for each thing that makes the server save its settings."""
        goal, minutes = _limits_in_the_way(info, rules.mode)
        changes = {
            "restart": "restart its game before each one",
            "goal": goal and f"raise its GoalScore from {goal} to {_NO_LIMIT}",
            "time": minutes and f"raise its TimeLimit to {_NO_LIMIT} minutes",
            "speed": rules.game_speed != 1
            and f"set its game speed to {rules.game_speed:g}, and to 1 afterwards",
        }
        new = {
            key: str(text) for key, text in changes.items() if text and key not in self._confirmed
        }
        if new:
            saving = "Each time, the server saves all its present settings in its ini file."
            self.confirm(
                f"On {self.address}, these matches {', and '.join(new.values())}. {saving}"
            )
            self._confirmed.update(new)

    def _play(self, spec: MatchSpec, server: ControlClient) -> Result:
        connections: list[BotConnection] = []
        stock_bots, scorers = ExitStack(), list[Scorer]()

        def play() -> Result:
            scorers.append(scorer := scorer_of(spec, self.password))
            connections.extend(
                BotConnection(pilot, rejoins=False) for pilot in scorer.lineup.pilots
            )
            orders = (entrant.order for entrant in scorer.lineup.stock)
            stock_ids = stock_bots.enter_context(server.stock_bots(orders))
            stages = self._stages(spec, scorer, connections, server, stock_ids)
            run_bots(self.address, connections, lambda: next(stages, True))
            return result_of(spec, scorer)

        try:
            return run_watched(play, spec.rules.think_seconds)
        except (Exception, SystemExit) as error:
            if isinstance(error, DefiladeError) and not is_from_a_bot(error):
                raise  # The server's fault or the user's, and no result of this match.
            return with_recording(crashed(spec, error), scorers)
        finally:
            for each in connections:
                if connection := each.connection:  # A hung bot leaves every connection open.
                    connection.close()
            stock_bots.close()

    def _stages(
        self,
        spec: MatchSpec,
        scorer: Scorer,
        connections: list[BotConnection],
        server: ControlClient,
        stock_ids: list[str],
    ) -> Iterator[bool]:
        """Runs between the bots' turns, and ends when the match does."""
        is_extraction = spec.rules.mode is Mode.EXTRACTION
        if is_extraction:  # Before they join, since a restart would move them from their places.
            server.restart()
        for each in connections:
            each.is_held = True
        for each in connections:
            each.is_held, deadline = False, time.monotonic() + _JOIN_SECONDS
            while each.pilot.session.phase is not Phase.PLAYING:
                if time.monotonic() > deadline:
                    raise DefiladeError("timeout", f"{each.pilot.entry.name} could not join.")
                yield False
        if not is_extraction:
            server.restart()
            yield from _read_past_restart(connections)
        # A bot that joined late, or was dead, has not heard of the restart.
        for each in connections:
            assert each.pilot.senses is not None
            each.pilot.senses.note_restart()
        scorer.start(stock_ids)
        server.send([commands.StartPlayers(True, True)] if stock_ids else [])
        while not scorer.is_over:
            scorer.take_control(server.poll() if stock_ids else ())
            yield False


def _limits_in_the_way(info: messages.GameInfo, mode: Mode) -> tuple[int, float]:
    """Returns the server's goal score and its minutes, with 0 for a limit that is out of reach."""
    goal = info.frag_limit or info.goal_team_score or 0
    minutes = (info.time_limit or 0) / (1 if mode is Mode.DUEL else 60)
    return goal if 0 < goal < _NO_LIMIT else 0, minutes if 0 < minutes < _NO_LIMIT / 2 else 0


@contextmanager
def _at_speed(server: ControlClient, speed: float) -> Iterator[None]:
    server.send([commands.SetGameSpeed(speed)] if speed != 1 else [])
    try:
        yield
    finally:
        with suppress(DefiladeError):
            server.send([commands.SetGameSpeed(1.0)] if speed != 1 else [])
            server.sync()


def _read_past_restart(connections: list[BotConnection]) -> Iterator[bool]:
    """Ends once every bot has been told of the restart's deaths, which must not count.

    `GAMERESTART` may not reach a bot that is dead. But the server has told of the deaths by now,
    and answers in order, so they come before the answer to a ping.
    """
    # A bot pings a silent server by itself, so the first answer may be from before the restart.
    yield from _ping_all(connections)
    yield from _ping_all(connections)


def _ping_all(connections: list[BotConnection]) -> Iterator[bool]:
    waiting = set(connections)
    deadline = time.monotonic() + _JOIN_SECONDS

    def watch(each: BotConnection, event: Event) -> None:
        if isinstance(event, messages.Pong):
            waiting.discard(each)

    for each in connections:
        assert each.connection is not None
        each.pilot.watcher = partial(watch, each)
        each.connection.send([commands.Ping()])
    while waiting:
        if time.monotonic() > deadline:
            raise DefiladeError("timeout", "The server did not answer its bots after a restart.")
        yield False
