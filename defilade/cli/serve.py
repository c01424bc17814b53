"""`defilade serve`"""

import logging
from pathlib import Path
from typing import Annotated

import typer

from defilade.cli.options import MAP_HELP, PluginOption

_PROFILE_HELP = "Offer a TOML profile under its file's name. The first given is the default."
_KEYS_HELP = "Encrypt, and serve only those with this folder's client.key. It is made if missing."


def serve(
    maps: Annotated[list[str], typer.Argument(metavar="MAP...", help=MAP_HELP)],
    bind: Annotated[str, typer.Option(metavar="ENDPOINT")] = "tcp://127.0.0.1:5770",
    profiles: Annotated[
        list[str] | None, typer.Option("--profile", metavar="PROFILE", help=_PROFILE_HELP)
    ] = None,
    plugin: PluginOption = None,
    keys: Annotated[Path | None, typer.Option(metavar="DIR", help=_KEYS_HELP)] = None,
) -> None:
    """Answer route requests over ZeroMQ, until Ctrl-C."""
    from defilade.offline_analysis.loading import load_map
    from defilade.planner.service.handler import Handler
    from defilade.planner.service.keys import CLIENT_FILE, service_keys
    from defilade.planner.service.server import Server
    from defilade.plugins.plugin import load_plugin, read_plugin

    log = logging.getLogger("defilade")
    extras = load_plugin(read_plugin(plugin))
    offered = [extras.profile(source) for source in profiles or ["balanced"]]
    with Server(bind, service_keys(keys) if keys else None) as server:
        if keys:
            log.info("Clients need a copy of %s.", keys / CLIENT_FILE)
        elif not server.is_loopback:
            log.warning(
                "Anyone who can reach %s can use this service. Give --keys.", server.endpoint
            )
        worlds = [load_map(source) for source in maps]
        handler = Handler(worlds, [*offered, *extras.profiles], extras.terms)
        print(f"Serving {', '.join(world.name for world in worlds)} on {server.endpoint}")
        server.run(handler.answer)
