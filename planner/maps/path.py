"""A route as compiled code holds it: a run of links, with stops along it."""

from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Indices
from defilade.base.compiled import copy, pin, subroutine
from defilade.base.compiled.records import Row, Table, copy_record, record, table
from defilade.planner import limits

NO_PATH, FOUND, PARTIAL = range(3)


class PathSummary(Row):
    status: int
    first: int
    """The first waypoint that the bot comes to."""
    last: int
    link_count: int
    links_begun: int
    """1 if the bot is already on the first link, which then ends at `first`, and else 0."""
    stop_count: int
    seconds: float
    length: float
    cost: float
    worth: float
    """What all its stops are worth, in seconds."""
    harm: float
    """The health that its falls and hurt volumes take."""
    expected_damage: float
    """`harm` plus what enemies take. It is worked out only for a path that is reported."""
    goal: int
    """Which of the request's goals it leads to, or -1."""
    ending_seconds: float
    """The time from the last waypoint to that goal."""
    is_direct: bool
    """Whether it is the request's `direct` stretch, and so has no waypoints."""
    is_new: bool
    """False for the remainder of the bot's last route."""
    intent: int
    """The intent that it was chosen for."""


class StopRow(Row):
    pickup: int
    links_before: int
    worth: float
    detour: float


class Path(NamedTuple):
    summary: PathSummary
    links: Indices
    stops: Table[StopRow]


def empty_path(waypoint_count: int) -> Path:
    links = np.zeros((limits.STOPS + 1) * 2 * waypoint_count + 1, np.int32)
    return pin(Path(summary=record(PathSummary), links=links, stops=table(StopRow, limits.STOPS)))


@subroutine
def copy_path(source: Path, target: Path) -> None:
    copy_record(source.summary, target.summary)
    copy(source.links, target.links, source.summary.link_count)
    copy(source.stops, target.stops, source.summary.stop_count)
