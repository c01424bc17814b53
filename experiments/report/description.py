"""Says what an experiment tested, for a reader who has nothing but its report."""

from collections.abc import Sequence

from defilade.arena.rules.modes import Mode
from defilade.experiments.report.summary import Summary, compared
from defilade.experiments.schedule.contender import Contender
from defilade.experiments.schedule.match_spec import Rules
from defilade.experiments.schedule.series import Series
from defilade.experiments.setup.options import Guards
from defilade.planner.profiles.profile_file import load_profile

_GAMES = {Mode.DUEL: "a duel", Mode.TEAM: "team deathmatch", Mode.CTF: "capture the flag"}
_PROFILES = {
    "shortest": "takes the quickest way",
    "balanced": "turns aside for pickups, and hides when it is hurt or escaping",
    "cautious": "takes a longer way to keep away from enemies, and out of their sight",
    "aggressive": "goes any way round for pickups, and never hides",
}


def what_was_tested(every_series: Sequence[Series], summary: Summary) -> str:
    series, a, b = every_series[0], summary.a, summary.b
    rules = series.rules
    maps = ", ".join(summary.maps) if len(summary.maps) <= 3 else f"{len(summary.maps)} maps"
    difference = _difference(*compared(every_series), rules)
    if rules.mode.is_one_sided:
        task = "one bot has to get past three guards to an exit, with one life of 100 health"
        if rules.mode is Mode.ASSAULT:
            task = f"{summary.team_size} bots with one life each have to take a defended post"
        if rules.roaming:
            task += (
                f", while {rules.roaming} of the guards roam{'s' * (rules.roaming == 1)} the map"
            )
        told = "is" if rules.guards is Guards.KNOWN else "is not"
        stand = "begin" if rules.roaming else "stand"
        return (
            f"In each run on {maps}, {task}. The planner {told} told where the enemies {stand}."
            f" {a} and {b} each made the same {len(series.pairs):,} random runs, and each run"
            f" counts as a match.{difference}"
        )
    rivals = f"{a} played {b}"
    if summary.opponent:
        rivals = f"{a} and {b} each played {summary.opponent.name}"
    size = "" if rules.mode is Mode.DUEL else f", {summary.team_size} against {summary.team_size},"
    return (
        f"{rivals} at {_GAMES[rules.mode]}{size} on {maps}.{difference} A match lasts"
        f" {rules.minutes:g} min, and each seed is played twice, with the teams swapped."
    )


def _difference(a: Contender, b: Contender, rules: Rules) -> str:
    first, second = (
        (side.bot.maker, side.bot.command, side.bot.values, rules.skill_of(side)) for side in (a, b)
    )
    sentences = []
    if first == second and a.played_profile.name != b.played_profile.name:
        sentences.append("Both are the same bot, and only the profile that picks routes differs.")
    sentences += dict.fromkeys(
        f"{side.profile_name} {_PROFILES[side.profile_name]}."
        for side in (a, b)
        # A user's own file may have a shipped profile's name.
        if side.profile_name in _PROFILES and side.profile is load_profile(side.profile_name)
    )
    return "".join(f" {sentence}" for sentence in sentences)
