"""Runs the Python terms and weights that users write, and hands the results to compiled code."""

from collections.abc import Callable, Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from defilade.base.arrays import Floats
from defilade.base.limits import check_amount
from defilade.planner import limits
from defilade.planner.maps.sight.sight import WHOLE_VIEW
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.memory.scene import Scene
from defilade.planner.pricing.link_prices import Prices
from defilade.planner.pricing.weights import PreparedProfile
from defilade.planner.state import BotState
from defilade.planner.terms.terms import Term
from defilade.ut2004.game import Vector


class Threat(Struct, frozen=True, eq=False):
    """A place where the team believes that an enemy may be. An unseen enemy has several."""

    position: Vector
    chance: float
    """The chance that the enemy is here, from 0 to 1."""
    strength: float
    reach: float
    """`strength` and `reach` are those of the enemy's weapon."""
    sees: Floats
    """The share of each link that can be seen from here."""


def threat_list(scene: Scene) -> list[Threat]:
    threats: list[Threat] = []
    for row in scene.threats[: scene.summary.threat_count]:
        position = (float(row.x), float(row.y), float(row.z))
        sees = scene.world.views.in_view[row.point] * np.float32(1 / WHOLE_VIEW)
        listed = [i for i, threat in enumerate(threats) if threat.position == position]
        if row.is_duplicate and listed:  # A second viewpoint widens what that enemy sees.
            first = threats[listed[0]]
            threats[listed[0]] = replace(first, sees=np.maximum(first.sees, sees))
        else:
            chance, reach = float(row.presence), float(row.falloff**-0.5)
            threats.append(Threat(position, chance, float(row.strength), reach, sees))
    return threats


class UsersCode:
    def __init__(self, world: TacticalMap, terms: Sequence[Term], prices: Prices) -> None:
        self._world, self._terms, self._prices = world, terms, prices
        self.must_run = bool(terms)
        """Whether `run` is needed even for a profile that has no Python functions."""

    def run(
        self, state: BotState, profile: PreparedProfile, threats: Callable[[], list[Threat]]
    ) -> None:
        # Users' code may itself call the planner, so all of it runs before anything is written.
        factors = np.ones_like(self._prices.users_factors)
        for index, name, function in profile.functions:
            check_amount(name, factor := function(state), limits.WEIGHT)
            factors[index] *= factor
        measured = {
            row: term(self._world, state, *([threats()] if term.needs_threats else []))
            for row, term in enumerate(self._terms)
            if term.name in profile.weighed
        }
        for row, seconds in measured.items():
            self._prices.users_seconds[row] = seconds
        self._prices.users_factors[:] = factors
        # The factors just written must be reset before another profile is used.
        self.must_run = bool(self._terms or profile.functions)
