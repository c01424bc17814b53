"""One HTML file that needs no other, but for the replays that it links to. Names are escaped."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

import jinja2

from defilade.base.files import write_text
from defilade.experiments.report import pictures
from defilade.experiments.report.summary import ARENA, Summary, as_text, measure_rows, remarks
from defilade.experiments.schedule.results import A, B, Side
from defilade.experiments.schedule.series import Series, numbered
from defilade.experiments.statistics.measures import finest_measure
from defilade.offline_analysis.inspection.plots import palette

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("defilade.experiments.report", "."),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)


def write_report(
    every_series: Sequence[Series], summary: Summary, replays: Mapping[int, Path], path: Path
) -> None:
    series = every_series[0]
    sources = [(series, A), (every_series[-1], A) if summary.opponent else (series, B)]
    match_maps = {match_map.name: match_map for match_map in series.match_maps}
    totals = {name: [_totals(*source, name) for source in sources] for name in summary.maps}
    names = (f"{summary.a} (A)", f"{summary.b} (B)")
    changes = {f"without {row.without}": row.change for row in summary.ablation if row.change}
    page = _TEMPLATES.get_template("report.html").render(
        summary=summary,
        is_arena=summary.played_on == ARENA,
        remarks=remarks(summary),
        rows=measure_rows(summary),
        as_text=as_text,
        colors=palette.SIDES,
        score_plot=_main_plot(summary),
        ablation_plot=changes
        and pictures.interval_plot(changes, f"Change in: {summary.ablation_measure}", 0),
        heat_maps={
            name: pictures.heat_maps(match_maps[name].world, sides, names)
            for name, sides in totals.items()
            if all(sides)
        },
        replays=list(_replay_rows(series, replays)),
    )
    write_text(page, path)


def _totals(series: Series, side: int, map_name: str) -> list[Side]:
    results = (result for pair in series.pairs for result in pair if result.map == map_name)
    return [result.sides[side] for result in results if result.sides]


def _main_plot(summary: Summary) -> str | None:
    """Returns the plot of the verdict's figure, in all and on each map."""
    has_maps = len(summary.maps) > 1
    if (opponent := summary.opponent) is None:
        scores = {"All maps": summary.score_estimate, **(summary.maps if has_maps else {})}
        return pictures.interval_plot(scores, f"Score of {summary.a}", 0.5)
    rows = {"All maps": opponent.difference, **(opponent.maps if has_maps else {})}
    known = {name: estimate for name, estimate in rows.items() if estimate}
    title = f"{opponent.measure} of {summary.a}, less that of {summary.b}"
    return pictures.interval_plot(known, title, 0) if known else None


def _replay_rows(series: Series, replays: Mapping[int, Path]) -> Iterator[tuple[str, ...]]:
    """For each replay: its address, the match's number and map, and how it ended."""
    results = {result.key: result for pair in series.pairs for result in pair}
    (specs,) = numbered([series])
    for number, path in sorted(replays.items()):
        if (spec := specs.get(number)) and (result := results.get(spec.key)) and result.sides:
            outcome = " to ".join(str(side.points) for side in result.sides)
            if series.rules.mode.is_one_sided:
                success = finest_measure(series.rules.mode).title.lower()
                outcome = (
                    f"{'AB'[result.leg]} {success if result.sides[result.leg].points else 'failed'}"
                )
            yield quote(f"{path.parent.name}/{path.name}"), str(number), result.map, outcome
