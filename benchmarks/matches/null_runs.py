"""Plays `shortest` against itself in 20 short runs. About 19 intervals should contain 50%."""

import argparse
from pathlib import Path

from defilade.arena.rules.modes import Mode
from defilade.experiments.schedule.journal import Journal
from defilade.experiments.schedule.series import play_out
from defilade.experiments.schedule.workers import local_workers
from defilade.experiments.setup.options import Options
from defilade.experiments.setup.series_setup import rules_of, series_of
from defilade.experiments.statistics import measures

_RUNS = 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="+", metavar="MAP")
    parser.add_argument("--journal", type=Path, default=Path("defilade-match/null.jsonl"))
    options = parser.parse_args()
    experiments = (
        Options(maps=options.maps, a="shortest", mode=Mode.DUEL, pairs=1, seed=n)
        for n in range(_RUNS)
    )
    runs = [series_of(experiment, rules_of(experiment))[0] for experiment in experiments]
    with Journal(options.journal) as journal, local_workers() as play:
        play_out(runs, journal, play)
    scores = [measures.score(run.pairs, run.rules.mode) for run in runs]
    covering = sum(score.low <= 0.5 <= score.high for score in scores)
    narrowest = min(score.high - score.low for score in scores)
    print(f"{covering} of {_RUNS} intervals cover 50%. The narrowest is {narrowest:.0%} wide.")


if __name__ == "__main__":
    main()
