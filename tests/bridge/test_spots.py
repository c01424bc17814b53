"""Bots go to the spot itself, and are told when they cannot."""

from itertools import islice

import pytest

from benchmarks.routes.exact_spots import fetch_flag, random_spots
from defilade import BotState, Planner
from defilade.arena.game import Game
from defilade.arena.in_process import Match
from defilade.arena.rules.modes import Mode
from defilade.bridge.bots.reference_bot import ReferenceBot
from defilade.bridge.pilot import JoinOptions, Pilot
from defilade.bridge.routing.bare_map import BareMap
from defilade.bridge.routing.route_source import LocalRoutes
from defilade.planner.route import no_route
from defilade.planner.state import Intent
from tests.bridge.test_following import set_out
from tests.support import CELL, built_in, drawn_map, letters, needs_game, real_level, two_ways


def test_bot_reaches_random_spots_and_takes_the_flag_there():
    world = built_in()
    planner = Planner(world, "shortest")
    for start, spot in islice(random_spots(world, 3), 20):
        assert fetch_flag(world, planner, start, spot) == (True, True), (start, spot)


def test_reference_bot_returns_a_flag_that_lies_off_the_graph():
    world = drawn_map("A...B...C\n.........\n.........", "A-B-C")
    game = Game(world, Mode.CTF)
    match = Match(game, [Pilot(ReferenceBot(), JoinOptions("r", 0), LocalRoutes(Planner(world)))])
    flag = game.flags[0]
    flag.position, flag.returns_at = (4 * CELL, 1.5 * CELL, 44.0), 1e9
    match.play(12)
    assert flag.state == "Home"


@pytest.mark.parametrize(
    "goal",
    [(1e5, 0.0, 44.0), (CELL, 3 * CELL, 44.0), (4 * CELL, CELL, 116.0)],
    ids=["off the map", "in a sealed room", "on a crate"],
)
def test_bot_stops_travelling_to_a_spot_that_it_cannot_reach(goal):
    match, navigator = set_out(drawn_map("A...B\n...._\n###..\n#.#..\n###..", "A-B"), "A", goal)
    match.play(5)
    bot = match._players[0][1].bot
    assert (bot.is_travelling, navigator.has_arrived) == (False, False)


def test_bot_stops_when_the_planner_finds_its_route_has_become_impossible():
    match, navigator = set_out(drawn_map("A.....B.....C", "A-B-C"), "A", "C")
    match.play(1)
    navigator._asker._routes.take = lambda: no_route(Intent.ARRIVE)
    match.play(6)
    assert match.game.pawns[0].life.body.position[0] < 4 * CELL


@needs_game
def test_bot_does_not_shuttle_beside_a_spot_on_serpentine():
    world = real_level("DM-1on1-Serpentine")
    match, navigator = set_out(world, "PathNode42", (-928.46, 702.59, 47.0))
    match.play(20)
    assert navigator.has_arrived


def test_plain_route_ends_at_a_spot_beside_its_last_waypoint():
    plain, spot = BareMap(drawn_map("A...B\n.....", "A-B").graph), (4 * CELL, CELL, 44.0)
    assert plain.route((0, 0, 44), [spot], ()).steps[-1].position == spot


def test_plain_route_goes_round_a_teleporter_that_it_does_not_use():
    world = drawn_map("A.T.B..U\n..C.....", "A-B A-C-B T~U")
    assert letters(BareMap(world.graph).route((0, 0, 44), ["B"], ())) == "ACB"


def test_plain_route_goes_round_a_failed_link_and_ignores_one_that_it_does_not_know():
    world = two_ways()
    failed = [("DM-Test.B", "DM-Test.C"), ("DM-Test.OnlyInTheAnalysis", "DM-Test.C")]
    assert letters(BareMap(world.graph).route(world.position_of("A"), ["C"], failed)) == "ADEFC"


def test_plain_route_joins_two_places_that_are_off_the_map():
    bare = BareMap(drawn_map("A..B..C", "A-B-C").graph)
    assert letters(bare.route((-9999, 0, 44), [(9999, 0, 44)], ())) == "ABC"


def test_bot_in_mid_shortcut_blames_the_shortcut():
    plain, midway = BareMap(drawn_map("A...C\n..B..", "A-B-C").graph), (2 * CELL, 0, 44)
    assert plain.nearest_way_to("C", midway, ["A"]).endswith(".A")


@needs_game
def test_bot_stays_on_its_ledge_for_a_pickup_that_is_sunk_in_it():
    planner = Planner(real_level("DM-Antalus"))
    route = planner.plan(BotState("InventorySpot101"), [(2239.46, 497.98, -100)])
    assert route.shortfall < 70
