import random
from collections import Counter
from functools import cache

import pytest

from benchmarks.common.stock_maps import random_queries
from benchmarks.speed.whole_trip import moved
from defilade import BotState, Enemy, Planner, Profile, Settings, Term, Zone
from tests.support import CELL, built_in, drawn_map, letters, two_ways

WARY = Profile({"line_of_fire": 9, "danger": 40}).with_settings(replan_seconds=60)


@cache
def twin_corridors():
    drawing = """
        ..B.......C..
        A.#########.F
        ..D.......E..
    """
    return drawn_map(drawing, "A-B-C-F A-D-E-F")


def travel(planner, start, goal, step=0.25, **state):
    """The route at each request of a bot that follows them all."""
    position, routes = planner.world.position_of(start), []
    while position:
        now = 50 + step * len(routes)
        routes.append(planner.plan(BotState(position, time=now, **state), [goal], bot="me"))
        position = moved(position, routes[-1], 440 * step)
        assert len(routes) < 1500, "The bot does not arrive."
    return routes


@pytest.mark.parametrize("profile", ["cautious", Profile({"expected_damage": 2})])
def test_bot_that_learns_nothing_keeps_its_route_past_busy_ground(profile):
    world = built_in("CTF-Bastions")
    for start, goal, _ in random_queries(world, 30, 0):
        ends = world.waypoint_ids[start], world.waypoint_ids[goal]
        routes = travel(Planner(world, profile), *ends)
        # This test's bot rides a lift at once, which would change any profile's route.
        takes_a_lift = any("Lift" in waypoint for waypoint in routes[0].waypoints)
        assert takes_a_lift or not any(route.changed for route in routes[1:]), ends


@pytest.mark.parametrize(
    ("map_name", "start", "goal", "health"),
    [
        ("CTF-Bastions", "InventorySpot21", "PathNode36", 100),
        ("DM-Rugged-3-1", "PlayerStart14", "PathNode31", 40),
    ],
)
def test_setting_out_on_a_long_link_is_no_reason_to_turn_back(map_name, start, goal, health):
    routes = travel(Planner(built_in(map_name), "cautious"), start, goal, health=health)
    assert not any(route.changed for route in routes[1:8])


@pytest.mark.parametrize("seed", range(10))
def test_noisy_costs_switch_corridors_at_most_once(seed):
    dice = random.Random(seed)
    noise = Term("noise", lambda world, _: [s * dice.random() for s in world.links.seconds])
    profile = Profile({"noise": 0.15}).with_settings(replan_seconds=0)
    routes = travel(Planner(twin_corridors(), profile, [noise]), "A", "F", step=0.05)
    assert sum(route.changed for route in routes[1:]) <= 1


@pytest.mark.parametrize(
    "news",
    [
        {"enemies": [Enemy("X", "foe")]},
        {"failed_links": [("B", "C")]},
        {"position": (330, 440, 44), "health": 99, "enemies": ["X"]},
    ],
)
def test_news_switches_the_route_at_once(news):
    planner = Planner(two_ways(), WARY)
    assert letters(planner.plan(BotState("A", time=50), ["C"], bot="me")) == "ABC"
    route = planner.plan(BotState(**{"position": "A", "time": 50.1} | news), ["C"], bot="me")
    assert (letters(route), route.changed) == ("ADEFC", True)


@pytest.mark.parametrize(("health", "changed"), [(100, False), (99, True)])
def test_damage_calls_for_a_new_search_before_the_period_is_up(health, changed):
    planner, bold = Planner(two_ways(), WARY), WARY.with_weights(line_of_fire=0)
    planner.plan(BotState("A", time=50, enemies=[Enemy("X", "foe")]), ["C"], bot="me", profile=bold)
    assert planner.plan(BotState("A", health, time=50.1), ["C"], bot="me").changed == changed


