"""Pairs of matches between two contenders: which to play, and when to stop."""

import logging
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import count, zip_longest
from typing import NamedTuple

from defilade.base.errors import DefiladeError
from defilade.base.progress import Progress, silent
from defilade.experiments.schedule.contender import Contender
from defilade.experiments.schedule.journal import Results
from defilade.experiments.schedule.match_spec import MatchMap, MatchSpec, Rules
from defilade.experiments.schedule.results import Result
from defilade.experiments.schedule.workers import MatchRunner
from defilade.experiments.statistics.intervals import SPRT_BOUND, log_likelihood_ratio
from defilade.experiments.statistics.measures import Pair, pair_scores

_HOPELESS_PAIRS, _HOPELESS_MATCHES = 10, 6
_TRACEBACKS_SHOWN = 5
OPPONENT = "opponent"


class Sprt(NamedTuple):
    better: float
    """The score that A is taken to have if it is better. The alternative is 0.5."""
    least_pairs: int


@dataclass
class Series:
    rules: Rules
    contenders: tuple[Contender, Contender]
    schedule: list[tuple[MatchSpec, MatchSpec]]
    sprt: Sprt | None = None
    pairs: list[Pair] = field(default_factory=list)
    """The pairs with both matches decided, in the schedule's order."""
    unscored_pairs: list[Pair] = field(default_factory=list)
    """The pairs in which a match met a fault of Defilade or of the machine."""
    is_better: bool | None = None
    """The sequential test's decision."""
    roles: tuple[str, str] = ("A", "B")
    """What the user calls the two contenders. With `--opponent`, the second is `OPPONENT`."""

    @property
    def has_opponent(self) -> bool:
        return self.roles[1] == OPPONENT

    @property
    def match_maps(self) -> list[MatchMap]:
        return list({first.match_map.name: first.match_map for first, _ in self.schedule}.values())

    @property
    def is_over(self) -> bool:
        return self.is_better is not None or self.is_hopeless or not self.pairs_left

    @property
    def pairs_left(self) -> int:
        return len(self.schedule) - self._taken

    @property
    def is_hopeless(self) -> bool:
        """Whether no match that counts has reached its end, and it is no use to go on."""
        if not self._taken or any(result.sides for pair in self.pairs for result in pair):
            return False
        all_crash = 2 * self._taken >= _HOPELESS_MATCHES and not any(r.sides for r in self.results)
        return all_crash or self._taken >= _HOPELESS_PAIRS or not self.pairs_left

    @property
    def results(self) -> list[Result]:
        return [result for pair in (*self.pairs, *self.unscored_pairs) for result in pair]

    def catch_up(self, journal: Results) -> None:
        """Takes newly finished pairs from the journal, and updates the sequential test.

        In the schedule's order, so that the decision does not depend on who finishes first.
        """
        while not self.is_over:
            first, second = map(journal.find, self.schedule[self._taken])
            if not (first and second):
                return
            pairs = self.pairs if first.is_decided and second.is_decided else self.unscored_pairs
            pairs.append((first, second))
            if self.sprt and len(self.pairs) >= self.sprt.least_pairs:
                scores = pair_scores(self.pairs, self.rules.mode)
                ratio = log_likelihood_ratio(scores, self.sprt.better)
                self.is_better = ratio > 0 if abs(ratio) >= SPRT_BOUND else None

    def unplayed(self, journal: Results) -> Iterator[MatchSpec]:
        for spec in (spec for pair in self.schedule for spec in pair):
            if not self.is_over and not journal.find(spec):
                yield spec

    @property
    def _taken(self) -> int:
        return len(self.pairs) + len(self.unscored_pairs)


