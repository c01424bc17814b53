"""Checks the arguments of a `Simulation`, and makes a setup of them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from numbers import Integral
from typing import Any

from defilade.arena.rules.modes import Mode
from defilade.base.errors import DefiladeError, unknown, wrong_type
from defilade.base.limits import check_amount, check_count
from defilade.bridge.bots.bot import Bot
from defilade.experiments import limits
from defilade.experiments.schedule.match_spec import MapSource
from defilade.experiments.setup.options import Guards
from defilade.experiments.simulation.setup import GameSetup, Participant, check_skill
from defilade.offline_analysis.generator.catalog import is_built_in
from defilade.offline_analysis.loading import load_map
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.profiles.profile_file import ProfileSource, load_profile
from defilade.planner.terms.terms import Term

_load_once = lru_cache(maxsize=8)(load_map)


def world_of(source: MapSource) -> TacticalMap:
    """Returns the map. A built-in map is analysed once, since a test makes many games on it."""
    if isinstance(source, TacticalMap):
        return source
    return (
        _load_once(source) if isinstance(source, str) and is_built_in(source) else load_map(source)
    )


def mode_of(name: object) -> Mode:
    if str(name).lower() not in list(Mode):
        raise unknown("mode", str(name), Mode)
    return Mode(str(name).lower())


def checked_setup(
    source: MapSource,
    mode_name: str,
    seed: int,
    teams: tuple[Any, Any],
    profile: ProfileSource,
    leg: int,
    defenders_skill: float | None,
    *,
    minutes: Any,
    skill: Any,
    terms: Sequence[Term] | Any,
    guards: Any,
) -> GameSetup:
    mode, shared_profile = mode_of(mode_name), load_profile(profile)
    if isinstance(seed, bool) or not isinstance(seed, Integral):
        raise wrong_type("`seed`", "a whole number", seed)
    if leg not in (0, 1):
        raise wrong_type("`leg`", "0 or 1", leg)
    if guards not in list(Guards):
        raise unknown("guards", guards, Guards)
    check_amount("minutes", minutes, limits.MATCH_MINUTES)
    if not minutes:
        raise DefiladeError("bad_value", "`minutes` must be above 0.")
    for each in (skill, skill if defenders_skill is None else defenders_skill):
        check_skill(each)
    red, blue = (
        [replace(p, profile=shared_profile) if p.profile is None else p for p in participants(team)]
        for team in teams
    )
    _check_teams(mode, red, blue)
    sides, names = ((blue, red), ("Blue", "Red")) if leg else ((red, blue), ("Red", "Blue"))
    rules = (minutes, skill, terms, Guards(guards), defenders_skill)
    return GameSetup(world_of(source), mode, int(seed), sides, int(leg), names, *rules)


def participants(team: Any) -> list[Participant]:
    """Returns a team's players. One player may be given without a list."""
    listed = team if isinstance(team, list | tuple) else [team]
    check_count(len(listed), limits.TEAM_SIZE, "players in a team")
    return [each if isinstance(each, Participant) else Participant(each) for each in listed]


def _check_teams(mode: Mode, red: list[Participant], blue: list[Participant]) -> None:
    bots = [id(part.bot) for part in (*red, *blue) if isinstance(part.bot, Bot)]
    for is_wrong, rule in (
        (not (red or blue), "A game needs a player. Give `red`, `blue` or both"),
        (len(set(bots)) < len(bots), "One bot is given twice. Make one for each player"),
        (
            mode.is_one_sided and (blue or not red),
            f"In {mode} give `red` alone: the mode adds blue",
        ),
        (mode is Mode.EXTRACTION and len(red) > 1, "An extraction has one runner"),
    ):
        if is_wrong:
            raise DefiladeError("bad_value", f"{rule}.")
