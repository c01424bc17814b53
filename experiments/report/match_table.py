"""Every match, and every event, as a flat row."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from defilade.base.files import replacing
from defilade.experiments.schedule.results import Result, Side, score_of
from defilade.experiments.schedule.series import Series, numbered
from defilade.offline_analysis.inspection.score_table import as_text_cell

Row = dict[str, Any]

_TOTALS = [name for name in Side.__struct_fields__ if name not in ("visits", "died_at")]
_TIMINGS = ("a_planner_seconds", "b_planner_seconds")


def match_rows(every_series: Sequence[Series]) -> list[Row]:
    """Returns a row for each match, with nothing that differs from run to run."""
    rows = timed_match_rows(every_series)
    return [{name: value for name, value in row.items() if name not in _TIMINGS} for row in rows]


def timed_match_rows(every_series: Sequence[Series]) -> Iterator[Row]:
    """Yields a row for each match. It has no `score` if its pair met a fault of ours."""
    for series, specs in zip(every_series, numbered(every_series), strict=True):
        numbers = {spec.key: number for number, spec in specs.items()}
        is_one_sided = series.rules.mode.is_one_sided
        a, b = series.contenders
        for result, is_scored in _results(series):
            sides = zip("ab", result.sides or (None, None), strict=True)
            yield {
                **_which_match(series, result),
                "score": float(score_of(result, is_one_sided=is_one_sided)) if is_scored else None,
                **{f"{s}_{n}": getattr(side, n, None) for s, side in sides for n in _TOTALS},
                "crash": result.crash,
                "a_bot": a.bot.name,
                "b_bot": b.bot.name,
                "a_profile": a.profile_name,
                "b_profile": b.profile_name,
                "match": numbers[result.key],
                "forfeit": None if result.forfeit is None else "ab"[result.forfeit],
            }


def event_rows(every_series: Sequence[Series]) -> Iterator[Row]:
    nowhere = (None, None, None)
    for series in every_series:
        for result, _ in _results(series):
            match = _which_match(series, result)
            for event in result.events or ():
                yield {
                    **match,
                    "time": event.time,
                    "event": event.kind,
                    "side": event.bot and event.bot.partition("-")[0].lower(),
                    "bot": event.bot,
                    "target": event.target,
                    "amount": event.amount,
                    "type": event.type,
                    **dict(zip("xyz", event.place or nowhere, strict=True)),
                    **dict(
                        zip(("from_x", "from_y", "from_z"), event.origin or nowhere, strict=True)
                    ),
                }


def write_rows(rows: Iterable[Row], path: Path) -> None:
    """Writes the rows as CSV, under the names of the first."""
    text = io.StringIO()
    table = csv.writer(text)
    for number, row in enumerate(rows):
        if number == 0:
            table.writerow(map(as_text_cell, row))
        table.writerow(as_text_cell(v) if isinstance(v, str) else v for v in row.values())
    with replacing(path) as file:
        file.write(text.getvalue().encode("utf-8-sig"))  # Excel needs the mark.


def _results(series: Series) -> Iterator[tuple[Result, bool]]:
    """Yields each result, and whether it is scored."""
    for is_scored, pairs in ((True, series.pairs), (False, series.unscored_pairs)):
        yield from ((result, is_scored) for pair in pairs for result in pair)


def _which_match(series: Series, result: Result) -> Row:
    a, b = (contender.label for contender in series.contenders)
    where = {"map": result.map, "seed": result.seed, "leg": result.leg}
    return {"a": a, "b": b, "mode": series.rules.mode.value, **where}
