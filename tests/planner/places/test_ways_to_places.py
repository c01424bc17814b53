"""A place is judged with the way to it, and with who is there."""

import math
import random
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from defilade import BotState, Enemy, PlaceQuery, Planner, Profile, Settings
from defilade.planner import limits
from tests.support import built_in, drawn_map, letters, on_links

PRESETS = ("cover", "firing", "ambush", "exit", "open")
PROFILES = ("shortest", "balanced", "cautious", "aggressive")
CLEAR = PlaceQuery({"near": 1}, {"hidden": 1, "clear_way": 0.8})


@cache
def corridor():
    """From M, the niche N is past X, and the niche F is farther off the other way."""
    drawing = """
        A.....M.XB.
        .########.#
        F########N#
    """
    return drawn_map(drawing, "F-A-M-X-B-N", {"B": "XPickups.SuperHealthPack"})


@cache
def two_niches():
    drawing = """
        L#....
        .#....
        M....X
        .#....
        .#....
        R#....
    """
    return drawn_map(drawing, "L-M-R M-X")


def best(planner, state, query="cover", **options):
    places = planner.find_places(state, query, **options)
    return places.status, places.spots[0].waypoint[-1]


def spot_on_a_link(world, rng):
    link = rng.choice(np.flatnonzero(world.links.kind == "walk"))
    start, end = world.positions[[world.links.start[link], world.links.end[link]]]
    return tuple((start + rng.random() * (end - start)).tolist())


def meeting(world, rng):
    """A bot, and an enemy in its sight that is a short run away."""
    while True:
        me, enemy = spot_on_a_link(world, rng), spot_on_a_link(world, rng)
        if 300 < math.dist(me, enemy) < 900 and world.can_see(me, enemy):
            return me, enemy


def passes(world, start, route, enemy):
    corners = [start, *map(world.position_of, route.waypoints)]
    jumps = {index for index, step in enumerate(route.steps) if step.move == "teleport"}
    legs = (leg for index, leg in enumerate(pairwise(corners)) if index not in jumps)
    points = np.concatenate([np.linspace(a, b, 40) for a, b in legs])
    near = points[np.linalg.norm(points - enemy, axis=1) < 120]
    return any(world.can_see(enemy, tuple(point)) for point in near.tolist())


@pytest.mark.parametrize("profile", ["shortest", Profile({"line_of_fire": 5})])
@pytest.mark.parametrize("prepare", [lambda world: world, on_links])
def test_cover_is_not_through_the_enemy(profile, prepare):
    assert best(Planner(prepare(corridor()), profile), BotState("M", enemies=["X"]))[1] == "F"


def test_bot_beside_an_enemy_may_still_leave_it():
    state = BotState((1700, 0, 44), enemies=["X"])
    assert best(Planner(corridor(), "shortest"), state, CLEAR) == ("found", "F")


def test_enemy_on_the_bots_own_link_is_in_the_way():
    state = BotState((200, 0, 44), enemies=[(700, 0, 44)])
    assert best(Planner(corridor(), "shortest"), state, "exit", among=["M"]) == ("fallback", "M")


def test_enemy_behind_a_wall_is_not_in_the_way():
    world = drawn_map("A.B.C\n#####\n.X.Y.", "A-B-C X-Y")
    state = BotState("A", enemies=[(440, 360, 44)])
    query = PlaceQuery({"near": 1}, {"clear_way": 1})
    assert best(Planner(world), state, query, among=["C"]) == ("found", "C")


def test_cover_through_the_enemy_is_better_than_none():
    state = BotState("M", enemies=["X"])
    assert best(Planner(corridor()), state, among=["N"]) == ("fallback", "N")


def test_way_that_is_judged_is_the_one_held_to_max_stretch():
    drawing = """
        A.X.B
        .###.
        .###.
        C...D
    """
    world, state = drawn_map(drawing, "A-X-B A-C-D-B"), BotState("A", enemies=["X"])
    for stretch, way, status in ((9, "ACDB", "found"), (1.1, "AXB", "fallback")):
        planner = Planner(world, Profile({"line_of_fire": 50}, {}, Settings(max_stretch=stretch)))
        assert letters(planner.plan(state, ["B"])) == way
        assert best(planner, state, "exit", among=["B"]) == (status, "B")


def test_way_that_is_judged_includes_its_stops():
    profile = Profile({}, {"health": 100}, Settings(max_stretch=9, max_stops=1))
    planner, state = Planner(corridor(), profile), BotState("M", health=10, enemies=["X"])
    assert letters(planner.plan(state, ["F"])) == "MXBXMAF"
    assert planner.find_places(state, CLEAR).status == "none"


def test_trial_routes_leave_the_bots_own_route_alone():
    planner, state = Planner(corridor(), "shortest"), BotState("M", enemies=["X"], time=0)
    assert planner.plan(state, ["A"], bot="me").changed
    assert best(planner, state, bot="me")[1] == "F"
    assert not planner.plan(state, ["A"], bot="me").changed


