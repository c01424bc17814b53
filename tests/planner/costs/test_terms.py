"""Each term, alone, changes the route as a player would expect."""

import numpy as np
import pytest

from defilade import BotState, Curve, DefiladeError, Enemy, Planner, Profile, Term, Zone
from tests.support import CELL, drawn_map, letters, two_ways

# ...X...   The short way, ABC, passes X.
# .#...#.   The long way is ADEFC.
# A..B..C
# .#####.
# D..E..F


def way(weights, world=None, **state):
    planner = Planner(world or two_ways(), Profile(weights))
    return letters(planner.plan(BotState("A", **state), ["C"]))


def test_line_of_fire_ignores_a_weapon_that_cannot_reach():
    world = drawn_map(
        "...X...\n" + ".......\n" * 9 + "A..B..C\n.#####.\nD..E..F", "A-B-C A-D-E-F-C X-B"
    )
    ways = [
        way({"line_of_fire": 9}, world, enemies=[Enemy("X", weapon=weapon)])
        for weapon in ("XWeapons.SniperRifle", "XWeapons.BioRifle")
    ]
    assert ways == ["ADEFC", "ABC"]

    poor_shots = Profile({"line_of_fire": 9}).with_settings(effective_range=1500)
    state = BotState("A", enemies=[Enemy("X", weapon="XWeapons.SniperRifle")])
    assert letters(Planner(world, poor_shots).plan(state, ["C"])) == "ABC"


def test_contact_seeks_only_an_enemy_that_the_bot_would_beat():
    enemies = [Enemy("E", weapon="LinkGun")]
    assert way({"contact": 9}, enemies=enemies, weapon="FlakCannon") == "ADEFC"
    assert way({"contact": 9}, enemies=enemies, weapon="AssaultRifle") == "ABC"


def test_proximity_goes_by_travel_and_not_through_walls():
    drawing = "...X...\n#######\nA..B..C\n.#####.\nD..E..F"
    walled_off, next_door = (drawn_map(drawing, f"A-B-C A-D-E-F-C {door}") for door in ("", "X-B"))
    assert way({"proximity": 9}, walled_off, enemies=["X"]) == "ABC"
    assert way({"proximity": 9}, next_door, enemies=["X"]) == "ADEFC"


def test_fire_zone_keeps_out_of_a_callers_zone():
    assert way({"fire_zone": 9}, zones=[Zone("B", 200)]) == "ADEFC"
    assert way({"fire_zone": 9}, zones=[Zone("X", 200)]) == "ABC"


@pytest.mark.parametrize(("heading", "expected"), [(1, "ADEFC"), (-1, "ABC")])
def test_fire_zone_of_a_rocket_is_where_it_is_heading(heading, expected):
    rocket = Zone("X", 220, velocity=(0, 1350 * heading, 0))
    assert way({"fire_zone": 9}, zones=[rocket]) == expected


def test_danger_avoids_where_a_teammate_died_and_then_fades():
    planner = Planner(two_ways(), Profile({"danger": 4}))
    planner.plan(BotState("B", time=40, team=0), ["B"], bot="victim")
    planner.plan(BotState("F", time=41, team=0, died=True), ["F"], bot="victim")
    ways = [
        letters(planner.plan(BotState("A", time=time, team=team), ["C"], bot=f"{time}{team}"))
        for time, team in ((42, 0), (42, 1), (100, 0))
    ]
    assert ways == ["ADEFC", "ABC", "ABC"]


def test_crowding_leaves_a_teammates_way_to_it():
    assert way({"crowding": 3}, teammates=["B"]) == "ADEFC"


def test_hazard_walks_round_a_jump():
    world = drawn_map("A.C\n.B.", "A^C A-B-C")
    assert (way({}, world), way({"hazard": 1}, world)) == ("AC", "ABC")


def test_clearance_leaves_the_wall():
    world = drawn_map(".#####.\nA.....C\n.B...D.\n.......", "A-C A-B-D-C")
    assert (way({}, world), way({"clearance": 20}, world)) == ("AC", "ABDC")


def test_situational_terms_fade_with_distance_and_static_ones_do_not():
    world = drawn_map("A...............B.C", "A>B>C")

    def extra(weights):
        state = BotState("A", zones=[Zone((17 * CELL, 0, 44), CELL)])
        return Planner(world, Profile(weights)).plan(state, ["C"]).cost - 9

    assert extra({"fire_zone": 1}) == pytest.approx(1 / (1 + 8 / 8))
    assert extra({"cover": 1}) == pytest.approx(9)


