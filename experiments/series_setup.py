"""Turns an experiment's settings into series, and finds every mistake before a match is played."""

from collections.abc import Sequence

from msgspec.structs import replace

from arena.missing_floors import warn_of_missing_floors
from arena.rules.modes import Mode
from experiments.experiment import Experiment
from experiments.match_spec import PICKUPS, Contender, MatchMap, Rules
from experiments.play.extraction import draw_scenario
from experiments.series import Series, Sprt, new_series
from planner.costs.plugin import load_plugin, read_plugin
from planner.costs.profile import Profile
from planner.errors import DefiladeError
from planner.planner import Planner


def series_of(
    experiment: Experiment, server: str | None = None, game_speed: float = 1.0
) -> list[Series]:
    """The series to play: A against B, and then each ablation of A against B."""
    rules = rules_of(experiment)._replace(server=server, game_speed=float(game_speed))
    plugin = load_plugin(rules.plugin)
    profiles = plugin.profile(experiment.a), plugin.profile(experiment.b)
    match_maps = load_match_maps(experiment.maps, rules, profiles)
    a, b = (Contender.of(profile, plugin) for profile in profiles)
    variants = [replace(a, without=part) for part in _parts(profiles[0]) if experiment.ablate]
    every_series = [
        new_series(
            match_maps,
            rules,
            (c, b),
            experiment.most_pairs,
            str(experiment.seed),
            records_replay=c is a,
        )
        for c in (a, *variants)
    ]
    if experiment.sprt:
        every_series[0].sprt = Sprt(experiment.sprt_score, experiment.min_pairs * len(match_maps))
    return every_series


def rules_of(experiment: Experiment) -> Rules:
    experiment.check()
    plugin = read_plugin(experiment.plugin)
    # An extraction has a time limit of its own, so other minutes are the same experiment.
    minutes = 0.0 if experiment.mode is Mode.EXTRACTION else float(experiment.minutes)
    return Rules(experiment.mode, float(experiment.skill), minutes, plugin=plugin)


def load_match_maps(
    maps: Sequence[str], rules: Rules, profiles: Sequence[Profile]
) -> list[MatchMap]:
    plugin = load_plugin(rules.plugin)
    match_maps = [MatchMap.load(source) for source in maps]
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
        Planner(match_map.world, profiles[0], plugin.terms).check(profiles)
    return match_maps


def _parts(profile: Profile) -> list[str]:
    terms = [term for term, weight in profile.weights.items() if weight]
    return [*terms, *([PICKUPS] if profile.pickups else [])]
