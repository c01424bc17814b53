"""Plays the comparisons of docs/results.md. Each sets one profile against another on several maps.

A run resumes from `--out`. Test maps were never tuned on, and the others are marked.
"""

import argparse
from functools import cache
from pathlib import Path
from typing import NamedTuple

import defilade
from benchmarks.common.real_levels import REAL_LEVELS, ROUGHINERY, SHARED_MAPS, analyze_level
from benchmarks.common.stock_maps import STOCK_MAPS, matrix_file
from defilade.experiments.report.match_table import Row
from defilade.experiments.report.summary import as_text
from defilade.experiments.statistics.intervals import paired_risk_ratio, score_estimate

OPPONENTS = Path(__file__).resolve().parent / "profiles"
SERPENTINE = "DM-1on1-Serpentine"
JOUST = "CTF-1on1-Joust"
"""This level is too small to offer a choice of routes, so it is left out of every total."""
TUNED_ON = (ROUGHINERY, "DM-Antalus", "CTF-Maul")
REAL = (SERPENTINE, *TUNED_ON)
UNSEEN = (SERPENTINE, "DM-Asbestos", "DM-Rankin")
TEST = (*UNSEEN, "DM-Rugged-3-1001", "DM-Rugged-3-1002")
FLAG_TEST = (*UNSEEN, "CTF-Rugged-3-1001", "CTF-Rugged-3-1002")


class Comparison(NamedTuple):
    a: str
    b: str
    mode: str
    maps: tuple[str, ...]
    pairs: int
    """The pairs of matches to play on each map."""
    seed: int = 2029


COMPARISONS = {
    "real": Comparison("balanced", "shortest", "team", (*REAL, JOUST), 15, 2032),
    "team": Comparison("balanced", "shortest", "team", (*TEST, *TUNED_ON, JOUST), 25, 2030),
    "duel": Comparison("balanced", "shortest", "duel", (*TEST, *TUNED_ON), 20, 2030),
    "flags": Comparison("balanced", "shortest", "ctf", (*FLAG_TEST, "CTF-Maul", JOUST), 20),
    "pickups": Comparison("balanced", "pickups-only", "team", REAL, 25, 2030),
    "extraction": Comparison("cautious", "shortest", "extraction", TEST, 200),
    "runner": Comparison("cautious-runner", "shortest", "extraction", TEST, 200),
    "aggressive": Comparison("aggressive", "shortest", "duel", TEST, 20),
    "team-sight": Comparison("balanced-hiding", "balanced-blind", "team", TEST, 20),
    "duel-sight": Comparison("balanced-hiding", "balanced-blind", "duel", TEST, 20),
    "extraction-sight": Comparison(
        "cautious-runner", "cautious-blind", "extraction", TEST, 800, 2031
    ),
}


@cache
def load(name: str, maps: Path) -> defilade.TacticalMap:
    if name in REAL_LEVELS:
        return analyze_level(name, maps)
    if name in STOCK_MAPS:
        return defilade.analyze(maps / name / "handshake.txt", matrix_file(maps / name))
    return defilade.load_map(name)


def profile(name: str) -> Path | str:
    """Returns the file of a profile that serves only as an opponent, or else its shipped name."""
    return file if (file := OPPONENTS / f"{name}.toml").is_file() else name


def figures(rows: list[Row], mode: str) -> str:
    """Returns a table row's cells for these matches. Consecutive matches form the pairs."""
    firsts, seconds = rows[::2], rows[1::2]
    if mode == "extraction":
        a_failed = [1 - row["a_points"] for row in firsts]
        b_failed = [1 - row["b_points"] for row in seconds]
        ratio = as_text(paired_risk_ratio(a_failed, b_failed), ".2f")
        return f"{len(firsts)} | {sum(a_failed)} to {sum(b_failed)} failures: {ratio}"
    scores = [
        (one["score"] + other["score"]) / 2 for one, other in zip(firsts, seconds, strict=True)
    ]
    return f"{len(scores)} | {as_text(score_estimate(scores))}"


def groups_of(comparison: Comparison) -> dict[str, tuple[str, ...]]:
    """Returns each map alone, and then each group of which the comparison plays every map."""
    groups = {
        f"{name} (tuned on)" if name in TUNED_ON else name: (name,) for name in comparison.maps
    }
    wholes = {
        "Test maps": FLAG_TEST if comparison.mode == "ctf" else TEST,
        "Real levels (three tuned on)": REAL,
    }
    return groups | {title: maps for title, maps in wholes.items() if {*maps} <= {*comparison.maps}}


def play(name: str, options: argparse.Namespace) -> None:
    comparison = COMPARISONS[name]
    result = defilade.match(
        [load(map_name, options.maps) for map_name in comparison.maps],
        a=profile(comparison.a),
        b=profile(comparison.b),
        mode=comparison.mode,
        guards="unknown" if comparison.mode == "extraction" else "known",
        pairs=options.pairs or comparison.pairs,
        seed=comparison.seed if options.seed is None else options.seed,
        out=options.out / name,
        replay="none",
        workers=options.workers,
    )
    rows = [row for row in result.rows if row["score"] is not None]
    print(f"\n{result}\n")
    print(f"| Map | Pairs | `{comparison.a}` against `{comparison.b}` |\n|---|---|---|")
    for title, maps in groups_of(comparison).items():
        cells = figures([row for row in rows if row["map"] in maps], comparison.mode)
        print(f"| {title} | {cells} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "comparisons",
        nargs="+",
        choices=COMPARISONS,
        metavar="COMPARISON",
        help=", ".join(COMPARISONS),
    )
    parser.add_argument("--maps", type=Path, default=SHARED_MAPS, help="one folder a map")
    parser.add_argument("--pairs", type=int, help="for each map, in place of the comparison's own")
    parser.add_argument("--seed", type=int, help="in place of the comparison's own")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--out", type=Path, default=Path("defilade-match"))
    options = parser.parse_args()
    for name in options.comparisons:
        play(name, options)


if __name__ == "__main__":
    main()
