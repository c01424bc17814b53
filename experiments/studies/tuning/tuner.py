"""Runs CMA-ES. It is seeded, so a second run finds the first one's matches in the journal."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum
from itertools import chain, cycle, filterfalse, islice
from statistics import fmean
from typing import NamedTuple

import msgspec
import numpy as np
from cmaes import CMA

from defilade.base.errors import DefiladeError
from defilade.base.progress import Progress
from defilade.experiments.schedule.contender import Contender
from defilade.experiments.schedule.journal import Results
from defilade.experiments.schedule.match_spec import MatchMap, Rules
from defilade.experiments.schedule.results import A
from defilade.experiments.schedule.series import Series, new_series, play_out
from defilade.experiments.schedule.workers import MatchRunner
from defilade.experiments.statistics import measures
from defilade.experiments.studies.tuning.space import SearchSpace

POPULATION = 12
_FIRST_STEP = 0.6
_IDLE_GENERATIONS = 3
"""One tie is common by chance. So many in a row draw a warning."""


class Lesson(Enum):
    """What a generation taught the search."""

    SOME = "some candidates did better than others."
    TIE = "the candidates played differently, and tied. Try longer matches, or more --pairs."
    ALIKE = (
        "all the candidates played exactly alike. Their numbers made no difference in those"
        " matches, so try a wider --range, or other numbers or maps."
    )


Trial = list[Series]
"""One candidate's matches: a series on each map."""


class Generation(NamedTuple):
    matches: int
    """The matches that have been played so far."""
    merits: list[float]
    """Each candidate's frag share, capture share or escapes, by which it is ranked."""
    trials: list[Trial]
    center: list[float]
    lesson: Lesson


class Tuning(NamedTuple):
    space: SearchSpace
    rivals: Sequence[Contender]
    """The sides that candidates play. They take turns on each map."""
    match_maps: Sequence[MatchMap]
    rules: Rules
    pairs: int
    """The pairs that each candidate plays on each map."""
    budget: int
    seed: int

    @property
    def matches_a_generation(self) -> int:
        return POPULATION * len(self.match_maps) * self.pairs * 2

    def trial(self, candidate: Contender, generation: int) -> Trial:
        seed = f"tuning {self.seed} {generation}"
        rivals = islice(cycle(self.rivals), generation, None)
        return [
            new_series([match_map], self.rules, (candidate, rival), self.pairs, seed)
            for match_map, rival in zip(self.match_maps, rivals, strict=False)
        ]

    def check(self) -> None:
        if self.budget < self.matches_a_generation:
            message = f"One generation is {self.matches_a_generation} matches, over the --budget."
            raise DefiladeError("bad_value", message)


def generations(
    tuning: Tuning, journal: Results, runner: MatchRunner, progress: Progress
) -> Iterator[Generation]:
    space, each = tuning.space, tuning.matches_a_generation
    count = tuning.budget // each
    # The library needs at least two dimensions. The space ignores a spare one.
    center = np.zeros(max(space.size, 2))
    search = CMA(center, _FIRST_STEP, seed=tuning.seed % 2**32, population_size=POPULATION)
    idle = 0
    for number in range(count):

        def report(stage: str, done: float, total: float, before: int = number) -> None:
            progress(stage, before + done / total, count)

        vectors = space.spread(np.array([search.ask() for _ in range(POPULATION)]))
        candidates = (_candidate(space, v, number + 1, n + 1) for n, v in enumerate(vectors))
        trials = [tuning.trial(candidate, number) for candidate in candidates]
        if tuning.rules.mode.is_one_sided:
            play_out(trials[0], journal, runner, gives_up=lambda _: False)
            _copy_runs_of_b(trials, journal)
        play_out(list(chain(*trials)), journal, runner, report, "Tuning", gives_up=all)
        # Pooled kills would count a small, bloody map several times over.
        merits = [fmean(map(_merit, trial)) for trial in trials]
        standings = list(zip(merits, map(_tie_break, trials), strict=True))
        order = sorted(set(standings), reverse=True)
        if len(order) > 1:  # Otherwise the search would go by the order in which they were drawn.
            search.tell(list(zip(vectors, map(order.index, standings), strict=True)))
        lesson = Lesson.SOME if len(order) > 1 else _why_tied(trials)
        idle = 0 if lesson is Lesson.SOME else idle + 1
        if idle == min(_IDLE_GENERATIONS, count):
            logging.getLogger("defilade").warning("In generation %d, %s", number + 1, lesson.value)
        # The best candidate is mostly the luckiest. The center averages that luck away.
        yield Generation((number + 1) * each, merits, trials, search.mean.tolist(), lesson)


def _candidate(
    space: SearchSpace, vector: Sequence[float], generation: int, number: int
) -> Contender:
    values = msgspec.to_builtins(space.values(vector))
    candidate = {"generation": generation, "number": number, "values": values}
    return replace(space.contender(vector, f"candidate {generation}.{number}"), candidate=candidate)


def _copy_runs_of_b(trials: Sequence[Trial], journal: Results) -> None:
    """Gives every trial the first one's runs of B, in which the candidate takes no part."""
    runs = ([spec for series in trial for _, spec in series.schedule] for trial in trials)
    for first, *others in zip(*runs, strict=True):
        if (played := journal.find(first)) and played.sides:
            for spec in filterfalse(journal.find, others):
                blank = spec.blank_result()
                journal.add(
                    msgspec.structs.replace(blank, sides=played.sides, events=played.events)
                )


def _merit(series: Series) -> float:
    if not series.pairs:
        return 0.0
    estimate = measures.estimate(series.pairs, measures.finest_measure(series.rules.mode), A)
    return estimate.value if estimate else 0.5


def _tie_break(trial: Trial) -> float:
    """Returns minus the damage taken in a one-sided mode, where many candidates tie."""
    pairs = [pair for series in trial if series.rules.mode.is_one_sided for pair in series.pairs]
    sums = measures.pair_sums(pairs, measures.MEASURES["damage_taken"], A)
    return -sum(damage for damage, _ in sums)


def _why_tied(trials: Sequence[Trial]) -> Lesson:
    first, *others = (
        [result.outcome for series in trial for result in series.results] for trial in trials
    )
    return Lesson.ALIKE if all(other == first for other in others) else Lesson.TIE
