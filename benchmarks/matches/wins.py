"""Plays the comparisons of docs/results.md. Each sets one profile against another on several maps.

A run resumes from `--out`. Test maps were never tuned on, and the others are marked.
"""

import argparse
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import defilade
from benchmarks.common.real_levels import REAL_LEVELS, ROUGHINERY, SHARED_MAPS, analyze_level
from benchmarks.common.stock_maps import STOCK_MAPS, matrix_file
from defilade.experiments.report.match_table import Row
from defilade.experiments.report.summary import as_text
from defilade.experiments.statistics.intervals import (
    paired_risk_ratio,
    ratio_estimate,
    score_estimate,
    share_change,
)

OPPONENTS = Path(__file__).resolve().parent / "profiles"
SERPENTINE = "DM-1on1-Serpentine"
JOUST = "CTF-1on1-Joust"
"""It has four times the kills of another level and no choice of routes, so no total has it."""
TUNED_ON = (ROUGHINERY, "DM-Antalus", "CTF-Maul", JOUST)
REAL = (SERPENTINE, ROUGHINERY, "DM-Antalus", "CTF-Maul")
UNSEEN = (SERPENTINE, "DM-Asbestos", "DM-Rankin")
TEST = (*UNSEEN, "DM-Rugged-3-3101", "DM-Rugged-3-3102")
TEST_AND_REAL = tuple(dict.fromkeys((*TEST, *REAL)))
FLAG_TEST = (*UNSEEN, "CTF-Rugged-3-3101", "CTF-Rugged-3-3102")
STOCK_SKILLS = {"team": 5, "ctf": 6}
"""For each mode, the whole skill at which `shortest` is nearest to even on the tuning maps."""


class Comparison(NamedTuple):
    a: str
    b: str
    mode: str
    maps: tuple[str, ...]
    pairs: int
    """The pairs of matches to play on each map."""
    seed: int
    plays_stock: bool = False
    """Whether A and B each play stock bots, and not each other."""
    roaming: int = 0


COMPARISONS = {
    "balanced": Comparison("balanced", "shortest", "team", (*REAL, JOUST), 25, 3121),
    "aggressive": Comparison("aggressive", "shortest", "team", (*REAL, JOUST), 25, 3101),
    "balanced-stock": Comparison("balanced", "shortest", "team", TEST_AND_REAL, 25, 3102, True),
    "aggressive-stock": Comparison("aggressive", "shortest", "team", TEST_AND_REAL, 25, 3102, True),
    "team-sight": Comparison("balanced", "balanced-blind", "team", TEST, 20, 3103),
    "flag-sight": Comparison("balanced", "balanced-blind", "ctf", FLAG_TEST, 20, 3104, True),
    "guards": Comparison("cautious", "shortest", "extraction", TEST, 400, 3115),
    "roamers": Comparison("cautious", "shortest", "extraction", TEST, 200, 3116, roaming=3),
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


def by_pair(rows: list[Row]) -> list[tuple[Row, Row]]:
    return list(zip(rows[::2], rows[1::2], strict=True))


def sums_of(rows: list[Row], mode: str) -> list[tuple[int, int]]:
    """Returns each pair's kills or captures: A's, and both sides'. A suicide is a kill too."""

    def made(row: Row, side: str, other: str) -> int:
        if mode == "ctf":
            return row[f"{side}_captures"]
        return row[f"{side}_frags"] + row[f"{other}_suicides"]

    totals = [
        [sum(made(row, *sides) for row in pair) for sides in ("ab", "ba")] for pair in by_pair(rows)
    ]
    return [(own, own + theirs) for own, theirs in totals]


def figures_past_guards(rows: list[Row]) -> dict[str, Any]:
    a_failed = [1 - row["a_points"] for row in rows[::2]]
    b_failed = [1 - row["b_points"] for row in rows[1::2]]
    ratio = as_text(paired_risk_ratio(a_failed, b_failed), ".2f")
    return {"A's failures": sum(a_failed), "B's": sum(b_failed), "Ratio": ratio}


def figures_of_a_fight(rows: list[Row], mode: str) -> dict[str, Any]:
    scores = [(one["score"] + other["score"]) / 2 for one, other in by_pair(rows)]
    share = ratio_estimate(*zip(*sums_of(rows, mode), strict=True))
    return {"A's score": as_text(score_estimate(scores)), "A's share": as_text(share)}


def figures_against_stock(a_rows: list[Row], b_rows: list[Row], mode: str) -> dict[str, Any]:
    a, b = sums_of(a_rows, mode), sums_of(b_rows, mode)
    shares = (ratio_estimate(*zip(*sums, strict=True)) for sums in (a, b))
    cells = (f"{share.value:.1%}" if share else "-" for share in shares)
    return dict(zip(("A's share", "B's"), cells, strict=True)) | {
        "A less B": as_text(share_change(b, a), "+.1%")
    }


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


def play(comparison: Comparison, a: str, b: str, options: argparse.Namespace) -> list[Row]:
    """Returns the matches of a profile against another, or against `stock`.

    Each has a folder of its own, so that comparisons share the matches that they have in common.
    """
    seed = comparison.seed if options.seed is None else options.seed
    rival = {"b": profile(b)}
    if b == "stock":
        rival = {"b_bot": "stock", "b_skill": STOCK_SKILLS[comparison.mode]}
    result = defilade.match(
        [load(map_name, options.maps) for map_name in comparison.maps],
        a=profile(a),
        **rival,
        mode=comparison.mode,
        guards="unknown" if comparison.mode == "extraction" else "known",
        roaming=comparison.roaming,
        pairs=options.pairs or comparison.pairs,
        seed=seed,
        out=options.out / f"{a}-{b}-{comparison.mode}-{comparison.roaming}-{seed}",
        replay="none",
        workers=options.workers,
    )
    if result.summary["crashed"]:
        raise SystemExit(result.verdict)
    return result.rows


def compare(comparison: Comparison, options: argparse.Namespace) -> None:
    a, b, mode = comparison.a, comparison.b, comparison.mode
    meetings = [(a, "stock"), (b, "stock")] if comparison.plays_stock else [(a, b)]
    played = [play(comparison, *sides, options) for sides in meetings]
    table = []
    for title, maps in groups_of(comparison).items():
        own = [[row for row in rows if row["map"] in maps] for rows in played]
        if comparison.plays_stock:
            figures = figures_against_stock(*own, mode)
        elif mode == "extraction":
            figures = figures_past_guards(*own)
        else:
            figures = figures_of_a_fight(*own, mode)
        table.append({"Map": title, "Pairs": len(own[0]) // 2, **figures})
    print(f"\nA is {a} and B is {b}, in {mode} matches in the arena.\n")
    for cells in (table[0], ["---"] * len(table[0]), *(row.values() for row in table)):
        print(f"| {' | '.join(map(str, cells))} |", flush=True)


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
        compare(COMPARISONS[name], options)


if __name__ == "__main__":
    main()
