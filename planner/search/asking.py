"""Checks a bot's state, and writes it into a `Question`."""

import math
import time
import zlib
from collections.abc import Sequence
from functools import lru_cache

import msgspec
import numpy as np

from planner import limits
from planner.costs.pickups import WEAPON_BITS, stoppable
from planner.costs.profile import intent_number
from planner.errors import DefiladeError, unknown
from planner.game import GAME_SECONDS_PER_REAL_SECOND
from planner.items import weapon_of
from planner.limits import check_amount
from planner.maps.places import Place, checked_position
from planner.maps.tactical_map import TacticalMap
from planner.memory.roster import Team
from planner.restrictions import Restrictions, barriers
from planner.search import question as tables
from planner.search.question import (
    BODY,
    DEATH,
    ENEMY,
    FAILURE,
    PICKUP_REPORT,
    PLACE,
    ZONE,
    Question,
)
from planner.state import BotState, Enemy

_LONG_INTO_THE_MATCH = 1e6
_EMPTY_WEAPON = 0.25  # What is left of a weapon's strength with no ammunition.
_AT_PICKUP = 150.0
_STILL = (0.0, 0.0, 0.0)


class Asker:
    def __init__(self, world: TacticalMap, question: Question) -> None:
        self._world = world
        self._question = question
        # Writing through a memoryview spares numpy from describing the buffer each time.
        self._body, self._goals, self._enemies, self._teammates, self._zones, *reports = (
            table.view("u1").data for table in question[:8]
        )
        self._deaths, self._pickup_reports, self._failures = reports
        graph = world.graph
        self._rows = [(*waypoint.position, i) for i, waypoint in enumerate(graph.waypoints)]
        self._links = {(link.start, link.end): index for index, link in enumerate(graph.links)}
        self._pickups = stoppable(graph)
        self._pickup_named = lru_cache(maxsize=4096)(self._find_pickup)
        self._barriers = lru_cache(maxsize=64)(lambda rules: barriers(world, rules))

    def write(
        self,
        state: BotState,
        goals: Sequence[Place],
        bot: str | None,
        team: Team,
        restrictions: Restrictions | None,
        seed: int,
    ) -> None:
        health, armor, now, ammo = state.health, state.armor, state.time, state.ammo
        if now is None:
            now = _LONG_INTO_THE_MATCH
            now += time.monotonic() * GAME_SECONDS_PER_REAL_SECOND if bot is not None else 0
        _check_amounts(health, armor, now, ammo or 0)
        weapon = weapon_of(state.weapon)
        load = 1.0 if ammo is None or not weapon.loaded else ammo / weapon.loaded
        carried = bit = WEAPON_BITS[weapon.name] if state.weapon else 0
        for other in state.weapons:
            carried |= WEAPON_BITS[weapon_of(other).name]
        facing = checked_position(state.facing) if state.facing is not None else _STILL
        if restrictions is not None:
            self._question.barriers[:] = self._barriers(_hashable(restrictions))
        # Whatever can be refused comes before the enemies, whose slots are remembered.
        BODY.pack_into(
            self._body,
            0,
            *self._row(state.position),
            now,
            health,
            armor,
            load,
            weapon.strength if load else weapon.strength * _EMPTY_WEAPON,
            bit,
            carried,
            bool(state.weapon_stay),
            bool(state.flag_game or state.has_flag),
            bool(state.has_flag),
            -1 if state.intent is None else intent_number(state.intent),
            facing[0],
            facing[1],
            bool(state.died),
            (seed * 1_000_003 + (zlib.crc32(bot.encode()) if bot else 0)) & 0xFFFFFFFFFFFF,
            bot is not None,
            restrictions is not None,
            self._write_places(self._goals, goals, limits.GOALS, "goals"),
            len(state.teammates)
            and self._write_places(self._teammates, state.teammates, limits.REPORTS, "team-mates"),
            len(state.zones) and self._write_zones(state),
            self._write_pickup_reports(state),
            len(state.failed_links) and self._write_failures(state),
            len(state.enemies) and self._write_enemies(state, now, team),
            len(state.killed) and self._write_deaths(state, team),
        )

    def _row(self, place: Place) -> tuple[float, float, float, int]:
        if isinstance(place, str):
            return self._rows[self._world.graph.index_of(place)]
        x, y, z = checked_position(place)
        return x, y, z, -1

    def _write_places(
        self, table: memoryview, places: Sequence[Place], most: int, what: str
    ) -> int:
        if (count := len(places)) > most:
            limits.check_count(count, most, what)
        for index, place in enumerate(places):
            PLACE.pack_into(table, index * PLACE.size, *self._row(place))
        return count

    def _write_enemies(self, state: BotState, now: float, team: Team) -> int:
        if (count := len(state.enemies)) > limits.ENEMIES:
            limits.check_count(count, limits.ENEMIES, "enemies")
        for index, given in enumerate(state.enemies):
            enemy = given if isinstance(given, Enemy) else Enemy(given)
            place, name, sensed_at = self._row(enemy.position), enemy.id, enemy.time
            if sensed_at is not None:
                check_amount("an enemy's time", sensed_at)
                if state.time is None:
                    raise DefiladeError("bad_value", "An enemy's `time` needs the bot's `time`.")
            weapon = weapon_of(enemy.weapon)
            ENEMY.pack_into(
                self._enemies,
                index * ENEMY.size,
                *place,
                *team.slot_for(index if name is None else name),
                name is not None,
                now if sensed_at is None else min(sensed_at, now),
                bool(enemy.visible),
                enemy.weapon is not None,
                weapon.strength,
                weapon.reach,
            )
        return count

    def _write_deaths(self, state: BotState, team: Team) -> int:
        if isinstance(state.killed, str):
            raise DefiladeError("bad_value", "`killed` must be a list of ids.")
        limits.check_count(len(state.killed), limits.ENEMIES, "deaths")
        for index, name in enumerate(state.killed):
            DEATH.pack_into(self._deaths, index * DEATH.size, team.slot_for(name)[0])
        return len(state.killed)

    def _write_zones(self, state: BotState) -> int:
        limits.check_count(len(state.zones), limits.REPORTS, "zones")
        for index, zone in enumerate(state.zones):
            check_amount("radius", zone.radius, limits.COORDINATE)
            center = self._row(zone.position)[:3]
            velocity = checked_position(_STILL if zone.velocity is None else zone.velocity)
            ZONE.pack_into(self._zones, index * ZONE.size, *center, zone.radius, *velocity)
        return len(state.zones)

    def _write_failures(self, state: BotState) -> int:
        limits.check_count(len(state.failed_links), limits.REPORTS, "failed links")
        index_of, count = self._world.graph.index_of, 0
        for start, end in state.failed_links:
            # A bot may fail on its way onto the graph, where there is no link to blame.
            if (link := self._links.get((index_of(start), index_of(end)))) is not None:
                FAILURE.pack_into(self._failures, count * FAILURE.size, link)
                count += 1
        return count

    def _write_pickup_reports(self, state: BotState) -> int:
        count = 0
        for news, places in (
            (tables.TAKEN, state.pickups_taken),
            (tables.ABSENT, state.pickups_absent),
            (tables.PRESENT, state.pickups_present),
        ):
            if len(places) > limits.REPORTS:
                limits.check_count(len(places), limits.REPORTS, "pickups")
            for place in places:
                key = place if isinstance(place, str) else checked_position(place)
                if (pickup := self._pickup_named(key)) >= 0:
                    PICKUP_REPORT.pack_into(
                        self._pickup_reports, count * PICKUP_REPORT.size, pickup, news
                    )
                    count += 1
        return count

    def _find_pickup(self, place: Place) -> int:
        """By its id, its waypoint's or its position. -1 for one that is never a stop."""
        graph = self._world.graph
        if not isinstance(place, str):
            gaps = [(math.dist(place, p.position), i) for i, p in enumerate(self._pickups)]
            return min([*gaps, (_AT_PICKUP, -1)])[1]
        name, waypoint = place.rpartition(".")[2].lower(), graph.find(place)
        for pickup in graph.pickups:
            if pickup.name.lower() == name or (
                waypoint is not None and pickup.waypoint == waypoint
            ):
                return self._pickups.index(pickup) if pickup in self._pickups else -1
        if waypoint is None:
            raise unknown("pickup", place, [pickup.name for pickup in graph.pickups])
        return -1


def _check_amounts(health: float, armor: float, now: float, ammo: float) -> None:
    try:
        if min(health, armor, now, ammo) >= 0 and health + armor + now + ammo < 1e12:
            return
    except TypeError:
        pass
    for name, value in (("health", health), ("armor", armor), ("time", now), ("ammo", ammo)):
        check_amount(name, value)


def _hashable(rules: Restrictions) -> Restrictions:
    """Python callers may well give lists."""
    try:
        hash(rules)
    except TypeError:
        return msgspec.convert(msgspec.to_builtins(rules, enc_hook=np.ndarray.tolist), Restrictions)
    return rules
