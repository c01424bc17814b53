"""The default profile follows the bot's intent. Every bound here is a number of its own."""

import random
from functools import cache

import numpy as np
import pytest

from benchmarks.common.stock_maps import random_queries
from benchmarks.matches.wins import OPPONENTS
from benchmarks.routes.default_routes import BOTS, HIDERS, RayJudge, in_view, stretch
from defilade import BotState, Curve, DefiladeError, Enemy, Planner, Profile, load_profile
from defilade.planner.profiles.profile_file import parse_profile
from defilade.planner.profiles.profile_text import profile_text
from tests.support import built_in, drawn_map, letters

SHIELD, HEALTH = "XPickups.SuperShieldPack", "XPickups.HealthPack"


@cache
def watched_yard(pickup=None):
    """X sees the short way by B, and not the way by D and E, which is 1.5 times as long."""
    drawing = """
        ....X....
        .#.....#.
        A...B...C
        .#######.
        D.......E
    """
    return drawn_map(drawing, "A-B-C A-D-E-C X-B", {"C": pickup} if pickup else {})


def side_trip(depth, pickup=SHIELD):
    """From A to C is 2 s. The pickup at P adds `depth` seconds to that, there and back."""
    drawing = "\n".join(["A.B.C", *["....."] * (depth - 1), "..P.."])
    return drawn_map(drawing, "A-B-C B-P", {"P": pickup})


def way(world, **state):
    return letters(Planner(world).plan(BotState("A", **state), ["C"]))


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        ({}, "ABC"),
        ({"intent": "fight"}, "ABC"),
        ({"intent": "fight", "health": 60}, "ABC"),
        ({"intent": "fight", "health": 25}, "ADEC"),
        ({"intent": "fight", "health": 25, "flag_game": True}, "ABC"),
        ({"intent": "arrive", "health": 60}, "ADEC"),
        ({"intent": "arrive", "health": 60, "flag_game": True}, "ADEC"),
        ({"health": 15}, "ADEC"),
        ({"intent": "escape"}, "ADEC"),
        ({"has_flag": True}, "ADEC"),
    ],
)
def test_bot_hides_when_it_is_hurt_or_escaping(state, expected):
    assert way(watched_yard(), enemies=["X"], **state) == expected
    assert way(watched_yard(), **state) == "ABC"


def test_blind_opponent_is_the_default_without_line_of_fire():
    default, blind = load_profile("balanced"), load_profile(OPPONENTS / "balanced-blind.toml")
    assert (blind.pickups, blind.settings) == (default.pickups, default.settings)
    assert {**blind.weights, "line_of_fire": default.weights["line_of_fire"]} == default.weights
    assert "line_of_fire" not in blind.weights


@pytest.mark.parametrize(
    ("pickup", "intent", "expected"),
    [(HEALTH, "fight", "ADEC"), (SHIELD, "fight", "ABC"), (SHIELD, "arrive", "ADEC")],
)
def test_hurt_bot_hides_from_a_fight_only_where_it_can_heal(pickup, intent, expected):
    assert way(watched_yard(pickup), enemies=["X"], health=25, intent=intent) == expected


@pytest.mark.parametrize(
    ("intent", "longest_detour"), [("escape", 0), (None, 2), ("fight", 2), ("roam", 12)]
)
def test_intent_bounds_the_detour_for_a_pickup(intent, longest_detour):
    taken = [depth for depth in (1, 2, 3, 12) if "P" in way(side_trip(depth), intent=intent)]
    assert taken == [depth for depth in (1, 2, 3, 12) if depth <= longest_detour]


def test_escaping_bot_takes_a_pickup_on_its_way():
    world = drawn_map("A.B.C", "A-B-C", {"B": HEALTH})
    route = Planner(world).plan(BotState("A", health=30, intent="escape"), ["C"])
    assert [stop.type for stop in route.stops] == [HEALTH]