def test_remainder_is_costed_afresh_and_replaced_on_the_period():
    planner = Planner(two_ways(), WARY.with_settings(replan_seconds=1))
    seen = [Enemy("X", "foe")]
    planner.plan(BotState("A", time=50, enemies=seen), ["C"], bot="me", profile="shortest")
    early, due = (
        planner.plan(BotState("A", time=t, enemies=seen), ["C"], bot="me") for t in (50.5, 51)
    )
    assert (letters(early), early.changed, early.cost > 9) == ("ABC", False, True)
    assert (letters(due), due.changed) == ("ADEFC", True)


def test_failed_link_is_avoided_by_that_bot_for_a_while():
    planner = Planner(two_ways(), "shortest")
    planner.plan(BotState("A", time=0, failed_links=[("A", "B")]), ["C"], bot="me")
    asks = ((20, "me"), (20, "other"), (50, "me"))
    ways = [letters(planner.plan(BotState("A", time=t), ["C"], bot=bot)) for t, bot in asks]
    assert ways == ["ADEFC", "ABC", "ABC"]


def test_failed_link_is_tried_again_when_it_is_the_only_way():
    assert (
        letters(Planner(two_ways()).plan(BotState("B", failed_links=[("B", "X")]), ["X"])) == "BX"
    )


def test_new_goal_gets_a_new_route():
    planner = Planner(two_ways(), WARY)
    ways = [letters(planner.plan(BotState("A", time=50), [goal], bot="me")) for goal in "CE"]
    assert ways == ["ABC", "ADE"]


def test_bot_in_mid_jump_keeps_to_its_link():
    planner = Planner(drawn_map("A.B.C\nD...E", "A^B-C A-D-E-C"), "shortest")
    planner.plan(BotState("A", time=0), ["C"], bot="me")
    route = planner.plan(BotState((150, 0, 100), time=0.6), ["C"], bot="me")
    assert (letters(route), route.steps[0].move) == ("BC", "jump")


@pytest.mark.parametrize("step", [0.05, 0.25, 0.7])
def test_bot_that_reports_no_pickups_still_arrives_by_way_of_its_stops(step):
    world, dice, stops = built_in(), random.Random(1), 0
    for _ in range(30 if step > 0.1 else 6):
        start, goal = dice.sample(world.waypoint_ids, 2)
        routes = travel(Planner(world), start, goal, step, health=30, weapon="AssaultRifle")
        assert len(routes) * step < 2 * world.travel_seconds(start, goal) + 2
        stops += len(routes[0].stops)
    assert stops > 5


def test_variety_spreads_bots_over_near_equal_routes_and_a_seed_repeats():
    def ways(variety, seed):
        planner = Planner(twin_corridors(), Profile().with_settings(variety=variety))
        return [
            letters(planner.plan(BotState("A"), ["F"], bot=f"b{n}", seed=seed)) for n in range(40)
        ]

    assert len(set(ways(0, 1))) == 1
    assert min(Counter(ways(0.2, 1))[way] for way in ("ABCF", "ADEF")) >= 10
    assert ways(0.2, 1) == ways(0.2, 1) != ways(0.2, 2)


def test_budget_gives_a_partial_route_toward_the_goal():
    planner = Planner(twin_corridors(), Profile().with_settings(budget=1))
    route = planner.plan(BotState("A"), ["F"])
    assert (route.status, letters(route)) in {("partial", "AB"), ("partial", "AD")}
    assert travel(planner, "A", "F", step=0.05)[-1].status == "found"


def test_query_for_places_does_not_use_up_the_news():
    planner, state = (
        Planner(two_ways(), WARY),
        BotState("A", time=50.1, enemies=[Enemy("X", "foe")]),
    )
    planner.plan(BotState("A", time=50), ["C"], bot="me")
    planner.find_places(state, "cover", bot="me")
    assert letters(planner.plan(state, ["C"], bot="me")) == "ADEFC"


def test_link_reported_twice_costs_no_more_than_once():
    route = Planner(two_ways(), "shortest").plan(
        BotState("B", failed_links=[("B", "X")] * 2), ["X"]
    )
    assert route.cost == pytest.approx(61)


