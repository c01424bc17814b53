"""`defilade bot`"""

from contextlib import ExitStack
from typing import Annotated

import typer

from defilade.commands.options import PROFILE_HELP


def bot(
    server: Annotated[str, typer.Option(metavar="HOST[:PORT]")] = "127.0.0.1:3000",
    planner: Annotated[str, typer.Option(metavar="ENDPOINT")] = "tcp://127.0.0.1:5770",
    profile: Annotated[str | None, typer.Option(metavar="PROFILE", help=PROFILE_HELP)] = None,
    count: Annotated[int, typer.Option(min=1, max=32, help="How many bots.")] = 1,
    goals: Annotated[
        int | None, typer.Option(min=1, help="Leave once each bot has reached this many goals.")
    ] = None,
    seed: Annotated[int, typer.Option(help="For the bots' choices.")] = 0,
) -> None:
    """Join a GameBots server, and walk planned routes."""
    from bridge.connection import BOT_PORT, Address
    from bridge.roaming_bot import RoamingBot
    from bridge.route_source import RemoteRoutes
    from bridge.runner import run_bots
    from planner.costs.profile_file import load_profile
    from planner.service.client import Client, PollingClient

    address = Address.parse(server, BOT_PORT)
    weights = load_profile(profile) if profile else None
    with Client(planner, timeout=30) as client:
        client.ping()
    with ExitStack() as stack:
        clients = [stack.enter_context(PollingClient(planner)) for _ in range(count)]
        bots = [
            RoamingBot(f"Defilade-{index + 1}", RemoteRoutes(client, weights), seed + index)
            for index, client in enumerate(clients)
        ]
        run_bots(address, bots, lambda: bool(goals and all(b.goals_reached >= goals for b in bots)))
