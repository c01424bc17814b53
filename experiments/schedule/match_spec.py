"""Describes one match completely, so that any machine can play it to the same result."""

from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import msgspec

from defilade.arena.rules.modes import Mode
from defilade.base.output.digests import digest, digest_of_facts
from defilade.experiments.schedule.contender import Contender
from defilade.experiments.schedule.results import Result
from defilade.experiments.setup.options import USUAL_TEAM_SIZE, MatchOptions, usage_of
from defilade.experiments.user_code.versions import PLATFORM, SOURCE_DIGEST
from defilade.offline_analysis.loading import load_map
from defilade.planner.maps.tacmap import decode_tacmap, encode_tacmap
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.terms.terms import Term
from defilade.plugins.plugin import load_plugin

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
class Rules(MatchOptions):
    """What all the matches of an experiment share. `plugin` is the file as it was read."""

    @property
    def all_terms(self) -> list[Term]:
        return [*load_plugin(self.plugin).terms, *self.terms]

    @property
    def players_a_side(self) -> int:
        return 1 if self.mode is Mode.DUEL else self.team_size or USUAL_TEAM_SIZE

    def skill_of(self, side: Contender) -> float:
        return self.skill if side.skill is None else side.skill

    @cached_property
    def digest(self) -> str:
        """Covers the options that decide a result, our code, and the names of the user's code."""
        deciding = [each.name for each in fields(self) if usage_of(each).changes_results]
        names = self.plugin and self.plugin.path, [term.name for term in self.terms]
        return digest_of_facts(SOURCE_DIGEST, PLATFORM, [getattr(self, n) for n in deciding], names)

    def runs_users_code(self, side: Contender) -> bool:
        return bool(self.plugin or self.terms or side.functions or side.bot.is_users)


class MatchSpec(NamedTuple):
    match_map: MatchMap
    rules: Rules
    contenders: tuple[Contender, Contender]
    seed: int
    leg: int
    """0 or 1: the team that A plays, or in a one-sided mode the contender that plays."""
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
        """Returns a result that says which match this is, and not yet how it went."""
        a, b = self.contenders
        where = (self.key, self.match_map.name, self.seed, self.leg)
        return Result(*where, a=a.label, b=b.label, candidate=a.candidate)


@lru_cache(maxsize=32)
def _opened(match_map: MatchMap) -> TacticalMap:
    return decode_tacmap(match_map.tacmap, match_map.name)
