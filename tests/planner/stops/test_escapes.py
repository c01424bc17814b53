"""The stops that a bot keeps when it must escape."""

import pytest

from defilade import BotState, Planner, Profile, Settings, load_profile
from tests.support import built_in, drawn_map, letters


@pytest.mark.parametrize("profile", ["balanced", "cautious"])
def test_escaping_bot_does_not_run_far_past_its_goal_for_health(profile):
    state = BotState((-1728, 512, 44), health=25, enemies=[(0, 0, 44)])
    route = Planner(built_in("DM-Cloisters"), profile).plan(state, [(512, -1728, 44)])
    assert route.intent == "escape"
    assert route.waypoints.count(route.waypoints[-1]) == 1


@pytest.mark.parametrize(("cells_aside", "way"), [(4, "ABC"), (1, "ABHBC")])
def test_bot_that_comes_to_escape_keeps_only_a_quick_stop_for_the_rest_of_the_trip(
    cells_aside, way
):
    # The trip takes 12 s, and the health adds 1 s for each cell that it lies aside.
    drawing = "A...........B...........C.X" + "\n" * cells_aside + "............H"
    world = drawn_map(drawing, "A-B-C-X B-H", {"H": "XPickups.HealthPack"})
    settings = Settings(escape_stop_stretch=1.1)
    planner = Planner(world, Profile(pickups={"health": 50}, settings=settings))
    states = [
        BotState("A", health=25, time=50),
        BotState("A", health=25, time=50.05, enemies=["X"]),
        BotState("A", health=25, time=50.1, enemies=["X"]),
        BotState("A", health=25, time=51, armor=150),
    ]
    routes = [planner.plan(state, ["C"], bot="me") for state in states]
    assert [route.intent == "escape" for route in routes] == [False, True, True, False]
    assert [letters(route) for route in routes] == ["ABHBC", way, way, way]
    assert [route.changed for route in routes] == [True, way == "ABC", False, False]


def test_bot_that_was_held_up_keeps_a_quick_stop_when_it_comes_to_escape():
    planner = Planner(built_in("DM-Cloisters"))
    for now in range(50, 56):
        before = planner.plan(BotState("PathNode34", health=25, time=now), ["PathNode64"], bot="me")
    state = BotState("PathNode34", health=25, time=55.25, enemies=["PathNode58"])
    route = planner.plan(state, ["PathNode64"], bot="me")
    assert (route.intent, len(route.stops)) == ("escape", 1)
    assert route.waypoints == before.waypoints


def test_long_detour_stays_dropped_while_an_enemy_comes_and_goes_until_the_next_trip():
    planner = Planner(built_in("DM-Cloisters"))

    def stops(now, **news):
        state = BotState("PathNode25", health=25, time=now, **news)
        return len(planner.plan(state, ["PathNode38"], bot="me").stops)

    wavering = [stops(50 + turn / 4, enemies=["PathNode43"] * (turn % 2)) for turn in range(5)]
    assert wavering == [1, 0, 0, 0, 0]
    assert stops(52, died=True) == 1
    assert [stops(53, enemies=["PathNode43"]), stops(57.5), stops(63)] == [0, 0, 1]


def test_hidden_route_outlasts_an_escape_only_if_its_stop_repays_it_within_the_stretch():
    def after_an_escape(**settings):
        profile = load_profile("balanced").with_settings(**settings)
        planner = Planner(built_in("DM-Cloisters"), profile)
        for now, enemies in [(50, []), (50.25, ["PathNode17"]), (51.5, [])]:
            state = BotState("PathNode13", health=25, time=now, enemies=enemies)
            route = planner.plan(state, ["PathNode43"], bot="me")
        return route

    kept, plain = after_an_escape(), after_an_escape(max_stops=0)
    assert (kept.intent, kept.changed, len(kept.stops)) == ("arrive", False, 1)
    assert 0 < kept.seconds - plain.seconds < kept.stops[0].worth
    assert kept.seconds <= 2 * plain.seconds


@pytest.mark.parametrize(
    ("profile", "start", "goal", "enemy"),
    [
        ("cautious", "PathNode23", "PathNode74", "PathNode81"),
        ("balanced", "PathNode24", "PathNode21", "PathNode35"),
    ],
)
def test_hurt_bot_that_meets_an_enemy_escapes_as_a_new_bot_would(profile, start, goal, enemy):
    planner = Planner(built_in("DM-Cloisters"), profile)
    assert planner.plan(BotState(start, health=25, time=50), [goal], bot="me").stops
    state = BotState(start, health=25, time=50.25, enemies=[enemy])
    route = planner.plan(state, [goal], bot="me")
    assert (route.intent, route.waypoints) == ("escape", planner.plan(state, [goal]).waypoints)
    assert not route.stops
