"""What is to be played. It can be sent to another machine, and one fixture has one result."""

import hashlib
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import msgspec
from msgspec import Struct

from arena.rules.modes import Mode
from offline_analysis.loading import load_map
from planner.costs.plugin import Plugin, PluginFile
from planner.costs.profile import Profile
from planner.costs.profile_file import from_document, to_document
from planner.maps.tacmap import decode_tacmap, encode_tacmap
from planner.maps.tactical_map import TacticalMap

A, B = 0, 1
PICKUPS = "pickups"


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


class Contender(Struct, frozen=True):
    """A profile. One of a plugin's may hold functions, so it goes by its name alone."""

    name: str
    document: dict[str, Any] | None
    without: str | None = None
    """A term, or all pickups, to remove."""

    @classmethod
    def of(cls, profile: Profile, plugin: Plugin | None = None) -> Self:
        is_plugins = plugin is not None and profile in plugin.profiles
        return cls(profile.name, None if is_plugins else to_document(profile))

    @property
    def label(self) -> str:
        return f"{self.name} without {self.without}" if self.without else self.name

    def profile(self, plugin: Plugin) -> Profile:
        whole = (
            from_document(self.document, self.name) if self.document else plugin.profile(self.name)
        )
        return replace(
            whole,
            weights={term: w for term, w in whole.weights.items() if term != self.without},
            pickups={} if self.without == PICKUPS else whole.pickups,
        )


class Venue(NamedTuple):
    name: str
    tacmap: bytes
    digest: str

    @classmethod
    def load(cls, source: str | Path) -> Self:
        return cls.of(load_map(source))

    @classmethod
    def of(cls, world: TacticalMap) -> Self:
        tacmap = encode_tacmap(world)
        return cls(world.name, tacmap, digest(tacmap))

    @property
    def world(self) -> TacticalMap:
        return _opened(self)


class Rules(NamedTuple):
    mode: Mode = Mode.TEAM
    skill: float = 4.0
    minutes: float = 5.0
    server: str | None = None
    """None for the arena in process."""
    game_speed: float = 1.0
    plugin: PluginFile | None = None


class Fixture(NamedTuple):
    venue: Venue
    rules: Rules
    contenders: tuple[Contender, Contender]
    seed: int
    leg: int
    """0 or 1: the team that A plays, or in extraction the contender that runs."""
    is_filmed: bool = False

    @property
    def key(self) -> str:
        """All that decides the result, so that a journal never answers for another match."""
        *rules, plugin = self.rules
        facts = (self.venue.digest, rules, plugin and plugin.source, self.contenders)
        return digest(msgspec.json.encode((*facts, self.seed, self.leg)))


@lru_cache(maxsize=32)
def _opened(venue: Venue) -> TacticalMap:
    return decode_tacmap(venue.tacmap, venue.name)
