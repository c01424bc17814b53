import logging
import math
from dataclasses import replace

import pytest

from defilade import BotState, Curve, DefiladeError, Planner, Profile, Zone
from defilade.offline_analysis.generator.level_builder import LevelBuilder, Pen
from defilade.planner.maps.graph import Waypoint
from tests.support import CELL, bare_map, drawn_map, letters, two_ways


def plan(world, weights, start, goals, **state):
    return Planner(world, Profile(weights)).plan(BotState(start, **state), list(goals))


def test_shortest_route_reports_its_length_and_time():
    route = plan(two_ways(), {}, "A", "C")
    assert route.waypoints == ["DM-Test.A", "DM-Test.B", "DM-Test.C"]
    assert (route.length, route.seconds, route.cost) == pytest.approx((6 * CELL, 3, 3))
    assert [step.position for step in route.steps] == [(x * CELL, 2 * CELL, 44) for x in (0, 3, 6)]


def test_only_a_wounded_bot_goes_round_an_enemys_sight():
    weights = {"line_of_fire": Curve("health", ((25, 6), (100, 0.5)))}
    assert letters(plan(two_ways(), weights, "A", "C", enemies=["X"], health=100)) == "ABC"
    assert letters(plan(two_ways(), weights, "A", "C", enemies=["X"], health=25)) == "ADEFC"
    assert letters(plan(two_ways(), weights, "A", "C", health=25)) == "ABC"


@pytest.mark.parametrize(("health", "weight"), [(0, 4), (20, 4), (40, 3), (80, 1.5), (199, 1)])
def test_curve_is_straight_between_its_points_and_level_beyond(health, weight):
    world = drawn_map("A.B\n.X.", "A-B")
    curve = Curve("health", ((20, 4), (60, 2), (100, 1)))
    route = plan(world, {"line_of_fire": curve}, "A", "B", enemies=["X"], health=health)
    assert route.cost == pytest.approx(1 + weight, rel=0.02)


@pytest.mark.parametrize("term", ["exposure", "cover"])
def test_static_term_prefers_the_passage_to_the_hall(term):
    drawing = """
        G..H..I..J..K
        .............
        L..M..N..O..P
        .............
        A.....B.....C
        .###########.
        D...........F
    """
    world = drawn_map(drawing, "A-B-C A-D-F-C A-L-M-N-O-P-C L-G-H-I-J-K-P B-N-I H-M J-O")
    assert letters(plan(world, {}, "A", "C")) == "ABC"
    assert letters(plan(world, {term: 20}, "A", "C")) == "ADFC"


def test_several_goals_mean_the_cheapest_not_the_nearest():
    assert letters(plan(two_ways(), {}, "A", "BE", enemies=["X"])) == "AB"
    assert letters(plan(two_ways(), {"line_of_fire": 9}, "A", "BE", enemies=["X"])) == "ADE"


def test_teleporter_behind_the_start_is_taken_when_it_is_quicker():
    route = plan(drawn_map("TA........BU", "T-A-B-U T~U"), {}, "A", "B")
    assert letters(route) == "ATUB"
    assert [step.move for step in route.steps] == ["walk", "walk", "teleport", "walk"]
    assert route.length == pytest.approx(2 * CELL)


def test_one_way_link_is_not_taken_backwards():
    world = drawn_map("A.B", "A>B")
    assert plan(world, {}, "A", "B").found
    assert plan(world, {}, "B", "A").status == "unreachable"
    assert world.travel_seconds("B", "A") == math.inf


def test_route_to_where_the_bot_stands_is_that_one_waypoint():
    route = plan(two_ways(), {}, "A", "A")
    assert (route.status, letters(route), route.cost) == ("found", "A", 0)


@pytest.mark.parametrize("x", [45, 100, 300])
def test_bot_in_mid_link_does_not_go_back_to_the_nearer_waypoint(x):
    route = plan(two_ways(), {}, (x, 2 * CELL, 44), "C")
    assert letters(route) == "BC"
    assert route.length == pytest.approx(6 * CELL - x)


