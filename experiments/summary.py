"""An experiment's outcome, as the terminal, `--json` and the report all give it."""

from collections.abc import Sequence

from msgspec import Struct

from arena.missing_floors import MissingFloors, missing_floors
from arena.rules.modes import Mode
from experiments import measures
from experiments.guards import Guards
from experiments.match_spec import MatchMap, Rules
from experiments.measures import MEASURES
from experiments.results import A, B
from experiments.series import Series
from experiments.statistics import Estimate, share_change

ARENA = "in the simulated arena"


class Ablation(Struct):
    without: str
    score: Estimate
    change: Estimate | None
    """In `Summary.ablation_measure`. Below 0, the part helps."""


class Summary(Struct):
    verdict: str
    a: str
    b: str
    mode: Mode
    skill: float
    played_on: str
    matches: int
    crashed: int
    score: float
    score_interval: tuple[float, float]
    measures: dict[str, dict[str, Estimate | None]]
    maps: dict[str, Estimate]
    failure_ratio: Estimate | None
    sprt: str | None
    ablation_measure: str
    ablation: list[Ablation]
    without_physics: list[MissingFloors]
    """The maps that the arena played on their links, because their floors are missing."""
    a_bot: str
    b_bot: str
    a_profile: str
    b_profile: str
    has_outside_bots: bool
    damage_saved: Estimate | None
    """In extraction: what B's runner lost in a run, less what A's did."""
    guards: Guards | None
    """In extraction: what the runner was told."""

    @property
    def score_estimate(self) -> Estimate:
        return Estimate(self.score, *self.score_interval)


def summarize(every_series: Sequence[Series], tuned_on: Sequence[MatchMap] = ()) -> Summary:
    series, *variants = every_series
    pairs, mode = series.pairs, series.rules.mode
    a, b = series.contenders
    # Where both sides are one bot of the user's, their labels may name only the profiles.
    is_unnamed = not a.bot.is_reference and a.bot.name not in a.label
    sample = sample_text(2 * len(pairs), series.rules, a.bot.name if is_unnamed else "")
    score = measures.score(pairs, mode)
    unscored = [result for each in every_series for pair in each.crashed_pairs for result in pair]
    is_extraction = mode is Mode.EXTRACTION
    decisions = {True: "better", False: "not better", None: "undecided"}
    return Summary(
        verdict=_verdict(a.label, b.label, score, sample),
        a=a.label,
        b=b.label,
        mode=mode,
        skill=series.rules.skill,
        played_on=_played_on(series.rules),
        matches=2 * len(pairs),
        crashed=sum(result.crash is not None for result in unscored),
        score=score.value,
        score_interval=(score.low, score.high),
        measures={
            name: {"a": measures.estimate(pairs, m, A), "b": measures.estimate(pairs, m, B)}
            for name, m in MEASURES.items()
            if mode in m.modes
        },
        maps={
            name: measures.score([pair for pair in pairs if pair[0].map == name], mode)
            for name in dict.fromkeys(pair[0].map for pair in pairs)
        },
        failure_ratio=measures.failure_ratio(pairs) if is_extraction else None,
        sprt=decisions[series.is_better] if series.sprt else None,
        ablation_measure=measures.finest_measure(mode).title,
        ablation=[_ablation(series, variant) for variant in variants],
        without_physics=floorless_maps(series.rules, [*tuned_on, *series.match_maps]),
        a_bot=a.bot.name,
        b_bot=b.bot.name,
        a_profile=a.profile.name,
        b_profile=b.profile.name,
        has_outside_bots=bool(a.bot.command or b.bot.command),
        damage_saved=measures.saving(pairs, MEASURES["damage_taken"]) if is_extraction else None,
        guards=series.rules.guards if is_extraction else None,
    )


def sample_text(matches: int, rules: Rules, bot: str = "") -> str:
    """Such as "40 team matches in the simulated arena"."""
    whose = f" of {bot}" if bot else ""
    guards = " past unknown guards" if rules.guards is Guards.UNKNOWN else ""
    return f"{matches:,} {rules.mode} matches{whose}{guards} {_played_on(rules)}"


def as_text(estimate: Estimate | None, form: str = ".1%") -> str:
    if estimate is None:
        return "-"
    value, low, high = (format(number, form) for number in estimate)
    return f"{value} ({low} to {high})" if estimate.high < float("inf") else value


def measure_rows(summary: Summary) -> list[tuple[str, str, str]]:
    rows = []
    for name, sides in summary.measures.items():
        form = ".1%" if MEASURES[name].is_share else ",.0f" if name == "damage" else ".2f"
        rows.append((MEASURES[name].title, as_text(sides["a"], form), as_text(sides["b"], form)))
    return rows


def remarks(summary: Summary) -> list[str]:
    found = [missing.notice for missing in summary.without_physics]
    # An outside bot is only offered its profile, and may never ask for a route.
    bots_differ = summary.a_bot != summary.b_bot and not summary.has_outside_bots
    if bots_differ and summary.a_profile == summary.b_profile:
        found.append(f"Both sides had the profile {summary.a_profile}.")
    if summary.failure_ratio:
        ratio = as_text(summary.failure_ratio, ".2f")
        found.append(f"{summary.a} failed {ratio} times as often as {summary.b}.")
    if summary.damage_saved:
        saved = as_text(summary.damage_saved, ".1f")
        found.append(f"{summary.a} saved {saved} points of damage a run, against {summary.b}.")
    if summary.sprt:
        advice = "Stopping early flatters a score, so measure that on a fixed number of pairs."
        advice = "Raise --pairs to go on." if summary.sprt == "undecided" else advice
        found.append(f"The sequential test's finding for {summary.a}: {summary.sprt}. {advice}")
    return found + crash_notice(summary.crashed)


def crash_notice(count: int) -> list[str]:
    notice = f"{count} crashed, and their pairs are not scored. See each match's `crash`."
    return [notice] if count else []


def floorless_maps(rules: Rules, match_maps: Sequence[MatchMap]) -> list[MissingFloors]:
    in_arena = [] if rules.server else match_maps
    return [missing for match_map in in_arena if (missing := missing_floors(match_map.world))]


def _played_on(rules: Rules) -> str:
    return f"on the server at {rules.server}" if rules.server else ARENA


def _verdict(a: str, b: str, score: Estimate, sample: str) -> str:
    figure = f"{score.value:.1%} (95% interval {score.low:.1%} to {score.high:.1%}) in {sample}"
    if score.low > 0.5:
        return f"{a} beats {b}, scoring {figure}."
    if score.high < 0.5:
        return f"{a} loses to {b}, scoring {figure}."
    return f"No clear difference between {a} and {b}: the first scores {figure}."


def _ablation(whole: Series, variant: Series) -> Ablation:
    mode, finest = whole.rules.mode, measures.finest_measure(whole.rules.mode)
    before, after = ({(p[0].map, p[0].seed): p for p in s.pairs} for s in (whole, variant))
    shared = [key for key in before if key in after]
    sums = (measures.pair_sums([s[key] for key in shared], finest, A) for s in (before, after))
    part = variant.contenders[A].without or ""
    return Ablation(part, measures.score(variant.pairs, mode), share_change(*sums))
