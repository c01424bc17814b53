"""The tables that hold a team's and a bot's memory."""

from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Doubles, Floats, Indices
from defilade.base.compiled import fill, pin, subroutine
from defilade.base.compiled.records import Row, Table, record, table
from defilade.planner import limits
from defilade.planner.maps.map_tables import PickupRow
from defilade.planner.maps.path import NO_PATH, Path, empty_path

NEVER = -1e18
"""A time before all others."""
MOST_FAILED_LINKS = 32
RESTART_SECONDS = 5.0
"""A clock that goes back further than this belongs to a new match."""


class EnemyTrack(Row):
    """The latest report of one enemy."""

    key: int
    mentioned: int
    """The team's `mentions` when a request last named this enemy. The lowest is replaced first."""
    x: float
    y: float
    z: float
    point: int
    """The enemy's sight point, or -1 if it has died and may be at any start."""
    waypoint: int
    time: float
    """The time of the report, or `NEVER` once it is forgotten."""
    was_visible: bool
    is_spread: bool
    """Whether its row of `possible_since` is in use."""
    strength: float
    reach: float
    certainty: float
    """It falls from 1 to 0 as the report ages."""


class Respawn(Row):
    """When one pickup will be there."""

    earliest: float
    latest: float
    """It comes, or came, back between these two times. They are equal if the time is known."""
    seen_at: float
    taken_at: float
    period: float
    """The respawn time on this server. It is infinite until a quicker time than stock is seen."""


class Claim(Row):
    """Which of the team's bots will come to one pickup first."""

    bot: int
    arrival: float


class TeamSummary(Row):
    time: float
    match_start: float
    track_count: int
    mentions: int
    danger_time: float


class TeamMemory(NamedTuple):
    """What a team knows. A bot that shares nothing is a team of its own."""

    summary: TeamSummary
    tracks: Table[EnemyTrack]
    possible_since: Doubles
    """`[track, waypoint]`: since when that enemy could be there. Infinite where it cannot."""
    looked_at: Doubles
    """When each waypoint was last in the team's view."""
    danger: Floats
    """The harm done to the team near each waypoint, as it stood at `danger_time`."""
    respawns: Table[Respawn]
    claims: Table[Claim]


class FailedLink(Row):
    link: int
    avoided_until: float


class BotSummary(Row):
    number: int
    """It tells the bot from its team-mates."""
    x: float
    y: float
    z: float
    waypoint: int
    time: float
    vitality: float
    """Health plus armour, from which damage is noticed."""
    armor: float
    small_armor: float
    """The part of `armor` that came from shield packs."""
    searched_at: float
    needs_search: bool
    """Whether something has happened since the last search that calls for a new search."""
    goal: int
    stated_intent: int
    """The intent that the bot gave for this trip, or -1."""
    trips: int
    trip_began_at: float
    trip_deadline: float
    """When this trip's time for stops is up. Infinite before its first search."""
    has_escaped: bool
    """Whether its intent has been `escape` at any time on this trip."""
    frustration: float
    least_seconds_left: float
    stalled_seconds: float


class BotMemory(NamedTuple):
    summary: BotSummary
    route: Path
    failed_links: Table[FailedLink]
    stopped_at: Doubles
    """When the bot last stopped for each pickup."""
    passes: Indices
    """How often this trip has passed each waypoint."""


def new_team_memory(waypoint_count: int, pickup_count: int) -> TeamMemory:
    team = TeamMemory(
        summary=record(TeamSummary),
        tracks=table(EnemyTrack, limits.ENEMIES),
        possible_since=np.empty((limits.ENEMIES, waypoint_count)),
        looked_at=np.zeros(waypoint_count),
        danger=np.zeros(waypoint_count, np.float32),
        respawns=table(Respawn, pickup_count),
        claims=table(Claim, pickup_count),
    )
    team.summary.time = np.inf  # This is later than any request, so the first request wipes it.
    return pin(team)


def new_bot_memory(waypoint_count: int, pickup_count: int, number: int) -> BotMemory:
    bot = BotMemory(
        summary=record(BotSummary),
        route=empty_path(waypoint_count),
        failed_links=table(FailedLink, MOST_FAILED_LINKS),
        stopped_at=np.zeros(pickup_count),
        passes=np.zeros(waypoint_count, np.int32),
    )
    bot.summary.number, bot.summary.time = number, np.inf
    return pin(bot)


@subroutine
def release_claims(team: TeamMemory, bot: BotMemory) -> None:
    """Frees the pickups that the bot was heading for, so that a team-mate may fetch them."""
    for claim in team.claims:
        if claim.bot == bot.summary.number:
            claim.arrival = NEVER


@subroutine
def wipe_team(team: TeamMemory, pickups: Table[PickupRow], time: float, match_start: float) -> None:
    team.summary.time = time
    team.summary.match_start = match_start
    team.summary.track_count = 0
    team.summary.danger_time = NEVER
    fill(team.looked_at, NEVER)
    for index, respawn in enumerate(team.respawns):
        respawn.earliest = respawn.latest = min(match_start, time) + pickups[index].first_seconds
        respawn.seen_at = respawn.taken_at = team.claims[index].arrival = NEVER
        respawn.period = np.inf


@subroutine
def wipe_bot(bot: BotMemory, time: float) -> None:
    summary = bot.summary
    summary.time = summary.trip_began_at = time
    summary.waypoint = summary.goal = summary.stated_intent = -1
    summary.trips = 0
    summary.vitality = summary.frustration = summary.stalled_seconds = 0.0
    summary.armor = summary.small_armor = np.inf  # Armour of unknown origin counts as small.
    summary.least_seconds_left = summary.trip_deadline = np.inf
    bot.route.summary.status = NO_PATH
    summary.has_escaped = bot.route.summary.is_direct = False
    fill(bot.stopped_at, NEVER)
    for failed in bot.failed_links:
        failed.avoided_until = NEVER
