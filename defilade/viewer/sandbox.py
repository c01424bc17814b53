"""A map with no game, on which the page places a bot and its enemies, and asks for routes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import msgspec
from msgspec import Struct

from defilade.base.errors import DefiladeError, unknown
from defilade.offline_analysis.inspection.plots.words import in_words
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.planner import MapPlanner
from defilade.planner.profiles.profile import Profile
from defilade.planner.state import BotState, Enemy
from defilade.planner.terms.terms import Term, TermSet
from defilade.ut2004.game import Vector
from defilade.ut2004.items import WEAPONS
from defilade.viewer.events import ENCODER, Event, MatchBegun
from defilade.viewer.recorders.match_log import MatchLog
from defilade.viewer.recorders.thought_recorder import ThoughtRecorder
from defilade.viewer.streams import LiveStream, Stream

_BOT = "The bot"
_NOW = 1000.0  # Well into a match, when every pickup has appeared.


class Choices(Event):
    """The profiles, weights and weapons that the page offers."""

    profiles: list[str]
    weights: list[str]
    weapons: dict[str, str]

    @property
    def subject(self) -> type:
        return Choices


class WeightsUsed(Event, tag="weights"):
    """Every weight, as the profile gave it for the last route."""

    values: dict[str, float]


class SandboxSetup(Struct, forbid_unknown_fields=True):
    start: Vector
    goal: Vector
    profile: str
    enemies: list[Vector] = []
    weights: dict[str, float] = {}
    """Weights that replace the profile's own."""
    health: float = 100.0
    weapon: str | None = None
    has_flag: bool = False
    map: str | None = None
    """The map that the page shows, which may be left over from an earlier run of the server."""


class _Answer(bytearray, Stream):
    """A stream whose lines are sent to one page."""

    def add(self, event: Event) -> None:
        self.extend(ENCODER.encode(event) + b"\n")


class Sandbox:
    def __init__(
        self, world: TacticalMap, profiles: Sequence[Profile], terms: Sequence[Term]
    ) -> None:
        self.stream = LiveStream()
        self._world, self._terms = world, terms
        self._profiles = {profile.name: profile for profile in reversed(profiles)}
        self._weight_names = TermSet(terms).weight_names
        planner = MapPlanner(world, profiles[0], terms)
        planner.check(profiles)
        planner.warm_up(wait=False)
        MatchLog(self.stream, world, MatchBegun("No game", "map"))
        names = list(dict.fromkeys(profile.name for profile in profiles))
        weapons = {weapon.name: in_words(weapon.name) for weapon in WEAPONS.values()}
        self.stream.add(Choices(names, self._weight_names, weapons))

    def plan(self, request: bytes) -> bytes:
        """Returns the event lines that answer a `SandboxSetup`. Only the asking page gets them."""
        try:
            setup = msgspec.json.decode(request, type=SandboxSetup)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise DefiladeError("bad_request", f"{error}.") from error
        if setup.map not in (None, self._world.name):
            raise DefiladeError(
                "unknown_map", f"The map is now {self._world.name}. Reload the page."
            )
        log = MatchLog(answer := _Answer(), self._world, MatchBegun("No game", "map"))
        log.player(_BOT, _BOT, 0)
        profile = self._profile(setup)
        planner = MapPlanner(self._world, profile, self._terms, watcher=ThoughtRecorder(log))
        enemies = [Enemy(position) for position in setup.enemies]
        state = BotState(setup.start, setup.health, enemies=enemies, time=_NOW)
        state = msgspec.structs.replace(state, weapon=setup.weapon, has_flag=setup.has_flag)
        planner.plan(state, [setup.goal], bot=_BOT)
        answer.add(WeightsUsed(planner.engine.weights()))
        return bytes(answer)

    def _profile(self, setup: SandboxSetup) -> Profile:
        if (profile := self._profiles.get(setup.profile)) is None:
            raise unknown("profile", setup.profile, self._profiles)
        if not setup.weights:
            return profile
        tables: dict[str, dict[str, Any]] = {
            "": {**profile.weights},
            "pickups": {**profile.pickups},
        }
        for name, weight in setup.weights.items():
            if name not in self._weight_names:
                raise unknown("weight", name, self._weight_names)
            kind = name.removeprefix("pickups.")
            tables["pickups" if kind != name else ""][kind] = weight
        name = f"{profile.name}, changed"
        return replace(profile, weights=tables[""], pickups=tables["pickups"], name=name)