def test_partial_route_is_followed_to_its_end():
    planner = Planner(built_in(), WARY.with_settings(budget=4, replan_seconds=0))
    routes = travel(planner, "PathNode1", "PlayerStart9")
    assert sum(route.changed for route in routes) < len(routes) / 3


def test_stops_keep_a_whole_trip_within_the_stretch():
    world, dice = built_in(), random.Random(2)
    insatiable = Profile(pickups={"health": 99, "ammo": 99, "adrenaline": 99})
    planner = Planner(world, insatiable.with_settings(max_stretch=2, max_stops=1))
    stretches = []
    for _ in range(15):
        start, goal = dice.sample(world.waypoint_ids, 2)
        planner.forget("me")
        seconds = 0.25 * len(travel(planner, start, goal, 0.25, health=1))
        stretches.append((seconds - 1) / world.travel_seconds(start, goal))
    assert 1.5 < max(stretches) <= 2.1


def test_zone_calls_for_a_new_search_before_the_period_is_up():
    planner = Planner(two_ways(), WARY.with_weights(fire_zone=9))
    planner.plan(BotState("A", time=50), ["C"], bot="me")
    route = planner.plan(BotState("A", time=50.1, zones=[Zone("B", 200)]), ["C"], bot="me")
    assert (letters(route), route.changed) == ("ADEFC", True)


def test_failed_link_costs_the_same_at_every_request():
    planner, state = Planner(two_ways(), "shortest"), BotState("B", failed_links=[("B", "X")])
    assert [planner.plan(state, ["X"]).cost for _ in range(2)] == pytest.approx([61, 61])


@pytest.mark.parametrize(("saving", "expected"), [(0.18, "AC"), (0.22, "ABC")])
def test_short_route_is_left_only_to_save_a_fifth_of_a_second(saving, expected):
    planner = Planner(drawn_map("A.C\n.B.", "A-C A-B-C"), "shortest")
    planner.plan(BotState("A", time=50), ["C"], bot="me")
    # AC takes 1 s, half of it in the zone, and ABC takes 1.41 s. Both savings are over a tenth.
    wary = Profile({"fire_zone": 2 * (2**0.5 - 1 + saving)})
    state = BotState("A", time=51, zones=[Zone((CELL, 0, 44), CELL / 2)])
    assert letters(planner.plan(state, ["C"], bot="me", profile=wary)) == expected


def test_bot_that_passes_a_waypoint_a_third_time_makes_no_more_stops():
    # Health lies at P, Q and R, each a short way off the hub H.
    kits = dict.fromkeys("PQR", "XPickups.HealthPack")
    world = drawn_map("..P.R......\nA..H......Z\n..Q........", "A-H-Z H-P H-Q H-R", kits)
    settings = Settings(max_stops=1, max_stretch=0)
    planner, at, visited = (
        Planner(world, Profile(pickups={"health": 9}, settings=settings)),
        "A",
        "",
    )
    for second in range(20):
        route = planner.plan(BotState(at, health=20, time=second), ["Z"], bot="b")
        visited += (at := letters(route)[:2][-1])
        if at == "Z":
            break
    assert (visited.count("H"), visited[-2:]) == (3, "HZ")


def test_bot_that_is_sent_to_and_fro_by_zones_passes_no_waypoint_a_fourth_time():
    # Two equal ways lead from H to Z. A zone always lies on the one that the bot has taken.
    world = drawn_map("N.......O\nH..###..Z\nS.......T", "H-N-O-Z H-S-T-Z")
    planner, at, visited = Planner(world, Profile({"fire_zone": 50})), "H", ""
    for second in range(20):
        zones = [Zone({"N": "O", "S": "T"}[at], 400)] if at in "NS" else []
        route = planner.plan(BotState(at, zones=zones, time=second), ["Z"], bot="b")
        visited += (at := letters(route)[:2][-1])
        if at == "Z":
            break
    assert (1 < visited.count("H") <= 3, visited[-1]) == (True, "Z")
