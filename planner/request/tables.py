"""One request, as the tables that compiled code reads."""

from typing import NamedTuple, cast

import numpy as np

from defilade.base.arrays import Flags, Floats, Indices, Longs
from defilade.base.compiled import pin
from defilade.base.compiled.records import Row, Table, record, table
from defilade.planner import limits
from defilade.planner.maps.map_tables import MapTables
from defilade.planner.profiles.settings import Settings, SettingsRow

PRESENT, ABSENT, TAKEN = range(3)
_MOST_AIMS = limits.GOALS * limits.STRETCHES
"""The search aims at the first waypoint of each last stretch to each goal."""


class RequestSummary(Row, kw_only=True):
    time: float
    match_start: float
    seed: int
    is_remembered: bool
    weapon_stay: bool
    flag_game: bool
    has_flag: bool
    died: bool
    intent: int
    """The intent's index, or -1 to have it inferred."""
    has_barriers: bool
    uses_shortcuts: bool
    in_squad: bool
    goal_count: int
    enemy_count: int


class ReportCounts(Row, kw_only=True):
    """The rows in use of the tables that most requests leave empty."""

    teammates: int = 0
    zones: int = 0
    deaths: int = 0
    pickups: int = 0
    failures: int = 0
    is_exact: bool = False
    """Whether `last_stretches` and `direct` are in use."""
    falls_short: bool = False
    """Whether the goals are only the waypoints nearest to spots that no run leads to."""


class SquadSummary(Row):
    """It is read only if the request is `in_squad`."""

    mate_count: int
    claim_count: int
    is_waiting: bool


class PositionRow(Row):
    x: float
    y: float
    z: float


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
    """Its number in `defilade.ut2004.items`."""
    other_weapons: int
    """One bit is set for each other weapon's number."""
    rounds: float
    has_ammo_count: bool


class EnemyRow(PlaceRow, kw_only=True):
    key: int
    """A hash of the enemy's id. An enemy with no id gets a negative key, from its list index."""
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
    state: int


class StretchRow(Row, kw_only=True):
    """A run that is not a whole link, from `x`, `y`, `z`."""

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    end_x: float = 0.0
    end_y: float = 0.0
    end_z: float = 0.0
    length: float = 0.0
    link: int = -1
    """The link by which it is priced, or -1."""
    is_on_link: bool = False
    exists: bool = False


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
    """The ammunition, as a share of what the bot's weapon comes with."""
    strength: float


class Request(NamedTuple):
    world: MapTables
    settings: Settings
    header: RequestSummary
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
    is_impassable: Flags
    """Whether the restrictions bar each link, whatever ground it crosses."""
    way_in_costs: Floats
    """What forbidden ground adds to the straight run from the bot to each waypoint."""
    last_stretches: Table[StretchRow]
    """The run from each goal's waypoint to the goal itself."""
    direct: StretchRow
    """The run from the bot to a goal, if that needs no waypoint."""
    squad: SquadSummary
    claimed_links: Indices
    """The links that the bot's squad-mates have run on this trip, or will run."""
    approaches: Table[PositionRow]
    """Where each squad-mate will be shortly before it arrives."""
    # `admit_request` fills the rest.
    armament: Armament
    location: BotLocation
    goals: Indices
    is_walled_off: Flags
    """Whether a wall or a floor parts each goal from every path."""


def empty_request(world: MapTables) -> Request:
    request = Request(
        world=world,
        settings=cast(Settings, record(SettingsRow)),
        header=record(RequestSummary),
        counts=record(ReportCounts),
        bot=record(BotRow),
        goal_places=table(PlaceRow, _MOST_AIMS),
        enemies=table(EnemyRow, limits.ENEMIES),
        teammates=table(PlaceRow, limits.REPORTS),
        zones=table(ZoneRow, limits.REPORTS),
        deaths=np.zeros(limits.ENEMIES, np.int64),
        pickup_reports=table(PickupReport, 3 * limits.REPORTS),
        failures=np.zeros(limits.REPORTS, np.int32),
        barrier_costs=np.zeros_like(world.network.seconds),
        is_impassable=np.zeros(len(world.network.seconds), np.bool_),
        way_in_costs=np.zeros(len(world.network.position), np.float32),
        last_stretches=table(StretchRow, _MOST_AIMS),
        direct=record(StretchRow),
        squad=record(SquadSummary),
        claimed_links=np.zeros(limits.CLAIMED_LINKS, np.int32),
        approaches=table(PositionRow, limits.SQUAD),
        armament=record(Armament),
        location=record(BotLocation),
        goals=np.zeros(_MOST_AIMS, np.int32),
        is_walled_off=np.zeros(_MOST_AIMS, np.bool_),
    )
    return pin(request)
