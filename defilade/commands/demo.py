"""`defilade demo`"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import defilade
from defilade.commands.background import running
from defilade.commands.terminal import print_table, showing_progress
from offline_analysis.progress import Progress
from planner.files import write_or_keep_beside

if TYPE_CHECKING:
    from planner.maps.tactical_map import TacticalMap
    from planner.route import Route

_MAP = "DM-Cloisters"
_START, _GOAL = (-1728, 512, 44), (512, -1728, 44)
_ENEMIES = [(0, 0, 44), (0, 1728, 44)]
_GOALS_TO_WALK = 3
_ARENA_SPEED = 10
_PAIRS, _MATCH_MINUTES = 2, 2.0


def demo(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="For the map, picture and report.")
    ] = Path("defilade-demo"),
) -> None:
    """Analyse a built-in map, serve it, walk a bot through it, draw a route and play a match."""
    with showing_progress() as progress:
        progress("Building a map", 0, 1)
        from offline_analysis.analysis import analyze
        from offline_analysis.sources import read_sources
        from planner.maps.tacmap import read_tacmap, write_tacmap

        sources = read_sources([Path(_MAP)])
        progress("Building a map", 1, 1)
        write_map = partial(write_tacmap, analyze(sources, progress))
        tacmap = write_or_keep_beside(write_map, out / f"{_MAP}.tacmap")
        world = read_tacmap(tacmap)
        routes = _serve_and_walk(world, progress)
        progress("Drawing", 0, 1)
        from offline_analysis.plots.routes import plot_routes

        shortest, tactical = routes.values()
        plot = partial(plot_routes, world, shortest, tactical, "cautious", _ENEMIES)
        picture = write_or_keep_beside(plot, out / "routes.png")
        progress("Drawing", 1, 1)
    result = defilade.match(world, pairs=_PAIRS, minutes=_MATCH_MINUTES, out=out, workers=1)
    _compare(world, routes)
    print(
        f"\nA bot reached {_GOALS_TO_WALK} goals in the simulated arena, over GameBots and ZeroMQ."
    )
    print(f"{result.verdict}\nSo few matches prove little: `defilade match` plays more.\n")
    print(f"Picture: {picture}\nReport:  {result.report}\nMap:     {tacmap}")


def _serve_and_walk(world: "TacticalMap", progress: Progress) -> dict[str, "Route"]:
    from planner.service.client import Client
    from planner.service.handler import Handler
    from planner.service.server import Server
    from planner.state import BotState

    stage = "Starting the planner (the first run compiles it)"
    progress(stage, 0, 1)
    handler = Handler([world])
    progress(stage, 1, 1)
    with (
        Server("tcp://127.0.0.1:*") as service,
        running(lambda: service.run(handler.answer), service.stop),
        Client(service.endpoint, timeout=30) as client,
    ):
        _walk(world, service.endpoint, progress)
        state = BotState(_START, enemies=_ENEMIES)
        return {
            "Shortest route": client.plan(state, [_GOAL], profile="shortest"),
            "Tactical route (cautious)": client.plan(state, [_GOAL], profile="cautious"),
        }


def _walk(world: "TacticalMap", endpoint: str, progress: Progress) -> None:
    from arena.game import Game
    from arena.server import ArenaServer, Listening
    from arena.warm_up import warm_up
    from bridge.roaming_bot import RoamingBot
    from defilade.playing import play

    def is_done() -> bool:
        progress("Walking a bot through the arena", bot.goals_reached, _GOALS_TO_WALK)
        return bot.goals_reached >= _GOALS_TO_WALK

    bot = RoamingBot()
    is_done()
    warm_up(world)
    with (
        ArenaServer(Game(world), Listening(port=0, control_port=0), _ARENA_SPEED) as arena,
        running(arena.run, arena.stop),
    ):
        play(bot, server=f"127.0.0.1:{arena.port}", planner=endpoint, name="Demo", until=is_done)


def _compare(world: "TacticalMap", routes: dict[str, "Route"]) -> None:
    from offline_analysis.in_view import length_in_view, watched_points

    watched = watched_points(world, _ENEMIES)
    print(f"\nAcross {_MAP}, past {len(_ENEMIES)} enemies:\n")
    rows = [
        (
            name,
            f"{r.seconds:.1f} s",
            f"{r.length:,.0f} uu",
            f"{length_in_view(world, r, watched):,.0f} uu",
        )
        for name, r in routes.items()
    ]
    print_table([("", "time", "length", "in enemy view"), *rows], "<>>>")
