"""Which pickups repay a detour, by need and within the stretch."""

import math
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from defilade import BotState, Planner, Profile, Settings
from tests.planner.stops.corridor import GREEDY, SHIELD, corridor, way
from tests.support import CELL, built_in, drawn_map, letters


def test_wounded_bot_detours_through_health():
    route = Planner(corridor(s="Mod.Trinket"), GREEDY).plan(BotState("A", 25), ["D"], explain=True)
    assert letters(route) == "ABHBCD"
    assert [(s.pickup, s.worth, s.detour) for s in route.stops] == [("DM-Test.PickupH", 4, 2)]
    assert [step.hints.pickup for step in route.steps].index("DM-Test.PickupH") == 2
    assert "worth 4.0 s" in route.explanation.stops[0]


def test_stops_are_chained_only_while_the_need_lasts():
    profile = Profile(pickups={"health": 4})
    assert [way(corridor(), profile, health=h) for h in (40, 70, 95)] == [
        "ABHBCSCD",
        "ABHBCD",
        "ABCD",
    ]
    assert way(corridor(), profile.with_settings(max_stops=1), health=40) == "ABHBCD"


@pytest.mark.parametrize(
    ("item", "wants", "has_enough"),
    [
        (SHIELD, {}, {"armor": 50}),
        ("XWeapons.MinigunPickup", {"weapon": "AssaultRifle"}, {"weapon": "FlakCannon"}),
        (
            "XWeapons.MinigunPickup",
            {"weapon": "BioRifle"},
            {"weapon": "BioRifle", "weapons": ["Minigun"]},
        ),
        (
            "XWeapons.FlakAmmoPickup",
            {"weapon": "FlakCannon", "ammo": 2},
            {"weapon": "Minigun", "ammo": 2},
        ),
    ],
)
def test_each_kind_is_valued_by_need(item, wants, has_enough):
    assert [way(corridor(item), **state) for state in (wants, has_enough)] == ["ABHBCD", "ABCD"]


def test_detour_is_judged_by_its_tactical_cost():
    assert way(corridor(SHIELD), GREEDY.with_weights(proximity=3), enemies=["H"]) == "ABCD"


@pytest.mark.parametrize(
    ("stretch", "flag_game_stretch", "state", "expected"),
    [
        (3, 1.2, {}, "ABHBCD"),
        (3, 1.2, {"flag_game": True}, "ABCD"),
        (0, 1.2, {"has_flag": True}, "ABCD"),
        (1.2, 3, {"flag_game": True}, "ABCD"),
        (3, 0, {"flag_game": True}, "ABHBCD"),
    ],
)
def test_flag_games_keep_to_the_lower_stretch(stretch, flag_game_stretch, state, expected):
    profile = GREEDY.with_settings(max_stretch=stretch, flag_game_stretch=flag_game_stretch)
    assert way(corridor(s="Mod.Trinket"), profile, health=25, **state) == expected


def test_stops_keep_within_the_stretch():
    assert way(corridor(), GREEDY.with_settings(max_stretch=1.4), health=25) == "ABHBCD"


@pytest.mark.parametrize("links", ["B>H", "H>B"])
def test_no_detour_to_an_item_with_no_way_there_or_on(links):
    assert way(corridor(links=links), health=25) == "ABCD"


@given(st.integers(0, 151), st.integers(0, 151), st.floats(1, 3))
def test_route_with_stops_is_joined_up_and_adds_up(start, goal, stretch):
    world = built_in()
    ids, graph = world.waypoint_ids, world.graph
    profile = Profile(
        {"exposure": 1},
        dict.fromkeys(GREEDY.pickups, 20),
        Settings(max_stretch=stretch, max_stops=8),
    )
    route = Planner(world, profile).plan(BotState(ids[start], 10, weapon="BioRifle"), [ids[goal]])
    path = [graph.index_of(waypoint) for waypoint in route.waypoints]
    seconds = math.fsum(graph.links_from[a][b].seconds for a, b in pairwise(path))
    assert (path[0], path[-1], route.seconds) == (start, goal, pytest.approx(seconds))
    assert route.seconds <= stretch * world.travel_seconds(ids[start], ids[goal]) + 0.01
    hinted = [w for w, step in zip(route.waypoints, route.steps, strict=True) if step.hints.pickup]
    assert hinted == [stop.waypoint for stop in route.stops]


def test_a_bot_does_not_circle_a_pickup_that_it_could_not_take():
    planner = Planner(corridor(s="Mod.Trinket"), GREEDY)
    ways = [
        letters(planner.plan(BotState(at, 25, time=time, pickups_present=["H"]), ["D"], bot="bot"))
        for at, time in (("B", 0), ("H", 1), ("B", 2), ("B", 30))
    ]
    assert ways == ["BHBCD", "HBCD", "BCD", "BHBCD"]