@pytest.mark.parametrize("links", ["A-B-C", "A>B>C"])
@pytest.mark.parametrize(
    ("zone_at", "goal", "seconds_away"), [(12, "B", 0), (12, "C", 0), (17, "C", 6)]
)
def test_fade_counts_from_where_a_bot_is_on_its_link(links, zone_at, goal, seconds_away):
    # A cell takes half a second, so the bot is 2 s from A and 6 s from B. A zone is 1 s across.
    world = drawn_map("A...............B.C", links)
    state = BotState((4 * CELL, 0, 44), zones=[Zone((zone_at * CELL, 0, 44), CELL)])
    route = Planner(world, Profile({"fire_zone": 1})).plan(state, [goal])
    assert route.cost - route.seconds == pytest.approx(1 / (1 + seconds_away / 8))


@pytest.mark.parametrize(("zone_at", "seconds_away"), [(1, 2), (4, 0)])
def test_fade_behind_a_bot_counts_the_way_that_it_has_come(zone_at, seconds_away):
    world = drawn_map("A.B...............C", "A-B-C")
    planner = Planner(world, Profile({"fire_zone": 1}))
    planner.plan(BotState("B", time=50), ["C"], bot="me")
    state = BotState((6 * CELL, 0, 44), zones=[Zone((zone_at * CELL, 0, 44), CELL)], time=52)
    route = planner.plan(state, ["A"], bot="me")
    assert route.cost - route.seconds == pytest.approx(1 / (1 + seconds_away / 8))


FEARFUL_WHEN = [
    ("armor", [(0, 9), (50, 0)], {"armor": 0}, {"armor": 50}),
    (
        "ammo",
        [(0.2, 9), (1, 0)],
        {"weapon": "Minigun", "ammo": 20},
        {"weapon": "Minigun", "ammo": 150},
    ),
    ("weapon_strength", [(0.3, 9), (0.8, 0)], {"weapon": "AssaultRifle"}, {"weapon": "Minigun"}),
    ("odds", [(0.5, 9), (0.6, 0)], {}, {"teammates": ["A"]}),
    ("flag_game", [(0, 0), (1, 9)], {"flag_game": True}, {}),
    ("has_flag", [(0, 0), (1, 9)], {"has_flag": True}, {}),
    ("intent", [("arrive", 0), ("escape", 9)], {"intent": "escape"}, {"intent": "fight"}),
]


@pytest.mark.parametrize(("by", "points", "afraid", "bold"), FEARFUL_WHEN)
def test_weight_follows_each_input(by, points, afraid, bold):
    weights = {"line_of_fire": Curve(by, points)}
    assert [way(weights, enemies=["X"], **state) for state in (afraid, bold)] == ["ADEFC", "ABC"]


@pytest.mark.parametrize(
    ("goal", "state", "intent"),
    [
        ("F", {}, "arrive"),
        ("B", {}, "fight"),
        ("B", {"health": 20}, "escape"),
        ("B", {"has_flag": True}, "escape"),
        ("B", {"intent": "arrive"}, "arrive"),
    ],
)
def test_intent_is_inferred_from_the_goal_and_the_state(goal, state, intent):
    assert Planner(two_ways()).plan(BotState("A", enemies=["X"], **state), [goal]).intent == intent


def frustration_after(states):
    planner = Planner(two_ways())
    for time, state in enumerate(states):
        route = planner.plan(BotState(**state, time=time), ["F"], bot="me", explain=True)
    return route.explanation.inputs["frustration"]


def test_frustration_rises_while_a_bot_gets_nowhere():
    assert frustration_after([{"position": "A"}] * 12) == 1
    assert frustration_after([{"position": place} for place in "ADEF"]) == 0


def test_frustration_rises_under_fire_that_the_bot_cannot_answer():
    hits = [{"position": "B", "health": health} for health in (100, 90, 80)]
    assert frustration_after(hits) > 0.3
    assert frustration_after([hit | {"enemies": ["X"]} for hit in hits]) == 0


def test_factors_multiply_and_may_be_python_functions():
    weights = {"line_of_fire": [3, lambda state: 3 if state.armor == 7 else 0]}
    assert [way(weights, enemies=["X"], armor=armor) for armor in (7, 8)] == ["ADEFC", "ABC"]


@pytest.mark.parametrize("static", [True, False])
def test_users_own_term(static):
    def north(world, *_):
        return world.links.seconds * (world.positions[world.links.end, 1] < 3 * CELL)

    planner = Planner(two_ways(), Profile({"north": 5}), [Term("north", north, static)])
    assert letters(planner.plan(BotState("A"), ["C"])) == "ADEFC"
    assert letters(planner.plan(BotState("A"), ["C"], profile="shortest")) == "ABC"


@pytest.mark.parametrize(
    ("term", "cause"),
    [
        (Term("mine", lambda world, _: -world.links.seconds), "not negative"),
        (Term("mine", lambda world: world.links.seconds * np.nan, static=True), "finite"),
        (Term("mine", lambda *_: [1, 2]), "each of the 14 links"),
        (Term("cover", lambda *_: []), "a name of its own"),
    ],
)
def test_bad_term_is_refused(term, cause):
    with pytest.raises(DefiladeError, match=cause):
        Planner(two_ways(), Profile({term.name: 1}), [term]).plan(BotState("A"), ["C"])


