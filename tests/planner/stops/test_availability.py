"""Whether a pickup will be there: respawns, reports and the claims of team-mates."""

import math

import pytest

from defilade import BotState, Planner, Profile
from tests.planner.stops.corridor import GREEDY, SHIELD, corridor, way
from tests.support import CELL, letters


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


@pytest.mark.parametrize(("east", "south"), [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_report_by_position_means_a_pickup_within_150_uu_on_any_side(east, south):
    def way_after_report(gap):
        heard_at = (4 * CELL + east * gap, 2 * CELL + south * gap, 44)
        return way(corridor(SHIELD), pickups_taken=[heard_at])

    assert [way_after_report(gap) for gap in (145, 155)] == ["ABCD", "ABHBCD"]


def test_super_weapon_does_not_stay_once_taken():
    world, state = corridor("XWeapons.RedeemerPickup"), {"weapon": "BioRifle", "weapon_stay": True}
    assert [way(world, **state, pickups_taken=taken) for taken in ([], ["H"])] == ["ABHBCD", "ABCD"]


def test_armour_that_is_seen_early_is_believed_to_be_there():
    assert way(corridor(SHIELD), time=5, pickups_present=["H"]) == "ABHBCD"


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


def test_a_pickup_passed_before_it_was_surely_back_is_unlikely_for_a_team_mate():
    planner = Planner(corridor(SHIELD), Profile(pickups={"armor": 100}))
    planner.plan(BotState("D", time=100, team=0, pickups_absent=["H"]), ["D"], bot="first")
    for at, time in (("B", 119), ("H", 120)):
        planner.plan(BotState(at, time=time, team=0), ["D"], bot="first")
    route = planner.plan(BotState("A", time=120, team=0), ["D"], bot="second")
    assert route.stops[0].worth == pytest.approx(100 * 3 / 30, abs=0.1)
