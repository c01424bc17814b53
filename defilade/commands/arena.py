"""`defilade arena`"""

from typing import Annotated

import typer

from arena.modes import Mode
from defilade.commands.options import MapArgument


def arena(
    source: MapArgument,
    port: Annotated[int, typer.Option(min=0, max=65535, help="For bots. 0 picks one.")] = 3000,
    control_port: Annotated[int, typer.Option(min=0, max=65535)] = 3001,
    mode: Mode = Mode.TEAM,
    speed: Annotated[float, typer.Option(min=0.1, max=50, help="1 is the game's own pace.")] = 1.0,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    password: Annotated[str | None, typer.Option(help="Demand it on both ports.")] = None,
    throttle: Annotated[
        int | None, typer.Option(min=1, help="Obey at most so many commands a second, per socket.")
    ] = None,
    seed: Annotated[int, typer.Option(help="For the game's dice.")] = 0,
) -> None:
    """Run a simulated GameBots server, until Ctrl-C. It is not UT2004."""
    from arena.game import Game
    from arena.server import ArenaServer, Listening
    from offline_analysis.loading import load_map
    from planner.state import check_amount

    check_amount("speed", speed)
    game = Game(load_map(source), mode, seed)
    with ArenaServer(
        game, Listening(host, port, control_port, password, throttle), speed
    ) as server:
        ports = f"BotServerPort:{server.port} ControlServerPort:{server.control_port}"
        print(f"Arena on {host}: {game.world.name}, {mode}. {ports}")
        server.run()
