"""Squads: routes from different sides, delays, and members that come and go."""

import math

import pytest

from benchmarks.routes import squad_routes
from defilade import BotState, Client, DefiladeError, Enemy, Leader, Planner, load_profile
from tests.support import built_in, drawn_map, letters, stock_map

SHORTEST = load_profile("shortest")


def ring():
    """From S to G is 8 s by the top, and 10 s by the bottom. The wall hides each from the other."""
    drawing = """
        S...A...B...C...G
        .###############.
        D...E...F...H...I
    """
    return drawn_map(drawing, "S-A-B-C-G-I-H-F-E-D-S")


def member(planner, name, place, time, goals=("G",), **state):
    state = BotState(place, time=time, team=0, **state)
    return planner.plan(state, list(goals), bot=name, squad="s")


def test_two_bots_take_the_two_ways_and_the_quicker_waits_the_difference():
    first, second = Planner(ring(), SHORTEST).plan_squad([BotState("S")] * 2, ["G"])
    assert (letters(first), letters(second)) == ("SABCG", "SDEFHIG")
    assert (first.delay, second.delay) == (pytest.approx(2, abs=0.01), 0)


def test_spreading_keeps_to_the_bound_on_time():
    planner = Planner(ring(), SHORTEST.with_settings(max_stretch=1.2))
    assert [letters(r) for r in planner.plan_squad([BotState("S")] * 2, ["G"])] == ["SABCG"] * 2


@pytest.mark.parametrize(
    ("settings", "ways", "delay"),
    [
        ({"squad_spread": 0}, 1, 0),
        ({"squad_wait_seconds": 0}, 2, 0),
        ({"squad_wait_seconds": 1}, 2, 1),
    ],
)
def test_settings_turn_spreading_and_waiting_off(settings, ways, delay):
    planner = Planner(ring(), SHORTEST.with_settings(**settings))
    routes = planner.plan_squad([BotState("S")] * 2, ["G"])
    assert (len({letters(route) for route in routes}), routes[0].delay) == (ways, delay)


def test_routes_come_in_the_order_of_the_states_and_all_lead_to_one_goal():
    routes = Planner(ring(), SHORTEST).plan_squad([BotState("C"), BotState("A")], ["S", "G", "B"])
    assert [letters(route) for route in routes] == ["CB", "AB"]


def test_nobody_waits_for_a_member_with_no_route():
    world = drawn_map("A.B.G.C", "A-B-G>C")
    routes = Planner(world).plan_squad([BotState("A"), BotState("C"), BotState("B")], ["G"])
    assert [route.found for route in routes] == [True, False, True]
    assert [route.delay for route in routes] == [0, 0, pytest.approx(1, abs=0.01)]


def corner():
    """X sees B, C and G, and not S or A. F is 14 s from G."""
    drawing = """
        S..#...............................
        ...#...............................
        A..#...............................
        ...#...............................
        B.......C.......G...........................F
        .............................................
        ....X........................................
    """
    return drawn_map(drawing, "S-A-B-C-G-F B-X")


def test_the_wait_is_at_the_last_waypoint_that_a_known_enemy_cannot_see():
    world = corner()
    states = [BotState("S", enemies=["C"]), BotState("F")]
    near, _ = Planner(world, SHORTEST).plan_squad(states, ["G"])
    assert near.delay == pytest.approx(4, abs=0.01)
    assert letters(near)[near.wait_at - 1] == "A"
    assert world.can_see("C", "B")
    assert not world.can_see("C", "A")


def test_members_that_each_ask_get_what_plan_squad_gives():
    planner = Planner(ring(), SHORTEST)
    for time in (0, 0.25):
        routes = [member(planner, name, "S", time) for name in "ab"]
    assert [letters(route) for route in routes] == ["SABCG", "SDEFHIG"]
    assert routes[0].delay == pytest.approx(2, abs=0.26)


@pytest.mark.parametrize("other", [{"team": 1}, {"squad": "t"}, {"match": "m"}])
def test_another_team_squad_or_match_is_another_squad(other):
    planner, options = Planner(ring(), SHORTEST), {"squad": "s"} | other
    member(planner, "a", "S", 0)
    state = BotState("C", time=0, team=options.pop("team", 0))
    assert planner.plan(state, ["G"], bot="b", **options).delay == 0


