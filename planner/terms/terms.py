"""A planner's terms, users' included, and where each weight sits in the vector of weights."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from inspect import signature
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from defilade.base.arrays import Floats
from defilade.base.errors import DefiladeError
from defilade.planner import limits
from defilade.planner.maps.map_tables import ITEM_KINDS
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.terms.situational_terms import SITUATIONAL_TERMS
from defilade.planner.terms.static_terms import STATIC_TERMS, StaticTerm


@dataclass(frozen=True)
class Term:
    """A user's term. `measure` gives seconds, never negative, for each of `world.links`.

    It is called as `measure(world, state)` at every request, or with `static` as `measure(world)`
    once. A static term gets its own heuristic table, and never fades. A function that needs three
    arguments is called as `measure(world, state, threats)`.
    """

    name: str
    measure: Callable[..., ArrayLike]
    static: bool = False

    @cached_property
    def needs_threats(self) -> bool:
        try:
            signature(self.measure).bind("world", "state")
        except TypeError:
            return not self.static
        except ValueError:  # Some compiled functions do not tell their parameters.
            pass
        return False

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
        if not isinstance(extra, Sequence) or not all(isinstance(term, Term) for term in extra):
            raise DefiladeError("bad_term", "`terms` must be a list of `Term` objects.")
        static = {term.name: term for term in extra if term.static}
        self.static: dict[str, StaticTerm] = STATIC_TERMS | static
        self.per_request = [term for term in extra if not term.static]
        parts = {
            "situational": list(SITUATIONAL_TERMS),
            "pickups": [f"pickups.{kind}" for kind in ITEM_KINDS],
            "static": list(self.static),
            "per_request": [term.name for term in self.per_request],
        }
        self.weight_names: list[str] = []
        self.spans: dict[str, slice] = {}
        """Where each part lies among the weights."""
        for part, names in parts.items():
            self.spans[part] = slice(len(self.weight_names), len(self.weight_names) + len(names))
            self.weight_names += names
        self.names = [name for name in self.weight_names if name not in parts["pickups"]]
        """The names of the terms, without the kinds of pickup."""
        given = ["travel", *parts["pickups"], *SITUATIONAL_TERMS, *STATIC_TERMS]
        given += (term.name for term in extra)
        if twice := [name for name in given if given.count(name) > 1]:
            message = f"Each term needs a name of its own, and `{twice[0]}` is taken."
            raise DefiladeError("bad_term", message)
