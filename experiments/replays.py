"""Which of an experiment's matches get a replay, and where those and programs' output are kept.

A match of Python bots in the arena can be played again whenever its replay is wanted. One with a
program or a server cannot, so by default all of those are recorded as they are played.
"""

import logging
import re
from collections.abc import Collection, Generator, Iterable, Sequence
from contextlib import closing
from functools import cached_property, partial
from numbers import Integral
from pathlib import Path

from defilade.base.errors import DefiladeError, wrong_type
from defilade.base.files import write_text
from defilade.base.output.run_folder import RunFolder
from defilade.experiments.schedule.match_spec import MatchSpec
from defilade.experiments.schedule.results import Result, score_of
from defilade.experiments.schedule.series import Series, numbered
from defilade.experiments.schedule.workers import MatchRunner, play_here
from defilade.experiments.user_code.own_imports import own_imports
from defilade.viewer.events import Caption
from defilade.viewer.pages import write_replay

ReplayWish = str | int | Iterable[int] | None
FOLDER, _OUTPUT = "replays", "output"
_NAME = re.compile(r"(?P<kind>\w+)/\d+-(?P<rest>.*-(?P<key>[0-9a-f]{16})\.[\w.-]+)")
_WORDS = ("first", "all", "lost", "none")
_MAPS_WITH_A_REPLAY, _CRASHES_WITH_A_REPLAY = 12, 3
_log = logging.getLogger("defilade")


class Replays:
    def __init__(
        self, every_series: Sequence[Series], wish: ReplayWish, *, has_folder: bool
    ) -> None:
        self._every_series = every_series
        self._specs = dict(pair for matches in numbered(every_series) for pair in matches.items())
        self._wish = _checked(wish, len(self._specs))
        if self._wish is None:
            self._wish = "first" if all(spec.repeats for spec in self._specs.values()) else "all"
        elif not has_folder and self._wish != "none":
            raise DefiladeError("bad_value", "`replay` needs `out`, the folder for the replays.")

    def files_in(self, folder: RunFolder) -> dict[int, Path]:
        """Returns the replays that exist, by their matches' numbers."""
        found = (match for match in map(_NAME.fullmatch, folder.names) if match)
        paths = {match["key"]: folder.path / match[0] for match in found if match["kind"] == FOLDER}
        return {number: paths[key] for key, number in self._numbers.items() if key in paths}

    def renumber(self, folder: RunFolder) -> None:
        """More pairs shift the numbers of every series but the first."""
        for found in map(_NAME.fullmatch, folder.names):
            if found and (number := self._numbers.get(found["key"])):
                folder.rename(found[0], f"{found['kind']}/{number}-{found['rest']}")

    def recording(self, runner: MatchRunner, folder: RunFolder) -> MatchRunner:
        """Returns a player that also writes the replays that are wanted, and programs' output."""
        return partial(self._play, runner, folder, {self._specs[n].key for n in self._wanted()})

    def add_missing(self, runner: MatchRunner, folder: RunFolder) -> None:
        """Plays again each finished match whose replay is wanted, and is not there."""
        known = {result.key: result for series in self._every_series for result in series.results}
        files = self.files_in(folder)
        numbers = [*self._wanted(known), *self._first_crashes(known)]
        wanted = (self._specs[number] for number in numbers if number not in files)
        missing = {spec.key: spec for spec in wanted if spec.key in known}
        if lost := [key for key, spec in missing.items() if not spec.repeats]:
            _log.warning("%s", _cannot_repeat(self._numbers[lost[0]]))
        specs = (spec for spec in missing.values() if spec.repeats)
        for result in self._play(runner, folder, missing, specs):
            _compare(self._numbers[result.key], result, known[result.key])

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {spec.key: number for number, spec in self._specs.items()}

    def _first_crashes(self, known: dict[str, Result]) -> list[int]:
        """Returns a match for each of the first few causes of a crash."""
        by_cause: dict[str, int] = {}
        for number, spec in self._specs.items():
            result = known.get(spec.key)
            if result and result.crash and spec.repeats and result.forfeit is not None:
                by_cause.setdefault(result.crash, number)
        return [] if self._wish == "none" else list(by_cause.values())[:_CRASHES_WITH_A_REPLAY]

    def _wanted(self, known: dict[str, Result] | None = None) -> list[int]:
        specs, first = self._specs, self._every_series[0]
        is_one_sided = first.rules.mode.is_one_sided
        match self._wish:
            case "all":
                return list(specs)
            case "first":  # It takes both matches of a one-sided pair to see both sides.
                count = 2 * min(len(first.match_maps), _MAPS_WITH_A_REPLAY)
                numbers = list(range(1, count + 1, 1 if is_one_sided else 2))
                if first.has_opponent and len(self._every_series) > 1:  # B plays in the last.
                    before = len(specs) - 2 * len(self._every_series[-1].schedule)
                    numbers += [before + number for number in numbers]
                return numbers
            case "lost" if known is not None:
                results = {n: known[spec.key] for n, spec in specs.items() if spec.key in known}
                score = partial(score_of, is_one_sided=is_one_sided)
                return [number for number, result in results.items() if score(result) == 0]
            case "lost":
                return [number for number, spec in specs.items() if not spec.repeats]
        return self._wish if isinstance(self._wish, list) else []

    def _play(
        self,
        runner: MatchRunner,
        folder: RunFolder,
        wanted: Collection[str],
        specs: Iterable[MatchSpec],
    ) -> Generator[Result, None, None]:
        marked = (spec._replace(records_replay=spec.key in wanted) for spec in specs)
        with closing(runner(marked)) as results:
            for result in results:
                number = self._numbers[result.key]
                stem = f"{number}-{_for_a_file(result.map)}-{result.key}"
                if result.recording:
                    write = partial(_write, number, self._specs[number], result)
                    folder.write(f"{FOLDER}/{stem}.html", write)
                for bot, text in result.output.items():
                    folder.write(f"{_OUTPUT}/{stem}.{bot}.log", partial(write_text, text))
                yield result