def waiting_pair():
    planner = Planner(ring(), SHORTEST)
    member(planner, "far", "S", 0)
    assert member(planner, "near", "I", 0).delay == pytest.approx(7, abs=0.01)
    return planner


def test_a_member_that_falls_silent_or_is_forgotten_is_not_waited_for():
    planner = waiting_pair()
    assert member(planner, "near", "I", 2.9).delay > 0
    assert member(planner, "near", "I", 3.1).delay == 0
    planner = waiting_pair()
    planner.forget("far")
    assert member(planner, "near", "I", 0.25).delay == 0


def test_a_member_that_has_died_is_waited_for_only_by_the_next_wave():
    planner = waiting_pair()
    member(planner, "far", "S", 0.25, died=True)
    assert member(planner, "near", "I", 0.25).delay == 0
    assert member(planner, "near", "I", 0.5, died=True).delay > 6


def test_nobody_waits_for_a_member_that_stayed_dead_until_it_was_dropped():
    planner = waiting_pair()
    for time in (2, 4):
        member(planner, "near", "I", time)
    member(planner, "far", "S", 4, died=True)
    assert member(planner, "near", "I", 4.25).delay == 0


def test_a_new_goal_brings_the_waves_together():
    planner = waiting_pair()
    member(planner, "far", "S", 0.25, died=True)
    member(planner, "far", "S", 0.5, goals="H")
    assert member(planner, "near", "I", 0.5, goals="H").delay > 4


def test_a_goal_that_moves_does_not_renew_the_longest_wait():
    world = ring()
    planner = Planner(world, SHORTEST.with_settings(squad_wait_seconds=10))
    x, y, z = world.position_of("G")
    for time in range(12):
        member(planner, "far", "S", time, goals=[(x - time, y, z)])
        route = member(planner, "near", "I", time, goals=[(x - time, y, z)])
    assert route.delay == 0


def test_an_escort_stays_with_a_leader_that_waits_for_its_squad():
    planner = Planner(ring(), SHORTEST)
    member(planner, "far", "D", 0, goals="I")
    leader = member(planner, "near", "F", 0, goals="I")
    assert leader.delay > 1
    stands_at = leader.steps[max(leader.wait_at - 1, 0)].position
    route = planner.follow(BotState("F", time=0, team=0), "near", bot="escort")
    assert math.dist(route.steps[-1].position, stands_at) < 450


def test_a_death_that_a_query_reports_counts_too():
    planner = waiting_pair()
    planner.find_places(BotState("S", time=0.25, team=0, died=True), "cover", bot="far")
    member(planner, "far", "S", 0.25)
    assert member(planner, "near", "I", 0.25).delay == 0


def test_nobody_waits_while_a_member_sees_an_enemy():
    planner = waiting_pair()
    member(planner, "far", "S", 0.25, enemies=[Enemy("B", "e", visible=True)])
    assert member(planner, "near", "I", 0.25).delay == 0
    for time in (2, 3.5):
        member(planner, "far", "S", time)
        route = member(planner, "near", "I", time)
    assert route.delay > 0


def test_a_member_that_never_comes_is_waited_for_no_longer_than_the_setting():
    planner = Planner(ring(), SHORTEST.with_settings(squad_wait_seconds=10))
    delays = []
    for time in range(12):
        member(planner, "far", "S", time)
        delays.append(round(member(planner, "near", "I", time).delay))
    assert delays == [7, 7, 7, 7, 6, 5, 4, 3, 2, 1, 0, 0]


@pytest.mark.parametrize("second", ["SG", "GS"])
def test_members_with_the_same_goals_head_for_the_one_that_the_first_chose(second):
    planner = Planner(ring(), SHORTEST)
    routes = [member(planner, "c", "C", 0, goals="SG"), member(planner, "a", "A", 0, goals=second)]
    assert [letters(route)[-1] for route in routes] == ["G", "G"]


