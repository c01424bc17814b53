"""An experiment's outcome on the terminal."""

from pathlib import Path

from defilade.commands.terminal import print_table
from experiments.summary import Summary, as_text, measure_rows, remarks


def print_summary(summary: Summary, report: Path) -> None:
    print(summary.verdict, *remarks(summary), "", sep="\n")
    print_table([("", summary.a, summary.b), *measure_rows(summary)], "<<<")
    if len(summary.maps) > 1:
        print()
        print_table([("", "Score"), *((n, as_text(s)) for n, s in summary.maps.items())], "<<")
    if summary.ablation:
        print()
        rows = [(r.without, as_text(r.score), as_text(r.change, "+.1%")) for r in summary.ablation]
        print_table([("Without", "Score", f"Change in: {summary.ablation_measure}"), *rows], "<<<")
    print(f"\nReport: {report}")
