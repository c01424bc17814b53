"""Turns an experiment's settings into series, and finds every mistake before a match is played."""

import os
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from defilade.arena.missing_floors import warn_of_missing_floors
from defilade.base.errors import DefiladeError, unknown
from defilade.base.files import checked_path
from defilade.bridge.bots.bot import Bot
from defilade.bridge.network.connection import BOT_PORT, Address
from defilade.experiments.schedule.contender import PICKUPS, Contender, named
from defilade.experiments.schedule.match_spec import MapSource, MatchMap, Rules
from defilade.experiments.schedule.results import A, B
from defilade.experiments.schedule.series import Series, Sprt, series_comparing
from defilade.experiments.setup.options import Options
from defilade.experiments.simulation.lineup import scenario_of
from defilade.experiments.user_code.bot_command import BOT_AT_PROFILE
from defilade.experiments.user_code.bots import (
    REFERENCE,
    BotKind,
    load_bot,
    outside_bot,
)
from defilade.experiments.user_code.from_files import portable_profile
from defilade.experiments.user_code.own_imports import check_for_namesakes
from defilade.planner.planner import MapPlanner
from defilade.planner.profiles.profile import Profile
from defilade.planner.profiles.profile_file import SHIPPED_PROFILES
from defilade.planner.terms.terms import TermSet
from defilade.plugins.plugin import load_plugin, read_plugin

USUAL_PROFILE, BASELINE_PROFILE = "balanced", "shortest"


def rules_of(options: Options) -> Rules:
    """Checks the options, and returns those that each match needs."""
    options.check()
    TermSet(options.terms)  # Refuses anything but a list of terms.
    plugin = read_plugin(options.plugin and checked_path(options.plugin, "`plugin`"))
    load_plugin(plugin)
    return replace(
        Rules(**{each.name: getattr(options, each.name) for each in fields(Rules)}),
        # A one-sided match has a time limit of its own, so other minutes are the same experiment.
        minutes=0.0 if options.mode.is_one_sided else options.minutes,
        server=options.server and str(Address.parse(options.server, BOT_PORT)),
        plugin=plugin,
    )


def series_of(options: Options, rules: Rules) -> list[Series]:
    """Returns the series to play: A's, each ablation's, and with an opponent B's."""
    (a, b), opponent = sides_of(options, rules), opponent_of(options, rules)
    if options.ablate and a.bot.is_stock:
        raise DefiladeError("bad_value", "Stock bots have no terms to `ablate`.")
    match_maps = load_match_maps(options.maps, rules, (a, b, opponent or b))
    variants = [a.ablated(part) for part in _parts(a.profile) if options.ablate]
    pairs, seed = options.most_pairs, str(options.seed)
    every_series = series_comparing(match_maps, rules, ([a, *variants], b), opponent, pairs, seed)
    if options.sprt:
        every_series[0].sprt = Sprt(options.sprt_score, options.min_pairs * len(match_maps))
    return every_series


