"""One HTML file that needs no other, but for the replays that it links to. Names are escaped."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import jinja2

from defilade.base.files import write_text
from defilade.experiments.report import pictures
from defilade.experiments.report.description import what_was_tested
from defilade.experiments.report.display import Table
from defilade.experiments.report.summary import (
    ARENA,
    Summary,
    as_text,
    compared,
    lead_in_success,
    measure_rows,
    remarks,
)
from defilade.experiments.schedule.journal import Heading
from defilade.experiments.schedule.results import A, B, Result, Side
from defilade.experiments.schedule.series import Series, numbered
from defilade.experiments.statistics.intervals import Estimate
from defilade.experiments.statistics.measures import finest_measure
from defilade.offline_analysis.inspection.plots import palette

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("defilade.experiments.report", "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.globals |= {"as_text": as_text, "colors": palette.SIDES}


class Chart(NamedTuple):
    """Estimates with their intervals. The page draws it, so the browser lays out the names."""

    title: str
    rows: Mapping[str, Estimate]
    neutral: float

    @property
    def reach(self) -> float:
        """How far the axis runs to each side of `neutral`."""
        ends = [abs(end) for row in self.rows.values() for end in row if math.isfinite(end)]
        return 0.5 if self.neutral else min(math.ceil(20 * max([*ends, 0.01])) / 20, 1)

    @staticmethod
    def has_bar(row: Estimate) -> bool:
        return math.isfinite(row.high - row.low)

    def across(self, value: float) -> float:
        """Returns the value's place on the axis, in per cent."""
        return round(min(max(50 + 50 * (value - self.neutral) / self.reach, 0), 100), 1)


class ReplayLink(NamedTuple):
    address: str
    match: int
    map: str
    players: str
    outcome: str


def write_report(
    every_series: Sequence[Series],
    summary: Summary,
    replays: Mapping[int, Path],
    path: Path,
    about_replays: str = "",
) -> None:
    """`about_replays` says how the replays were chosen, if that is not in the usual way."""
    series = every_series[0]
    sources = [(series, A), (every_series[-1], A) if summary.opponent else (series, B)]
    match_maps = {match_map.name: match_map for match_map in series.match_maps}
    totals = {name: [_totals(*source, name) for source in sources] for name in summary.maps}
    changes = {f"without {row.without}": row.change for row in summary.ablation if row.change}
    page = _TEMPLATES.get_template("match.html").render(
        summary=summary,
        is_arena=summary.played_on == ARENA,
        test=what_was_tested(every_series, summary),
        profiles=[
            side.profile_name and side.played_profile.name for side in compared(every_series)
        ],
        remarks=remarks(summary),
        rows=measure_rows(summary),
        main_chart=_main_chart(summary),
        ablation_chart=Chart(f"Change in: {summary.ablation_measure}", changes, 0),
        heat_maps={
            name: pictures.heat_maps(match_maps[name].world, sides)
            for name, sides in totals.items()
            if all(sides)
        },
        replays=list(_replay_links(every_series, replays, path.parent)),
        about_replays=about_replays,
    )
    write_text(page, path)


def write_comparison(
    every_series: Sequence[Series],
    heading: Heading,
    title: str,
    paragraphs: Sequence[str],
    tables: Sequence[Table],
    picture: str,
    replays: Mapping[int, Path],
    path: Path,
) -> None:
    """Writes the page of a sweep or a round robin."""
    page = _TEMPLATES.get_template("comparison.html").render(
        title=title,
        heading=heading,
        maps=[match_map.name for match_map in every_series[0].match_maps],
        is_arena=not every_series[0].rules.server,
        paragraphs=paragraphs,
        tables=tables,
        picture=picture,
        replays=list(_replay_links(every_series, replays, path.parent)),
    )
    write_text(page, path)


def _totals(series: Series, side: int, map_name: str) -> list[Side]:
    results = (result for pair in series.pairs for result in pair if result.map == map_name)
    return [result.sides[side] for result in results if result.sides]


def _main_chart(summary: Summary) -> Chart:
    """Returns the chart of the verdict's figure, in all and on each map."""
    has_maps = len(summary.maps) > 1
    if opponent := summary.opponent:
        rows = {"All maps": opponent.difference, **(opponent.maps if has_maps else {})}
        title = f"{opponent.measure} of {summary.a}, less that of {summary.b}"
        return Chart(title, {name: each for name, each in rows.items() if each}, 0)
    scores = {"All maps": summary.score_estimate, **(summary.maps if has_maps else {})}
    if summary.mode.is_one_sided:
        title = f"{finest_measure(summary.mode).title}: {summary.a} less {summary.b}"
        return Chart(title, {name: lead_in_success(each) for name, each in scores.items()}, 0)
    return Chart(f"Score of {summary.a}", scores, 0.5)


def _replay_links(
    every_series: Sequence[Series], replays: Mapping[int, Path], folder: Path
) -> Iterator[ReplayLink]:
    for series, specs in zip(every_series, numbered(every_series), strict=True):
        results = {result.key: result for result in series.results}
        labels = [contender.label for contender in series.contenders]
        for number in sorted(specs.keys() & replays.keys()):
            if result := results.get(specs[number].key):
                is_alone = series.rules.mode.is_one_sided
                players = labels[result.leg] if is_alone else " against ".join(labels)
                address = quote(replays[number].relative_to(folder).as_posix())
                yield ReplayLink(address, number, result.map, players, _outcome(series, result))


def _outcome(series: Series, result: Result) -> str:
    if result.sides is None:
        return f"Crashed: {result.crash}"
    if not series.rules.mode.is_one_sided:
        return " to ".join(str(side.points) for side in result.sides)
    own = result.sides[result.leg]
    ending = finest_measure(series.rules.mode).title if own.points else "Failed"
    return f"{ending}, with {own.damage_taken} damage taken"
