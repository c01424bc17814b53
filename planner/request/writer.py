"""Writes a bot's state into a `Request`. It touches nothing that is remembered.

This is most of what a plan costs, so it makes few calls, and leaves numbers' ranges to `admission`.
"""

import time
import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import astuple

from defilade.base.compiled.records import packer, row_writer
from defilade.base.errors import DefiladeError, wrong_type
from defilade.base.limits import check_amount, check_count, check_name
from defilade.planner import limits
from defilade.planner.calls import Call
from defilade.planner.maps.links.last_stretch import LastStretch
from defilade.planner.maps.places import Place, as_place, checked_position
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.request.exact_goals import Endings
from defilade.planner.request.pickup_names import NEVER_A_STOP, PickupNames
from defilade.planner.request.restrictions import Restrictions, barriers, way_in_costs
from defilade.planner.request.tables import (
    ABSENT,
    PRESENT,
    TAKEN,
    PickupReport,
    ReportCounts,
    Request,
    StretchRow,
    ZoneRow,
)
from defilade.planner.state import ESCAPE, BotState, Enemy, Zone, as_enemy, intent_number
from defilade.ut2004.game import GAME_SECONDS_PER_REAL_SECOND
from defilade.ut2004.items import weapon_number

_LONG_INTO_THE_MATCH = 1e6
_STILL = (0.0, 0.0, 0.0)
_SEED_MASK = 2**48 - 1
_NO_REPORTS, _NOTHING = ReportCounts(), ()
_NO_STRETCH = astuple(StretchRow())