def new_series(
    match_maps: Sequence[MatchMap],
    rules: Rules,
    contenders: tuple[Contender, Contender],
    pairs_a_map: int,
    seed: str,
    roles: tuple[str, str] = ("A", "B"),
) -> Series:
    """Returns a schedule with so many pairs on each map.

    The maps take turns. A longer series begins with the pairs of a shorter one.
    """
    schedule: list[tuple[MatchSpec, MatchSpec]] = []
    for number in range(pairs_a_map):
        for match_map in match_maps:
            own_seed = zlib.crc32(f"{seed} {match_map.name} {number}".encode())
            first = MatchSpec(match_map, rules, contenders, own_seed, 0)
            schedule.append((first, first._replace(leg=1)))
    return Series(rules, contenders, schedule, roles=roles)


def series_comparing(
    match_maps: Sequence[MatchMap],
    rules: Rules,
    sides: tuple[Sequence[Contender], Contender],
    opponent: Contender | None,
    pairs_a_map: int,
    seed: str,
) -> list[Series]:
    """Returns a series for each version of A, against B.

    With an opponent, each version plays that instead, and so does B, whose series comes last.
    """
    versions, b = sides
    meet = partial(new_series, match_maps, rules, pairs_a_map=pairs_a_map, seed=seed)
    if opponent is None:
        return [meet((a, b)) for a in versions]
    is_same_stock = b.bot.is_stock and any((a.bot, a.skill) == (b.bot, b.skill) for a in versions)
    if is_same_stock or any((a.label, a.digest) == (b.label, b.digest) for a in versions):
        message = f"A and B are both {b.label}, so they would play the very same matches."
        raise DefiladeError("bad_value", message)
    entrants = [*((a, "A") for a in versions), (b, "B")]
    return [meet((side, opponent), roles=(role, OPPONENT)) for side, role in entrants]


def numbered(every_series: Sequence[Series]) -> list[dict[int, MatchSpec]]:
    """Returns each series' matches, by the numbers that tables and replays give them."""
    numbers = count(1)
    return [
        {next(numbers): spec for pair in series.schedule for spec in pair}
        for series in every_series
    ]


def play_out(
    every_series: Sequence[Series],
    journal: Results,
    runner: MatchRunner,
    progress: Progress = silent,
    stage: str = "Playing",
    gives_up: Callable[[Iterable[bool]], bool] = any,
) -> None:
    """Plays what the journal lacks. It raises once `any`, or `all`, of the series are hopeless."""

    def catch_up(least_done: float) -> int:
        """Returns the pairs that are done."""
        for series in every_series:
            series.catch_up(journal)
        if gives_up(series.is_hopeless for series in every_series):
            raise _no_results(next(series for series in every_series if series.is_hopeless))
        left = sum(series.pairs_left for series in every_series if not series.is_over)
        progress(stage, max(total - left, least_done), total)
        return total - left

    total = sum(len(series.schedule) for series in every_series)
    done = catch_up(0)
    # The series take turns, so that one whose bot is broken is found at the start.
    turns = zip_longest(*(series.unplayed(journal) for series in every_series))
    with closing(runner(spec for turn in turns for spec in turn if spec)) as results:
        for count_played, result in enumerate(results, 1):
            _show_a_new_crash(result, journal)
            journal.add(result)
            # With many short series, half the matches are played before any pair is whole.
            catch_up(done + count_played / 2)
            if all(series.is_over for series in every_series):
                break


def _show_a_new_crash(result: Result, journal: Results) -> None:
    if not result.crash:
        return
    known = {earlier.crash for earlier in journal.results.values() if earlier.crash}
    if result.crash not in known and len(known) < _TRACEBACKS_SHOWN:
        match = f"{result.a} against {result.b} on {result.map}"
        logging.getLogger("defilade").warning("A match of %s crashed.\n%s", match, result.traceback)


def _no_results(series: Series) -> DefiladeError:
    a, b = (contender.label for contender in series.contenders)
    cause = next(result.crash for result in series.results if result.crash)
    message = f"No pair of {a} against {b} was played to its end. The first crash: {cause}"
    return DefiladeError("no_results", message)
