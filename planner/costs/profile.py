"""A profile: how much a bot minds each term, as a number or a curve over its state."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from types import MappingProxyType

from planner import limits
from planner.errors import DefiladeError, unknown
from planner.state import check_amount

INPUTS = ("health", "armor")


@dataclass(frozen=True)
class Curve:
    """Straight lines through `points`, as (input, weight), and level beyond the two ends."""

    by: str
    points: tuple[tuple[float, float], ...]

    def __post_init__(self) -> None:
        if self.by not in INPUTS:
            raise unknown("curve input", self.by, INPUTS)
        if not self.points:
            raise DefiladeError("bad_profile", "A curve needs at least one point.")
        for value, weight in self.points:
            check_amount(self.by, value)
            check_amount("weight", weight, limits.WEIGHT)
        if any(a[0] >= b[0] for a, b in pairwise(self.points)):
            raise DefiladeError("bad_profile", f"A curve's points must rise in {self.by}.")


Weight = float | Curve


@dataclass(frozen=True, eq=False)
class Profile:
    """A term that `weights` leaves out has weight 0."""

    weights: Mapping[str, Weight] = field(default_factory=dict)
    name: str = "custom"

    def __post_init__(self) -> None:
        # Planners compile a profile once, so it must not change under them.
        object.__setattr__(self, "weights", MappingProxyType(dict(self.weights)))
        for term, weight in self.weights.items():
            if not isinstance(weight, Curve):
                check_amount(term, weight, limits.WEIGHT)