def write_one_replay(
    every_series: Sequence[Series], number: int, path: Path, remark: str = ""
) -> None:
    """Plays that match again, in this process. The replay's heading ends with `remark`."""
    specs = dict(pair for matches in numbered(every_series) for pair in matches.items())
    _check_numbers([number], len(specs))
    if not (spec := specs[number]).repeats:
        raise DefiladeError("bad_value", _cannot_repeat(number))
    with own_imports():
        (result,) = play_here([spec._replace(records_replay=True)])
    for earlier in (r for series in every_series for pair in series.pairs for r in pair):
        if earlier.key == result.key:
            _compare(number, result, earlier)
    if not result.recording:
        raise DefiladeError("no_results", f"Match {number} crashed at its start: {result.crash}")
    _write(number, spec, result, path, remark)


def _write(number: int, spec: MatchSpec, result: Result, path: Path, remark: str = "") -> None:
    text = f"seed {spec.seed}, the {('first', 'second')[spec.leg]} of its pair. {remark}".strip()
    write_replay(spec.match_map.world, result.recording, path, Caption(number, text))


def _checked(wish: ReplayWish, count: int) -> str | list[int] | None:
    if wish is None or (isinstance(wish, str) and wish.strip().lower() in _WORDS):
        return wish and wish.strip().lower()
    numbers: list[object] = [wish]
    if isinstance(wish, str):
        numbers = [
            int(n) if re.fullmatch("[0-9]{1,9}", n) else n
            for n in re.split(r"[\s,]+", wish.strip())
        ]
    elif isinstance(wish, Iterable):
        numbers = list(wish)
    return _check_numbers(numbers, count)


def _check_numbers(numbers: Sequence[object], count: int) -> list[int]:
    for number in numbers:
        if not isinstance(number, Integral) or not 1 <= int(number) <= count:
            expected = f"matches' numbers from 1 to {count:,}, or one of {', '.join(_WORDS)}"
            raise wrong_type("`replay`", expected, number)
    return [int(number) for number in numbers if isinstance(number, Integral)]


def _compare(number: int, again: Result, earlier: Result) -> None:
    if again.outcome != earlier.outcome:
        advice = "A bot must take its random numbers from `self.random`"
        _log.warning("Match %d went otherwise when it was played again. %s.", number, advice)


def _cannot_repeat(number: int) -> str:
    return f"Match {number} cannot be played again, so it has a replay only if it was recorded."


def _for_a_file(name: str) -> str:
    return re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[:60]
