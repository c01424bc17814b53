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
    has_flag: bool
    died: bool
    intent: int
    """-1 to have it inferred."""
    has_barriers: bool
    goal_count: int
    enemy_count: int


class ReportCounts(Row, kw_only=True):
    """The rows in use of the tables that most requests leave empty."""

    teammates: int = 0
    zones: int = 0
    deaths: int = 0
    pickups: int = 0
    failures: int = 0


class PlaceRow(Row):
    x: float
    y: float
    z: float
    waypoint: int
    """-1 if only a position was given."""


class BotRow(PlaceRow, kw_only=True):
    facing_x: float
    facing_y: float
    facing_z: float
    health: float
    armor: float
    weapon: int
    """Its number in `planner.weapon_table`."""
    other_weapons: int
    """A bit for the number of each."""
    rounds: float
    tells_rounds: bool


class EnemyRow(PlaceRow, kw_only=True):
    key: int
    """From its id. One that has none gets a negative key, from its place in the list."""
    time: float
    visible: bool
    weapon: int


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


class Armament(Row):
    ammo: float
    """As a share of what the bot's weapon comes with."""
    strength: float


class Request(NamedTuple):
    world: MapTables
    settings: Settings
    header: Header
    counts: ReportCounts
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
    # `admit_request` fills the rest.
    armament: Armament
    location: BotLocation
    goals: Indices


def empty_request(world: MapTables) -> Request:
    request = Request(
        world=world,
        settings=cast(Settings, record(SettingsRow)),
        header=record(Header),
        counts=record(ReportCounts),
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
        armament=record(Armament),
        location=record(BotLocation),
        goals=np.zeros(limits.GOALS, np.int32),
    )
    return pin(request)
