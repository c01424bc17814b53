"""Every match as a row of CSV."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from arena.rules.modes import Mode
from experiments.results import Side, score_of
from experiments.series import Series
from offline_analysis.score_table import as_text_cell
from planner.files import replacing

_TOTALS = [name for name in Side.__struct_fields__ if name not in ("visits", "died_at")]


def write_matches(every_series: Sequence[Series], path: Path) -> None:
    """Writes a row of CSV for each match.

    A match has no `score` if it or the other of its pair crashed.
    """
    text = io.StringIO()
    table = csv.writer(text)
    totals = [f"{side}_{name}" for side in "ab" for name in _TOTALS]
    table.writerow(["a", "b", "mode", "map", "seed", "leg", "score", *totals, "crash"])
    for series in every_series:
        mode, names = series.rules.mode, [as_text_cell(c.label) for c in series.contenders]
        for is_scored, pairs in ((True, series.pairs), (False, series.crashed_pairs)):
            for result in (result for pair in pairs for result in pair):
                score = score_of(result, is_extraction=mode is Mode.EXTRACTION) if is_scored else ""
                sides = result.sides or (None, None)
                counts = [getattr(side, name, "") for side in sides for name in _TOTALS]
                spec = (mode, as_text_cell(result.map), result.seed, result.leg)
                table.writerow([*names, *spec, score, *counts, as_text_cell(result.crash or "")])
    with replacing(path) as file:
        file.write(text.getvalue().encode("utf-8-sig"))  # Excel needs the mark.
