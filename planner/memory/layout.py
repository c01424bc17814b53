"""The arrays that hold a team's and a bot's memory."""

from typing import NamedTuple

import numpy as np

from planner import limits
from planner.arrays import Doubles, Floats
from planner.compiled import fill, subroutine
from planner.records import Layout, Records
from planner.search.path import NO_PATH, Path, empty_path

NEVER = -1e18
_MOST_FAILED_LINKS = 32

TRACK = Layout(
    x=float,
    y=float,
    z=float,
    point=int,
    waypoint=int,
    time=float,  # Of the last news. `NEVER` for a free slot.
    is_named=int,
    was_visible=int,
    is_spread=int,  # Its row of `possible_since` is in use.
    strength=float,
    reach=float,
)
RESPAWN = Layout(back_at=float, seen_at=float, taken_at=float, period=float)
TEAM = Layout(time=float, tracks=int, danger_time=float)
FAILED_LINK = Layout(link=int, until=float)
BOT = Layout(
    x=float,
    y=float,
    z=float,
    waypoint=int,
    time=float,
    vitality=float,  # Health and armour.
    planned_at=float,
    has_news=int,  # Since the last search.
    goal=int,
    trips=int,
    due_at=float,  # When this trip's time for stops is up. Infinite before its first search.
    frustration=float,
    least_remaining=float,
    stalled=float,
)


class TeamMemory(NamedTuple):
    """A bot that shares nothing is a team of its own."""

    summary: Records
    tracks: Records
    possible_since: Doubles
    """`[track, waypoint]`: since when that enemy could be there. Infinite where it cannot."""
    looked_at: Doubles
    danger: Floats
    respawns: Records


class BotMemory(NamedTuple):
    summary: Records
    route: Path
    failed_links: Records
    stopped_at: Doubles
    """By pickup: when the bot last made that stop."""


def new_team_memory(waypoint_count: int, pickup_count: int) -> TeamMemory:
    summary = TEAM.table()
    summary["time"] = np.inf  # Later than any request, which makes the first one wipe it.
    return TeamMemory(
        summary=summary,
        tracks=TRACK.table(limits.ENEMIES),
        possible_since=np.empty((limits.ENEMIES, waypoint_count)),
        looked_at=np.zeros(waypoint_count),
        danger=np.zeros(waypoint_count, np.float32),
        respawns=RESPAWN.table(pickup_count),
    )


def new_bot_memory(waypoint_count: int, pickup_count: int) -> BotMemory:
    summary = BOT.table()
    summary["time"] = np.inf
    failed_links = FAILED_LINK.table(_MOST_FAILED_LINKS)
    return BotMemory(summary, empty_path(waypoint_count), failed_links, np.zeros(pickup_count))


@subroutine
def wipe_team(team: TeamMemory, time: float) -> None:
    summary = team.summary[0]
    summary.time, summary.tracks, summary.danger_time = time, 0, NEVER
    fill(team.looked_at, NEVER)
    for respawn in team.respawns:
        respawn.back_at = respawn.seen_at = respawn.taken_at = NEVER
        respawn.period = np.inf


@subroutine
def wipe_bot(bot: BotMemory, time: float) -> None:
    summary = bot.summary[0]
    summary.time, summary.waypoint, summary.vitality = time, -1, 0.0
    summary.goal, summary.trips, summary.frustration = -1, 0, 0.0
    summary.least_remaining, summary.stalled, summary.due_at = np.inf, 0.0, np.inf
    bot.route.head[0].status = NO_PATH
    fill(bot.stopped_at, NEVER)
    for failed in bot.failed_links:
        failed.until = NEVER
