import math
from functools import cache
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from defilade import BotState, Curve, Planner, Profile, Settings, load_profile
from tests.support import CELL, built_in, drawn_map, letters

HEALTH, SHIELD = "XPickups.HealthPack", "XPickups.ShieldPack"
GREEDY = Profile(
    pickups={"health": Curve("health", ((25, 4), (100, 1))), "armor": 4, "weapon": 4, "ammo": 9}
)


@cache
def corridor(h=HEALTH, s=HEALTH, links="H-B S-C"):
    """H and S are each a second off a way of six seconds."""
    drawing = """
        A...B...C...D
        .............
        ....H...S....
    """
    return drawn_map(drawing, f"A-B-C-D {links}", {"H": h, "S": s})


def way(world, profile=GREEDY, **state):
    return letters(Planner(world, profile).plan(BotState("A", **state), ["D"]))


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


def test_armour_is_not_there_in_the_first_half_minute():
    assert [way(corridor(SHIELD), time=time) for time in (5, 29)] == ["ABCD", "ABHBCD"]


def ways_after(reports, times):
    planner, found = Planner(corridor(SHIELD), GREEDY), []
    for time, report in reports:
        planner.plan(BotState("D", time=time, team=0, **report), ["D"], bot="scout")
    for time in times:
        found.append(planner.plan(BotState("A", time=time, team=0), ["D"], bot=f"at {time}"))
    return ["H" in letters(route) for route in found]


def test_no_detour_to_an_item_that_will_not_have_respawned_on_arrival():
    heard = {"pickups_taken": [(4 * CELL + 30, 2 * CELL, 44)]}
    assert ways_after([(100, heard)], [126, 128]) == [False, True]


def test_item_found_missing_is_fetched_once_it_is_likely_enough_to_be_back():
    reports = [(100, {"pickups_present": ["H"]}), (110, {"pickups_absent": ["PickupH"]})]
    assert ways_after(reports, [131, 133]) == [False, True]


def test_servers_quicker_respawn_is_learned():
    taken, back = {"pickups_taken": ["H"]}, {"pickups_present": ["H"]}
    assert ways_after([(100, taken), (110, back), (120, taken)], [126, 128]) == [False, True]


def test_lost_pickup_changes_the_route_at_once():
    planner = Planner(corridor(SHIELD), GREEDY)
    planner.plan(BotState("A", time=50), ["D"], bot="me")
    route = planner.plan(BotState("A", time=50.1, pickups_absent=["H"]), ["D"], bot="me")
    assert (letters(route), route.changed) == ("ABCD", True)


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


def test_quicker_respawn_is_unlearned_when_the_item_is_not_there():
    taken, back, gone = ({f"pickups_{news}": ["H"]} for news in ("taken", "present", "absent"))
    assert ways_after([(100, taken), (110, back), (120, taken), (131, gone)], [140, 148]) == [
        False,
        True,
    ]


def test_with_weapon_stay_a_weapon_is_always_there_but_gives_no_ammunition():
    world = corridor(h="XWeapons.MinigunPickup", s="Mod.Trinket")
    unarmed = {"weapon": "AssaultRifle", "pickups_taken": ["H"]}
    assert [way(world, **unarmed, weapon_stay=stay) for stay in (False, True)] == ["ABCD", "ABHBCD"]
    empty = {"weapon": "Minigun", "ammo": 0}
    assert [way(world, **empty, weapon_stay=stay) for stay in (False, True)] == ["ABHBCD", "ABCD"]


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


