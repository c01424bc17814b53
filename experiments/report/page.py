"""One HTML file that needs no other. The template escapes every name."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jinja2
import msgspec

from experiments.report import pictures
from experiments.series import Series
from experiments.summary import ARENA, Summary, as_text, measure_rows, remarks
from planner.files import replacing
from planner.maps.tactical_map import TacticalMap

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("experiments.report", "."),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)


def write_report(series: Series, summary: Summary, path: Path) -> None:
    results = [result for pair in series.pairs for result in pair]
    match_maps = {match_map.name: match_map for match_map in series.match_maps}
    worlds = [match_maps[name].world for name in summary.maps]
    names = (f"A, {summary.a}", f"B, {summary.b}")
    scores = {"All maps": summary.score_estimate, **(summary.maps if len(worlds) > 1 else {})}
    changes = {f"without {row.without}": row.change for row in summary.ablation if row.change}
    page = _TEMPLATES.get_template("report.html").render(
        summary=summary,
        is_arena=summary.played_on == ARENA,
        remarks=remarks(summary),
        rows=measure_rows(summary),
        as_text=as_text,
        colors=pictures.COLORS,
        score_plot=pictures.interval_plot(scores, f"Score of {summary.a}", 0.5),
        ablation_plot=changes
        and pictures.interval_plot(changes, f"Change in: {summary.ablation_measure}", 0),
        heat_maps={
            world.name: pictures.heat_maps(
                world, [r for r in results if r.map == world.name], names
            )
            for world in worlds
        },
        replays=[replay for world in worlds for replay in _replays(series, world)],
    )
    with replacing(path) as file:
        file.write(page.encode())


def _replays(series: Series, world: TacticalMap) -> Iterator[dict[str, Any]]:
    for result in (r for pair in series.pairs for r in pair if r.replay and r.map == world.name):
        yield {
            "title": f"{world.name}, match {result.leg + 1} of its first pair",
            "ground": pictures.ground(world),
            "bounds": pictures.bounds(world),
            "waypoints": world.positions[:, :2].round().tolist(),
            "tracks": msgspec.to_builtins(result.replay),
        }