def test_roam_is_never_inferred_and_a_carrier_escapes_unless_it_says_otherwise():
    planner = Planner(side_trip(3))
    states = [{}, {"has_flag": True}, {"has_flag": True, "intent": "roam"}]
    intents = [planner.plan(BotState("A", **state), ["C"]).intent for state in states]
    assert intents == ["arrive", "escape", "roam"]


@pytest.mark.parametrize("change", [{"intent": "escape"}, {"intent": "arrive"}, {"has_flag": True}])
def test_remembered_bot_drops_its_detour_when_its_intent_changes(change):
    planner = Planner(side_trip(6))
    assert planner.plan(BotState("A", time=50, intent="roam"), ["C"], bot="me").stops
    route = planner.plan(BotState("A", time=50.1, **change), ["C"], bot="me", explain=True)
    assert (letters(route), route.explanation.change) == ("ABC", "new_intent")


def test_aggressive_takes_a_long_detour_unasked():
    assert Planner(side_trip(6), "aggressive").plan(BotState("A"), ["C"]).stops


@pytest.mark.parametrize("name", ["DM-Cloisters", "CTF-Bastions"])
def test_calm_trips_keep_to_their_bounds(name):
    planner, queries = Planner(built_in(name)), random_queries(built_in(name), 150, 0)
    for bot in BOTS.values():
        in_all, worst = stretch(planner, bot, queries)
        assert in_all <= 1.5
        assert worst <= 2.002
    escaping = BotState("", weapon="AssaultRifle", intent="escape")
    assert stretch(planner, escaping, queries)[1] <= 1.102


@pytest.mark.parametrize("bot", HIDERS.values(), ids=HIDERS)
def test_hurt_or_escaping_bot_is_seen_less_than_on_the_shortest_route(bot):
    world = built_in()
    own, shortest = in_view(Planner(world), RayJudge(world), bot, random_queries(world, 60, 0))
    assert own <= 0.75 * shortest


def test_routes_past_enemies_take_at_most_twice_the_quickest():
    world, rng = built_in(), random.Random(0)
    planner = Planner(world)
    for _ in range(100):
        start, goal, *watchers = rng.sample(world.waypoint_ids, 5)
        enemies = [Enemy(watcher, weapon="ShockRifle") for watcher in watchers]
        route = planner.plan(BotState(start, rng.uniform(1, 100), enemies=enemies), [goal])
        assert route.seconds <= 2 * world.travel_seconds(start, goal) + 0.01


def weight_at(weight, **state):
    route = Planner(watched_yard(), Profile({"proximity": weight})).plan(
        BotState("A", **state), ["C"], explain=True
    )
    return route.explanation.terms["proximity"].weight


def test_curve_that_does_not_name_roam_gives_it_the_weight_of_arrive():
    curve = Curve("intent", (("fight", 1), ("escape", 5)))
    weights = [weight_at(curve, intent=name) for name in ("fight", "arrive", "escape", "roam")]
    assert weights == [1, 3, 5, 3]


def test_curve_counts_only_for_its_intents():
    weight = [4, Curve("health", ((0, 1), (100, 0)), ("fight", "roam"))]
    weights = [weight_at(weight, health=75, intent=name) for name in ("fight", "escape", "roam")]
    assert np.allclose(weights, [1, 4, 1])
    with pytest.raises(DefiladeError, match="Did you mean 'roam'"):
        Curve("health", ((0, 1),), ("roan",))


def test_printed_default_reads_back_with_its_intents():
    balanced = load_profile("balanced")
    assert parse_profile(profile_text(balanced), "copy").weights == balanced.weights


@pytest.mark.parametrize("profile", ["balanced", "aggressive"])
def test_unarmed_bot_does_not_put_off_its_errand_for_a_vial(profile):
    planner = Planner(side_trip(2, "XPickups.MiniHealthPack"), profile)
    states = [
        BotState("A", time=1, intent="roam", weapon=name) for name in ("AssaultRifle", "Minigun")
    ]
    assert [len(planner.plan(state, ["C"]).stops) for state in states] == [0, 1]