@pytest.mark.parametrize(("east", "south"), [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_report_by_position_means_a_pickup_within_150_uu_on_any_side(east, south):
    def way_after_report(gap):
        heard_at = (4 * CELL + east * gap, 2 * CELL + south * gap, 44)
        return way(corridor(SHIELD), pickups_taken=[heard_at])

    assert [way_after_report(gap) for gap in (145, 155)] == ["ABCD", "ABHBCD"]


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


def test_super_weapon_does_not_stay_once_taken():
    world, state = corridor("XWeapons.RedeemerPickup"), {"weapon": "BioRifle", "weapon_stay": True}
    assert [way(world, **state, pickups_taken=taken) for taken in ([], ["H"])] == ["ABHBCD", "ABCD"]


def test_armour_that_is_seen_early_is_believed_to_be_there():
    assert way(corridor(SHIELD), time=5, pickups_present=["H"]) == "ABHBCD"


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


def shield_worth(reports, time, item=SHIELD, **settings):
    """Returns the worth, out of 100, of the item to a bot that sets out then and needs 3 s."""
    weights = {"armor": 100, "double_damage": 100}
    planner = Planner(corridor(item), Profile(pickups=weights).with_settings(**settings))
    for told_at, news in reports:
        state = BotState("D", time=told_at, team=0, **{f"pickups_{news}": ["H"]})
        planner.plan(state, ["D"], bot="scout", profile="shortest")
    route = planner.plan(BotState("A", time=time, team=0), ["D"], bot="me")
    return sum(stop.worth for stop in route.stops)


@pytest.mark.parametrize(
    ("reports", "time", "worth"),
    [
        # It went between 100 and 110, and a shield pack takes 30 s.
        ([(100, "present"), (110, "absent")], 126, 0),
        ([(100, "present"), (110, "absent")], 130, 30),
        ([(100, "present"), (110, "absent")], 138, 100),
        ([(100, "present"), (110, "absent"), (135, "absent")], 135, 60),
        # It came back at 130, and so went between 130 and 134.
        ([(100, "taken"), (134, "absent")], 156, 0),
        ([(100, "taken"), (134, "absent")], 159, 50),
    ],
)
def test_worth_follows_the_chance_that_the_item_is_back(reports, time, worth):
    assert shield_worth(reports, time) == pytest.approx(worth, abs=0.1)


def test_double_damage_seen_missing_before_it_first_appears_is_still_expected_on_time():
    assert shield_worth([(25, "absent")], 28, "XPickups.UDamagePack") == 100


def test_far_and_stale_pickups_are_worth_less():
    taken = [(100, "taken")]
    assert shield_worth(taken, 127, stop_fade_seconds=3) == pytest.approx(50, abs=0.1)
    worths = [shield_worth(taken, time, stale_seconds=10) for time in (127, 137, 500)]
    assert worths == pytest.approx([100, 35 + 65 / math.e, 35], abs=0.1)


class TestClaims:
    @pytest.fixture
    def ask(self):
        planner = self.planner = Planner(corridor(SHIELD), GREEDY)

        def fetches(bot, start, time, goal="D", team=0, **state):
            route = planner.plan(BotState(start, time=time, team=team, **state), [goal], bot=bot)
            return "H" in letters(route)

        return fetches

    def test_the_nearer_team_mate_gets_the_pickup_whoever_asks_first(self, ask):
        assert [ask("far", "A", 50), ask("near", "B", 50), ask("far", "A", 50.1)] == [
            True,
            True,
            False,
        ]
        assert ask("near", "B", 50.1)

    def test_a_pickup_that_is_a_team_mates_goal_is_left_to_it(self, ask):
        assert [ask("near", "B", 50, goal="H"), ask("far", "A", 50)] == [True, False]

    def test_an_enemys_plan_is_not_known(self, ask):
        assert [ask("near", "B", 50, team=1), ask("far", "A", 50)] == [True, True]

    def test_a_claim_ends_with_the_need(self, ask):
        assert [ask("near", "B", 50), ask("near", "B", 50.1, armor=50)] == [True, False]
        assert ask("far", "A", 50.1)

    def test_a_bot_that_stands_still_claims_nothing(self, ask):
        assert [ask("near", "B", 50), ask("near", "B", 50.3), ask("far", "A", 50.3)] == [True] * 3

    def test_a_forgotten_bot_claims_nothing(self, ask):
        assert ask("near", "B", 50)
        self.planner.forget("near")
        assert ask("far", "A", 50)

    def test_a_silent_bots_claim_ends_when_it_was_due(self, ask):
        assert [ask("near", "B", 50), ask("far", "A", 50.5), ask("far", "A", 52)] == [
            True,
            False,
            True,
        ]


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


def test_a_pickup_passed_before_it_was_surely_back_is_unlikely_for_a_team_mate():
    planner = Planner(corridor(SHIELD), Profile(pickups={"armor": 100}))
    planner.plan(BotState("D", time=100, team=0, pickups_absent=["H"]), ["D"], bot="first")
    for at, time in (("B", 119), ("H", 120)):
        planner.plan(BotState(at, time=time, team=0), ["D"], bot="first")
    route = planner.plan(BotState("A", time=120, team=0), ["D"], bot="second")
    assert route.stops[0].worth == pytest.approx(100 * 3 / 30, abs=0.1)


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


@pytest.mark.parametrize(("came_from", "heading"), ["AB", "BA"])
def test_stop_is_found_whichever_way_a_bot_in_mid_link_was_heading(came_from, heading):
    drawing = "A...................B.C\n....................H.."
    planner = Planner(drawn_map(drawing, "A-B-C B-H", {"H": "XPickups.HealthPack"}))
    planner.plan(BotState(came_from, time=50), [heading], bot="me")
    state = BotState((12 * CELL, 0, 44), health=25, time=56)
    assert letters(planner.plan(state, ["C"], bot="me")) == "BHBC"
