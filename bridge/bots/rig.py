"""All that works for one bot in one match, behind the public face of `Bot`."""

import os
from functools import lru_cache
from typing import Any

from defilade.bridge.bots.queries import Queries
from defilade.bridge.bots.trigger import Trigger
from defilade.bridge.gamebots.commands import Command
from defilade.bridge.gamebots.session import Entered
from defilade.bridge.perception.known_map import KnownMap
from defilade.bridge.perception.perception import Perception
from defilade.bridge.routing.navigator import Navigator
from defilade.bridge.routing.route_source import RouteSource
from defilade.planner.profiles.profile import Profile
from defilade.planner.profiles.profile_file import ProfileSource, load_profile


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
