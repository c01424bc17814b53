"""A profile: the weight of each term and each pickup, and the settings of the search."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from types import MappingProxyType
from typing import Any

import numpy as np

from defilade.base.errors import DefiladeError, unknown, wrong_type
from defilade.base.limits import check_amount, check_count
from defilade.planner import limits
from defilade.planner.profiles.damage_model import DamageModel
from defilade.planner.profiles.settings import SETTINGS, Settings
from defilade.planner.state import ARRIVE, ESCAPE, FIGHT, ROAM, BotState, Intent, intent_number
from defilade.planner.terms.weight_inputs import WEIGHT_INPUTS
from defilade.ut2004.items import ItemKind


@dataclass(frozen=True)
class Curve:
    """Straight lines through `points`, as (input, weight), and level beyond the two ends.

    A curve by `intent` may name its points, as in `("escape", 4)`. If it has no point for `roam`,
    it gives `roam` the weight of `arrive`.
    """

    by: str
    points: tuple[tuple[float | str, float], ...]
    intents: tuple[str, ...] = ()
    """If any are given, the curve counts only for these intents, and is 1 for the others."""

    def __post_init__(self) -> None:
        if self.by not in WEIGHT_INPUTS:
            raise unknown("curve input", self.by, WEIGHT_INPUTS)
        if isinstance(self.intents, str):
            raise wrong_type("`intents`", "a list", self.intents)
        check_count(len(self.intents), len(Intent), "intents of a curve")
        for intent in self.intents:
            intent_number(intent)
        if not self.points:
            raise DefiladeError("bad_profile", "A curve needs at least one point.")
        for value, weight in self.numbers:
            check_amount(self.by, value)
            check_amount("weight", weight, limits.WEIGHT)
        if any(a[0] >= b[0] for a, b in pairwise(self.numbers)):
            order = f": {', '.join(Intent)}" if self.by == "intent" else ""
            raise DefiladeError("bad_profile", f"A curve's points must rise in {self.by}{order}.")

    @property
    def numbers(self) -> list[tuple[Any, float]]:
        named = self.by == "intent"
        return [
            (intent_number(x) if named and isinstance(x, str) else x, y) for x, y in self.points
        ]

    @property
    def applied_points(self) -> list[tuple[Any, float]]:
        """The points that the planner interpolates between."""
        points = self.numbers
        if self.by != "intent" or points[-1][0] >= ROAM:
            return points
        inputs, weights = zip(*points, strict=True)
        return list(enumerate(np.interp([FIGHT, ARRIVE, ESCAPE, ARRIVE], inputs, weights).tolist()))


Factor = float | Curve | Callable[[BotState], float]
Weight = Factor | list[Factor] | tuple[Factor, ...]
"""Several factors are multiplied."""


def factors_of(weight: Weight) -> tuple[Factor, ...]:
    return tuple(weight) if isinstance(weight, list | tuple) else (weight,)


@dataclass(frozen=True, eq=False)
class Profile:
    """A term or a kind of pickup that is left out has weight 0."""

    weights: Mapping[str, Weight] = field(default_factory=dict)
    pickups: Mapping[str, Weight] = field(default_factory=dict)
    settings: Settings = field(default_factory=Settings)
    name: str = "custom"
    damage: DamageModel = field(default_factory=DamageModel)

    def __post_init__(self) -> None:
        if not isinstance(self.damage, DamageModel):
            raise wrong_type("`damage`", "a DamageModel", self.damage)
        for kind in self.pickups:
            if kind not in list(ItemKind):
                raise unknown("pickup kind", kind, ItemKind)
        for table in ("weights", "pickups"):
            checked = {
                name: _checked(name, weight) for name, weight in getattr(self, table).items()
            }
            # Planners compile a profile once, so it must not change under them.
            object.__setattr__(self, table, MappingProxyType(checked))

    def __reduce__(self) -> tuple[Any, ...]:
        return Profile, (
            dict(self.weights),
            dict(self.pickups),
            self.settings,
            self.name,
            self.damage,
        )

    def with_weights(self, **weights: Weight) -> "Profile":
        return replace(self, weights={**self.weights, **weights})

    def with_settings(self, **settings: Any) -> "Profile":
        for name in settings:
            if name not in SETTINGS:
                raise unknown("setting", name, SETTINGS)
        return replace(self, settings=replace(self.settings, **settings))


def _checked(name: str, weight: Weight) -> Weight:
    if not (factors := factors_of(weight)):
        raise DefiladeError("bad_profile", f"`{name}` is an empty list.")
    for factor in factors:
        if not (isinstance(factor, Curve) or callable(factor)):
            check_amount(name, factor, limits.WEIGHT)
    return factors if len(factors) > 1 else factors[0]
