"""One HTML file that needs no other, but for the replays that it links to. Names are escaped."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import quote

import jinja2

from defilade.arena.rules.modes import Mode
from defilade.base.files import write_text
from defilade.experiments.report import pictures
from defilade.experiments.report.summary import ARENA, Summary, as_text, measure_rows, remarks
from defilade.experiments.schedule.series import Series, numbered
from defilade.offline_analysis.inspection.plots import palette

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("defilade.experiments.report", "."),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)


def write_report(series: Series, summary: Summary, replays: Mapping[int, Path], path: Path) -> None:
    results = [result for pair in series.pairs for result in pair if result.sides]
    match_maps = {match_map.name: match_map for match_map in series.match_maps}
    worlds = [match_maps[name].world for name in summary.maps]
    names = (f"{summary.a} (A)", f"{summary.b} (B)")
    scores = {"All maps": summary.score_estimate, **(summary.maps if len(worlds) > 1 else {})}
    changes = {f"without {row.without}": row.change for row in summary.ablation if row.change}
    page = _TEMPLATES.get_template("report.html").render(
        summary=summary,
        is_arena=summary.played_on == ARENA,
        remarks=remarks(summary),
        rows=measure_rows(summary),
        as_text=as_text,
        colors=palette.SIDES,
        score_plot=pictures.interval_plot(scores, f"Score of {summary.a}", 0.5),
        ablation_plot=changes
        and pictures.interval_plot(changes, f"Change in: {summary.ablation_measure}", 0),
        heat_maps={
            world.name: pictures.heat_maps(
                world, [r for r in results if r.map == world.name], names
            )
            for world in worlds
            if any(result.map == world.name for result in results)
        },
        replays=list(_replay_rows(series, replays)),
    )
    write_text(page, path)


def _replay_rows(series: Series, replays: Mapping[int, Path]) -> Iterator[tuple[str, ...]]:
    """For each replay: its address, the match's number and map, and how it ended."""
    results = {result.key: result for pair in series.pairs for result in pair}
    (specs,) = numbered([series])
    for number, path in sorted(replays.items()):
        if (spec := specs.get(number)) and (result := results.get(spec.key)) and result.sides:
            outcome = " to ".join(str(side.points) for side in result.sides)
            if series.rules.mode is Mode.EXTRACTION:
                got_out = result.sides[result.leg].points
                outcome = f"{'AB'[result.leg]} {'got out' if got_out else 'failed'}"
            yield quote(f"{path.parent.name}/{path.name}"), str(number), result.map, outcome
