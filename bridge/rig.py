"""All that works for one bot in one match, behind the public face of `Bot`."""

import os
from functools import lru_cache
from typing import Any

from bridge.gamebots.commands import Command
from bridge.gamebots.session import Entered
from bridge.known_map import KnownMap
from bridge.navigator import Navigator
from bridge.perception import Perception
from bridge.queries import Queries
from bridge.route_source import RouteSource
from bridge.trigger import Trigger
from planner.costs.profile import Profile
from planner.costs.profile_file import ProfileSource, load_profile


class Rig:
    def __init__(
        self, entered: Entered, routes: RouteSource, outbox: list[Command], *, draws_route: bool
    ) -> None:
        self.outbox = outbox
        self.number = 0
        self.shared: dict[Any, Any] = {}
        self.senses = Perception(entered)
        self.navigator = Navigator(self.senses, routes, outbox, draws=draws_route)
        self.trigger = Trigger(self.senses, self.navigator.controls, outbox)
        self.queries = Queries(self.senses, routes)
        self.known_map = KnownMap(self.senses, self.navigator.plain, routes)
        self._load_once = lru_cache(maxsize=64)(load_profile)

    def profile_from(self, source: ProfileSource | None) -> Profile | None:
        """A bot may name a file at every `think`, so each is read once a match."""
        if isinstance(source, str | os.PathLike):
            return self._load_once(os.fspath(source))
        return None if source is None else load_profile(source)
