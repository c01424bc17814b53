"""Runs CMA-ES. It is seeded, so a second run finds the first one's matches in the journal."""

import logging
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from cmaes import CMA

from experiments import measures
from experiments.journal import Journal
from experiments.match_spec import A, Contender, MatchMap, Rules
from experiments.series import Series, new_series, play_out
from experiments.tuning.space import Space
from experiments.workers import Player
from offline_analysis.progress import Progress
from planner.costs.profile import Profile
from planner.errors import DefiladeError

_log = logging.getLogger("defilade")
POPULATION = 12
_FIRST_STEP = 0.6


class Generation(NamedTuple):
    matches: int
    """Played so far, in all."""
    merits: list[float]
    """Each candidate's, on the maps and seeds that then choose among them."""
    center: Profile


class Tuning(NamedTuple):
    space: Space
    against: Contender
    match_maps: Sequence[MatchMap]
    rules: Rules
    pairs: int
    """For each candidate and map."""
    budget: int
    seed: int

    @property
    def matches_a_generation(self) -> int:
        return POPULATION * len(self.match_maps) * self.pairs * 2

    def check(self) -> None:
        if self.budget < self.matches_a_generation:
            message = f"One generation is {self.matches_a_generation} matches, over the --budget."
            raise DefiladeError("bad_value", message)


def generations(
    tuning: Tuning, name: str, journal: Journal, player: Player, progress: Progress
) -> Iterator[Generation]:
    space, each = tuning.space, tuning.matches_a_generation
    count = tuning.budget // each
    # The library needs two dimensions, and a space ignores one too many.
    center = np.zeros(max(space.size, 2))
    search = CMA(center, _FIRST_STEP, seed=tuning.seed % 2**32, population_size=POPULATION)
    for number in range(count):

        def report(stage: str, done: float, total: float, before: int = number) -> None:
            progress(stage, before + done / total, count)

        vectors = [search.ask() for _ in range(POPULATION)]
        seed = f"tuning {tuning.seed} {number}"
        trials = [
            new_series(
                tuning.match_maps, tuning.rules, (candidate, tuning.against), tuning.pairs, seed
            )
            for candidate in (Contender.of(space.profile(v, "candidate")) for v in vectors)
        ]
        play_out(trials, journal, player, report, "Tuning")
        merits = [_merit(trial) for trial in trials]
        search.tell([(vector, -merit) for vector, merit in zip(vectors, merits, strict=True)])
        # The best candidate is mostly the luckiest. The center averages that luck away.
        yield Generation((number + 1) * each, merits, space.profile(search.mean, name))


def _merit(trial: Series) -> float:
    for first, second in trial.crashed_pairs:
        _log.warning("A pair is not scored. %s", first.crash or second.crash)
    if not trial.pairs:
        return 0.0
    estimate = measures.estimate(trial.pairs, measures.finest_measure(trial.rules.mode), A)
    return estimate.value if estimate else 0.5
