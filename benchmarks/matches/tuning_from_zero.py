"""Whether `tune` finds a `line_of_fire` that beats a start of 0, in extraction, seed by seed."""

import argparse

import defilade
from benchmarks.common.real_levels import SHARED_MAPS
from benchmarks.common.stock_maps import matrix_file
from defilade.experiments.report.summary import as_text
from defilade.experiments.statistics.intervals import Estimate

TUNED_ON, TESTED_ON = ("DM-Curse4", "DM-DE-Ironic"), ("DM-Asbestos", "DM-Rankin")


def stock_map(name: str) -> defilade.TacticalMap:
    return defilade.analyze(SHARED_MAPS / name / "handshake.txt", matrix_file(SHARED_MAPS / name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--budget", type=int, default=480)
    parser.add_argument("--test-pairs", type=int, default=100)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    tuned_on, tested_on = (list(map(stock_map, names)) for names in (TUNED_ON, TESTED_ON))
    start = defilade.Profile({"line_of_fire": 0.0}, name="zero")
    print("| Seed | `line_of_fire` | Score against its start | Damage saved |\n|---|---|---|---|")
    for seed in range(options.seeds):
        tuned = defilade.tune(
            tuned_on,
            start=start,
            against=start,
            mode="extraction",
            test_maps=tested_on,
            seed=seed,
            budget=options.budget,
            test_pairs=options.test_pairs,
            workers=options.workers,
            progress=False,
        )
        gain = tuned.gain
        score = as_text(Estimate(gain.score, *gain.score_interval))
        saved = as_text(Estimate(*gain.summary["damage_saved"]), ".1f")
        print(
            f"| {seed} | {tuned.values['weights.line_of_fire']} | {score} | {saved} |", flush=True
        )


if __name__ == "__main__":
    main()
