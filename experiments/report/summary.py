"""An experiment's outcome, as the terminal, `--json` and the report all give it."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from defilade.arena.missing_floors import MissingFloors
from defilade.arena.rules.modes import Mode
from defilade.experiments.report.notices import (
    count_faults,
    crash_notices,
    floorless_maps,
    map_notices,
)
from defilade.experiments.report.opponent import (
    AgainstOpponent,
    against_opponent,
    difference_verdict,
)
from defilade.experiments.schedule.contender import Contender
from defilade.experiments.schedule.journal import Heading
from defilade.experiments.schedule.match_spec import MatchMap, Rules
from defilade.experiments.schedule.results import A, B, score_of
from defilade.experiments.schedule.series import Series
from defilade.experiments.setup.options import Guards
from defilade.experiments.statistics import measures
from defilade.experiments.statistics.intervals import Estimate
from defilade.experiments.statistics.measures import MEASURES, Measure

ARENA = "in the simulated arena"


class Ablation(Struct):
    without: str
    score: Estimate
    change: Estimate | None
    """The change in `Summary.ablation_measure`. If it is below 0, the part helps."""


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
    """In a one-sided mode: the damage that B took in a match, less what A took."""
    guards: Guards | None
    """In a one-sided mode: what the bots were told of the guards."""
    a_less_b: dict[str, Estimate | None]
    """A's figure less B's for each measure, from the same pairs."""
    wins: int
    draws: int
    losses: int
    forfeits: dict[str, int]
    """For `a` and `b`: the matches that it lost by a crash or a hang of its own code."""
    faults: int
    """The matches that met a fault of ours or of the machine's. Their pairs are not scored."""
    map_notices: list[str]
    version: str
    seed: int | None
    command: str
    a_skill: float
    b_skill: float
    team_size: int
    has_stock_bots: bool
    opponent: AgainstOpponent | None
    """If there is one, A's and B's figures are each from their own matches against it."""
    gain: str | None = None
    """After a tuning: the verdict on A against its own start."""

    @property
    def score_estimate(self) -> Estimate:
        return Estimate(self.score, *self.score_interval)