class RequestWriter:
    def __init__(self, world: TacticalMap, request: Request) -> None:
        graph = self._graph = world.graph
        self._world = world
        self._request = request
        self._header, _ = packer(
            request.header,
            """time match_start seed is_remembered weapon_stay flag_game has_flag died intent
            has_barriers uses_shortcuts in_squad goal_count enemy_count""",
        )
        self._bot, _ = packer(
            request.bot,
            """x y z waypoint facing_x facing_y facing_z health armor weapon other_weapons rounds
            has_ammo_count""",
        )
        self._goal, self._place_size = packer(request.goal_places, "x y z waypoint")
        self._teammate, _ = packer(request.teammates, "x y z waypoint")
        self._enemy, self._enemy_size = packer(
            request.enemies, "x y z waypoint key time visible weapon"
        )
        stretch = "x y z end_x end_y end_z length link is_on_link exists"
        self._last_stretch, self._stretch_size = packer(request.last_stretches, stretch)
        self._direct, _ = packer(request.direct, stretch)
        self._counts = row_writer(request.counts)
        self._zone = row_writer(request.zones)
        self._pickup_report = row_writer(request.pickup_reports)
        self._written_counts = _NO_REPORTS
        self._pickups = PickupNames(graph)
        self._waypoints = [(*waypoint.position, i) for i, waypoint in enumerate(graph.waypoints)]
        self._by_id = dict(zip(graph.ids, self._waypoints, strict=True))
        self._barriers = lru_cache(maxsize=64)(lambda rules: barriers(world, rules))

    def write(self, call: Call, endings: Endings | None) -> None:
        """Writes the call, with the goals of `endings` in place of its own if those are given."""
        state, bot, goals = call.state, call.bot, call.goals
        if len(goals) > limits.GOALS:
            check_count(len(goals), limits.GOALS, "goals")
        now = time_of(call) if state.time is None else state.time
        x, y, z, waypoint = self._place(state.position)
        facing_x, facing_y, facing_z = _STILL if state.facing is None else state.facing
        weapon = weapon_number(state.weapon or None)
        others = _bits_of(state.weapons) if len(state.weapons) else 0
        self._bot(
            0, x, y, z, waypoint, facing_x, facing_y, facing_z, state.health, state.armor,
            weapon, others, state.ammo or 0, state.ammo is not None,
        )  # fmt: skip
        # A list that the caller left out is the one empty tuple, which is quick to test for.
        given: Any = state
        has_no_reports = (
            _NOTHING is given.teammates is given.zones is given.killed is given.failed_links
            and _NOTHING is given.pickups_taken is given.pickups_absent is given.pickups_present
        )
        if endings or not has_no_reports or self._written_counts is not _NO_REPORTS:
            self._write_reports(state, endings)
        if call.restrictions is not None:
            self._write_restrictions(_hashable(call.restrictions), state.position)
        has_flag, intent = state.has_flag, state.intent
        seed = int(call.seed) * 1_000_003 + (zlib.crc32(bot.encode()) if bot else 0)
        self._header(
            0, now, state.match_start, seed & _SEED_MASK, bot is not None,
            state.weapon_stay, state.flag_game or has_flag, has_flag, state.died,
            (ESCAPE if has_flag else -1) if intent is None else intent_number(intent),
            call.restrictions is not None, call.shortcuts, call.squad is not None,
            self._write_places(self._goal, endings.goals if endings else goals),
            self._write_enemies(state.enemies, now, state.time is not None),
        )  # fmt: skip

    def _write_places(self, pack: Callable[..., None], places: Sequence[Place]) -> int:
        offset = 0
        for place in places:
            x, y, z, waypoint = self._place(place)
            pack(offset, x, y, z, waypoint)
            offset += self._place_size
        return len(places)

    def _write_enemies(self, enemies: Sequence[Enemy | Place], now: float, has_clock: bool) -> int:
        if len(enemies) > limits.ENEMIES:
            check_count(len(enemies), limits.ENEMIES, "enemies")
        count = 0
        for given in enemies:
            enemy = given if type(given) is Enemy else as_enemy(given)
            if not has_clock and enemy.time is not None:
                raise DefiladeError("bad_value", "An enemy's `time` needs the bot's `time`.")
            x, y, z, waypoint = self._place(enemy.position)
            key = -1 - count if enemy.id is None else enemy_key(enemy.id)
            seen_at, weapon = now if enemy.time is None else enemy.time, weapon_number(enemy.weapon)
            offset = count * self._enemy_size
            self._enemy(offset, x, y, z, waypoint, key, seen_at, enemy.visible, weapon)
            count += 1
        return count

    def _place(self, place: Place) -> tuple[float, float, float, int]:
        if type(place) is not tuple and isinstance(place, str):
            return self._by_id.get(place) or self._waypoints[self._graph.index_of(place)]
        try:
            x, y, z = place
        except TypeError:
            return self._place(as_place(place))
        return x, y, z, -1

    def _write_reports(self, state: BotState, endings: Endings | None) -> None:
        mates, zones, killed = state.teammates, state.zones, state.killed
        taken, absent, present = state.pickups_taken, state.pickups_absent, state.pickups_present
        failed, pickups = state.failed_links, len(taken) + len(absent) + len(present)
        counts = _NO_REPORTS
        if endings or pickups or len(mates) or len(zones) or len(killed) or len(failed):
            check_count(len(mates), limits.REPORTS, "team-mates")
            counts = ReportCounts(
                teammates=self._write_places(self._teammate, mates),
                zones=len(zones) and self._write_zones(zones),
                deaths=len(killed) and self._write_deaths(killed),
                pickups=pickups and self._write_pickup_reports(taken, absent, present),
                failures=len(failed) and self._write_failures(failed),
                is_exact=endings is not None,
                falls_short=endings is not None and endings.falls_short,
            )
            if endings:
                self._write_endings(endings)
        if counts is not self._written_counts:
            self._counts(0, counts)
            self._written_counts = counts

    def _write_restrictions(self, rules: Restrictions, place: Place) -> None:
        request = self._request
        request.barrier_costs[:], request.is_impassable[:] = self._barriers(rules)
        request.way_in_costs[:] = way_in_costs(self._world, rules, self._world.position_of(place))

    def _write_endings(self, endings: Endings) -> None:
        for index, stretch in enumerate(endings.stretches):
            self._last_stretch(index * self._stretch_size, *_fields_of(stretch))
        self._direct(0, *_fields_of(endings.direct))

    def _write_zones(self, zones: Sequence[Zone]) -> int:
        check_count(len(zones), limits.REPORTS, "zones")
        for index, zone in enumerate(zones):
            check_amount("radius", zone.radius, limits.COORDINATE)
            x, y, z = self._world.position_of(zone.position)
            vx, vy, vz = _STILL if zone.velocity is None else checked_position(zone.velocity)
            self._zone(index, ZoneRow(x=x, y=y, z=z, radius=zone.radius, vx=vx, vy=vy, vz=vz))
        return len(zones)

    def _write_deaths(self, killed: Sequence[str]) -> int:
        if isinstance(killed, str):
            raise DefiladeError("bad_value", "`killed` must be a list of ids.")
        check_count(len(killed), limits.ENEMIES, "deaths")
        self._request.deaths[: len(killed)] = [enemy_key(name) for name in killed]
        return len(killed)

    def _write_pickup_reports(
        self, taken: Sequence[Place], absent: Sequence[Place], present: Sequence[Place]
    ) -> int:
        count = 0
        for state, places in ((TAKEN, taken), (ABSENT, absent), (PRESENT, present)):
            check_count(len(places), limits.REPORTS, "pickups")
            for pickup in map(self._pickups.index_of, places):
                if pickup != NEVER_A_STOP:
                    self._pickup_report(count, PickupReport(pickup=pickup, state=state))
                    count += 1
        return count

    def _write_failures(self, failed: Sequence[tuple[str, str]]) -> int:
        check_count(len(failed), limits.REPORTS, "failed links")
        index_of, indices = self._graph.index_of, self._graph.link_indices
        overlaps = self._graph.overlapping_links
        named = [(index_of(start), index_of(end)) for start, end in failed]
        pairs = [pair for ends in named for pair in (*overlaps.get(ends, ()), ends)]
        # A bot may fail on its way onto the graph, where there is no link to blame.
        links = [indices[pair] for pair in pairs if pair in indices][-limits.REPORTS :]
        self._request.failures[: len(links)] = links
        return len(links)