def inputs_for(**state):
    return Planner(two_ways()).plan(BotState("A", **state), ["C"], explain=True).explanation.inputs


def test_empty_weapon_has_a_quarter_of_its_strength():
    strengths = [inputs_for(weapon="Minigun", ammo=ammo)["weapon_strength"] for ammo in (1, 0)]
    assert strengths == pytest.approx([0.9, 0.9 / 4])


def test_bot_with_a_flag_is_in_a_flag_game():
    assert inputs_for(has_flag=True)["flag_game"] == 1


def test_armour_counts_three_quarters_toward_the_odds():
    assert inputs_for(health=70, armor=40)["odds"] == pytest.approx(0.5)


def test_weak_bot_does_not_escape_when_it_knows_of_no_enemy():
    assert Planner(two_ways()).plan(BotState("A", health=10), ["C"]).intent == "arrive"


def test_short_pauses_between_progress_do_not_add_up_to_frustration():
    assert frustration_after([{"position": place} for place in "AAADDD"]) == 0


def test_death_ends_frustration():
    assert frustration_after([{"position": "A"}] * 12 + [{"position": "A", "died": True}]) == 0


def test_new_damage_adds_to_what_is_left_of_the_old():
    planner = Planner(drawn_map("A...B", "A-B"), Profile({"danger": 1}))
    for time, health in ((0, 100), (0, 60), (15, 20)):
        route = planner.plan(BotState("A", health, time=time), ["B"], bot="me")
    # The link takes 2 s. A has half of the first 40 points and all of the second, and B has none.
    assert route.cost == pytest.approx(2 + 2 * (0.2 + 0.4) / 2)


def test_weight_function_does_not_affect_the_next_requests_profile():
    planner, state = Planner(two_ways(), Profile({"line_of_fire": 9})), BotState("A", enemies=["X"])
    fearless = Profile({"line_of_fire": lambda _: 0})
    assert letters(planner.plan(state, ["C"], profile=fearless)) == "ABC"
    assert letters(planner.plan(state, ["C"])) == "ADEFC"


def test_enemy_far_beyond_its_weapons_reach_still_counts_a_fifth():
    world = drawn_map(".X.\n" + "...\n" * 9 + "A.B", "A-B")
    state = BotState("A", enemies=[Enemy("X", weapon="BioRifle")])  # It reaches 1,200 of 2,200 uu.
    route = Planner(world, Profile({"line_of_fire": 1})).plan(state, ["B"])
    assert route.cost == pytest.approx(1 + 0.2)


def own_line_of_fire(world, state, threats):
    return world.links.seconds * sum(threat.chance * threat.sees for threat in threats)


def test_users_term_can_do_what_line_of_fire_does_with_a_team_mates_old_news():
    costs = []
    for name in ("line_of_fire", "mine"):
        planner = Planner(two_ways(), Profile({name: 0.5}), [Term("mine", own_line_of_fire)])
        planner.plan(BotState("B", team=0, time=9, enemies=[Enemy("X", "foe")]), ["A"], bot="mate")
        costs.append(planner.plan(BotState("D", team=0, time=10), ["B"], bot="me").cost)
    assert costs[1] == pytest.approx(costs[0])
    assert costs[0] > two_ways().travel_seconds("D", "B") + 0.1


def test_term_with_a_third_parameter_that_has_a_default_is_called_as_before():
    term = Term("mine", lambda world, state, scale=2.0: world.links.seconds * scale)
    planner = Planner(two_ways(), Profile({"mine": 1}).with_settings(fade_seconds=0), [term])
    assert planner.plan(BotState("A"), ["C"]).cost == pytest.approx(9)


def test_term_that_raises_on_its_threats_leaves_the_memory_as_it_was():
    planner = Planner(two_ways(), "shortest", [Term("mine", lambda world, state, threats: 1 / 0)])
    planner.plan(BotState("A", time=1), ["C"], bot="me")
    state = BotState("A", time=2, enemies=[Enemy("X", "foe")])
    with pytest.raises(ZeroDivisionError):
        planner.plan(state, ["C"], bot="me", profile=Profile({"mine": 1}))
    assert planner.belief("me", "foe") == []


def test_map_tells_which_links_a_place_sees():
    world, index = two_ways(), two_ways().graph.index_of
    ends = zip(world.links.start.tolist(), world.links.end.tolist(), strict=True)
    seen = dict(zip(ends, world.links_seen_from("X"), strict=True))
    assert (seen[index("X"), index("B")], seen[index("D"), index("E")]) == (1, 0)
