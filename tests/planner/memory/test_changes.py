"""An explanation says why the route is not the last one."""

import pytest

from defilade import BotState, Enemy, Planner, Profile
from tests.support import drawn_map, two_ways

WARY = Profile({"line_of_fire": 10}, name="wary")


@pytest.mark.parametrize(
    ("news", "goal", "change", "better_by"),
    [
        ({}, "C", "kept", None),
        ({}, "F", "new_goal", None),
        ({"died": True}, "F", "respawned", None),
        ({"failed_links": [("A", "B")]}, "C", "failed_link", None),
        ({"position": "E"}, "C", "strayed", None),
        ({"enemies": [Enemy("X", "x")]}, "C", "better", "line_of_fire"),
    ],
)
def test_each_cause_is_named(news, goal, change, better_by):
    planner = Planner(two_ways(), WARY)
    planner.plan(BotState("A", time=1), ["C"], bot="me")
    state = BotState(**{"position": "A", "time": 1.25} | news)
    explanation = planner.plan(state, [goal], bot="me", explain=True).explanation
    assert (explanation.change, explanation.better_by) == (change, better_by)


def test_the_shortest_route_and_the_enemies_come_with_it():
    world = two_ways()
    route = Planner(world, WARY).plan(BotState("A", enemies=["X"]), ["C"], explain=True)
    assert route.explanation.shortest == ["DM-Test.A", "DM-Test.B", "DM-Test.C"]
    enemies = [(enemy.position, enemy.chance) for enemy in route.explanation.enemies]
    assert enemies == [(world.position_of("X"), 1)]


def test_a_pickup_is_named_when_it_is_wanted_and_when_it_is_gone():
    world = drawn_map("A...B\n..H..", "A-B A-H-B", {"H": "XPickups.HealthPack"})
    planner = Planner(world, Profile(pickups={"health": 5}))
    states = [
        BotState("A", 100, time=1),
        BotState("A", 50, time=2),
        BotState("A", 50, time=3, pickups_taken=["H"]),
    ]
    told = [planner.plan(state, ["B"], bot="me", explain=True).explanation for state in states]
    assert [(each.change, each.better_by) for each in told[1:]] == [
        ("better", "pickups"),
        ("stop_lost", None),
    ]
