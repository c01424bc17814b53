"""Pairs what a planner knew at one moment with the damage that its bot took at a later one."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Doubles, Indices
from defilade.base.errors import DefiladeError
from defilade.experiments.studies.fitting.recorded_calls import HarmSinceCall, RecordedMatch
from defilade.planner.engine import Outlook
from defilade.planner.maps.sight.sight import WHOLE_VIEW
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.planner import MapPlanner
from defilade.planner.profiles.damage_model import DamageModel, damage_rate, rate_from_enemy
from defilade.planner.profiles.profile import Profile
from defilade.planner.state import BotState

_LONGEST_GAP = 1.0  # After a longer silence, nobody knows where the bot was hurt.
_MOST_REQUESTS_AHEAD = 50  # Some twelve seconds, which is a long route.


class Moment(NamedTuple):
    """The time from one of a bot's requests to its next."""

    time: float
    seconds: float
    damage: float
    """The health and armour that enemies took from it."""
    outlook: Outlook


class Samples(NamedTuple):
    """The first five have a value for each sample, and the rest for each threat in a sample."""

    seconds: Doubles
    damage: Doubles
    ahead: Doubles
    watched: Doubles
    openness: Doubles
    sample: Indices
    presence: Doubles
    view: Doubles
    gap_squared: Doubles
    rise: Doubles
    strength: Doubles
    reach: Doubles
    age: Doubles

    def expected_damage(self, model: DamageModel) -> Doubles:
        enemy = (self.view, self.gap_squared, self.rise, self.strength, self.reach, self.age)
        rates = self.presence * rate_from_enemy(model, *enemy)
        totals = np.bincount(self.sample, rates, len(self.seconds)).astype(np.float64)
        return self.seconds * damage_rate(
            model, totals, self.watched, self.openness, self.ahead, 0.0
        )


def lives_in(world: TacticalMap, match: RecordedMatch) -> Iterator[list[Moment]]:
    """Makes the calls again, and returns the moments of each life."""
    plain = Profile()
    planner = MapPlanner(world, plain)
    planner.warm_up()
    requests: dict[tuple[str | None, str | None], list[tuple[BotState, Outlook]]] = defaultdict(
        list
    )
    for call in match.calls:
        goals = call.goals or [call.state.position]
        profile = match.profiles.get(call.profile, plain)
        try:
            planner.plan(call.state, goals, bot=call.bot, match=call.match, profile=profile)
        except DefiladeError as error:
            if error.code == "off_map":  # The bot was falling out of the level.
                continue
            message = f"{match.path} does not fit this {world.name}: {error}"
            raise DefiladeError("mismatched_sources", message) from error
        requests[call.match, call.bot].append((call.state, planner.engine.outlook()))
    for (_, bot), own in requests.items():
        life: list[Moment] = []
        unexplained = 0.0
        for (state, outlook), (later, _) in pairwise(own):
            seconds = (later.time or 0) - (state.time or 0)
            harm = match.harm.get((bot, later.time), HarmSinceCall())
            left = 0 if later.died else later.health + later.armor
            lost = max(state.health + state.armor - left, 0)
            damage = max(lost - harm.by_mishaps - unexplained, 0)
            # A bot may be told of a mishap just before it is told of its lower health.
            unexplained = 0.0 if later.died else max(harm.by_mishaps - lost, 0)
            if 0 < seconds <= _LONGEST_GAP and outlook.link >= 0:
                is_enemies = harm.was_fragged or not later.died
                life.append(Moment(state.time or 0, seconds, damage * is_enemies, outlook))
            if later.died:
                yield life
                life = []
        yield life


def samples_of(world: TacticalMap, match: RecordedMatch) -> Samples | None:
    """Returns a sample for each moment, with what was known at a random earlier moment."""
    rng = random.Random(0)
    pairs = [
        (life[max(index - int(_MOST_REQUESTS_AHEAD * rng.random() ** 2), 0)], moment)
        for life in lives_in(world, match)
        for index, moment in enumerate(life)
    ]
    if not pairs:
        return None
    links = np.array([moment.outlook.link for _, moment in pairs])
    known = [earlier.outlook.threats for earlier, _ in pairs]
    sample = np.repeat(np.arange(len(pairs), dtype=np.int32), list(map(len, known)))
    threats, tables = np.concatenate(known, dtype=known[0].dtype), world.tables
    places = np.stack([threats[axis] for axis in "xyz"], axis=1)
    gaps = places - tables.network.middle[links[sample]]
    return Samples(
        seconds=np.array([moment.seconds for _, moment in pairs]),
        damage=np.array([moment.damage for _, moment in pairs], np.float64),
        ahead=np.array([moment.time - earlier.time for earlier, moment in pairs]),
        watched=tables.usual_threat.watched[links].astype(np.float64),
        openness=tables.usual_threat.openness[links].astype(np.float64),
        sample=sample,
        view=tables.views.in_view[threats["point"], links[sample]] / WHOLE_VIEW,
        gap_squared=np.square(gaps).sum(axis=1),
        rise=gaps[:, 2].copy(),
        **{name: threats[name].copy() for name in ("presence", "strength", "reach", "age")},
    )


def joined(parts: Sequence[Samples]) -> Samples:
    starts = np.cumsum([0, *(len(part.seconds) for part in parts)]).tolist()
    shifted = (p._replace(sample=p.sample + start) for p, start in zip(parts, starts, strict=False))
    return Samples(*map(np.concatenate, zip(*shifted, strict=True)))
