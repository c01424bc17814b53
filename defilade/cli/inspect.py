"""`defilade inspect`"""

import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from defilade.cli.options import (
    ForceOption,
    JsonOption,
    MapArgument,
    PluginOption,
    ViewOption,
    output_writer,
)
from defilade.cli.terminal import print_json, print_table

if TYPE_CHECKING:
    from defilade.planner.maps.tactical_map import TacticalMap

_FAULTS = {
    "islands": "On islands, with no link to the rest",
    "dead_ends": "Dead ends, with no way back",
    "unreachable": "Out of reach, with a way out only",
    "no_floor": "With no floor",
    "through_walls": "Links through walls",
}
_MOST_LISTED = 8


def inspect(
    source: MapArgument,
    context: typer.Context,
    as_json: JsonOption = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Draw a score, floor by floor.")
    ] = None,
    score: Annotated[str, typer.Option(help="The score to draw.")] = "visibility",
    csv: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Export all scores.")] = None,
    view: ViewOption = None,
    profile: Annotated[
        str | None, typer.Option("--profile", metavar="PROFILE", help="For --view to begin with.")
    ] = None,
    plugin: PluginOption = None,
    force: ForceOption = False,
) -> None:
    """Describe an analysed map, and list what a mapper should mend."""
    from defilade.base.errors import DefiladeError
    from defilade.offline_analysis.inspection.score_table import write_scores
    from defilade.offline_analysis.inspection.summary import summarize
    from defilade.offline_analysis.loading import load_map
    from defilade.offline_analysis.scores.catalog import meaning_of

    if view is None and (profile or plugin):
        raise DefiladeError("bad_value", "--profile and --plugin need --view.")
    world = load_map(source)
    meaning_of(world, score)
    write_plot, write_csv = (path and output_writer(path, context) for path in (plot, csv))
    if write_plot:
        from defilade.offline_analysis.inspection.plots.scores import plot_score

        write_plot(partial(plot_score, world, score))
    if write_csv:
        write_csv(partial(write_scores, world))
    if view is not None:
        _show(world, view, profile or "balanced", plugin)
    summary = summarize(world)
    if as_json:
        print_json(summary)
        return
    for section in (_print_counts, _print_scores, _print_hazards, _print_faults):
        section(summary)
    for warning in world.warnings:
        print(f"\nWarning: {warning}")


def _show(world: "TacticalMap", port: int, profile: str, plugin: Path | None) -> NoReturn:
    """Serves the map until Ctrl-C."""
    from defilade.planner.profiles.profile_file import SHIPPED_PROFILES, load_profile
    from defilade.plugins.plugin import load_plugin, read_plugin
    from defilade.viewer.sandbox import Sandbox
    from defilade.viewer.server import serving

    extras = load_plugin(read_plugin(plugin))
    profiles = [extras.profile(profile), *extras.profiles, *map(load_profile, SHIPPED_PROFILES)]
    sandbox = Sandbox(world, profiles, extras.terms)
    with serving(sandbox.stream, port, sandbox.plan):
        while True:
            time.sleep(1)


def _print_counts(summary: dict[str, Any]) -> None:
    def counted(counts: dict[str, int]) -> str:
        return ", ".join(f"{count} {what}" for what, count in counts.items()) or "none"

    print(summary["name"])
    rows = [
        ("Waypoints", f"{summary['waypoints']}, of which {summary['starts']} are player starts"),
        ("Usable links", f"{summary['usable_links']}: {counted(summary['link_kinds'])}"),
        ("Unusable links", counted(summary["unusable_links"])),
        ("Shortcuts", summary["shortcuts"]),
        ("Pairs with a route", f"{summary['connected_pairs']:.1%}"),
        ("Pickups", summary["pickups"]),
        ("Sight points", summary["sight_points"]),
        ("Triangles", summary["triangles"]),
        *((f"Source of {part}", source) for part, source in summary["origin"].items()),
    ]
    print_table(rows, "<<")


def _print_scores(summary: dict[str, Any]) -> None:
    from defilade.offline_analysis.scores.catalog import SCORES

    rows = [("Score", "min", "median", "max", "")]
    for name, score in SCORES.items():
        if spread := summary["scores"].get(name):
            low, median, high = (f"{v:.0f}" if v >= 20 else f"{v:.2f}" for v in spread.values())
            rows.append((name, low, median, high, score.meaning))
        else:
            rows.append((name, "-", "-", "-", f"absent: needs {score.needs}"))
    print()
    print_table(rows, "<>>><")


def _print_hazards(summary: dict[str, Any]) -> None:
    print()
    if (hazards := summary["hazards"]) is None:
        print("Water, pain volumes and KillZ: not known. Analysing the level's .ut2 gives them.")
        return
    heights = dict.fromkeys(f"{kill_z['height']:.0f}" for kill_z in hazards["kill_z"])
    below = len(hazards["waypoints_below_kill_z"])
    rows = [("KillZ, by zone", ", ".join(heights), f"waypoints below it: {below}")]
    for volume in hazards["volumes"]:
        rows.append(
            (volume["name"], _effects(volume), f"waypoints in it: {len(volume['waypoints'])}")
        )
    print_table(rows, "<<<")


def _effects(volume: dict[str, Any]) -> str:
    from defilade.ut2004.game import GRAVITY

    effects = []
    if volume["is_water"]:
        effects.append("water")
    if volume["kills_on_entry"]:
        effects.append("kills at once")
    if damage := volume["damage_per_second"]:
        effects.append(f"{abs(damage):g} {'damage' if damage > 0 else 'health'} a second")
    if volume["gravity"][2] != -GRAVITY:
        effects.append(f"gravity {volume['gravity'][2]:g}")
    return ", ".join(effects) or "harmless"


def _print_faults(summary: dict[str, Any]) -> None:
    def listed(names: list[str] | None) -> str:
        if not names:
            return "not checked: needs geometry" if names is None else "none"
        more = ", ... (--json lists all)" if len(names) > _MOST_LISTED else ""
        return f"{len(names)}: {', '.join(names[:_MOST_LISTED])}{more}"

    rows = [(title, listed(summary["faults"].get(key))) for key, title in _FAULTS.items()]
    if "traffic" in summary["scores"]:
        ways = [f"{way['from']}>{way['to']} ({way['uses']}x)" for way in summary["missing_ways"]]
        rows.append(("Players' ways with no link", listed(ways)))
    print()
    print_table(rows, "<<")
