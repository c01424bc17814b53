"""A watcher, such as the viewer, is told of each named bot's calls and of its routes."""

from collections.abc import Callable
from typing import Protocol

from defilade.planner.calls import Call
from defilade.planner.profiles.profile import Profile
from defilade.planner.route import Explanation, Route

Sighting = tuple[int, float]
"""A sight point where an enemy is believed to be, and the chance of that."""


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
