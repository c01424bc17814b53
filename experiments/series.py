"""Pairs of matches between two contenders: which to play, and when to stop."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.rules.modes import Mode
from experiments.fixtures import Contender, Fixture, Rules, Venue
from experiments.journal import Journal
from experiments.measures import Pair, pair_scores
from experiments.statistics import SPRT_BOUND, log_likelihood_ratio
from experiments.workers import Player
from offline_analysis.progress import Progress, silent
from planner.errors import DefiladeError

_FILMED_MAPS = 12
_HOPELESS_PAIRS = 10


class Sprt(NamedTuple):
    better: float
    """The score that A has if it is better. Otherwise it has a half."""
    least_pairs: int


@dataclass
class Series:
    rules: Rules
    contenders: tuple[Contender, Contender]
    schedule: list[tuple[Fixture, Fixture]]
    sprt: Sprt | None = None
    pairs: list[Pair] = field(default_factory=list)
    """Those with both matches played to their end, in the schedule's order."""
    spoilt: list[Pair] = field(default_factory=list)
    """Those with a crashed match."""
    is_better: bool | None = None
    """The sequential test's decision."""

    @property
    def venues(self) -> list[Venue]:
        return list({first.venue.name: first.venue for first, _ in self.schedule}.values())

    @property
    def is_over(self) -> bool:
        return self.is_better is not None or self._taken == len(self.schedule)

    def catch_up(self, journal: Journal) -> None:
        """In the schedule's order, so that the decision does not depend on who finishes first."""
        while not self.is_over:
            first, second = (journal.results.get(f.key) for f in self.schedule[self._taken])
            if not (first and second):
                return
            (self.pairs if first.sides and second.sides else self.spoilt).append((first, second))
            if self.sprt and len(self.pairs) >= self.sprt.least_pairs:
                scores = pair_scores(self.pairs, self.rules.mode)
                ratio = log_likelihood_ratio(scores, self.sprt.better)
                self.is_better = ratio > 0 if abs(ratio) >= SPRT_BOUND else None

    def unplayed(self, journal: Journal) -> Iterator[Fixture]:
        for fixture in (fixture for pair in self.schedule for fixture in pair):
            if not self.is_over and fixture.key not in journal.results:
                yield fixture

    @property
    def _taken(self) -> int:
        return len(self.pairs) + len(self.spoilt)


def new_series(
    venues: Sequence[Venue],
    rules: Rules,
    contenders: tuple[Contender, Contender],
    pairs_a_map: int,
    seed: str,
    *,
    is_filmed: bool = False,
) -> Series:
    """The maps take turns. A longer series begins with the pairs of a shorter one."""
    schedule: list[tuple[Fixture, Fixture]] = []
    for number in range(pairs_a_map):
        for venue in venues:
            own_seed = zlib.crc32(f"{seed} {venue.name} {number}".encode())
            films = is_filmed and not number and len(schedule) < _FILMED_MAPS
            first = Fixture(venue, rules, contenders, own_seed, 0, films)
            # An extraction has one runner, so it takes both matches to see both sides.
            schedule.append(
                (first, first._replace(leg=1, is_filmed=films and rules.mode is Mode.EXTRACTION))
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
            len(s.schedule) - len(s.pairs) - len(s.spoilt) for s in every_series if not s.is_over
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
    cause = next(result.crash for result in series.spoilt[0] if result.crash)
    return DefiladeError("no_results", f"No pair was played to its end. The first crash: {cause}")


def _is_hopeless(every_series: Sequence[Series]) -> bool:
    has_results = any(series.pairs for series in every_series)
    return not has_results and len(every_series[0].spoilt) >= _HOPELESS_PAIRS