def summarize(
    every_series: Sequence[Series], heading: Heading, tuned_on: Sequence[MatchMap] = ()
) -> Summary:
    """`tuned_on` are the maps on which A was made, if that was part of this run."""
    series, *variants = every_series
    pairs, mode = series.pairs, series.rules.mode
    baseline = variants.pop() if series.has_opponent else None
    a, b = compared(every_series)
    b_pairs, b_side = (baseline.pairs, A) if baseline else (pairs, B)
    matches = 2 * len(pairs) + (2 * len(b_pairs) if baseline else 0)
    opponent = against_opponent(series, baseline) if baseline else None
    # Where both sides are one bot of the user's, their labels may name only the profiles.
    is_unnamed = a.bot.is_users and a.bot.name not in a.label
    sample = sample_text(matches, series.rules, a.bot.name if is_unnamed else "")
    score = measures.score(pairs, mode)
    is_one_sided, match_maps = mode.is_one_sided, [*tuned_on, *series.match_maps]
    results = [result for pair in pairs for result in pair]
    outcomes = Counter(score_of(result, is_one_sided=is_one_sided) for result in results)
    forfeits = Counter(result.forfeit for result in results)
    decisions = {True: "better", False: "not better", None: "undecided"}
    verdict = _verdict(a.label, b.label, score, sample)
    if is_one_sided:
        verdict = _one_sided_verdict(series, score, sample)
    if opponent:
        verdict = difference_verdict(a.label, b.label, opponent, sample)
    if baseline:
        forfeits[B] = sum(result.forfeit == A for pair in b_pairs for result in pair)
    shown = _measures_for(mode, [series, baseline or series])
    return Summary(
        verdict=" ".join([verdict, *crash_notices(every_series)]),
        a=a.label,
        b=b.label,
        mode=mode,
        skill=series.rules.skill,
        played_on=_played_on(series.rules),
        matches=matches,
        crashed=sum(result.crash is not None for each in every_series for result in each.results),
        score=score.value,
        score_interval=(score.low, score.high),
        measures={
            name: {
                "a": measures.estimate(pairs, m, A),
                "b": measures.estimate(b_pairs, m, b_side),
            }
            for name, m in shown.items()
        },
        maps={
            name: measures.score([pair for pair in pairs if pair[0].map == name], mode)
            for name in dict.fromkeys(pair[0].map for pair in pairs)
        },
        failure_ratio=measures.failure_ratio(pairs) if is_one_sided else None,
        sprt=decisions[series.is_better] if series.sprt else None,
        ablation_measure=measures.finest_measure(mode).title,
        ablation=[_ablation(series, variant) for variant in variants],
        without_physics=floorless_maps(series.rules, match_maps),
        a_bot=a.bot.name,
        b_bot=b.bot.name,
        a_profile=a.profile_name,
        b_profile=b.profile_name,
        has_outside_bots=bool(a.bot.command or b.bot.command),
        damage_saved=measures.lead(pairs, MEASURES["damage_taken"], B) if is_one_sided else None,
        guards=series.rules.guards if is_one_sided else None,
        a_less_b={
            name: lead_in_success(score)  # The table gives the verdict's own interval.
            if m.is_success
            else measures.lead(pairs, m, A, baseline.pairs if baseline else None)
            for name, m in shown.items()
        },
        wins=outcomes[1],
        draws=outcomes[0.5],
        losses=outcomes[0],
        forfeits={"a": forfeits[A], "b": forfeits[B]},
        faults=count_faults(every_series),
        map_notices=map_notices(series.rules, match_maps),
        version=heading.version,
        seed=heading.seed,
        command=heading.command,
        a_skill=series.rules.skill_of(a),
        b_skill=series.rules.skill_of(b),
        team_size=1 if mode is Mode.EXTRACTION else series.rules.players_a_side,
        has_stock_bots=any(side.bot.is_stock for side in (*series.contenders, b)),
        opponent=opponent,
    )


def compared(every_series: Sequence[Series]) -> tuple[Contender, Contender]:
    """Returns A and B. With an opponent, B is the first side of the last series."""
    first = every_series[0]
    b = every_series[-1].contenders[A] if first.has_opponent else first.contenders[B]
    return first.contenders[A], b


def sample_text(matches: int, rules: Rules, bot: str = "") -> str:
    """Returns text such as "40 team matches in the simulated arena"."""
    whose = f" of {bot}" if bot else ""
    size = f" ({rules.team_size} v {rules.team_size})" if rules.team_size else ""
    guards = " past unknown guards" if rules.guards is Guards.UNKNOWN else ""
    guards += f" ({rules.roaming} of the guards roaming)" if rules.roaming else ""
    return f"{matches:,} {rules.mode} matches{size}{whose}{guards} {_played_on(rules)}"


def as_text(estimate: Estimate | None, form: str = ".1%") -> str:
    if estimate is None:
        return "-"
    value, low, high = (format(number, form) for number in estimate)
    return f"{value} ({low} to {high})" if estimate.high < float("inf") else value


def measure_rows(summary: Summary) -> list[tuple[str, str, str, str]]:
    rows = []
    if opponent := summary.opponent:
        scores = as_text(summary.score_estimate), as_text(opponent.b_score)
        rows.append(("Score", *scores, as_text(opponent.score_difference, "+.1%")))
    for name, sides in summary.measures.items():
        form = ".1%" if MEASURES[name].is_share else ",.0f" if name == "damage" else ".2f"
        a, b = (as_text(sides[side], form) for side in "ab")
        rows.append((MEASURES[name].title, a, b, as_text(summary.a_less_b[name], f"+{form}")))
    return rows


