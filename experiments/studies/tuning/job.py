"""One tuning: its checks, its files and its final test."""

import os
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from defilade.base.errors import DefiladeError
from defilade.base.files import checked_path, write_or_keep_beside, write_text
from defilade.base.limits import check_count
from defilade.base.output.digests import digest_of_facts
from defilade.base.output.output_file import OutputFile
from defilade.base.progress import Progress
from defilade.experiments import limits
from defilade.experiments.replays import Replays
from defilade.experiments.report.notices import counted
from defilade.experiments.report.summary import summarize
from defilade.experiments.resuming import REPORT, Run, RunPlan
from defilade.experiments.run import play_into, reported, tables_of, write_table
from defilade.experiments.schedule.contender import Contender, value_text
from defilade.experiments.schedule.match_spec import Rules
from defilade.experiments.schedule.series import series_comparing
from defilade.experiments.schedule.workers import MatchRunner
from defilade.experiments.setup.options import Options
from defilade.experiments.setup.series_setup import load_match_maps, opponent_of, sides_of
from defilade.experiments.statistics.measures import finest_measure
from defilade.experiments.studies.match_result import MatchResult
from defilade.experiments.studies.tuning.learning_curve import learning_curve
from defilade.experiments.studies.tuning.result import TuningResult
from defilade.experiments.studies.tuning.space import SearchSpace, checked_ranges
from defilade.experiments.studies.tuning.tuner import Generation, Tuning, generations
from defilade.offline_analysis.inspection.plots.canvas import save
from defilade.planner.profiles.profile_text import profile_text
from defilade.planner.terms.terms import TermSet

CURVE, CANDIDATES = "learning-curve.png", "candidates.csv"
_DRAWING_SECONDS = 10.0
_SPARE_MAP = "DM-Generated-3-2004"