def sides_of(
    options: Options, rules: Rules, varied: Sequence[str] = (), *, bots_differ: bool = False
) -> tuple[Contender, Contender]:
    """Returns A and B. `varied` names the numbers of A's that a sweep is about to change."""
    terms, bots = TermSet(rules.all_terms).names, _bots_of(options)
    values = [(*_side_and_name(name), value) for name, value in options.set.items()]
    changed = [*((side, name) for side, name, _ in values), *((A, name) for name in varied)]
    full = [(side, Contender(Profile(), bots[side]).full_name(n, terms)) for side, n in changed]
    if twice := [name for side, name in full if full.count((side, name)) > 1]:
        raise DefiladeError("bad_value", f"`{twice[0]}` is given twice.")
    # A difference between bots is measured alone, unless two profiles are asked for too.
    usual = USUAL_PROFILE, BASELINE_PROFILE
    given = options.a, options.b
    if any(isinstance(each, str) and BOT_AT_PROFILE.fullmatch(each) for each in given):
        message = "--a and --b are profiles. Give a bot as --a-bot or --b-bot."
        raise DefiladeError("bad_value", message)
    for bot, profile in zip(bots, given, strict=True):
        _check_stock_side(bot, profile, rules)
    skills = [options.a_skill, options.b_skill]
    skills = [skill or rules.skill for skill in skills] if any(skills) else skills
    bots_differ |= bots[A] != bots[B] or skills[A] != skills[B]
    if bots_differ or any(name.startswith("bot.") for _, name in full):
        usual = (next((each for each in given if each is not None), USUAL_PROFILE),) * 2
    sides = named(
        [
            Contender(
                portable_profile(default if own is None else own, rules.plugin), bot, skill=skill
            )
            for own, default, bot, skill in zip(given, usual, bots, skills, strict=True)
        ]
    )
    for side, name, value in values:
        sides[side] = sides[side].with_value(name, value, terms)
    a, b = sides
    if a.label == b.label and (a.digest, a.bot, a.functions) != (b.digest, b.bot, b.functions):
        return replace(a, name=f"{a.name} (A)"), replace(b, name=f"{b.name} (B)")
    return a, b


def opponent_of(options: Options, rules: Rules) -> Contender | None:
    if options.opponent is None:
        return None
    opponent = entrant_of(options.opponent, rules)
    bot = opponent.bot
    name = bot.name if bot.is_stock else f"{bot.name} ({opponent.profile.name})"
    return replace(opponent, name=name, skill=options.opponent_skill or rules.skill)


def entrant_of(entrant: Any, rules: Rules) -> Contender:
    """Returns the contender for a bot, a profile, `BOT@PROFILE`, or a pair of bot and profile."""
    bot: Any = "reference"
    profile = entrant
    if isinstance(entrant, tuple) and len(entrant) == 2:
        bot, profile = entrant
    elif callable(entrant) or isinstance(entrant, Bot):
        bot, profile = entrant, None
    elif isinstance(entrant, str | os.PathLike) and (
        found := BOT_AT_PROFILE.fullmatch(os.fspath(entrant))
    ):
        bot, profile = found["bot"], found["profile"]
    elif isinstance(entrant, str) and entrant.isalpha() and not Path(entrant).is_file():
        names = [*SHIPPED_PROFILES, *(each.name for each in load_plugin(rules.plugin).profiles)]
        if entrant.lower() not in map(str.lower, names):
            raise unknown("profile", entrant, ["stock", "reference", *names])
    kind = load_bot(bot)
    _check_stock_side(kind, profile, rules)
    return Contender(
        portable_profile(USUAL_PROFILE if profile is None else profile, rules.plugin), kind
    )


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
        scenario_of(match_map.world, rules.mode, 0, rules.players_a_side)
        if not rules.server:
            warn_of_missing_floors(match_map.world)
        # This also compiles the planner once, which the workers would each do.
        MapPlanner(match_map.world, profiles[0], rules.all_terms).check(profiles)
    return match_maps


def _check_stock_side(bot: BotKind, profile: object, rules: Rules) -> None:
    if bot.is_stock and profile is not None:
        raise DefiladeError("bad_value", "Stock bots find their own way, so they take no profile.")
    if bot.is_stock and rules.mode.is_one_sided:
        message = f"Stock bots cannot be a side in {rules.mode}: they cannot be given its goal."
        raise DefiladeError("bad_value", message)


def _bots_of(options: Options) -> list[BotKind]:
    given = options.a_bot, options.b_bot
    bots = [REFERENCE if source is None else load_bot(source) for source in given]
    for side, option in ((A, "a_command"), (B, "b_command")):
        if (command := getattr(options, option)) is not None:
            bots[side] = outside_bot(command, option)
    return bots


def _side_and_name(name: str) -> tuple[int, str]:
    return (B, name[2:]) if name.startswith("b.") else (A, name.removeprefix("a."))


def _parts(profile: Profile) -> list[str]:
    terms = [term for term, weight in profile.weights.items() if weight]
    return [*terms, *([PICKUPS] if profile.pickups else [])]
