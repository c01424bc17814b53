"""`defilade demo`"""

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import defilade
from defilade.base.output.run_folder import RunFolder
from defilade.base.progress import Progress
from defilade.cli.background import running
from defilade.cli.terminal import print_table, showing_progress

if TYPE_CHECKING:
    from defilade.experiments.studies.match_result import MatchResult
    from defilade.offline_analysis.sources.sources import Sources
    from defilade.planner.maps.tactical_map import TacticalMap
    from defilade.planner.route import Route

_MAP = "DM-Cloisters"
_TACMAP, _PICTURE, _REPLAYS = f"{_MAP}.tacmap", "routes.png", ("cautious.html", "shortest.html")
_START, _GOAL = (-1728, 512, 44), (512, -1728, 44)
_ENEMIES = [(0, 0, 44), (0, 1728, 44)]
_GOALS_TO_WALK = 3
_ARENA_SPEED = 10
_SCENARIOS = 80
_MOST_WORKERS = 4  # Each loads its own planner, which takes time and memory.


def demo(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="For the map, picture, report and replays.")
    ] = Path("defilade-demo"),
    seed: Annotated[int, typer.Option(help="Chooses the starts, exits and guards.")] = 0,
) -> None:
    """Analyse a built-in map, serve it, walk a bot through it, and test a route past guards."""
    with RunFolder(out) as folder:
        folder.check([_TACMAP, _PICTURE, *_REPLAYS, "report.html", "matches.csv"])
    with showing_progress() as progress:
        progress("Building a map", 0, 1)
        from defilade.offline_analysis.analysis import analyze
        from defilade.offline_analysis.sources.sources import read_sources
        from defilade.planner.maps.tacmap import write_tacmap

        sources = read_sources([Path(_MAP)])
        _compile_the_planner_meanwhile(sources)
        progress("Building a map", 1, 1)
        world = analyze(sources, progress)
        routes = _serve_and_walk(world, progress)
        from defilade.offline_analysis.inspection.plots.routes import plot_routes

        progress(stage := "Compiling the planner (only the first run has to wait)", 0, 1)
        defilade.Planner(world).warm_up()
        progress(stage, 1, 1)
    result = defilade.match(
        world,
        a="cautious",
        mode="extraction",
        pairs=_SCENARIOS,
        seed=seed,
        out=out,
        replay="none",
        workers=min(os.cpu_count() or 1, _MOST_WORKERS),
    )
    shortest, tactical = routes.values()
    with RunFolder(out) as folder:
        tacmap = folder.write(_TACMAP, partial(write_tacmap, world))
        plot = partial(plot_routes, world, shortest, tactical, "cautious", _ENEMIES)
        picture = folder.write(_PICTURE, plot)
        replays = _replay_the_widest_gap(result, folder)
    _compare(world, routes)
    print(
        f"\nA bot reached {_GOALS_TO_WALK} goals in the simulated arena, over GameBots and ZeroMQ."
    )
    print(f"\nPicture: {picture}\nReport:  {result.report}\nMap:     {tacmap}")
    _tell_of_the_runs(result, replays)


def _compile_the_planner_meanwhile(sources: "Sources") -> None:
    """Starts compiling on a map without walls, since compiled code suits every map."""
    from defilade.planner.maps.sight.sight import open_sight

    if graph := sources.graph:
        defilade.Planner(defilade.TacticalMap(graph, open_sight(graph))).warm_up(wait=False)


def _serve_and_walk(world: "TacticalMap", progress: Progress) -> dict[str, "Route"]:
    from defilade.planner.service.client import Client
    from defilade.planner.service.handler import Handler
    from defilade.planner.service.server import Server
    from defilade.planner.state import BotState

    stage = "Starting the planner"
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
    from defilade.arena.game import Game, warm_up
    from defilade.arena.network.server import ArenaServer, Listening
    from defilade.bridge.bots.roaming_bot import RoamingBot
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
    from defilade.offline_analysis.inspection.in_view import length_in_view, watched_points

    watched = watched_points(world, _ENEMIES)
    print(f"\nOne route across {_MAP}, past {len(_ENEMIES)} enemies (uu are Unreal units):\n")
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


def _replay_the_widest_gap(result: "MatchResult", folder: RunFolder) -> list[Path]:
    """Returns replays of both runs of the scenario in which the tactical route saved most."""
    pairs = zip(result.rows[::2], result.rows[1::2], strict=True)
    runs = max(pairs, key=lambda pair: pair[1]["b_damage_taken"] - pair[0]["a_damage_taken"])
    names = {run["match"]: name for run, name in zip(runs, _REPLAYS, strict=True)}
    reason = (
        f"This is the best case: of the {_SCENARIOS} runs, the one in which cautious saved most."
    )
    return result.feature(folder, names, reason)


def _tell_of_the_runs(result: "MatchResult", replays: list[Path]) -> None:
    summary = result.summary
    print(
        f"\nThen, in the simulated arena, one bot made {_SCENARIOS} random trips by each kind of "
        "route, past three guards that it was told of:\n"
    )
    rows = [
        (title, *(format(summary["measures"][name][side][0], form) for side in "ba"))
        for title, name, form in (
            ("Got out", "escapes", ".0%"),
            ("Time in enemy view", "in_view", ".0%"),
            ("Damage taken a run", "damage_taken", ".1f"),
        )
    ]
    print_table([("", "shortest", "cautious"), *rows], "<>>")
    saved, low, high = summary["damage_saved"]
    print(f"\ncautious saved {saved:.1f} health a run (95% interval {low:.1f} to {high:.1f}).")
    print("Watch the run in which it saved most:", " and ".join(map(str, replays)))
