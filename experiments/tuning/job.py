"""One tuning: its checks, its files and its final test."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from experiments.contender import Contender, value_text
from experiments.experiment import Experiment
from experiments.journal import open_journal
from experiments.match_spec import MapSource, Rules
from experiments.measures import finest_measure
from experiments.running import run_experiment, write_table
from experiments.series import new_series
from experiments.series_setup import load_match_maps, sides_of
from experiments.tuning.learning_curve import learning_curve
from experiments.tuning.result import TuningResult
from experiments.tuning.space import Space
from experiments.tuning.tuner import Generation, Tuning, generations
from experiments.workers import Player
from offline_analysis.plots.canvas import save
from offline_analysis.progress import Progress
from planner import limits
from planner.costs.profile_text import profile_text
from planner.errors import DefiladeError
from planner.files import check_writable, replacing, write_or_keep_beside, write_unless_held

CURVE, CANDIDATES = "learning-curve.png", "candidates.csv"
_SPARE_MAP = "DM-Generated-3-2004"


def split_maps(maps: list[MapSource]) -> tuple[list[MapSource], list[MapSource]]:
    """The maps to tune on, and the maps to test on."""
    kept_back = max(len(maps) // 3, 1)
    return (maps[:-kept_back], maps[-kept_back:]) if len(maps) > 1 else (maps, [_SPARE_MAP])


class Search(NamedTuple):
    """What a tuning needs beyond an experiment's settings."""

    only: Sequence[str]
    budget: int
    test_maps: list[MapSource]
    test_pairs: int


class TuningJob:
    def __init__(
        self,
        setting: Experiment,
        rules: Rules,
        search: Search,
        output: Path | None,
        folder: Path | None,
    ) -> None:
        """`output` is the file for the profile, and `folder` is for all else."""
        only, budget, test_maps, self._test_pairs = search
        msgspec.structs.replace(setting, maps=test_maps, pairs=search.test_pairs).check()
        limits.check_count(budget // 2, limits.PAIRS, "pairs")
        start, against = sides_of(setting, rules)
        space = Space(start, only)
        if space.moves_the_bot:
            # Then the two bots differ, even if their class does not.
            start, against = sides_of(setting, rules, bots_differ=True)
            space = Space(start, only)
        # Loaded together, so that a map which is on both lists is refused.
        match_maps = load_match_maps([*setting.maps, *test_maps], rules, (start, against))
        tuned_on, self._test_maps = match_maps[: -len(test_maps)], match_maps[-len(test_maps) :]
        self._tuning = Tuning(
            space, against, tuned_on, rules, setting.most_pairs, budget, setting.seed
        )
        self._tuning.check()
        if output:
            profile_text(start.profile)  # Refuses now a profile that could not be written.
            _check_output(output, (setting.a, setting.b))
        self._output, self._folder = output, folder

    @property
    def plan(self) -> str:
        tuning, each = self._tuning, self._tuning.matches_a_generation
        tuned_on, tested_on = (
            ", ".join(match_map.name for match_map in match_maps)
            for match_maps in (tuning.match_maps, self._test_maps)
        )
        return (
            f"Tuning {_counted(tuning.space.size, 'number')} on {tuned_on}, in "
            f"{_counted(tuning.budget // each, 'generation')} of {each} matches. "
            f"The final test is on {tested_on}."
        )

    def run(self, player: Player, progress: Progress) -> TuningResult:
        tuning, folder = self._tuning, self._folder
        history: list[Generation] = []

        def plot(path: Path) -> None:
            save(learning_curve(history, finest_measure(tuning.rules.mode).title), path)

        with open_journal(folder) as journal:
            for generation in generations(tuning, journal, player, progress):
                history.append(generation)
                if folder:
                    write_unless_held(plot, folder / CURVE)
        curve_file = folder and write_or_keep_beside(plot, folder / CURVE)
        center = history[-1].center
        tuned = self._tuned(center)
        profile_file = _write_profile(tuned, tuning.against, "Not tested yet.", self._output)
        test = new_series(
            self._test_maps,
            tuning.rules,
            (tuned, tuning.against),
            self._test_pairs,
            f"testing {tuning.seed}",
        )
        outcome = run_experiment([test], folder, player, progress, tuning.match_maps)
        result = TuningResult(tuned, tuning.space.values(center), history, outcome)
        remark = f"On maps and seeds that it had not seen: {outcome.verdict}"
        result.profile_file = _write_profile(tuned, tuning.against, remark, profile_file)
        result.curve_file = curve_file
        if folder:
            write_table(result.candidates, folder / CANDIDATES)
        return result

    def _tuned(self, center: Sequence[float]) -> Contender:
        name = self._output.stem if self._output else "tuned"
        tuned = self._tuning.space.contender(center, name)
        return (
            tuned if tuned.bot.is_reference else replace(tuned, name=f"{tuned.bot.name} ({name})")
        )


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _check_output(output: Path, inputs: Sequence[object]) -> None:
    files = [Path(source) for source in inputs if isinstance(source, str | os.PathLike)]
    if output.exists() and any(file.exists() and output.samefile(file) for file in files):
        message = f"{output} is an input, which a resumed run would need. Choose another -o."
        raise DefiladeError("bad_value", message)
    check_writable(output)


def _write_profile(
    tuned: Contender, against: Contender, remark: str, path: Path | None
) -> Path | None:
    """Returns where the profile is. A profile has no place for a bot's numbers but a comment."""
    if path is None:
        return None
    remarks = [" ".join(remark.split())]
    if values := tuned.bot.values:
        options = " ".join(f"--set bot.{name}={value_text(v)}" for name, v in values.items())
        remarks.append(f"With the bot {tuned.bot.name}, give: {options}")
        remarks.append(
            f"It was tuned against the profile {against.profile.name}: give that as --b."
        )
    text = "".join(f"# {line}\n" for line in remarks) + profile_text(tuned.profile)
    return write_or_keep_beside(partial(_write_text, text), path)


def _write_text(text: str, path: Path) -> None:
    with replacing(path) as file:
        file.write(text.encode())
