"""A pickup that lies beside the graph can be fetched: by a route, and by a bot in the arena."""

from dataclasses import replace

import msgpack
import msgspec
import pytest

import defilade
from defilade import BotState, Planner
from defilade.arena.rules.modes import Mode
from defilade.bridge.routing.route_source import LocalRoutes
from defilade.offline_analysis.analysis import analyze
from defilade.offline_analysis.sources.sources import Sources
from defilade.planner.maps.comparison import difference
from defilade.planner.maps.graph import Pickup
from defilade.planner.service.handler import Handler
from tests.bridge.test_bot import stage
from tests.offline_analysis.formats import handshake_text, matrix_bytes
from tests.support import AS_DRAWN, CELL, drawn_map, on_links

FLAK = "XWeapons.FlakCannonPickup"
UNARMED = BotState("A", weapon="AssaultRifle", ammo=0)
CORRIDOR = "A.......B\n####.####\n####.####\n#########"


def with_flak_at(position, drawing=CORRIDOR):
    level = drawn_map(drawing, "A-B")
    graph = replace(level.graph, pickups=(Pickup("Flak0", FLAK, position, None, 15),))
    return analyze(Sources(graph, level.geometry), options=AS_DRAWN)


def in_the_niche():
    return with_flak_at((4 * CELL, 2 * CELL, 30))


def test_route_turns_off_a_link_for_a_pickup_in_a_niche():
    route = Planner(in_the_niche()).plan(UNARMED, ["B"])
    corners = [step.position for step in route.steps]
    assert corners == [(0, 0, 44), (880, 0, 44), (880, 440, 44), (880, 0, 44), (1760, 0, 44)]
    assert ([stop.type for stop in route.stops], route.seconds) == ([FLAK], pytest.approx(6))


@pytest.mark.parametrize("position", [(880, 660, 444), (880, 220, 300)], ids=["roof", "air"])
def test_pickup_that_no_run_leads_to_is_warned_of(position):
    world = with_flak_at(position)
    assert not Planner(world).plan(UNARMED, ["B"]).stops
    assert any("Flak0" in warning for warning in world.warnings)


def test_added_waypoints_are_saved_and_do_not_make_it_another_level(tmp_path):
    defilade.save_map(in_the_niche(), tmp_path / "m.tacmap")
    world, level = defilade.load_map(tmp_path / "m.tacmap"), drawn_map(CORRIDOR, "A-B").graph
    assert Planner(world).plan(UNARMED, ["B"]).stops
    assert difference(world.graph, level) is difference(level, world.graph) is None


def test_client_that_takes_no_shortcuts_never_hears_of_an_added_waypoint():
    request = {"v": 1, "id": 1, "op": "plan", "position": [880, 20, 44], "goals": [[880, 400, 44]]}
    request["state"] = {"weapon": "AssaultRifle", "ammo": 0}
    reply = msgpack.unpackb(Handler([in_the_niche()]).answer(msgpack.packb(request)))
    assert (reply["status"], reply["stops"]) == ("found", [])
    assert set(reply["waypoints"]) <= {"DM-Test.A", "DM-Test.B"}


def test_matrix_of_the_level_serves_for_the_added_waypoints(tmp_path):
    world = with_flak_at((880, 120, 44), "A.......B\n.........")
    (tmp_path / "h.txt").write_text(handshake_text(world.graph.as_in_game))
    (tmp_path / "m.bin").write_bytes(matrix_bytes(drawn_map("A.......B", "A-B")))
    again = defilade.analyze(tmp_path / "h.txt", tmp_path / "m.bin")
    assert Planner(again).plan(UNARMED, ["B"]).stops


@pytest.mark.parametrize("form", [lambda world: world, on_links], ids=["physics", "links"])
@pytest.mark.parametrize("goal", ["on its way", "the pickup", "its waypoint"])
def test_bot_fetches_it_in_the_arena(form, goal):
    world = form(in_the_niche())
    match, bot = stage("A", world=world, mode=Mode.DUEL, routes=LocalRoutes(Planner(world)))
    (flak,) = bot.pickups
    goals = {"on its way": "B", "the pickup": flak}
    bot.go_to(goals.get(goal, world.waypoint_ids[flak.waypoint]))
    match.play(7)
    assert (bot.calls("on_pickup"), "FlakCannon" in bot.weapons) == ([(flak,)], True)
    assert (bot.has_arrived, bot.pickups) == (True, [])
    match.play(31)
    assert bot.weapons["FlakCannon"] == (15 if goal == "on its way" else 30)


def test_reference_bot_heads_for_it_on_a_map_that_has_no_spur():
    world = drawn_map("A.......B\n.........", "A-B")
    loose = Pickup("Flak0", FLAK, (880, 120, 44), None, 15)
    world = replace(on_links(world), graph=replace(world.graph, pickups=(loose,)))
    _, bot = stage("A", world=world, kind=defilade.ReferenceBot)
    assert bot.goals == [bot.route.steps[-1].position] == [loose.position]


def test_pickups_that_were_placed_after_the_paths_were_built_are_read(level, saved):
    level.link(level.west, level.east)
    level.link(level.east, level.west)
    level.actor("XPickups.MiniHealthPack", "Vial", Location=(0, 150, 30))
    level.actor("XPickups.HealthCharger", "Charger", Location=(100, -150, 0))
    world = defilade.analyze(saved())
    found = {p.type: world.position_of(world.waypoint_ids[p.waypoint]) for p in world.pickups}
    assert found == {
        "XPickups.MiniHealthPack": (0, 150, 44),
        "XPickups.HealthPack": (100, -150, 44),
    }


def test_excluded_link_is_not_taken_by_way_of_its_junction():
    rules = defilade.Restrictions(excluded_links=(("A", "B"),))
    assert Planner(in_the_niche()).plan(UNARMED, ["B"], restrictions=rules).status == "unreachable"


@pytest.mark.parametrize("failed", [("A", "B"), ("A", "Flak0Junction")])
def test_failed_ground_costs_more_both_by_its_walk_and_by_its_junction(failed):
    route = Planner(in_the_niche()).plan(BotState("A", failed_links=[failed]), ["B"])
    assert route.cost > 60


def test_remembered_bot_on_a_spur_may_ask_without_shortcuts():
    planner = Planner(in_the_niche())
    assert planner.plan(msgspec.structs.replace(UNARMED, time=0), ["B"], bot="y").stops
    state = BotState((CELL, 0, 44), time=0.25)
    route = planner.plan(state, ["B"], bot="y", shortcuts=False)
    assert (route.status, route.waypoints) == ("found", ["DM-Test.B"])


def test_time_for_stops_without_shortcuts_goes_by_the_levels_own_links():
    world, state = defilade.load_map("DM-Cloisters"), BotState("PathNode63")
    filtered = Planner(world).plan(state, ["PathNode89"], shortcuts=False)
    assert filtered.stops
    assert (
        filtered.waypoints == Planner(world.without_shortcuts).plan(state, ["PathNode89"]).waypoints
    )
