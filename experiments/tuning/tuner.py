"""Runs CMA-ES. It is seeded, so a second run finds the first one's matches in the journal."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import msgspec
import numpy as np
from cmaes import CMA

from experiments import measures
from experiments.contender import Contender
from experiments.journal import Results
from experiments.match_spec import MatchMap, Rules
from experiments.results import A
from experiments.series import Series, new_series, play_out
from experiments.tuning.space import Space
from experiments.workers import Player
from offline_analysis.progress import Progress
from planner.errors import DefiladeError

POPULATION = 12
_FIRST_STEP = 0.6


class Generation(NamedTuple):
    matches: int
    """Played so far, in all."""
    merits: list[float]
    """Each candidate's, on the maps and seeds that then choose among them."""
    trials: list[Series]
    center: list[float]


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
    tuning: Tuning, journal: Results, player: Player, progress: Progress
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
        candidates = (_candidate(space, v, number + 1, n + 1) for n, v in enumerate(vectors))
        trials = [
            new_series(tuning.match_maps, tuning.rules, (c, tuning.against), tuning.pairs, seed)
            for c in candidates
        ]
        play_out(trials, journal, player, report, "Tuning", gives_up=all)
        merits = [_merit(trial) for trial in trials]
        if len(set(merits)) > 1:
            search.tell([(vector, -merit) for vector, merit in zip(vectors, merits, strict=True)])
        else:  # The search would rank them by the order in which they were drawn.
            logging.getLogger("defilade").warning(
                "Generation %d was a tie, and teaches nothing. Try longer matches.", number + 1
            )
        # The best candidate is mostly the luckiest. The center averages that luck away.
        yield Generation((number + 1) * each, merits, trials, search.mean.tolist())


def _candidate(space: Space, vector: Sequence[float], generation: int, number: int) -> Contender:
    values = msgspec.to_builtins(space.values(vector))
    candidate = {"generation": generation, "number": number, "values": values}
    return replace(space.contender(vector, f"candidate {generation}.{number}"), candidate=candidate)


def _merit(trial: Series) -> float:
    if not trial.pairs:
        return 0.0
    estimate = measures.estimate(trial.pairs, measures.finest_measure(trial.rules.mode), A)
    return estimate.value if estimate else 0.5
