"""`defilade arena`"""

import logging
from contextlib import ExitStack
from typing import Annotated

import typer

from defilade.arena.ports.timing import MOST_TICKS, Timing
from defilade.arena.rules.modes import Mode
from defilade.cli.options import MAP_HELP, ViewOption


def arena(
    maps: Annotated[
        list[str], typer.Argument(metavar="MAP...", help=f"{MAP_HELP} Played in turn.")
    ],
    port: Annotated[int, typer.Option(min=0, max=65535, help="For bots. 0 picks one.")] = 3000,
    control_port: Annotated[int, typer.Option(min=0, max=65535)] = 3001,
    mode: Mode = Mode.TEAM,
    goal_score: Annotated[int, typer.Option(min=0, help="Ends a match. 0 is no limit.")] = 0,
    time_limit: Annotated[float, typer.Option(help="In minutes at the game's own pace.")] = 0,
    speed: Annotated[float, typer.Option(min=0.1, max=50, help="1 is the game's own pace.")] = 1.0,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    password: Annotated[str | None, typer.Option(help="Demand it on both ports.")] = None,
    max_players: Annotated[int, typer.Option(min=2, max=33)] = 32,
    throttle: Annotated[
        int | None, typer.Option(min=1, help="Obey at most so many commands a second, per socket.")
    ] = None,
    next_free_port: Annotated[
        bool, typer.Option("--next-free-port", help="If a port is busy, move on as UT2004 does.")
    ] = False,
    delay: Annotated[
        int, typer.Option(min=0, max=MOST_TICKS, help="Ticks of 0.05 s until a command is obeyed.")
    ] = 1,
    update_ticks: Annotated[
        int, typer.Option(min=1, max=MOST_TICKS, help="Ticks between UPD lines, as in a fast game.")
    ] = 1,
    upd: Annotated[bool, typer.Option(help="Send UPD lines. Some real builds do not.")] = True,
    stock_bots: Annotated[
        int, typer.Option(min=0, max=31, help="Stock bots to add, to red and blue in turn.")
    ] = 0,
    stock_skill: Annotated[float, typer.Option(min=0, max=7, help="The stock bots' skill.")] = 4,
    seed: Annotated[int, typer.Option(help="For the game's rng.")] = 0,
    view: ViewOption = None,
) -> None:
    """Run a simulated GameBots server, until Ctrl-C. It is not UT2004."""
    from defilade.arena.game import Game, Limits, warm_up
    from defilade.arena.missing_floors import warn_of_missing_floors
    from defilade.arena.network.server import ArenaServer, Listening
    from defilade.base.errors import DefiladeError
    from defilade.base.limits import check_amount
    from defilade.offline_analysis.loading import load_map

    check_amount("--speed", speed)
    check_amount("--time-limit", time_limit)
    check_amount("--stock-skill", stock_skill)
    if stock_bots >= max_players:
        raise DefiladeError("bad_value", "--stock-bots must leave a place free in --max-players.")
    worlds = [load_map(source) for source in maps]
    for world in worlds:
        warn_of_missing_floors(world)
        warm_up(world)
    game = Game(worlds[0], mode, seed, Limits(goal_score, time_limit))
    game.difficulty = stock_skill
    timing = Timing(delay, update_ticks, upd)
    listening = Listening(
        host, port, control_port, password, throttle, max_players, next_free_port, timing
    )
    with ExitStack() as stack:
        spectator = None
        if view is not None:
            from defilade.viewer.recorders.game_recorder import ArenaWatcher
            from defilade.viewer.server import serving
            from defilade.viewer.streams import LiveStream

            spectator = ArenaWatcher(stream := LiveStream())
            stack.enter_context(serving(stream, view))
        server = stack.enter_context(
            ArenaServer(game, listening, speed, worlds, spectator, stock_bots)
        )
        if not server.is_loopback:
            cure = "The password is sent in the clear." if password else "Give --password."
            who = "Anyone who has the password" if password else "Anyone"
            logging.getLogger("defilade").warning(
                "%s can join and control this arena from another machine, on %s. %s",
                who,
                host,
                cure,
            )
        ports = f"BotServerPort:{server.port} ControlServerPort:{server.control_port}"
        print(f"Arena on {host}: {game.world.name}, {mode}. {ports}")
        server.run()
