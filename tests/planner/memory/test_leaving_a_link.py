"""A remembered bot that has left a ride, a flight or a climb gets a route from where it is.

      U---G      The upper floor is 400 uu up, and a ramp by R also leads to it.
      |
A-----S-----B---R
"""

import pytest

from defilade import BotState, Planner
from defilade.planner.maps.graph import Link, Reach, Waypoint, WaypointKind
from tests.support import bare_map, letters

SPECIAL = int(Reach.SPECIAL)


def two_floors(kind, reach):
    spots = {"A": (-400, 0, 44), "B": (800, 0, 44), "R": (3000, 0, 244)}
    spots |= {"U": (500, 0, 444), "G": (900, 0, 444)}
    waypoints = [*(Waypoint(*spot) for spot in spots.items()), Waypoint("S", (0, 0, 44), kind)]
    pairs = [(0, 5), (0, 1), (1, 2), (2, 4), (3, 4)]
    walks = [Link(*ends) for a, b in pairs for ends in ((a, b), (b, a))]
    return bare_map(waypoints, [*walks, Link(5, 3, reach)])


def routes_from(world, *positions):
    planner = Planner(world, "shortest")
    return [
        planner.plan(BotState(position, time=50 + number / 2), ["G"], bot="me")
        for number, position in enumerate(positions)
    ]


@pytest.mark.parametrize(
    ("kind", "reach"),
    [
        (WaypointKind.LIFT_CENTER, SPECIAL),
        (WaypointKind.JUMP_PAD, SPECIAL),
        (WaypointKind.PATH, int(Reach.JUMP)),
    ],
    ids=["lift", "pad", "ramp and jump"],
)
def test_bot_that_walks_on_under_the_link_is_routed_from_its_own_floor(kind, reach):
    walk = [(x, 0, 44) for x in (0, 200, 400, 450)]
    first, *_, last = routes_from(two_floors(kind, reach), *walk)
    assert letters(first) == "SUG"
    assert last.steps[0].position[2] == 44


def test_bot_on_a_lift_that_has_not_risen_is_still_at_its_centre():
    routes = routes_from(two_floors(WaypointKind.LIFT_CENTER, SPECIAL), (0, 0, 44), (60, 0, 44))
    assert (letters(routes[1]), routes[1].changed) == ("SUG", False)


@pytest.mark.parametrize(
    ("kind", "track"),
    [
        (WaypointKind.LIFT_CENTER, [(20, 0, 200), (20, 0, 444), (250, 0, 444)]),
        (WaypointKind.JUMP_PAD, [(100, 0, 300), (250, 0, 520), (420, 0, 500)]),
    ],
    ids=["lift", "pad"],
)
def test_bot_that_rides_or_flies_keeps_its_route(kind, track):
    _, *later = routes_from(two_floors(kind, SPECIAL), (0, 0, 44), *track)
    assert [(letters(route), route.changed) for route in later] == [("UG", False)] * 3
