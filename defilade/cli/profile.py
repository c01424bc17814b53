"""`defilade profile`"""

from typing import Annotated

import typer

from defilade.cli.options import PROFILE_HELP, PluginOption


def profile(
    name: Annotated[str, typer.Argument(metavar="PROFILE", help=PROFILE_HELP)],
    plugin: PluginOption = None,
) -> None:
    """Print a profile as TOML, to save and edit."""
    from defilade.planner.profiles.profile_text import profile_text
    from defilade.plugins.plugin import load_plugin, read_plugin

    print(profile_text(load_plugin(read_plugin(plugin)).profile(name)), end="")