@pytest.mark.parametrize("carried", [["Minigun", "ShieldGun"], ["ShieldGun", "Minigun"]])
def test_no_detour_for_any_weapon_that_the_bot_carries(carried):
    assert way(corridor("XWeapons.MinigunPickup"), weapon="BioRifle", weapons=carried) == "ABCD"


def test_bot_does_not_stop_for_a_second_shield_that_it_could_not_use():
    route = Planner(corridor(SHIELD, SHIELD), GREEDY).plan(BotState("A"), ["D"])
    assert [stop.worth for stop in route.stops] == [4]


@pytest.mark.parametrize(
    ("armor_so_far", "gain"),
    [
        ([0, 50], 0),
        ([0, 50, 20], 30),
        ([0, 100], 50),  # xPawn counts shield packs apart from super shields.
        ([0, 100, 30], 50),
        ([0, 20, 120], 30),
        ([0, 50, 150, 80], 0),
        ([0, 150, 100], 0),
        ([100], 0),
    ],
)
def test_shield_pack_tops_up_only_what_came_from_shield_packs(armor_so_far, gain):
    planner = Planner(corridor(SHIELD), Profile(pickups={"armor": 50}))
    for second, armor in enumerate(armor_so_far):
        route = planner.plan(BotState("A", armor=armor, time=40 + second), ["D"], bot="me")
    assert sum(stop.worth for stop in route.stops) == pytest.approx(gain)


def test_pickup_hint_is_on_the_stops_own_step_for_a_bot_in_mid_link():
    route = Planner(corridor(SHIELD), GREEDY).plan(BotState((2 * CELL, 0, 44)), ["D"])
    assert letters(route) == "BHBCD"
    assert [step.hints.pickup for step in route.steps] == [None, "DM-Test.PickupH", *[None] * 3]


@pytest.mark.parametrize("x", [410, 440, 450])
def test_bot_at_the_foot_of_a_short_side_trip_has_not_made_it_yet(x):
    planner = Planner(drawn_map("A.B.C\n..P..", "A-B-C B-P", {"P": "XPickups.SuperShieldPack"}))
    for step, at in enumerate((0, 110, 220, 330, x)):
        route = planner.plan(BotState((at, 0, 44), time=50 + step / 4), ["C"], bot="me")
    assert (letters(route)[-3:], len(route.stops), route.changed) == ("PBC", 1, False)


@pytest.mark.parametrize(
    ("on_the_side", "at_the_goal", "expected"),
    [
        ("SniperRifle", "XWeapons.MinigunPickup", "ABCS"),
        ("SniperRifle", "XWeapons.MinigunAmmoPickup", "ABHBCS"),
        ("Minigun", "XWeapons.BioRiflePickup", "ABHBCS"),
    ],
)
def test_no_detour_for_a_weaker_weapon_than_the_goals(on_the_side, at_the_goal, expected):
    planner = Planner(corridor(f"XWeapons.{on_the_side}Pickup", at_the_goal), GREEDY)
    assert letters(planner.plan(BotState("A", weapon="AssaultRifle"), ["S"])) == expected


def test_no_pickup_is_worth_a_failed_link():
    profile, world = Profile(pickups={"armor": 1000}), corridor(SHIELD)
    assert way(world, profile) == "ABHBCD"
    assert [way(world, profile, failed_links=[link]) for link in (("B", "H"), ("H", "B"))] == [
        "ABCD"
    ] * 2


def test_the_goals_weapon_has_its_whole_worth_in_an_explanation():
    planner = Planner(corridor("XWeapons.FlakCannonPickup"), GREEDY)
    route = planner.plan(BotState("A", weapon="AssaultRifle"), ["H"], explain=True)
    assert route.explanation.pickups[0].route == pytest.approx(4 * (0.03 + (0.95 - 0.25) / 0.5))


def test_aggressive_carrier_does_not_go_far_for_armour():
    world = drawn_map(
        "A.B.C.D.E\n" + ".........\n" * 3 + "..P......", "A-B-C-D-E B-P", {"P": SHIELD}
    )
    planner = Planner(world, "aggressive")
    routes = [planner.plan(BotState("A", has_flag=has), ["E"]) for has in (False, True)]
    assert [len(route.stops) for route in routes] == [1, 0]


@pytest.mark.parametrize(("came_from", "heading"), ["AB", "BA"])
def test_stop_is_found_whichever_way_a_bot_in_mid_link_was_heading(came_from, heading):
    drawing = "A...................B.C\n....................H.."
    planner = Planner(drawn_map(drawing, "A-B-C B-H", {"H": "XPickups.HealthPack"}))
    planner.plan(BotState(came_from, time=50), [heading], bot="me")
    state = BotState((12 * CELL, 0, 44), health=25, time=56)
    assert letters(planner.plan(state, ["C"], bot="me")) == "BHBC"
