"""All that the bot knows at this request. The terms, the weights and the search read it."""

from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Flags, Floats, Indices
from defilade.base.compiled import pin
from defilade.base.compiled.records import Row, Table, record, table
from defilade.planner import limits
from defilade.planner.maps.map_tables import MapTables
from defilade.planner.memory.layout import MOST_FAILED_LINKS
from defilade.planner.profiles.damage_model import DamageModel, DamageRow
from defilade.planner.request.tables import BotLocation, Request

THREATS_PER_BELIEF = 6


class ThreatRow(Row):
    """A place where an enemy is, or may be. An enemy out of sight has several rows."""

    x: float
    y: float
    z: float
    point: int
    waypoint: int
    is_duplicate: bool
    """Whether this is a second viewpoint for an enemy that is listed already."""
    presence: float
    """How likely that enemy is here."""
    falloff: float
    """One over the square of its weapon's reach, as `effective_range` limits that."""
    strength: float
    reach: float
    """`strength` and `reach` are those of the enemy's weapon."""
    age: float
    """The seconds since the enemy was last reported."""
    prey: float
    """The enemy's share of the `contact` term. It is 0 unless the bot would beat that enemy."""


class Ball(Row):
    x: float
    y: float
    z: float
    radius: float


class LinkEnds(Row):
    """The two ways off the bot's link. At a waypoint, both lead there in no time."""

    seconds_onward: float
    """The time to the location's `origin`."""
    seconds_back: float
    """The time to `behind`. It is infinite if the bot cannot turn back."""
    behind: int
    way_back: int
    """The reverse of the bot's link, or -1 if it cannot turn back."""


class SceneSummary(Row):
    bot: int
    """The `number` of the bot that asks."""
    is_standing: bool
    """Whether it has not moved since its last request."""
    trip_seconds: float
    """How long ago its trip began, or went on after a long pause in its requests."""
    threat_count: int
    teammate_count: int
    zone_count: int
    failed_link_count: int
    has_danger: bool
    prey: float
    """The sum of the threats' `prey`."""
    small_armor: float
    odds: float
    intent: int
    frustration: float
    seed: int
    """The seed of the `variety` noise. It changes with each trip."""
    change: int
    """Why the bot's last route cannot be kept, or was not. See `defilade.planner.changes`."""


class Scene(NamedTuple):
    world: MapTables
    request: Request
    location: BotLocation
    """The request's `location`, corrected by the route that the bot was following."""
    link_ends: LinkEnds
    summary: SceneSummary
    damage_model: DamageModel
    threats: Table[ThreatRow]
    teammates: Indices
    """The team-mates' waypoints."""
    zones: Table[Ball]
    danger: Floats
    """From 0 to 1 for each waypoint, if `has_danger`."""
    failed_links: Indices
    # Scratch for the beliefs.
    in_view: Flags
    stack: Indices


def empty_scene(request: Request) -> Scene:
    network = request.world.network
    waypoint_count = len(network.position)
    scene = Scene(
        world=request.world,
        request=request,
        location=record(BotLocation),
        link_ends=record(LinkEnds),
        summary=record(SceneSummary),
        damage_model=record(DamageRow),
        threats=table(ThreatRow, limits.ENEMIES * THREATS_PER_BELIEF),
        teammates=np.zeros(limits.REPORTS, np.int32),
        zones=table(Ball, limits.REPORTS),
        danger=np.zeros(waypoint_count, np.float32),
        failed_links=np.zeros(MOST_FAILED_LINKS, np.int32),
        in_view=np.zeros(waypoint_count, np.bool_),
        stack=np.zeros(waypoint_count + 4 * len(network.end) + 1, np.int32),
    )
    return pin(scene)
