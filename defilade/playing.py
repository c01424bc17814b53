"""Everything that bots need to play on a server, put together."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from numbers import Integral, Real
from types import UnionType

from bridge.bot import Bot
from bridge.connection import BOT_PORT, Address, recording
from bridge.pilot import Entry, Pilot
from bridge.route_source import RemoteRoutes
from bridge.runner import Seat, run_seats
from defilade.commands.background import running
from offline_analysis.loading import load_map
from offline_analysis.provider import MapProvider
from planner import limits
from planner.costs.profile_file import ProfileSource, load_profile
from planner.errors import DefiladeError, wrong_type
from planner.files import checked_path
from planner.maps.tactical_map import TacticalMap
from planner.service.client import PollingClient
from planner.service.handler import Handler
from planner.service.server import Server

PathLike = str | os.PathLike[str]
MapSource = TacticalMap | PathLike


def play(
    *bots: Bot,
    server: str = "127.0.0.1",
    planner: str | None = None,
    planner_key: PathLike | None = None,
    match_key: str | None = None,
    profile: ProfileSource | None = None,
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
) -> None:
    """Play on a GameBots server, as `defilade bot` does. With no `team`, the bots take turns."""
    if not bots or not all(isinstance(bot, Bot) for bot in bots):
        raise DefiladeError("bad_value", "Give one or more bots, as in `play(MyBot())`.")
    if not (isinstance(skill, Real) and 0 < skill <= 7):
        raise wrong_type("`skill`", "above 0 and at most 7", skill)
    _check_types(str, "text", server=server, name=name)
    _check_types(str | None, "text", planner=planner, password=password)
    _check_types(Integral, "a whole number", seed=seed)
    _check_types(
        Integral | None, "a whole number", control_port=control_port, team=team, matches=matches
    )
    if match_key is not None:
        limits.check_name(match_key, "`match_key`")
    if until is not None and not callable(until):
        raise wrong_type("`until`", "a function", until)
    if isinstance(maps, str) or not isinstance(maps, Iterable):
        maps = [maps] if maps else []
    if planner and (maps or game_dir):
        raise DefiladeError(
            "bad_value", "With --planner, give the maps to `defilade serve` instead."
        )
    if planner_key and not planner:
        raise DefiladeError("bad_value", "--planner-key needs --planner.")
    folder = checked_path(game_dir, "`game_dir`") if game_dir else None
    if folder and not folder.is_dir():
        raise DefiladeError("unreadable_file", f"The game folder {game_dir} is not there.")
    record_path = checked_path(record, "`record`") if record else None
    address = Address.parse(server, BOT_PORT)
    match_key = address.match_key() if match_key is None else match_key
    weights = load_profile(profile) if profile else None
    control = address.control(control_port)
    worlds = [source if isinstance(source, TacticalMap) else load_map(source) for source in maps]
    provider = MapProvider(control, password, folder, worlds)
    with ExitStack() as stack:
        endpoint = planner or stack.enter_context(_own_service(provider))
        transcript = stack.enter_context(recording(record_path)) if record_path else None
        seats = []
        for index, bot in enumerate(bots):
            side = index % 2 if team is None else team
            entry = Entry(f"{name}-{index + 1}", side, skill, seed + index, password, draw_routes)
            client = stack.enter_context(PollingClient(endpoint, key=planner_key))
            routes = RemoteRoutes(client, weights, match_key or None)
            pilot = Pilot(bot, entry, routes, None if planner else provider.want)
            seats.append(Seat(pilot, None if index else transcript))

        def is_done() -> bool:
            return bool(
                (until and until()) or (matches and min(s.matches for s in seats) >= matches)
            )

        with suppress(KeyboardInterrupt):  # Ctrl-C is the usual way to stop playing.
            run_seats(address, seats, is_done)


def _check_types(kind: type | UnionType, expected: str, **arguments: object) -> None:
    for name, value in arguments.items():
        if not isinstance(value, kind):
            raise wrong_type(f"`{name}`", expected, value)


@contextmanager
def _own_service(provider: MapProvider) -> Iterator[str]:
    handler = Handler([], find_map=provider.find)
    with (
        Server("tcp://127.0.0.1:*") as service,
        running(lambda: service.run(handler.answer), service.stop),
    ):
        try:
            yield service.endpoint
        finally:
            provider.close()
