"""Everything that bots need to play on a server, put together."""

import logging
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from numbers import Integral, Real
from types import UnionType
from typing import TYPE_CHECKING, Any

from defilade.base.errors import DefiladeError, wrong_type
from defilade.base.files import checked_path
from defilade.base.limits import check_name
from defilade.bridge.bots.bot import Bot
from defilade.bridge.bots.tally import BotResult
from defilade.bridge.gamebots.commands import AddBot
from defilade.bridge.gamebots.messages import MapChange
from defilade.bridge.network.connection import BOT_PORT, Address, recording
from defilade.bridge.network.control import ControlClient
from defilade.bridge.network.runner import BotConnection, run_bots
from defilade.bridge.pilot import JoinOptions, Pilot
from defilade.bridge.routing.route_source import (
    LocalRoutes,
    RemoteRoutes,
    RouteSource,
    WatchedRemoteRoutes,
)
from defilade.offline_analysis.loading import load_map
from defilade.offline_analysis.provider import MapProvider
from defilade.planner.maps.graph import Graph
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.planner import MapPlanner
from defilade.planner.pricing.weights import PreparedProfile
from defilade.planner.profiles.profile import Profile
from defilade.planner.profiles.profile_file import ProfileSource, load_profile, to_document
from defilade.planner.service.client import Client, PollingClient
from defilade.planner.terms.terms import Term, TermSet

if TYPE_CHECKING:
    from defilade.viewer.recorders.bots_watcher import BotsWatcher

PathLike = str | os.PathLike[str]
MapSource = TacticalMap | PathLike

_QUERY_SECONDS = 0.5


def play(
    *bots: Bot,
    server: str = "127.0.0.1",
    planner: str | None = None,
    planner_key: PathLike | None = None,
    match_key: str | None = None,
    profile: ProfileSource | None = None,
    terms: Sequence[Term] = (),
    maps: MapSource | Iterable[MapSource] = (),
    game_dir: PathLike | None = None,
    control_port: int | None = None,
    password: str | None = None,
    team: int | None = None,
    skill: float = 4.0,
    name: str = "Defilade",
    seed: int = 0,
    draw_routes: bool = False,
    record: PathLike | None = None,
    matches: int | None = None,
    until: Callable[[], bool] | None = None,
    view: int | None = None,
) -> list[BotResult]:
    """Play on a GameBots server, as `defilade bot` does, and return each bot's totals.

    With no `team`, the bots join red and blue in turn. `view` is a port for the browser viewer.
    """
    if not bots or not all(isinstance(bot, Bot) for bot in bots):
        raise DefiladeError("bad_value", "Give one or more bots, as in `play(MyBot())`.")
    _check_skill(skill)
    _check_types(str, "text", server=server, name=name)
    _check_types(str | None, "text", planner=planner, password=password)
    _check_types(Integral, "a whole number", seed=seed)
    _check_types(
        Integral | None, "a whole number", control_port=control_port, team=team, matches=matches
    )
    if match_key is not None:
        check_name(match_key, "`match_key`")
    if until is not None and not callable(until):
        raise wrong_type("`until`", "a function", until)
    if isinstance(maps, str) or not isinstance(maps, Iterable):
        maps = [maps] if maps else []
    if planner and (maps or game_dir):
        raise DefiladeError(
            "bad_value", "With --planner, give the maps to `defilade serve` instead."
        )
    if planner and terms:
        raise DefiladeError("bad_value", "With `planner`, give the terms to `defilade serve`.")
    if len(set(map(id, bots))) < len(bots):
        raise DefiladeError("bad_value", "One bot is given twice. Make one for each player.")
    if planner_key and not planner:
        raise DefiladeError("bad_value", "--planner-key needs --planner.")
    folder = checked_path(game_dir, "`game_dir`") if game_dir else None
    if folder and not folder.is_dir():
        raise DefiladeError("unreadable_file", f"The game folder {game_dir} is not there.")
    record_path = checked_path(record, "`record`") if record else None
    address = Address.parse(server, BOT_PORT)
    match_key = address.match_key() if match_key is None else match_key
    weights = _usable_profile(profile, terms, is_served=bool(planner))
    control = address.control(control_port)
    worlds = [source if isinstance(source, TacticalMap) else load_map(source) for source in maps]
    provider = MapProvider(control, password, folder, worlds)
    with ExitStack() as stack:
        stack.callback(provider.close)
        watcher = None if view is None else stack.enter_context(_watching(view, address))

        @cache
        def planner_on(world: TacticalMap) -> MapPlanner:
            made = MapPlanner(world, terms=terms, watcher=watcher)
            made.warm_up(wait=False)
            return made

        def planner_if_ready(level: str) -> MapPlanner | None:
            return planner_on(world) if (world := provider.find(level)) else None

        transcript = stack.enter_context(recording(record_path)) if record_path else None
        connections = []
        shared: dict[int, dict[Any, Any]] = {0: {}, 1: {}} if team is None else {team: {}}
        for index, bot in enumerate(bots):
            side = index % 2 if team is None else team
            entry = JoinOptions(
                f"{name}-{index + 1}", side, skill, seed + index, password, draw_routes
            )
            number = index // 2 if team is None else index
            entry = entry._replace(number=number, shared=shared[side])
            routes: RouteSource = LocalRoutes(planner_if_ready, weights)
            on_level: Callable[[Graph], None] | None = provider.want
            if planner:
                polling = stack.enter_context(PollingClient(planner, key=planner_key))
                waiting = stack.enter_context(Client(planner, _QUERY_SECONDS, planner_key))
                service = (polling, waiting, weights, match_key)
                routes, on_level = RemoteRoutes(*service), None
                if watcher:
                    routes = WatchedRemoteRoutes(watcher, *service)
                    on_level = routes.on_level
            pilot = Pilot(bot, entry, routes, on_level)
            connections.append(BotConnection(pilot, None if index else transcript))
        if watcher:
            watcher.watch([connection.pilot for connection in connections])

        def is_done() -> bool:
            return bool(
                (until and until()) or (matches and min(s.matches for s in connections) >= matches)
            )

        with suppress(KeyboardInterrupt):  # Ctrl-C is the usual way to stop playing.
            run_bots(address, connections, is_done)
        for connection in connections:
            connection.pilot.finish()
    return [connection.pilot.result for connection in connections]


