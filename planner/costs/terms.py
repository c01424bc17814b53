"""A planner's terms, users' included, and where each weight sits in the vector of weights."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from planner import limits
from planner.arrays import Floats
from planner.costs.situational_terms import SITUATIONAL_TERMS
from planner.costs.static_terms import STATIC_TERMS, StaticTerm
from planner.errors import DefiladeError
from planner.items import ItemKind
from planner.maps.tactical_map import TacticalMap

FIRST_PICKUP = len(SITUATIONAL_TERMS)
FIRST_STATIC = FIRST_PICKUP + len(ItemKind)


@dataclass(frozen=True)
class Term:
    """A user's term. `measure` gives seconds, never negative, for each of `world.links`.

    It is called as `measure(world, state)` at every request, or with `static` as `measure(world)`
    once. A static term gets its own heuristic table, and never fades.
    """

    name: str
    measure: Callable[..., ArrayLike]
    static: bool = False

    def __call__(self, world: TacticalMap, *state: Any) -> Floats:
        seconds = np.asarray(self.measure(world, *state), np.float32)
        if seconds.shape != world.links.seconds.shape:
            fault = f"one value for each of the {len(world.links.seconds)} links"
        elif not ((seconds >= 0) & (seconds <= limits.WEIGHT)).all():
            fault = "finite seconds that are not negative"
        else:
            return seconds
        raise DefiladeError("bad_term", f"The term `{self.name}` must give {fault}.")


class TermSet:
    def __init__(self, extra: Sequence[Term]) -> None:
        self.static: dict[str, StaticTerm] = STATIC_TERMS | {t.name: t for t in extra if t.static}
        self.per_request = [term for term in extra if not term.static]
        pickups = (f"pickups.{kind}" for kind in ItemKind)
        self.weight_names = [*SITUATIONAL_TERMS, *pickups, *self.static]
        self.weight_names += (term.name for term in self.per_request)
        self.names = [name for name in self.weight_names if not name.startswith("pickups.")]
        if (
            len({*self.names, "travel"})
            != len(SITUATIONAL_TERMS) + len(STATIC_TERMS) + len(extra) + 1
        ):
            raise DefiladeError("bad_term", "Each term needs a name of its own.")
