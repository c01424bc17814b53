"""Plays an experiment into its folder: the journal, the table of matches and the report."""

from collections.abc import Sequence
from pathlib import Path

from experiments.journal import Journal
from experiments.match_table import write_matches
from experiments.report.page import write_report
from experiments.series import Series, play_out
from experiments.summary import ARENA, Summary, summarize
from experiments.workers import Player
from offline_analysis.progress import Progress

JOURNAL, TABLE, REPORT = "journal.jsonl", "matches.csv", "report.html"


def run_experiment(
    every_series: Sequence[Series], folder: Path, player: Player, progress: Progress
) -> Summary:
    with Journal(folder / JOURNAL) as journal:
        play_out(every_series, journal, player, progress)
    server = every_series[0].rules.server
    summary = summarize(every_series, f"the server at {server}" if server else ARENA)
    write_matches(every_series, folder / TABLE)
    write_report(every_series[0], summary, folder / REPORT)
    return summary
