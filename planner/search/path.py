"""A route as compiled code holds it."""

from typing import NamedTuple

import numpy as np

from planner import limits
from planner.arrays import Indices
from planner.compiled import copy, subroutine
from planner.records import Layout, Records

NO_PATH, WHOLE, PARTIAL = range(3)

HEAD = Layout(
    status=int,
    first=int,  # The first waypoint that the bot comes to.
    last=int,
    links=int,
    has_lead=int,  # The bot is already on the first link, which ends at `first`.
    stops=int,
    seconds=float,
    length=float,
    cost=float,
    worth=float,  # Of all its stops.
)
STOP = Layout(pickup=int, after=int, worth=float, detour=float)
"""`after` counts the links before the stop."""


class Path(NamedTuple):
    head: Records
    links: Indices
    stops: Records


def empty_path(waypoint_count: int) -> Path:
    links = np.zeros((limits.STOPS + 1) * waypoint_count + 1, np.int32)
    return Path(HEAD.table(), links, STOP.table(limits.STOPS))


@subroutine
def copy_path(source: Path, target: Path) -> None:
    copy(source.head, target.head, 1)
    copy(source.links, target.links, source.head[0].links)
    copy(source.stops, target.stops, source.head[0].stops)
