"""Turns an experiment's settings into series, and finds every mistake before a match is played."""

from collections.abc import Sequence
from dataclasses import replace

from defilade.arena.missing_floors import warn_of_missing_floors
from defilade.arena.rules.modes import Mode
from defilade.base.errors import DefiladeError
from defilade.base.files import checked_path
from defilade.experiments.play.extraction import draw_scenario
from defilade.experiments.schedule.contender import PICKUPS, Contender, named
from defilade.experiments.schedule.match_spec import MapSource, MatchMap, Rules
from defilade.experiments.schedule.results import A, B
from defilade.experiments.schedule.series import Series, Sprt, new_series
from defilade.experiments.setup.experiment import Experiment
from defilade.experiments.setup.venue import Venue
from defilade.experiments.user_code.bots import (
    BOT_FILE,
    REFERENCE,
    BotKind,
    bot_in,
    load_bot,
    outside_bot,
)
from defilade.experiments.user_code.from_files import portable_profile
from defilade.experiments.user_code.own_imports import check_for_namesakes
from defilade.planner.planner import Planner
from defilade.planner.profiles.profile import Profile
from defilade.planner.terms.terms import Term, TermSet
from defilade.plugins.plugin import load_plugin, read_plugin

USUAL_PROFILE, BASELINE_PROFILE = "balanced", "shortest"


def rules_of(
    experiment: Experiment, terms: Sequence[Term] = (), venue: Venue | None = None
) -> Rules:
    venue = venue or Venue()
    experiment.check()
    venue.check()
    if venue.server and experiment.has_commands:
        raise DefiladeError("bad_value", "Commands play in the arena, and not with --server.")
    if venue.game_speed != 1 and not venue.server and experiment.lock_step:
        raise DefiladeError("bad_value", "--game-speed needs --server, or --no-lock-step.")
    TermSet(terms)  # Refuses what is no list of terms.
    plugin = read_plugin(experiment.plugin and checked_path(experiment.plugin, "`plugin`"))
    load_plugin(plugin)
    return Rules(
        experiment.mode,
        float(experiment.skill),
        # An extraction has a time limit of its own, so other minutes are the same experiment.
        0.0 if experiment.mode is Mode.EXTRACTION else float(experiment.minutes),
        str(venue.address) if venue.address else None,
        float(venue.game_speed),
        plugin,
        tuple(terms),
        experiment.events,
        experiment.think_seconds,
        experiment.lock_step,
        experiment.guards,
    )


def series_of(experiment: Experiment, rules: Rules) -> list[Series]:
    """The series to play: A against B, and then each ablation of A against B."""
    a, b = sides_of(experiment, rules)
    match_maps = load_match_maps(experiment.maps, rules, (a, b))
    variants = [a.ablated(part) for part in _parts(a.profile) if experiment.ablate]
    pairs, seed = experiment.most_pairs, str(experiment.seed)
    every_series = [new_series(match_maps, rules, (c, b), pairs, seed) for c in (a, *variants)]
    if experiment.sprt:
        every_series[0].sprt = Sprt(experiment.sprt_score, experiment.min_pairs * len(match_maps))
    return every_series


def sides_of(
    experiment: Experiment, rules: Rules, varied: Sequence[str] = (), *, bots_differ: bool = False
) -> tuple[Contender, Contender]:
    """A and B. `varied` names the numbers of A's that a sweep is about to change."""
    terms, bots = TermSet(rules.terms).names, _bots_of(experiment, rules)
    values = [(*_side_and_name(name), value) for name, value in experiment.set.items()]
    changed = [*((side, name) for side, name, _ in values), *((A, name) for name in varied)]
    full = [(side, Contender(Profile(), bots[side]).full_name(n, terms)) for side, n in changed]
    if twice := [name for side, name in full if full.count((side, name)) > 1]:
        raise DefiladeError("bad_value", f"`{twice[0]}` is given twice.")
    # A difference between bots is measured alone, unless two profiles are asked for too.
    usual = USUAL_PROFILE, BASELINE_PROFILE
    given = experiment.a, experiment.b
    if any(isinstance(each, str) and BOT_FILE.fullmatch(each) for each in given):
        raise DefiladeError("bad_value", "--a and --b are profiles. Give a bot as --a-bot.")
    if bots_differ or bots[A] != bots[B] or any(name.startswith("bot.") for _, name in full):
        usual = (next((each for each in given if each is not None), USUAL_PROFILE),) * 2
    sides = named(
        [
            Contender(portable_profile(default if own is None else own, rules.plugin), bot)
            for own, default, bot in zip(given, usual, bots, strict=True)
        ]
    )
    for side, name, value in values:
        sides[side] = sides[side].with_value(name, value, terms)
    a, b = sides
    if a.label == b.label and (a.digest, a.bot, a.functions) != (b.digest, b.bot, b.functions):
        return replace(a, name=f"{a.name} (A)"), replace(b, name=f"{b.name} (B)")
    return a, b


def usual_bot(rules: Rules) -> BotKind:
    """Who plays when no bot is named: the plugin's, except in extraction, or the reference bot."""
    if rules.plugin and load_plugin(rules.plugin).bot and rules.mode is not Mode.EXTRACTION:
        return bot_in(rules.plugin)
    return REFERENCE


def load_match_maps(
    maps: Sequence[MapSource], rules: Rules, contenders: Sequence[Contender]
) -> list[MatchMap]:
    check_for_namesakes([contender.bot for contender in contenders], rules.plugin)
    match_maps = [MatchMap.load(source) for source in maps]
    profiles = [contender.profile for contender in contenders]
    for index, match_map in enumerate(match_maps):
        if match_map.name in (earlier.name for earlier in match_maps[:index]):
            raise DefiladeError("duplicate_map", f"Two of the maps are both {match_map.name}.")
        if not match_map.world.graph.links:
            raise DefiladeError("bad_value", f"{match_map.name} has no links, so no bot can move.")
        if rules.mode is Mode.EXTRACTION:
            draw_scenario(match_map.world, 0)
        if not rules.server:
            warn_of_missing_floors(match_map.world)
        # This also compiles the planner once, which the workers would each do.
        Planner(match_map.world, profiles[0], rules.terms).check(profiles)
    return match_maps


def _bots_of(experiment: Experiment, rules: Rules) -> list[BotKind]:
    given = experiment.a_bot, experiment.b_bot
    if given == (None, None) and not experiment.has_commands:
        return [usual_bot(rules)] * 2
    bots = [REFERENCE if source is None else load_bot(source) for source in given]
    for side, option in ((A, "a_command"), (B, "b_command")):
        if (command := getattr(experiment, option)) is not None:
            bots[side] = outside_bot(command, option)
    return bots


def _side_and_name(name: str) -> tuple[int, str]:
    return (B, name[2:]) if name.startswith("b.") else (A, name.removeprefix("a."))


def _parts(profile: Profile) -> list[str]:
    terms = [term for term, weight in profile.weights.items() if weight]
    return [*terms, *([PICKUPS] if profile.pickups else [])]
