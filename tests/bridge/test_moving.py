import logging
import math
from dataclasses import replace

import pytest

from benchmarks.routes.follower_trips import Passenger, make_trip, trips
from benchmarks.speed.match_speed import new_match
from defilade import Planner
from defilade.arena.game import Game
from defilade.arena.in_process import Match
from defilade.arena.ports.control_port import ControlPort
from defilade.arena.rules.modes import Mode
from defilade.bridge.bots.roaming_bot import RoamingBot
from defilade.bridge.gamebots.codec import decode_command, decode_message
from defilade.bridge.gamebots.commands import SetRoute
from defilade.bridge.pilot import JoinOptions, Pilot
from defilade.bridge.routing.route_source import LocalRoutes, RouteSource
from defilade.planner.maps.graph import WaypointKind
from tests.support import built_in, drawn_map, needs_shared, on_links, stock_map, two_ways


def send(world, start, goal, routes=None, **entry):
    bot = Passenger()
    pilot = Pilot(bot, JoinOptions("p", **entry), routes or LocalRoutes(Planner(world, "shortest")))
    match = Match(Game(world), [pilot])
    life, bot.goal = match.game.spawn(match.game.pawns[0], world.position_of(start)), goal
    return match, pilot, life


def test_every_special_link_of_the_built_in_map_is_followed():
    world, planner = built_in(), Planner(built_in(), "shortest")
    ids, graph = world.waypoint_ids, world.graph
    for link in (link for link in graph.links if link.kind in ("jump", "pad", "teleport", "lift")):
        before = next(k.start for k in graph.links if k.end == link.start and k.start != link.end)
        after = next(k.end for k in graph.links if k.start == link.end and k.end != link.start)
        assert make_trip(world, planner, ids[before], ids[after]).is_completed, link


@pytest.mark.parametrize("has_physics", [True, False])
def test_bot_that_has_come_out_of_a_teleporter_can_go_straight_back(has_physics):
    world = built_in() if has_physics else on_links(built_in())
    ids, links = world.waypoint_ids, world.graph.links
    there = next(link for link in links if link.kind == "teleport")
    before = next(k.start for k in links if k.end == there.start and k.kind == "walk")
    match, pilot, life = send(world, ids[before], ids[there.end])
    while math.dist(life.body.position, world.positions[there.end]) > 100:
        match.play(0.05)
    pilot.bot.goal = ids[before]
    match.play(world.travel_seconds(ids[there.end], ids[before]) + 1.5)
    assert math.dist(life.body.position, world.positions[before]) < 50
    assert pilot.navigator.failures == 0


@pytest.mark.parametrize("name", ["DM-Cloisters", "CTF-Bastions"])
def test_random_trips_are_completed_with_physics(name):
    assert sum(trip.is_completed for trip in trips(built_in(name), 60, 5)) >= 59


def test_bot_waits_clear_of_a_raised_lift_then_boards_and_rides():
    world = built_in()
    low, high = (world.waypoint_ids[i] for i in world.graph.of_kind(WaypointKind.LIFT_EXIT))
    match, pilot, life = send(world, low, high)
    (lift,) = match.game.space.machinery.lifts
    lift.share, lift.waiting = 1.0, -2.0
    match.play(3)
    assert life.body.position == pytest.approx(world.position_of(low), abs=20)
    match.play(5)
    assert (pilot.navigator.has_arrived, pilot.navigator.failures) == (True, 0)


def test_link_that_fails_is_reported_and_avoided():
    match, pilot, _ = send(drawn_map("A.#.C\n.....\nB...D", "A-C A-B-D-C"), "A", "C")
    match.play(12)
    assert (pilot.navigator.has_arrived, pilot.navigator.failures) == (True, 1)


def test_stuck_on_the_first_step_blames_the_link_that_the_bot_is_on():
    match, pilot, _ = send(drawn_map("A..#C\n.....\nB...D", "A-C A-B-D-C"), (400, 0, 44), "C")
    match.play(12)
    assert (pilot.navigator.has_arrived, pilot.navigator.failures) == (True, 1)


