"""An experiment's replays: which matches get one, and where each is kept.

A match of Python bots in the arena can be played again whenever its replay is wanted. One with a
program or a server cannot, so by default all of those are recorded as they are played.
"""

import logging
import re
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from functools import partial
from numbers import Integral
from pathlib import Path

from msgspec.structs import replace

from arena.rules.modes import Mode
from experiments.match_spec import MatchSpec
from experiments.results import Result, Side, score_of
from experiments.series import Series, numbered
from experiments.viewer.pages import write_replay
from experiments.workers import Player, play_here
from planner.errors import DefiladeError, wrong_type
from planner.files import write_or_keep_beside

ReplayWish = str | int | Iterable[int] | None
FOLDER = "replays"
_WORDS = ("first", "all", "lost", "none")
_MAPS_WITH_A_REPLAY = 12
_log = logging.getLogger("defilade")


class Replays:
    def __init__(
        self, every_series: Sequence[Series], folder: Path | None, wish: ReplayWish
    ) -> None:
        self._every_series, self._folder = every_series, folder
        self._specs = dict(pair for matches in numbered(every_series) for pair in matches.items())
        self._wish = _checked(wish, len(self._specs))
        if self._wish is None:
            repeats = all(spec.repeats for spec in self._specs.values())
            self._wish = "none" if folder is None else "first" if repeats else "all"
        elif folder is None and self._wish != "none":
            raise DefiladeError("bad_value", "`replay` needs `out`, the folder for the replays.")

    @property
    def files(self) -> dict[int, Path]:
        """Those that are there, by their matches' numbers."""
        if self._folder is None:
            return {}
        by_key = {p.stem.rpartition("-")[2]: p for p in (self._folder / FOLDER).glob("*.html")}
        keys = {number: spec.key for number, spec in self._specs.items()} if by_key else {}
        return {number: by_key[key] for number, key in keys.items() if key in by_key}

    def recording(self, player: Player) -> Player:
        """Returns a player that also writes the replays that are wanted."""
        return partial(self._play, player, {self._specs[n].key: n for n in self._wanted()})

    def add_missing(self, player: Player) -> None:
        """Plays again each finished match whose replay is wanted, and is not there."""
        known = {r.key: r for series in self._every_series for pair in series.pairs for r in pair}
        files, missing = self.files, {}
        for number in self._wanted(known):
            if number not in files and (spec := self._specs[number]).key in known:
                missing[spec.key] = number
        specs = [self._specs[number] for number in missing.values()]
        if not all(spec.repeats for spec in specs):
            _log.warning("%s", _cannot_repeat(next(iter(missing.values()))))
        for result in self._play(player, missing, (spec for spec in specs if spec.repeats)):
            _compare(missing[result.key], result, known[result.key])

    def _wanted(self, known: dict[str, Result] | None = None) -> list[int]:
        specs, first = self._specs, self._every_series[0]
        is_extraction = first.rules.mode is Mode.EXTRACTION
        match self._wish:
            case "all":
                return list(specs)
            case "first":  # An extraction has one runner, so it takes both to see both sides.
                count = 2 * min(len(first.match_maps), _MAPS_WITH_A_REPLAY)
                return list(range(1, count + 1, 1 if is_extraction else 2))
            case "lost" if known is not None:
                results = {n: known[spec.key] for n, spec in specs.items() if spec.key in known}
                score = partial(score_of, is_extraction=is_extraction)
                return [number for number, result in results.items() if score(result) == 0]
            case "lost":
                return [number for number, spec in specs.items() if not spec.repeats]
        return self._wish if isinstance(self._wish, list) else []

    def _play(
        self, player: Player, wanted: dict[str, int], specs: Iterable[MatchSpec]
    ) -> Generator[Result, None, None]:
        marked = (spec._replace(records_replay=spec.key in wanted) for spec in specs)
        with closing(player(marked if wanted else specs)) as results:
            for result in results:
                if result.recording and self._folder:
                    number = wanted[result.key]
                    name = f"{number}-{_for_a_file(result.map)}-{result.key}.html"
                    write = partial(
                        write_replay, self._specs[number].match_map.world, result.recording
                    )
                    write_or_keep_beside(write, self._folder / FOLDER / name)
                yield replace(result, recording=b"")


def write_one_replay(every_series: Sequence[Series], number: int, path: Path) -> None:
    """Plays that match again, in this process."""
    specs = dict(pair for matches in numbered(every_series) for pair in matches.items())
    _check_numbers([number], len(specs))
    if not (spec := specs[number]).repeats:
        raise DefiladeError("bad_value", _cannot_repeat(number))
    (result,) = play_here([spec._replace(records_replay=True)])
    for earlier in (r for series in every_series for pair in series.pairs for r in pair):
        if earlier.key == result.key:
            _compare(number, result, earlier)
    if result.crash:
        raise DefiladeError("no_results", f"Match {number} crashed: {result.crash}")
    write_replay(spec.match_map.world, result.recording, path)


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
    def outcome(sides: Sequence[Side] | None) -> list[Side]:
        return [replace(side, planner_seconds=0.0) for side in sides or ()]

    if outcome(again.sides) != outcome(earlier.sides):
        advice = "A bot must take its random numbers from `self.random`"
        _log.warning("Match %d went otherwise when it was played again. %s.", number, advice)


def _cannot_repeat(number: int) -> str:
    return f"Match {number} cannot be played again, so it has a replay only if it was recorded."


def _for_a_file(name: str) -> str:
    return re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[:60]