def remarks(summary: Summary) -> list[str]:
    record = f"won {summary.wins:,}, drew {summary.draws:,} and lost {summary.losses:,}"
    record += f" against {summary.opponent.name}" if summary.opponent else ""
    found = [f"{summary.a} {record}."] if not summary.mode.is_one_sided else []
    if saved := summary.damage_saved:
        found.append(f"{summary.a} took {_less_or_more(saved)} damage a run than {summary.b}.")
    own, other = summary.measures["survival"].values()
    if summary.mode is Mode.EXTRACTION and own and other:
        found.append(f"Its runs lasted {own.value:.1f} s on average, against {other.value:.1f} s.")
    if summary.failure_ratio:
        ratio = as_text(summary.failure_ratio, ".2f")
        found.append(f"{summary.a} failed {ratio} times as often as {summary.b}.")
    found += [*filter(None, [summary.gain]), *summary.map_notices]
    if opponent := summary.opponent:
        wins, draws, losses = opponent.b_record
        found[0] += f" {summary.b} won {wins:,}, drew {draws:,} and lost {losses:,}."
    # An outside bot is only offered its profile, and may never ask for a route.
    bots_differ = summary.a_bot != summary.b_bot and not summary.has_outside_bots
    if bots_differ and summary.a_profile == summary.b_profile:
        found.append(f"Both sides had the profile {summary.a_profile}.")
    if summary.has_stock_bots and "damage" in summary.measures:
        found.append(
            "Damage leaves out killing blows, which a server does not report of stock bots."
        )
    if summary.sprt:
        advice = "Stopping early flatters a score, so measure that on a fixed number of pairs."
        advice = "Raise --pairs to go on." if summary.sprt == "undecided" else advice
        found.append(f"The sequential test's finding for {summary.a}: {summary.sprt}. {advice}")
    return found


def _less_or_more(saved: Estimate) -> str:
    if saved.value >= 0:
        return f"{as_text(saved, '.1f')} less"
    return f"{as_text(Estimate(-saved.value, -saved.high, -saved.low), '.1f')} more"


def _measures_for(mode: Mode, compared: Sequence[Series]) -> dict[str, Measure]:
    """Returns the mode's measures, without damage where it cannot be compared.

    A server reports no damage between stock bots, and no killing blow with stock bots on one side.
    """
    stock_sides = {sum(side.bot.is_stock for side in each.contenders) for each in compared}
    has_damage = stock_sides in ({0}, {1})
    return {
        name: measure
        for name, measure in MEASURES.items()
        if mode in measure.modes and (has_damage or "damage" not in name)
    }


def _played_on(rules: Rules) -> str:
    return f"on the server at {rules.server}" if rules.server else ARENA


def _verdict(a: str, b: str, score: Estimate, sample: str) -> str:
    figure = f"{score.value:.1%} (95% interval {score.low:.1%} to {score.high:.1%}) in {sample}"
    if score.low > 0.5:
        return f"{a} beats {b}, scoring {figure}."
    if score.high < 0.5:
        return f"{a} loses to {b}, scoring {figure}."
    return f"No clear difference between {a} and {b}: the first scores {figure}."


def lead_in_success(score: Estimate) -> Estimate:
    """Returns A's share of successes less B's, which is what a one-sided mode's score measures."""
    return Estimate(*(2 * share - 1 for share in score))


def _one_sided_verdict(series: Series, score: Estimate, sample: str) -> str:
    (a, b), measure = series.contenders, measures.finest_measure(series.rules.mode)
    own, other = (measures.estimate(series.pairs, measure, side) for side in (A, B))
    if not (own and other):
        return _verdict(a.label, b.label, score, sample)
    value, low, high = (100 * share for share in lead_in_success(score))
    kind = "a clear gain" if low > 0 else "a clear loss" if high < 0 else "within chance"
    return (
        f"{a.label} {measure.title.lower()} in {own.value:.1%} of its runs, and {b.label} in"
        f" {other.value:.1%}. The difference is {kind}: {value:+.1f} percentage points"
        f" (95% interval {low:+.1f} to {high:+.1f}), in {sample}."
    )


def _ablation(whole: Series, variant: Series) -> Ablation:
    mode, part = whole.rules.mode, variant.contenders[A].without or ""
    _, change = measures.changes(whole.pairs, variant.pairs, mode)
    return Ablation(part, measures.score(variant.pairs, mode), change)
