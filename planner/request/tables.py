"""One request, as the tables that compiled code reads."""

from typing import NamedTuple, cast

import numpy as np

from planner import limits
from planner.arrays import Floats, Indices, Longs
from planner.compiled import pin
from planner.compiled.records import Row, Table, record, table
from planner.maps.map_tables import MapTables
from planner.settings import Settings, SettingsRow

PRESENT, ABSENT, TAKEN = range(3)


class Header(Row, kw_only=True):
    time: float
    seed: int
    is_remembered: bool
    weapon_stay: bool
    flag_game: bool
    has_barriers: bool
    goal_count: int
    enemy_count: int
    teammate_count: int
    zone_count: int
    death_count: int
    pickup_report_count: int
    failure_count: int


class PlaceRow(Row):
    x: float
    y: float
    z: float
    waypoint: int
    """-1 if only a position was given."""


class BotRow(PlaceRow, kw_only=True):
    facing_x: float
    facing_y: float
    health: float
    armor: float
    ammo: float
    """As a share of what the weapon comes with."""
    strength: float
    weapon: int
    """Its bit among `weapons`, or 0 if the bot has not said."""
    weapons: int
    has_flag: bool
    died: bool
    intent: int
    """-1 to have it inferred."""


class EnemyRow(PlaceRow, kw_only=True):
    key: int
    """The hash of its id, or with no id its place in the request's list."""
    is_named: bool
    time: float
    visible: bool
    is_armed: bool
    strength: float
    reach: float


class ZoneRow(Row, kw_only=True):
    x: float
    y: float
    z: float
    radius: float
    vx: float
    vy: float
    vz: float


class PickupReport(Row, kw_only=True):
    pickup: int
    news: int


class BotLocation(Row):
    point: int
    """The nearest sight point."""
    waypoint: int
    """The nearest waypoint."""
    link: int
    """The link that the bot is on, or -1."""
    origin: int
    """The waypoint that it comes to next, from which travel times are read."""


class Request(NamedTuple):
    world: MapTables
    settings: Settings
    header: Header
    bot: BotRow
    goal_places: Table[PlaceRow]
    enemies: Table[EnemyRow]
    teammates: Table[PlaceRow]
    zones: Table[ZoneRow]
    deaths: Longs
    """The keys of the enemies that have died."""
    pickup_reports: Table[PickupReport]
    failures: Indices
    """The links that the bot could not follow."""
    barrier_costs: Floats
    """What the restrictions add to each link: infinity if it is barred."""
    last_obstacles: Floats
    """How far along each link it last crosses forbidden ground, from 0 to 1, or else -1."""
    # `locate_request` fills these two.
    location: BotLocation
    goals: Indices


def empty_request(world: MapTables) -> Request:
    request = Request(
        world=world,
        settings=cast(Settings, record(SettingsRow)),
        header=record(Header),
        bot=record(BotRow),
        goal_places=table(PlaceRow, limits.GOALS),
        enemies=table(EnemyRow, limits.ENEMIES),
        teammates=table(PlaceRow, limits.REPORTS),
        zones=table(ZoneRow, limits.REPORTS),
        deaths=np.zeros(limits.ENEMIES, np.int64),
        pickup_reports=table(PickupReport, 3 * limits.REPORTS),
        failures=np.zeros(limits.REPORTS, np.int32),
        barrier_costs=np.zeros_like(world.network.seconds),
        last_obstacles=np.zeros_like(world.network.seconds),
        location=record(BotLocation),
        goals=np.zeros(limits.GOALS, np.int32),
    )
    return pin(request)