def test_bot_in_mid_link_turns_back_only_on_a_two_way_link():
    assert letters(plan(drawn_map("A...B", "A-B"), {}, (600, 0, 44), "A")) == "A"
    assert not plan(drawn_map("A...B", "A>B"), {}, (600, 0, 44), "A").found


def test_start_snaps_to_the_bots_floor_and_not_to_a_waypoint_overhead():
    waypoints = [Waypoint("Above", (0, 0, 160)), Waypoint("Level", (300, 0, 0))]
    assert bare_map(waypoints, []).nearest_waypoint((0, 0, 0)) == "DM-Test.Level"


def test_start_does_not_snap_through_a_wall():
    pen = Pen(LevelBuilder(), (0, 0))
    pen.block(50, 0, 16, 2000, 400)
    waypoints = [Waypoint("Behind", (100, 0, 44)), Waypoint("Open", (-400, 0, 44))]
    world = bare_map(waypoints, [], pen.builder.solids)
    assert world.nearest_waypoint((0, 0, 44)) == "DM-Test.Open"


@pytest.mark.parametrize(
    ("start", "goals", "code"),
    [
        ((5000, 0, 44), ["A"], "off_map"),
        ("A", [(0, 0, 9000)], "off_map"),
        ((0, math.nan, 0), ["A"], "bad_position"),
        ((0, 0), ["A"], "bad_position"),
        ("A", [], "no_goals"),
        ("A", "B", "no_goals"),
        ("A", ["Nowhere"], "unknown_waypoint"),
        ("A", ["B"] * 257, "too_large"),
    ],
)
def test_bad_question_gets_a_named_error(start, goals, code):
    with pytest.raises(DefiladeError) as raised:
        Planner(two_ways()).plan(BotState(start), goals)
    assert raised.value.code == code


def test_ids_match_in_any_case_with_or_without_the_prefix():
    assert letters(plan(two_ways(), {}, "a", ["dm-test.C"])) == "ABC"


def test_term_whose_score_is_missing_costs_nothing_and_warns_once(caplog):
    planner = Planner(replace(two_ways(), scores={}), "shortest")
    with caplog.at_level(logging.WARNING):
        routes = [planner.plan(BotState("A"), ["C"], profile=Profile({"cover": w})) for w in (5, 6)]
    assert [route.cost for route in routes] == pytest.approx([3, 3])
    assert ["`cover`" in message for message in caplog.messages] == [True]


@pytest.mark.parametrize("state", [{"enemies": None}, {"killed": "foe"}, {"zones": [("A", 5)]}])
def test_field_of_the_wrong_type_gets_a_named_error(state):
    with pytest.raises(DefiladeError) as raised:
        plan(two_ways(), {}, "A", "C", **state)
    assert raised.value.code == "bad_value"


def test_weight_function_may_call_the_planner():
    planner = Planner(two_ways(), "shortest")
    profile = Profile({"cover": lambda state: 0 * planner.predict("A", ["F"]).cost})
    assert letters(planner.plan(BotState("A"), ["C"], profile=profile)) == "ABC"


def test_error_names_the_goal_that_is_off_the_map():
    with pytest.raises(DefiladeError, match=r"\(0, 0, 9000\)"):
        plan(two_ways(), {}, "A", ["C", (0, 0, 9000), "F"])


def test_route_that_is_too_long_gives_way_to_a_compromise_before_the_quickest():
    drawing = """
        A..B..C
        D..E..F
        .......
        .......
        G..H..I
    """
    world = drawn_map(drawing, "A-B-C A-D-E-F-C D-G-H-I-F")
    # The ways take 3, 4 and 7 s, of which 0.5, 0.2 and 0 s are in a zone.
    state = BotState("A", zones=[Zone("B", 110), Zone("E", 44)])
    wary = Profile({"fire_zone": 20}).with_settings(fade_seconds=0)
    ways = [
        letters(Planner(world, wary.with_settings(max_stretch=stretch)).plan(state, ["C"]))
        for stretch in (3, 2, 1)
    ]
    assert ways == ["ADGHIFC", "ADEFC", "ABC"]
