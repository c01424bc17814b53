"""`defilade inspect`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from defilade.commands.options import JsonOption, MapArgument
from defilade.commands.terminal import print_json, print_table


def inspect(
    source: MapArgument,
    as_json: JsonOption = False,
    plot: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Draw a score.")] = None,
) -> None:
    """Describe an analysed map."""
    from offline_analysis.loading import load_map
    from offline_analysis.summary import summarize

    world = load_map(source)
    if plot:
        from offline_analysis.plots.scores import plot_score

        plot_score(world, "visibility", plot)
    (print_json if as_json else _print_summary)(summarize(world))


def _print_summary(summary: dict[str, Any]) -> None:
    def counted(counts: dict[str, int]) -> str:
        return ", ".join(f"{count} {what}" for what, count in counts.items()) or "none"

    print(summary["name"])
    rows = [
        ("Waypoints", f"{summary['waypoints']}, of which {summary['starts']} are player starts"),
        ("Usable links", f"{summary['usable_links']}: {counted(summary['link_kinds'])}"),
        ("Unusable links", counted(summary["unusable_links"])),
        ("Pairs with a route", f"{summary['connected_pairs']:.1%}"),
        ("Pickups", summary["pickups"]),
        ("Sight points", summary["sight_points"]),
        ("Triangles", summary["triangles"]),
        *((f"Source of {part}", source) for part, source in summary["origin"].items()),
    ]
    print_table(rows, "<<")
    print()
    scores = [
        (name, *(f"{v:g}" for v in spread.values())) for name, spread in summary["scores"].items()
    ]
    print_table([("Score", "min", "median", "max"), *scores], "<>>>")
    for warning in summary["warnings"]:
        print(f"\nWarning: {warning}")
