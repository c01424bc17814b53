"""One request, as the tables that compiled code reads."""

from typing import NamedTuple

import numpy as np

from planner import limits
from planner.arrays import Doubles, Floats
from planner.maps.network import Network
from planner.records import Layout, Records

PRESENT, ABSENT, TAKEN = range(3)

_PLACE = {"x": float, "y": float, "z": float, "waypoint": int}  # -1 for a bare position.
PLACE = Layout(**_PLACE)
BODY = Layout(
    **_PLACE,
    time=float,
    health=float,
    armor=float,
    ammo=float,  # As a share of what the weapon comes with.
    strength=float,
    weapon=int,  # Its bit among `weapons`, or 0 if the bot has not said.
    weapons=int,
    weapon_stay=int,
    flag_game=int,
    has_flag=int,
    intent=int,  # -1 to have it inferred.
    facing_x=float,
    facing_y=float,
    died=int,
    seed=int,
    is_remembered=int,
    has_barriers=int,
    # The rows in use of each other table.
    goals=int,
    teammates=int,
    zones=int,
    pickup_reports=int,
    failures=int,
    enemies=int,
    deaths=int,
)
ENEMY = Layout(
    **_PLACE,
    slot=int,
    is_new=int,
    is_named=int,
    time=float,
    visible=int,
    is_armed=int,
    strength=float,
    reach=float,
)
ZONE = Layout(x=float, y=float, z=float, radius=float, vx=float, vy=float, vz=float)
PICKUP_REPORT = Layout(pickup=int, news=int)
DEATH = Layout(slot=int)
FAILURE = Layout(link=int)


class Question(NamedTuple):
    body: Records
    goals: Records
    enemies: Records
    teammates: Records
    zones: Records
    deaths: Records
    pickup_reports: Records
    failures: Records
    barriers: Floats
    factors: Doubles
    """What users' functions multiply each weight by."""
    extra_seconds: Floats
    """A row for each of the users' terms that are measured at every request."""


def empty_question(network: Network, weight_count: int, extra_terms: int) -> Question:
    return Question(
        body=BODY.table(),
        goals=PLACE.table(limits.GOALS),
        enemies=ENEMY.table(limits.ENEMIES),
        teammates=PLACE.table(limits.REPORTS),
        zones=ZONE.table(limits.REPORTS),
        deaths=DEATH.table(limits.REPORTS),
        pickup_reports=PICKUP_REPORT.table(3 * limits.REPORTS),
        failures=FAILURE.table(limits.REPORTS),
        barriers=np.zeros((2, len(network.seconds)), np.float32),
        factors=np.ones(weight_count),
        extra_seconds=np.zeros((extra_terms, len(network.seconds)), np.float32),
    )
