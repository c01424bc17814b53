import pytest

from defilade import Area, BotState, DefiladeError, Planner, Restrictions
from defilade.planner.maps.graph import Link, Waypoint
from tests.support import CELL, bare_map, letters, two_ways


def way(world, start="A", goal="C", **rules):
    planner = Planner(world, "shortest")
    return letters(planner.plan(BotState(start), [goal], restrictions=Restrictions(**rules)))


@pytest.mark.parametrize(
    ("shortcut", "rules"),
    [
        ({"radius": 30}, {"radius": 40}),
        ({"half_height": 50}, {"height": 110}),
        ({"reach": 8}, {"cannot": ["jump"]}),
        ({"reach": 256, "double_jump": True}, {"cannot": ["double_jump"]}),
        ({}, {"excluded_links": [("A", "C")]}),
    ],
)
def test_agent_goes_round_what_it_cannot_pass(shortcut, rules):
    waypoints = [
        Waypoint(n, (x, y, 0)) for n, x, y in (("A", 0, 0), ("B", 200, 900), ("C", 400, 0))
    ]
    world = bare_map(waypoints, [Link(0, 1), Link(1, 2), Link(0, 2, **shortcut)])
    assert (way(world), way(world, **rules)) == ("AC", "ABC")


@pytest.mark.parametrize(
    "area",
    [Area("B", 50), Area((CELL, 2 * CELL, 44), 20), Area((CELL, CELL, 0), extent=(5, 250, 99))],
)
def test_route_keeps_out_of_an_excluded_area_even_between_waypoints(area):
    assert way(two_ways(), excluded=[area]) == "ADEFC"


def test_route_keeps_inside_the_allowed_areas():
    allowed = [Area("A", 450), Area("C", 450), Area("E", 700)]
    assert way(two_ways(), allowed=allowed[:2]) == ""
    assert way(two_ways(), allowed=[*allowed[:2], Area("E", extent=(700, 50, 50))]) == "ADEFC"


def test_bot_may_leave_an_excluded_area_but_not_end_in_one():
    assert way(two_ways(), "B", "F", excluded=[Area("B", 100)]) == "BCF"
    assert way(two_ways(), "A", "B", excluded=[Area("B", 100)]) == ""


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"cannot": ["jumps"]}, "Did you mean 'jump'"),
        ({"excluded": [Area("B")]}, "either"),
        ({"radius": -1}, "from 0"),
    ],
)
def test_bad_restriction_is_refused(rules, cause):
    with pytest.raises(DefiladeError, match=cause):
        way(two_ways(), **rules)


@pytest.mark.parametrize(("x", "expected"), [(100, "ADEFC"), (560, "BC")])
def test_bot_in_mid_link_does_not_go_on_through_an_area(x, expected):
    area = Area(two_ways().positions[:2].mean(axis=0), 30)
    assert way(two_ways(), (x, 2 * CELL, 44), excluded=[area]) == expected


def test_time_to_a_place_respects_the_restrictions():
    rules = Restrictions(excluded_links=(("A", "B"),))
    places = Planner(two_ways()).find_places(BotState("A"), "exit", among=["C"], restrictions=rules)
    assert places.spots[0].seconds == pytest.approx(5)