def test_pause_is_no_fault_of_the_link():
    match, pilot, _ = send(two_ways(), "A", "F")
    match.play(1)
    for line, seconds in (("PAUSE {PauseBots True}", 6), ("PAUSE", 5)):
        ControlPort(match.game).receive(decode_command(line))
        match.play(seconds)
    assert (pilot.navigator.has_arrived, pilot.navigator.failures) == (True, 0)


def test_mods_weapon_is_drawn_when_no_known_weapon_is_carried():
    match, pilot, _ = send(two_ways(), "A", "C")
    match.play(0.1)
    lines = [
        "SPW",
        "AIN {Id w} {Type Mod.Zapper}",
        "IPK {InventoryId w} {Amount 1} {Type Mod.ZapperPickup}",
    ]
    pilot.receive(map(decode_message, lines))
    pilot.bot.choose_weapon()
    assert pilot.session.outbox[-1].id == "w"


def test_bot_keeps_moving_and_warns_once_when_the_planner_is_gone(caplog):
    class Silent(RouteSource):
        def ask(self, *_):
            pass

        def take(self):
            return None

    match, pilot, _ = send(two_ways(), "X", "E", Silent())
    with caplog.at_level(logging.WARNING):
        match.play(8)
    assert pilot.navigator.has_arrived
    assert ["plain routes" in message for message in caplog.messages] == [True]


def test_bot_that_falls_far_from_every_path_gives_no_warning(caplog):
    match, pilot, life = send(built_in(), "PathNode23", "PathNode57")
    x, y, z = life.body.position
    life.body.position, life.body.velocity = (x + 9000, y, z + 3000), (0, 0, -500)
    life.body.is_on_ground = False
    with caplog.at_level(logging.WARNING):
        match.play(1.5)
    assert pilot.senses.velocity[2] < -1000
    assert not caplog.messages


def test_route_is_drawn_on_request():
    match, pilot, _ = send(two_ways(), "A", "C", draws_route=True)
    (port, _), sent = match._players[0], []
    obey, port.receive = port.receive, lambda command: (sent.append(command), obey(command))
    match.play(0.1)
    assert next(c for c in sent if isinstance(c, SetRoute)).p2 == two_ways().position_of("C")
    assert pilot.bot.goals == ["DM-Test.C"]


def test_objects_that_share_an_id_and_unknown_messages_do_no_harm():
    match, pilot, _ = send(two_ways(), "A", "C")
    lines = [
        "BEG {Time 0}",
        "PLR {Id x} {Location 1,2,3}",
        "INV {Id x}",
        "NAV {Id x}",
        "ZCB {Id x}",
    ]
    pilot.receive(map(decode_message, [*lines, "END {Time 0}", "SOAKED"]))
    match.play(4)
    assert pilot.navigator.has_arrived


@pytest.mark.parametrize(
    "name",
    [
        "DM-Cloisters",
        *(pytest.param(n, marks=needs_shared) for n in ("DM-Antalus", "DM-Rrajigar", "DM-Deck17")),
    ],
)
def test_bots_on_links_never_stall(name):
    world = on_links(built_in()) if name == "DM-Cloisters" else stock_map(name)
    bots, planner = [RoamingBot() for _ in range(3)], Planner(world)
    pilots = [
        Pilot(bot, JoinOptions("r", n % 2, seed=n), LocalRoutes(planner))
        for n, bot in enumerate(bots)
    ]
    match = Match(Game(world), pilots)
    for _ in range(5):
        before = [bot.goals_reached for bot in bots]
        match.play(80)
        assert all(bot.goals_reached > count for bot, count in zip(bots, before, strict=True))


@pytest.mark.parametrize("form", [replace, on_links], ids=["physics", "links"])
def test_one_seed_gives_one_match(form):
    def result(seed):
        match = new_match(form(built_in()), Mode.TEAM, seed)
        match.play(60)
        return dict(match.game.tally), [
            (p.score, p.life and p.life.body.position) for p in match.game.pawns
        ]

    first = result(1)
    assert first == result(1) != result(2)
    assert min(first[0].values()) > 3
