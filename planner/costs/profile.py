"""A profile: how much a bot minds each term and wants each pickup, and how it searches."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from itertools import pairwise
from types import MappingProxyType
from typing import Any

from planner import limits
from planner.errors import DefiladeError, unknown
from planner.items import ItemKind
from planner.limits import check_amount
from planner.state import BotState, Intent

INPUTS = (
    *("health", "armor", "ammo", "weapon_strength", "odds"),
    *("flag_game", "has_flag", "intent", "frustration"),
)
BELIEFS = ("spread", "last_known")


@dataclass(frozen=True)
class Curve:
    """Straight lines through `points`, as (input, weight), and level beyond the two ends.

    A curve by `intent` may name its points, as in `("escape", 4)`.
    """

    by: str
    points: tuple[tuple[float | str, float], ...]

    def __post_init__(self) -> None:
        if self.by not in INPUTS:
            raise unknown("curve input", self.by, INPUTS)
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


_INTENT_NUMBERS = {intent.value: number for number, intent in enumerate(Intent)}


def intent_number(name: str) -> int:
    if (number := _INTENT_NUMBERS.get(name)) is None:
        raise unknown("intent", str(name), _INTENT_NUMBERS)
    return number


Factor = float | Curve | Callable[[BotState], float]
Weight = Factor | list[Factor] | tuple[Factor, ...]
"""Several factors are multiplied."""


def factors_of(weight: Weight) -> tuple[Factor, ...]:
    return tuple(weight) if isinstance(weight, list | tuple) else (weight,)


@dataclass(frozen=True)
class Settings:
    """Each is described in docs/profiles.md. Where 0 would make no sense, it means "off"."""

    heuristic_weight: float = 1.0
    heuristic_growth_seconds: float = 0.0
    budget: int = 0
    variety: float = 0.0
    fade_seconds: float = 8.0
    max_stretch: float = 3.0
    max_stops: int = 3
    replan_seconds: float = 0.5
    switch_margin: float = 0.1
    belief: str = "spread"
    forget_seconds: float = 15.0
    share_with_team: bool = True
    effective_range: float = 0.0

    def __post_init__(self) -> None:
        for setting in fields(self):
            if setting.type in (int, float):
                check_amount(setting.name, getattr(self, setting.name), limits.WEIGHT)
            if setting.type in (int, bool) and not isinstance(
                getattr(self, setting.name), setting.type
            ):
                kind = "true or false" if setting.type is bool else "a whole number"
                raise DefiladeError("bad_value", f"`{setting.name}` must be {kind}.")
        check_amount("max_stops", self.max_stops, limits.STOPS)
        if self.heuristic_weight < 1 or 0 < self.max_stretch < 1:
            raise DefiladeError("bad_value", "`heuristic_weight` and `max_stretch` start at 1.")
        if self.belief not in BELIEFS:
            raise unknown("belief", str(self.belief), BELIEFS)


SETTINGS = tuple(setting.name for setting in fields(Settings))


@dataclass(frozen=True, eq=False)
class Profile:
    """A term or a kind of pickup that is left out has weight 0."""

    weights: Mapping[str, Weight] = field(default_factory=dict)
    pickups: Mapping[str, Weight] = field(default_factory=dict)
    settings: Settings = field(default_factory=Settings)
    name: str = "custom"

    def __post_init__(self) -> None:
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
        return Profile, (dict(self.weights), dict(self.pickups), self.settings, self.name)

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
