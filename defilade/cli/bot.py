"""`defilade bot`"""

import signal
from pathlib import Path
from typing import Annotated

import typer

from defilade.base.errors import DefiladeError
from defilade.cli.options import (
    BOT_HELP,
    PROFILE_HELP,
    ControlPortOption,
    PasswordOption,
    ServerOption,
    ViewOption,
)


def bot(
    server: ServerOption = "127.0.0.1:3000",
    source: Annotated[str | None, typer.Option("--bot", metavar="BOT", help=BOT_HELP)] = None,
    planner: Annotated[
        str | None, typer.Option(metavar="ENDPOINT", help="Use this running planner service.")
    ] = None,
    planner_key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The service's client.key.")
    ] = None,
    match_key: Annotated[
        str | None,
        typer.Option(metavar="KEY", help="Bots with one key share memory. Default: the server."),
    ] = None,
    profile: Annotated[
        str | None, typer.Option("--profile", metavar="PROFILE", help=PROFILE_HELP)
    ] = None,
    count: Annotated[int, typer.Option(min=1, max=32, help="How many bots.")] = 1,
    maps: Annotated[
        list[str] | None, typer.Option("--map", metavar="MAP", help="An analysis to use.")
    ] = None,
    game_dir: Annotated[
        Path | None, typer.Option(metavar="DIR", help="UT2004's folder, to analyse the map's file.")
    ] = None,
    control_port: ControlPortOption = None,
    password: PasswordOption = None,
    team: Annotated[
        int | None, typer.Option(min=0, max=1, help="By default the bots alternate.")
    ] = None,
    skill: Annotated[float, typer.Option(help="Above 0, and at most 7.")] = 4,
    draw_routes: Annotated[bool, typer.Option("--draw-routes", help="Show to spectators.")] = False,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Append the first bot's messages here.")
    ] = None,
    matches: Annotated[int | None, typer.Option(min=1, help="Leave after this many.")] = None,
    goals: Annotated[
        int | None, typer.Option(min=1, help="Only walk, to this many random goals, and leave.")
    ] = None,
    seed: Annotated[int, typer.Option(help="For the bots' choices.")] = 0,
    view: ViewOption = None,
) -> None:
    """Play on a GameBots server with the reference bot or your own, until Ctrl-C."""
    from defilade.bridge.bots.roaming_bot import RoamingBot
    from defilade.bridge.network.connection import BOT_PORT, Address
    from defilade.experiments.user_code.bots import REFERENCE, load_bot
    from defilade.playing import keep_stock_bots, play

    if source and goals:
        raise DefiladeError("bad_value", "--goals walks a bot of its own, so it takes no --bot.")
    kind = REFERENCE if source is None else load_bot(source)
    if kind.is_stock:
        for_ours = (planner, planner_key, match_key, profile, maps, game_dir, record, matches, view)
        if draw_routes or any(option is not None for option in for_ours):
            allowed = "--server, --control-port, --password, --count, --team and --skill"
            raise DefiladeError(
                "bad_value", f"The server plays stock bots, so give only {allowed}."
            )
        control = Address.parse(server, BOT_PORT).control(control_port)
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # The bots must be removed.
        keep_stock_bots(control, password, count, team, skill)
        return
    walkers = [RoamingBot() for _ in range(count if goals else 0)]
    sizes = [count] if team is not None else [(count + 1) // 2, count // 2]
    teams = [kind.team(size) for size in sizes]
    fighters = [teams[index % len(teams)][index // len(teams)] for index in range(count)]
    play(
        *(walkers if goals else fighters),
        server=server,
        planner=planner,
        planner_key=planner_key,
        match_key=match_key,
        profile=profile,
        maps=maps or (),
        game_dir=game_dir,
        control_port=control_port,
        password=password,
        team=team,
        skill=skill,
        seed=seed,
        draw_routes=draw_routes,
        record=record,
        matches=matches,
        view=view,
        until=lambda: (
            goals is not None and all(walker.goals_reached >= goals for walker in walkers)
        ),
    )