def test_past_the_limit_on_trial_routes_the_cheapest_ways_decide(monkeypatch):
    monkeypatch.setattr(limits, "TRIAL_ROUTES", 3)
    planner = Planner(drawn_map("A.B.C.D.M..X.Y", "A-B-C-D-M-X-Y"), "shortest")
    query = PlaceQuery({"near": 1}, {"clear_way": 0.8})
    places = planner.find_places(BotState("M", enemies=["X"]), query, count=9)
    assert [spot.waypoint[-1] for spot in places.spots] == list("MDCBA")


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("profile", PROFILES)
def test_route_to_a_place_that_was_found_never_passes_the_enemy(preset, profile):
    world, rng, checked = built_in(), random.Random(f"{preset} {profile}"), 0
    planner = Planner(world, profile)
    for _ in range(40):
        me, enemy = meeting(world, rng)
        state = BotState(me, rng.choice((15, 100)), enemies=[Enemy(enemy, "foe", visible=True)])
        target = enemy if preset in ("firing", "ambush", "open") else None
        places = planner.find_places(state, preset, target=target)
        for spot in places.spots if places.status == "found" else ():
            assert not passes(world, me, planner.plan(state, [spot.waypoint]), enemy)
            checked += 1
    assert checked >= 10


def test_place_where_a_teammate_stands_is_the_last_resort():
    planner, state = Planner(two_niches()), BotState("M", enemies=["X"])
    assert best(planner, state) == ("found", "L")
    assert best(planner, BotState("M", enemies=["X"], teammates=[(0, 60, 44)])) == ("found", "R")
    assert best(planner, BotState("M", enemies=["X"], teammates=["L", "R"])) == ("fallback", "L")


def red(position="M", time=0):
    return BotState(position, enemies=["X"], team="red", time=time)


@pytest.mark.parametrize(
    "claim",
    [
        lambda planner: planner.plan(red("L"), ["M"], bot="first"),
        lambda planner: planner.plan(red(), ["L"], bot="first"),
        lambda planner: planner.find_places(red(), "cover", bot="first"),
    ],
    ids=["stands there", "has it as its goal", "was given it"],
)
def test_place_of_a_remembered_teammate_is_taken_for_its_team_and_for_a_while(claim):
    def second_gets(state, forget=False, **options):
        planner = Planner(two_niches())
        claim(planner)
        if forget:
            planner.forget("first")
        return best(planner, state, bot="second", **options)[1]

    assert second_gets(red()) == "R"
    assert second_gets(red(time=30)) == "L"
    assert second_gets(red(), match="other") == "L"
    assert second_gets(red(), forget=True) == "L"
    assert second_gets(BotState("M", enemies=["X"], team="blue", time=0)) == "L"


def test_teammates_that_ask_again_keep_their_places():
    planner = Planner(two_niches())
    given = [best(planner, red(time=time), bot=bot)[1] for time in range(3) for bot in "ab"]
    assert given == list("LRLRLR")


def test_place_is_free_again_once_the_teammate_goes_elsewhere():
    planner = Planner(two_niches())
    planner.find_places(red(), "cover", bot="first")
    planner.plan(red(), ["X"], bot="first")
    assert best(planner, red(), bot="second")[1] == "L"


def test_bot_keeps_the_place_that_it_reached_first():
    planner = Planner(two_niches())
    planner.plan(red(), ["L"], bot="late")
    assert best(planner, red("L"), bot="early") == ("found", "L")


@pytest.mark.parametrize("preset", PRESETS)
def test_teammates_are_never_sent_to_one_place(preset):
    world, rng, checked = built_in("CTF-Bastions"), random.Random(preset), 0
    planner = Planner(world)
    for match in map(str, range(60)):
        me, enemy = meeting(world, rng)
        options = {"target": enemy if preset != "cover" else None, "match": match}
        alone = planner.find_places(BotState(me, enemies=[enemy]), preset, **options)
        taken = [spot.position for spot in alone.spots[:1]]
        state = BotState(me, enemies=[enemy], team=0, teammates=taken[:], time=0)
        for bot in "abc":
            places = planner.find_places(state, preset, bot=bot, **options)
            if places.status == "found" and math.dist(places.spots[0].position, me) > 150:
                assert all(math.dist(places.spots[0].position, at) > 80 for at in taken)
                checked += 1
            taken += [spot.position for spot in places.spots[:1]]
    assert checked >= 10


@pytest.mark.parametrize("name", ["DM-Cloisters", "CTF-Bastions"])
def test_confirmed_cover_for_a_standing_bot_agrees_with_can_see(name):
    world, rng, checked = built_in(name), random.Random(name), 0
    planner = Planner(world)
    for _ in range(60):
        me, enemy = meeting(world, rng)
        enemy = rng.choice((enemy, world.nearest_waypoint(enemy)))
        places = planner.find_places(BotState(me, enemies=[enemy]), "cover", count=20)
        for spot in places.spots:
            if places.confirmed and not spot.crouch:
                assert not world.can_see(enemy, spot.position)
                assert not world.can_see(enemy, spot.waypoint)
                checked += 1
    assert checked > 300


def test_baked_sight_between_waypoints_also_rules_out_standing_cover():
    world = two_niches()
    all_seeing = replace(world.sight, bits=np.full_like(world.sight.bits, 255))
    state = BotState("M", enemies=["X"])
    places = Planner(replace(world, sight=all_seeing)).find_places(state, "cover")
    assert [spot.crouch for spot in places.spots] == [True, True]