def test_a_squad_leaves_no_trace_in_a_plain_plan():
    planner = Planner(ring(), SHORTEST)
    planner.plan_squad([BotState("S")] * 3, ["G"])
    assert planner.plan(BotState("S"), ["G"]).cost == pytest.approx(8, abs=0.01)


def test_a_change_of_route_for_a_squad_mate_is_put_down_to_the_squad():
    planner = Planner(ring(), SHORTEST)
    member(planner, "a", "S", 0)
    member(planner, "b", "A", 0)
    route = planner.plan(BotState("S", time=1, team=0), ["G"], bot="a", squad="s", explain=True)
    assert (letters(route), route.explanation.better_by) == ("SDEFHIG", "squad")


def test_the_explanation_names_what_the_squad_costs():
    planner = Planner(ring(), SHORTEST)
    cost = planner.plan_squad([BotState("S")] * 2, ["G"], explain=True)[1].explanation.terms[
        "squad"
    ]
    assert cost.route < cost.shortest


@pytest.mark.parametrize(
    ("call", "code"),
    [
        (lambda p: p.plan_squad([], ["G"]), "bad_value"),
        (lambda p: p.plan_squad(BotState("S"), ["G"]), "bad_value"),
        (lambda p: p.plan_squad([BotState("S")] * 17, ["G"]), "too_large"),
        (lambda p: p.plan_squad([BotState("S")], []), "no_goals"),
        (lambda p: p.plan(BotState("S"), ["G"], squad="s"), "bad_value"),
        (lambda p: [member(p, str(n), "S", 0) for n in range(17)], "too_large"),
        (lambda p: p.follow(BotState("S"), "a", bot="a"), "bad_value"),
        (lambda p: p.follow(BotState("S"), "a", bot="b"), "bad_value"),
    ],
)
def test_a_bad_squad_is_refused(call, code):
    with pytest.raises(DefiladeError) as refused:
        call(Planner(ring()))
    assert refused.value.code == code


def test_clients_of_one_service_form_a_squad(service):
    starts, goals = ["PathNode1", "PathNode7"], ["PlayerStart9"]
    expected = Planner(built_in()).plan_squad([BotState(start) for start in starts], goals)
    with Client(service) as first, Client(service) as second:
        assert first.plan_squad(list(map(BotState, starts)), goals, map="DM-Cloisters") == expected
        options = {"map": "DM-Cloisters", "match": "squad test", "squad": "s"}
        far = first.plan(BotState(starts[0], time=0), goals, bot="a", **options)
        near = second.plan(BotState(far.waypoints[-2], time=0), goals, bot="b", **options)
    assert near.delay + near.seconds == pytest.approx(far.seconds)


@pytest.mark.parametrize("load", [built_in, lambda: stock_map("DM-Rankin")], ids=["own", "stock"])
def test_three_bots_from_one_start_spread_and_really_arrive_together(load):
    world = load()
    planner, trips = Planner(world), squad_routes.long_trips(world, 40, seed=5)
    squads = [planner.plan_squad([BotState(start)] * 3, [goal]) for start, goal in trips]
    repeated, run = map(sum, zip(*map(squad_routes.repeats, squads), strict=True))
    assert repeated <= run / 4
    assert sum(squad_routes.widest_angle(routes) > 60 for routes in squads) >= 20
    for trip, routes in zip(trips, squads, strict=True):
        assert all(route.seconds <= 2 * world.travel_seconds(*trip) + 0.01 for route in routes)
    assert sum(squad_routes.arrival_gap(world, trip, 0) <= 2 for trip in trips[:10]) >= 9


def test_an_escort_cuts_across_to_its_leaders_route_and_an_enemy_learns_nothing_of_it():
    planner = Planner(ring(), SHORTEST)
    planner.plan(BotState("S", time=0, team=0), ["G"], bot="leader")
    assert letters(planner.follow(BotState("H", time=0, team=0), "leader", bot="e")) == "HIGC"
    assert not planner.follow(BotState("H", time=0, team=1), "leader", bot="spy").steps


def test_an_escort_takes_an_unknown_carrier_to_be_running_home():
    planner = Planner(ring(), SHORTEST)
    route = planner.follow(BotState("H"), Leader("person", position="S", goal="G"))
    assert letters(route) == "HIGC"
