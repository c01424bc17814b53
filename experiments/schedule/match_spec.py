"""Describes one match completely, so that any machine can play it to the same result."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import msgspec

from defilade.arena.rules.modes import Mode
from defilade.base.output.digests import digest, digest_of_facts
from defilade.experiments.schedule.contender import Contender
from defilade.experiments.schedule.results import Result
from defilade.experiments.setup.guards import Guards
from defilade.experiments.user_code.versions import PLATFORM, SOURCE_DIGEST
from defilade.offline_analysis.loading import load_map
from defilade.planner.maps.tacmap import decode_tacmap, encode_tacmap
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.terms.terms import Term
from defilade.plugins.plugin import load_plugin
from defilade.plugins.plugin_import import PluginFile

MapSource = TacticalMap | str | Path


class MatchMap(NamedTuple):
    """A map as the bytes of its `.tacmap`, so that it can be sent to a worker."""

    name: str
    tacmap: bytes
    digest: str

    @classmethod
    def load(cls, source: MapSource) -> Self:
        world = source if isinstance(source, TacticalMap) else load_map(source)
        tacmap = encode_tacmap(world)
        return cls(world.name, tacmap, digest(tacmap))

    @property
    def world(self) -> TacticalMap:
        return _opened(self)


@dataclass(frozen=True, eq=False)
class Rules:
    """What all the matches of an experiment share."""

    mode: Mode = Mode.TEAM
    skill: float = 4.0
    minutes: float = 5.0
    server: str | None = None
    """None for the arena in process."""
    game_speed: float = 1.0
    plugin: PluginFile | None = None
    extra_terms: tuple[Term, ...] = ()
    records_events: bool = False
    think_seconds: float = 20.0
    lock_step: bool = True
    """Whether the arena waits for outside bots. If not, it runs at `game_speed`."""
    guards: Guards = Guards.KNOWN

    @property
    def terms(self) -> list[Term]:
        return [*load_plugin(self.plugin).terms, *self.extra_terms]

    @cached_property
    def digest(self) -> str:
        """A digest of those that decide a result, and of our code that plays by them."""
        game = (self.mode.value, self.skill, self.minutes, self.server, self.guards.value)
        pace = (self.game_speed, self.lock_step)
        own = self.plugin and self.plugin.path, [term.name for term in self.extra_terms]
        return digest_of_facts(SOURCE_DIGEST, PLATFORM, game, pace, own)

    def runs_users_code(self, side: Contender) -> bool:
        has_terms = self.plugin or self.extra_terms
        return bool(has_terms or side.functions or not side.bot.is_reference)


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
        """A digest of its settings, by which a journal finds the match."""
        sides = [(side.label, side.digest) for side in self.contenders]
        facts = (self.match_map.digest, self.rules.digest, sides, self.seed, self.leg)
        return digest(msgspec.json.encode(facts))

    @property
    def repeats(self) -> bool:
        """Whether playing it again gives the same match."""
        return not (self.rules.server or any(side.bot.command for side in self.contenders))

    def blank_result(self) -> Result:
        """A result that says which match this is, and not yet how it went."""
        a, b = self.contenders
        where = (self.key, self.match_map.name, self.seed, self.leg)
        return Result(*where, a=a.label, b=b.label, candidate=a.candidate)


@lru_cache(maxsize=32)
def _opened(match_map: MatchMap) -> TacticalMap:
    return decode_tacmap(match_map.tacmap, match_map.name)