def keep_stock_bots(
    control: Address, password: str | None, count: int, team: int | None, skill: float
) -> None:
    """Keeps stock bots on a server until Ctrl-C, or until its level changes."""
    _check_skill(skill)
    orders = [AddBot(None, skill, index % 2 if team is None else team) for index in range(count)]
    with (
        ControlClient(control, password) as server,
        server.stock_bots(orders),
        suppress(KeyboardInterrupt),
    ):
        logging.getLogger("defilade").info("Stock bots added: %d. Ctrl-C removes them.", count)
        while not any(isinstance(message, MapChange) for message in server.poll()):
            time.sleep(0.2)


def _check_skill(skill: object) -> None:
    if not (isinstance(skill, Real) and 0 < float(skill) <= 7):
        raise wrong_type("`skill`", "above 0 and at most 7", skill)


@contextmanager
def _watching(port: int, server: Address) -> Iterator["BotsWatcher"]:
    from defilade.viewer.recorders.bots_watcher import BotsWatcher
    from defilade.viewer.server import checked_port, serving
    from defilade.viewer.streams import LiveStream

    with serving(stream := LiveStream(), checked_port(port)):
        yield BotsWatcher(stream, str(server))


def _usable_profile(
    source: ProfileSource | None, terms: Sequence[Term], *, is_served: bool
) -> Profile | None:
    """Returns the checked profile. A service's terms are not known here, so they go unchecked."""
    profile, term_set = None if source is None else load_profile(source), TermSet(terms)
    if profile and is_served:
        to_document(profile)
    elif profile:
        PreparedProfile(profile, term_set)
    return profile


def _check_types(kind: type | UnionType, expected: str, **arguments: object) -> None:
    for name, value in arguments.items():
        if not isinstance(value, kind):
            raise wrong_type(f"`{name}`", expected, value)
