"""`defilade fit`"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import defilade
from defilade.cli.options import MAP_HELP, PROFILE_HELP, ForceOption, output_writer

_MATCHES_HELP = (
    "The folder of matches that were played with --replay all, or a replay. Once for each."
)


def fit(
    context: typer.Context,
    maps: Annotated[list[str], typer.Argument(metavar="MAP...", help=MAP_HELP)],
    matches: Annotated[list[Path], typer.Option("--matches", metavar="DIR", help=_MATCHES_HELP)],
    output: Annotated[Path, typer.Option("--output", "-o", help="The profile to write.")],
    start: Annotated[
        str, typer.Option("--start", metavar="PROFILE", help=f"Gives the weights. {PROFILE_HELP}")
    ] = "balanced",
    blind: Annotated[bool, typer.Option("--blind", help="Leave out sight and cover.")] = False,
    force: ForceOption = False,
) -> None:
    """Fit the damage that a bot expects to the damage that enemies dealt in your matches."""
    from defilade.base.files import write_text
    from defilade.planner.profiles.profile_text import profile_text

    profile, write = defilade.load_profile(start), output_writer(output, context)
    model = defilade.fit(maps, matches, blind=blind)
    write(partial(write_text, profile_text(replace(profile, damage=model))))
    print(f"Profile: {output}")
    if "expected_damage" not in profile.weights:
        print("Give `expected_damage` a weight in it, if routes are to follow the fit.")
