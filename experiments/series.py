"""Pairs of matches between two contenders: which to play, and when to stop."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.rules.modes import Mode
from experiments.journal import Journal
from experiments.match_spec import Contender, MatchMap, MatchSpec, Rules
from experiments.measures import Pair, pair_scores
from experiments.statistics import SPRT_BOUND, log_likelihood_ratio
from experiments.workers import Player
from offline_analysis.progress import Progress, silent
from planner.errors import DefiladeError

_MAPS_WITH_A_REPLAY = 12
_HOPELESS_PAIRS = 10


class Sprt(NamedTuple):
    better: float
    """The score that A has if it is better. Otherwise it has a half."""
    least_pairs: int


@dataclass
class Series:
    rules: Rules
    contenders: tuple[Contender, Contender]
    schedule: list[tuple[MatchSpec, MatchSpec]]
    sprt: Sprt | None = None
    pairs: list[Pair] = field(default_factory=list)
    """Those with both matches played to their end, in the schedule's order."""
    crashed_pairs: list[Pair] = field(default_factory=list)
    """Those with a crashed match."""
    is_better: bool | None = None
    """The sequential test's decision."""

    @property
    def match_maps(self) -> list[MatchMap]:
        return list({first.match_map.name: first.match_map for first, _ in self.schedule}.values())

    @property
    def is_over(self) -> bool:
        return self.is_better is not None or self._taken == len(self.schedule)

    def catch_up(self, journal: Journal) -> None:
        """Takes newly finished pairs from the journal, and updates the sequential test.

        In the schedule's order, so that the decision does not depend on who finishes first.
        """
        while not self.is_over:
            first, second = (journal.results.get(f.key) for f in self.schedule[self._taken])
            if not (first and second):
                return
            pairs = self.pairs if first.sides and second.sides else self.crashed_pairs
            pairs.append((first, second))
            if self.sprt and len(self.pairs) >= self.sprt.least_pairs:
                scores = pair_scores(self.pairs, self.rules.mode)
                ratio = log_likelihood_ratio(scores, self.sprt.better)
                self.is_better = ratio > 0 if abs(ratio) >= SPRT_BOUND else None

    def unplayed(self, journal: Journal) -> Iterator[MatchSpec]:
        for spec in (spec for pair in self.schedule for spec in pair):
            if not self.is_over and spec.key not in journal.results:
                yield spec

    @property
    def _taken(self) -> int:
        return len(self.pairs) + len(self.crashed_pairs)


def new_series(
    match_maps: Sequence[MatchMap],
    rules: Rules,
    contenders: tuple[Contender, Contender],
    pairs_a_map: int,
    seed: str,
    *,
    records_replay: bool = False,
) -> Series:
    """A schedule with so many pairs on each map.

    The maps take turns. A longer series begins with the pairs of a shorter one.
    """
    schedule: list[tuple[MatchSpec, MatchSpec]] = []
    for number in range(pairs_a_map):
        for match_map in match_maps:
            own_seed = zlib.crc32(f"{seed} {match_map.name} {number}".encode())
            is_recorded = records_replay and not number and len(schedule) < _MAPS_WITH_A_REPLAY
            first = MatchSpec(match_map, rules, contenders, own_seed, 0, is_recorded)
            # An extraction has one runner, so it takes both matches to see both sides.
            schedule.append(
                (
                    first,
                    first._replace(
                        leg=1, records_replay=is_recorded and rules.mode is Mode.EXTRACTION
                    ),
                )
            )
    return Series(rules, contenders, schedule)


def play_out(
    every_series: Sequence[Series],
    journal: Journal,
    player: Player,
    progress: Progress = silent,
    stage: str = "Playing",
) -> None:
    def catch_up() -> None:
        for series in every_series:
            series.catch_up(journal)
        left = [
            len(s.schedule) - len(s.pairs) - len(s.crashed_pairs)
            for s in every_series
            if not s.is_over
        ]
        progress(stage, total - sum(left), total)

    total = sum(len(series.schedule) for series in every_series)
    catch_up()
    with closing(player(f for series in every_series for f in series.unplayed(journal))) as results:
        for result in results:
            journal.add(result)
            catch_up()
            if all(series.is_over for series in every_series) or _is_hopeless(every_series):
                break
    if not any(series.pairs for series in every_series):
        raise no_results(every_series[0])


def no_results(series: Series) -> DefiladeError:
    cause = next(result.crash for result in series.crashed_pairs[0] if result.crash)
    return DefiladeError("no_results", f"No pair was played to its end. The first crash: {cause}")


def _is_hopeless(every_series: Sequence[Series]) -> bool:
    has_results = any(series.pairs for series in every_series)
    return not has_results and len(every_series[0].crashed_pairs) >= _HOPELESS_PAIRS