class TuningJob:
    def __init__(self, options: Options, rules: Rules) -> None:
        tuned_on, tested_on = options.maps, options.test_maps
        if not tested_on:
            kept_back = max(len(tuned_on) // 3, 1)
            tuned_on = tuned_on if len(tuned_on) > 1 else [*tuned_on, _SPARE_MAP]
            tuned_on, tested_on = tuned_on[:-kept_back], tuned_on[-kept_back:]
        check_count(options.test_pairs * len(tested_on), limits.PAIRS, "pairs")
        check_count(options.budget // 2, limits.PAIRS, "pairs")
        options = self._options = replace(options, a=options.start, b=options.against)
        choice = options.only, checked_ranges(options.ranges), TermSet(rules.all_terms).names
        start, against = sides_of(options, rules)
        if start.bot.is_stock:
            raise DefiladeError(
                "bad_value", "Stock bots have nothing to tune. Give --opponent stock."
            )
        space = SearchSpace(start, *choice)
        if space.moves_the_bot:
            # Then the two bots differ, even if their class does not.
            start, against = sides_of(options, rules, bots_differ=True)
            space = SearchSpace(start, *choice)
        self._b, self._opponent = against, opponent_of(options, rules)
        rivals = [self._opponent or against, *([against] if options.mixed else [])]
        # Loaded together, so that a map which is on both lists is refused.
        match_maps = load_match_maps([*tuned_on, *tested_on], rules, (start, against, *rivals))
        own_maps, self._test_maps = match_maps[: len(tuned_on)], match_maps[len(tuned_on) :]
        pairs, budget = options.pairs or 1, options.budget
        self._tuning = Tuning(space, rivals, own_maps, rules, pairs, budget, options.seed)
        self._tuning.check()
        self._name, self._output, self.usual_folder = "tuned", None, None
        if options.output is not None:
            path = checked_path(options.output, "`output`")
            profile_text(start.profile)  # Refuses now a profile that could not be written.
            _check_output(path, (options.start, options.against))
            self._name, self._output = path.stem, OutputFile(path, "tune", force=options.force)
            self.usual_folder = path.with_name(f"{path.stem}-tuning")

    @property
    def plan(self) -> RunPlan:
        tuning, options = self._tuning, self._options
        sides = tuning.space.start, *tuning.rivals, self._b
        identity = digest_of_facts(
            [(side.label, side.digest) for side in sides],
            [[each.digest for each in maps] for maps in (tuning.match_maps, self._test_maps)],
            (tuning.rules.digest, tuning.rules.events, tuning.pairs, tuning.seed),
            (options.only, options.ranges, options.budget, options.test_pairs, self._name),
        )
        files = [*tables_of(tuning.rules), REPORT, CURVE, CANDIDATES]
        return RunPlan(identity, files, any(map(tuning.rules.runs_users_code, sides)))

    @property
    def outline(self) -> str:
        tuning, each = self._tuning, self._tuning.matches_a_generation
        tuned_on, tested_on = (
            ", ".join(match_map.name for match_map in match_maps)
            for match_maps in (tuning.match_maps, self._test_maps)
        )
        rivals = " and ".join(rival.label for rival in tuning.rivals)
        return (
            f"Tuning {counted(tuning.space.size, 'number')} on {tuned_on}, against {rivals}, in "
            f"{counted(tuning.budget // each, 'generation')} of {each} matches. "
            f"The final test is on {tested_on}."
        )

    def play(self, run: Run, runner: MatchRunner, progress: Progress) -> TuningResult:
        tuning, folder = self._tuning, run.folder
        history: list[Generation] = []

        def plot(path: Path) -> None:
            save(learning_curve(history, finest_measure(tuning.rules.mode).title), path)

        # If the picture is held open, later ones replace the copy that was kept beside it.
        curve, drawn_at = CURVE, time.monotonic()
        for generation in generations(tuning, run.journal, runner, progress):
            history.append(generation)
            if folder and time.monotonic() > drawn_at + _DRAWING_SECONDS:
                curve, drawn_at = folder.write(curve, plot).name, time.monotonic()
        curve_file = folder.write(curve, plot) if folder else None
        center = history[-1].center
        tuned = self._tuned(center)
        self._write_profile(run, tuned, [])
        test, gain = self._test(run, tuned, runner, progress)
        result = TuningResult(tuned, tuning.space.values(center), history, test, gain)
        verdicts = list(dict.fromkeys([test.verdict, gain.verdict]))
        result.profile_file = self._write_profile(run, tuned, verdicts)
        result.curve_file = curve_file
        if folder:
            write_table(result.candidates, folder, CANDIDATES)
        return result

    def _test(
        self, run: Run, tuned: Contender, runner: MatchRunner, progress: Progress
    ) -> tuple[MatchResult, MatchResult]:
        """Compares the tuned side with B, and with its own start."""
        tuning = self._tuning
        start = replace(
            tuning.space.start, name=f"its start ({tuning.space.start.label})", changes={}
        )
        starts_as_b = (start.digest, start.bot) == (self._b.digest, self._b.bot)
        pairs, seed = self._options.test_pairs, f"testing {tuning.seed}"
        tests = [
            series_comparing(
                self._test_maps, tuning.rules, ([tuned], b), self._opponent, pairs, seed
            )
            for b in ([self._b] if starts_as_b else [self._b, start])
        ]
        if self._opponent:  # Both comparisons have the same matches of the tuned side.
            tests[-1][0] = tests[0][0]
        every_series = list({id(series): series for test in tests for series in test}.values())
        replays = Replays(every_series, None, has_folder=run.folder is not None)
        paths = play_into(run, every_series, replays, runner, progress)
        summary, gain = (summarize(tests[i], run.heading, tuning.match_maps) for i in (0, -1))
        summary.gain = None if starts_as_b else f"What tuning gained: {gain.verdict}"
        return reported(run, tests[0], summary, paths), MatchResult(tests[-1], gain, None, {})

    def _tuned(self, center: Sequence[float]) -> Contender:
        name = self._name
        tuned = self._tuning.space.contender(center, name)
        return (
            tuned if tuned.bot.is_reference else replace(tuned, name=f"{tuned.bot.name} ({name})")
        )

    def _write_profile(self, run: Run, tuned: Contender, verdicts: list[str]) -> Path | None:
        """Returns where the profile is, which is beside the output if that is held open."""
        if self._output is None:
            return None
        remarks = [f"On maps and seeds that it had not seen: {verdict}" for verdict in verdicts]
        text = _profile_text(tuned, self._b, remarks or ["Not tested yet."])
        write = partial(self._output.write, partial(write_text, text), run.journal.heading.started)
        self._output.path = write_or_keep_beside(lambda _: write(), self._output.path)
        return self._output.path


def _check_output(output: Path, inputs: Sequence[object]) -> None:
    files = [Path(source) for source in inputs if isinstance(source, str | os.PathLike)]
    if output.exists() and any(file.exists() and output.samefile(file) for file in files):
        message = f"{output} is an input, which a resumed run would need. Choose another -o."
        raise DefiladeError("bad_value", message)


def _profile_text(tuned: Contender, against: Contender, remarks: list[str]) -> str:
    """Returns the profile's TOML. A bot's tuned numbers go into a comment."""
    if values := tuned.bot.values:
        options = " ".join(f"--set bot.{name}={value_text(v)}" for name, v in values.items())
        remarks = [
            *remarks,
            f"With the bot {tuned.bot.name}, give: {options}",
            f"It was tuned against the profile {against.profile.name}: give that as --b.",
        ]
    return "".join(f"# {' '.join(line.split())}\n" for line in remarks) + profile_text(
        tuned.profile
    )
