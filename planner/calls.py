"""A named bot's calls to a planner, as data, and whoever watches them.

A route depends on what the planner remembers, and that depends only on the team's earlier calls.
So a list of calls gives the same route again, on any machine.
"""

from collections.abc import Callable, Sequence
from typing import Protocol

from msgspec import Struct

from planner.costs.profile import Profile
from planner.maps.places import Place
from planner.positions.queries import PlaceQuery
from planner.restrictions import Restrictions
from planner.route import Explanation, Route
from planner.state import BotState

Sighting = tuple[int, float]
"""A sight point where an enemy is believed to be, and the chance of that."""


class Call(Struct, omit_defaults=True, gc=False):
    """The arguments of `Planner.plan`, or with a `query` those of `Planner.find_places`."""

    state: BotState
    goals: Sequence[Place] = ()
    bot: str | None = None
    match: str | None = None
    restrictions: Restrictions | None = None
    seed: int = 0
    exact: bool = False
    query: str | PlaceQuery | None = None
    target: Place | None = None
    among: Sequence[Place] | None = None
    count: int = 3
    shortcuts: bool = True
    profile: str = ""
    """A name. The watcher fills it in."""


class Watcher(Protocol):
    def on_call(self, call: Call, profile: Profile | None) -> None:
        """The profile is None if it is a service's default."""

    def on_route(
        self,
        call: Call,
        route: Route,
        explain: Callable[[], Explanation | None],
        enemies: Callable[[], list[Sighting]],
    ) -> None:
        """The two functions take time, and may be called only before this returns."""
