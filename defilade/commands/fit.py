"""`defilade fit`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

import defilade
from defilade.commands.options import MAP_HELP, PROFILE_HELP

_MATCHES_HELP = (
    "The folder of matches that were played with --replay all, or a replay. Once for each."
)


def fit(
    maps: Annotated[list[str], typer.Argument(metavar="MAP...", help=MAP_HELP)],
    matches: Annotated[list[Path], typer.Option("--matches", metavar="DIR", help=_MATCHES_HELP)],
    output: Annotated[Path, typer.Option("--output", "-o", help="The profile to write.")],
    start: Annotated[
        str, typer.Option("--start", metavar="PROFILE", help=f"Gives the weights. {PROFILE_HELP}")
    ] = "balanced",
    blind: Annotated[bool, typer.Option("--blind", help="Leave out sight and cover.")] = False,
) -> None:
    """Fit the damage that a bot expects to the damage that bots took in your matches."""
    from planner.costs.profile_text import profile_text
    from planner.files import check_writable, replacing

    profile = defilade.load_profile(start)
    if output.is_file() and output.stat().st_size:
        raise defilade.DefiladeError("bad_value", f"{output} exists. Choose another output.")
    check_writable(output)
    model = defilade.fit(maps, matches, blind=blind)
    with replacing(output) as file:
        file.write(profile_text(replace(profile, damage=model)).encode())
    print(f"Profile: {output}")
    if "expected_damage" not in profile.weights:
        print("Give `expected_damage` a weight in it, if routes are to follow the fit.")