def time_of(call: Call) -> float:
    """Returns the state's time. A bot that sends none gets this machine's clock."""
    if call.state.time is not None:
        return call.state.time
    has_clock = call.bot is not None
    return _LONG_INTO_THE_MATCH + time.monotonic() * GAME_SECONDS_PER_REAL_SECOND * has_clock


@lru_cache(maxsize=1024)
def enemy_key(name: str) -> int:
    """Returns the number, never negative, by which compiled code knows an enemy with this id."""
    check_name(text := str(name), "an enemy's id")
    return hash(text) & (2**63 - 1)


def _bits_of(weapons: Sequence[str]) -> int:
    if isinstance(weapons, str):
        raise wrong_type("`weapons`", "a list", weapons)
    check_count(len(weapons), limits.WEAPONS, "weapons")
    bits = 0
    for weapon in weapons:
        bits |= 1 << weapon_number(weapon)
    return bits


def _fields_of(stretch: LastStretch | None) -> tuple[object, ...]:
    """Returns the values of a `StretchRow`."""
    if stretch is None:
        return _NO_STRETCH
    ends = stretch.points[0] + stretch.points[-1]
    return *ends, stretch.length, stretch.link, stretch.is_on_link, True


def _hashable(rules: Restrictions) -> Restrictions:
    """Returns the same restrictions with tuples in them, since callers may give lists."""
    try:
        hash(rules)
    except TypeError:
        return msgspec.convert(msgspec.to_builtins(rules, enc_hook=np.ndarray.tolist), Restrictions)
    return rules
