"""One `defilade tune`: its checks, its files and its final test."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from experiments.experiment import Experiment
from experiments.journal import JOURNAL, Journal
from experiments.match_spec import Contender
from experiments.measures import finest_measure
from experiments.running import Outcome, run_experiment
from experiments.series import new_series
from experiments.series_setup import load_match_maps, rules_of
from experiments.tuning.learning_curve import plot_learning
from experiments.tuning.space import Space
from experiments.tuning.tuner import Generation, Tuning, generations
from experiments.workers import Player
from offline_analysis.progress import Progress
from planner.costs.plugin import load_plugin
from planner.costs.profile import Profile
from planner.costs.profile_text import profile_text
from planner.errors import DefiladeError
from planner.files import check_writable, replacing, write_or_keep_beside, write_unless_held

CURVE = "learning-curve.png"
_SPARE_MAP = "DM-Generated-3-2004"


def split_maps(maps: list[str]) -> tuple[list[str], list[str]]:
    """The maps to tune on, and the maps to test on."""
    kept_back = max(len(maps) // 3, 1)
    return (maps[:-kept_back], maps[-kept_back:]) if len(maps) > 1 else (maps, [_SPARE_MAP])


class Tuned(NamedTuple):
    """Where the files are, and how the final test went."""

    profile: Path
    curve: Path
    test: Outcome


class TuningJob:
    def __init__(
        self,
        setting: Experiment,
        only: Sequence[str],
        budget: int,
        test_maps: list[str],
        test_pairs: int,
        output: Path,
    ) -> None:
        rules = rules_of(setting)
        replace(setting, maps=test_maps, pairs=test_pairs).check()
        plugin = load_plugin(rules.plugin)
        start, against = plugin.profile(setting.a), plugin.profile(setting.b)
        profile_text(start)  # Refuses now a profile that could not be written.
        space, opponent = Space(start, only), Contender.of(against, plugin)
        # Loaded together, so that a map which is on both lists is refused.
        match_maps = load_match_maps([*setting.maps, *test_maps], rules, (start, against))
        tuned_on, self._test_maps = match_maps[: -len(test_maps)], match_maps[-len(test_maps) :]
        self._tuning = Tuning(
            space, opponent, tuned_on, rules, setting.most_pairs, budget, setting.seed
        )
        self._tuning.check()
        if any(
            output.exists() and Path(s).exists() and output.samefile(s)
            for s in (setting.a, setting.b)
        ):
            message = f"{output} is an input, which a resumed run would need. Choose another -o."
            raise DefiladeError("bad_value", message)
        check_writable(output)
        self._output, self._test_pairs = output, test_pairs
        self.folder = output.with_name(f"{output.stem}-tuning")

    @property
    def plan(self) -> str:
        tuning, each = self._tuning, self._tuning.matches_a_generation
        tuned_on, tested_on = (
            ", ".join(match_map.name for match_map in match_maps)
            for match_maps in (tuning.match_maps, self._test_maps)
        )
        return (
            f"Tuning {tuning.space.size} numbers on {tuned_on}, in {tuning.budget // each} "
            f"generations of {each} matches. The final test is on {tested_on}."
        )

    def run(self, player: Player, progress: Progress) -> Tuned:
        tuning = self._tuning
        history: list[Generation] = []
        plot = partial(plot_learning, history, finest_measure(tuning.rules.mode).title)
        with Journal(self.folder / JOURNAL) as journal:
            for generation in generations(tuning, self._output.stem, journal, player, progress):
                history.append(generation)
                write_unless_held(plot, self.folder / CURVE)
        curve = write_or_keep_beside(plot, self.folder / CURVE)
        profile = history[-1].center
        write_untested = partial(_write_profile, profile, "Not tested yet.")
        profile_file = write_or_keep_beside(write_untested, self._output)
        test = new_series(
            self._test_maps,
            tuning.rules,
            (Contender.of(profile), tuning.against),
            self._test_pairs,
            f"testing {tuning.seed}",
            records_replay=True,
        )
        outcome = run_experiment([test], self.folder, player, progress, tuning.match_maps)
        remark = f"On maps and seeds that it had not seen: {outcome.summary.verdict}"
        profile_file = write_or_keep_beside(partial(_write_profile, profile, remark), profile_file)
        return Tuned(profile_file, curve, outcome)


def _write_profile(profile: Profile, remark: str, path: Path) -> None:
    with replacing(path) as file:
        file.write(f"# {' '.join(remark.split())}\n{profile_text(profile)}".encode())
