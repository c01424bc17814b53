"""Describes one match completely, so that any machine can play it to the same result."""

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
    """One side's profile. A plugin's profile may hold functions, so it is sent by name alone."""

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


class MatchMap(NamedTuple):
    """A map as the bytes of its `.tacmap`, so that it can be sent to a worker."""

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


class MatchSpec(NamedTuple):
    match_map: MatchMap
    rules: Rules
    contenders: tuple[Contender, Contender]
    seed: int
    leg: int
    """0 or 1: the team that A plays, or in extraction the contender that runs."""
    records_replay: bool = False

    @property
    def key(self) -> str:
        """A digest of all that decides the result, by which a journal finds the match."""
        *rules, plugin = self.rules
        facts = (self.match_map.digest, rules, plugin and plugin.source, self.contenders)
        return digest(msgspec.json.encode((*facts, self.seed, self.leg)))


@lru_cache(maxsize=32)
def _opened(match_map: MatchMap) -> TacticalMap:
    return decode_tacmap(match_map.tacmap, match_map.name)
