"""The follower on a server that hears late and tells little: protocol traps 18 and 20."""

import logging
from dataclasses import replace
from functools import cache

import pytest

from benchmarks.common.real_levels import REAL_LEVELS, ROUGHINERY
from benchmarks.routes.follower_trips import CONDITIONS, Passenger, from_handshake, make_trip, trips
from defilade import BotState, Planner
from defilade.arena.game import Game
from defilade.arena.in_process import Match
from defilade.arena.ports.timing import Timing
from defilade.bridge.gamebots.commands import Jump, Trace
from defilade.bridge.movement.latency import Latency
from defilade.bridge.pilot import JoinOptions, Pilot
from defilade.bridge.routing.bare_map import BareMap
from defilade.bridge.routing.route_source import LocalRoutes
from defilade.offline_analysis.generator.level_builder import LevelBuilder, Pen
from defilade.planner.maps.graph import Link, Mover, Reach, Waypoint, WaypointKind
from tests.support import (
    bare_map,
    built_in,
    drawn_map,
    letters,
    needs_game,
    needs_shared,
    on_links,
    real_level,
    two_ways,
)

in_every_condition = pytest.mark.parametrize("conditions", CONDITIONS.values(), ids=CONDITIONS)

LEDGES = {  # Each is (from x, to x, height). A is at x = 0, and B 100 uu from the last one's end.
    "short gap": ((-400, 300, 0), (500, 900, 0)),
    "long gap": ((-400, 300, 0), (700, 1100, 0)),
    "gap downward": ((-400, 300, 0), (750, 1100, -200)),
    "two gaps": ((-400, 200, 0), (400, 700, 0), (900, 1300, 0)),
    "ledge upward": ((-400, 300, 0), (300, 700, 100)),
    "plain drop": ((-400, 300, 0), (300, 900, -300)),
}


@cache
def ledges(name):
    """S walks to A, which has a jump link to B. Nothing is under the gaps."""
    pen = Pen(LevelBuilder(), (0, 0))
    for near, far, height in LEDGES[name]:
        pen.box((near, far), (-150, 150), (-600, height))
    spots = {"S": (-300, 0, 44), "A": (0, 0, 44), "B": (far - 100, 0, height + 44)}
    links = [Link(0, 1), Link(1, 2, int(Reach.WALK | Reach.JUMP))]
    return bare_map([Waypoint(*spot) for spot in spots.items()], links, pen.builder.solids)


def completes(world, start, goal, conditions):
    planner = Planner(world if conditions.knows_geometry else from_handshake(world), "shortest")
    return make_trip(world, planner, start, goal, conditions.timing).is_completed


def set_out(world, start, goal, timing=None, planned_on=None, drops=lambda command: False):
    """A match with one bot, of whose commands the server loses those that `drops` picks."""
    bot = Passenger()
    pilot = Pilot(bot, JoinOptions("p"), LocalRoutes(Planner(planned_on or world, "shortest")))
    match = Match(Game(world), [pilot], timing or Timing())
    match.game.spawn(match.game.pawns[0], world.position_of(start))
    bot.goal, port = goal, match._players[0][0]
    receive = port.receive
    port.receive = lambda command: drops(command) or receive(command)
    return match, pilot.navigator


@in_every_condition
@pytest.mark.parametrize("name", LEDGES)
def test_bot_crosses_the_ledges(name, conditions):
    assert completes(ledges(name), "S", "B", conditions)


@pytest.mark.parametrize(
    ("name", "brinks"), [("plain drop", []), ("short gap", [300]), ("two gaps", [200, 700])]
)
def test_route_tells_of_each_brink(name, brinks):
    route = Planner(ledges(name)).plan(BotState("A"), ["B"])
    assert [hop.take_off[0] for hop in route.steps[-1].hints.hops] == pytest.approx(brinks, abs=26)


@pytest.mark.parametrize("delay", [0, 1, 3, 6])
def test_bot_measures_the_delay(delay):
    match, navigator = set_out(two_ways(), "A", "F", Timing(delay_ticks=delay))
    match.play(3)
    assert navigator._latency.command_seconds == pytest.approx(0.05 * delay)


def test_ignored_jump_is_ordered_again():
    jumps = []

    def drops(command):
        jumps.extend([command] * isinstance(command, Jump))
        return isinstance(command, Jump) and len(jumps) == 1

    match, navigator = set_out(ledges("ledge upward"), "S", "B", drops=drops)
    match.play(4)
    assert len(jumps) > 1
    assert (navigator.has_arrived, navigator.failures) == (True, 0)


def test_bot_goes_on_when_the_server_answers_no_rays():
    world = ledges("plain drop")
    match, navigator = set_out(
        world, "S", "B", None, from_handshake(world), lambda command: isinstance(command, Trace)
    )
    match.play(8)
    assert (navigator.has_arrived, navigator.failures) == (True, 0)


@pytest.mark.parametrize("name", LEDGES)
def test_hops_do_not_hold_up_a_bot_in_an_arena_without_physics(name):
    match, navigator = set_out(on_links(ledges(name)), "S", "B")
    match.play(6)
    assert (navigator.has_arrived, navigator.failures) == (True, 0)


@pytest.mark.parametrize(
    ("timing", "warnings"),
    [(Timing(3, 3), 0), (Timing(sends_updates=False), 0), (Timing(8, 8), 1)],
)
def test_game_that_is_too_fast_is_warned_of_once(timing, warnings, caplog):
    match, _ = set_out(two_ways(), "A", "F", timing)
    with caplog.at_level(logging.WARNING):
        match.play(30)
    assert sum("Lower the game speed" in message for message in caplog.messages) == warnings


class LateRoutes(LocalRoutes):
    """As a service on a socket, whose answer is never there in the instant of asking."""

    def ask(self, *request):
        super().ask(*request)
        self.is_ready = False

    def take(self):
        was_ready, self.is_ready = self.is_ready, True
        return super().take() if was_ready else None


@pytest.mark.parametrize("timing", [Timing(), Timing(sends_updates=False)])
def test_answer_that_comes_after_the_batch_is_used(timing, caplog):
    world, bot = two_ways(), Passenger()
    pilot = Pilot(bot, JoinOptions("p"), LateRoutes(Planner(world, "shortest")))
    match = Match(Game(world), [pilot], timing)
    match.game.spawn(match.game.pawns[0], world.position_of("X"))
    bot.goal = "E"
    pilot.navigator._asker._bare = None  # So only the planner's routes can move it.
    with caplog.at_level(logging.WARNING):
        match.play(8)
    assert (pilot.navigator.has_arrived, caplog.messages) == (True, [])


def test_passing_stall_is_not_taken_for_a_fast_game(caplog):
    latency = Latency(outbox := [])
    delays = iter([1.4, 2.2, 0.9, *[0.05] * 10])  # The bot's own process is busy at first.
    with caplog.at_level(logging.WARNING):
        for batch in range(80):
            for _ in range(5):
                latency.on_update()
            latency.on_batch(batch / 4)
            if outbox:
                latency.on_pong(batch / 4 + next(delays))
                outbox.clear()
    assert (caplog.messages, latency.command_seconds) == ([], pytest.approx(0.05))


@in_every_condition
def test_bot_rides_a_lift_that_rests_at_the_top(conditions):
    pen = Pen(LevelBuilder(), (0, 0))
    pen.box((-500, -100), (-200, 200), (-32, 400))
    pen.box((-100, 100), (-100, 100), (380, 400), mover=0)
    pen.box((100, 500), (-200, 200), (-32, 0))
    pen.box((100, 120), (-200, 200), (200, 800))
    waypoints = [
        Waypoint("Top", (-250, 0, 444), WaypointKind.LIFT_EXIT),
        Waypoint("Center", (0, 0, 444), WaypointKind.LIFT_CENTER, mover="Lift"),
        Waypoint("Foot", (300, 0, 44), WaypointKind.LIFT_EXIT),
    ]
    lift = Mover("Lift", (0, 0, 400), 1.0, travel=(0, 0, -400))
    links = [Link(0, 1, int(Reach.SPECIAL)), Link(1, 2, int(Reach.SPECIAL))]
    assert completes(
        bare_map(waypoints, links, pen.builder.solids, [lift]), "Top", "Foot", conditions
    )


def test_flight_from_a_pad_far_from_every_path_is_no_fault(caplog):
    pen = Pen(LevelBuilder(), (0, 0))
    pen.box((-600, 1500), (-300, 300), (-32, 0))
    pad = Waypoint("Pad", (0, 0, 44), WaypointKind.JUMP_PAD, launch_velocity=(230, 0, 1650))
    waypoints = [Waypoint("A", (-400, 0, 44)), pad, Waypoint("B", (800, 0, 44))]
    world = bare_map(waypoints, [Link(0, 1), Link(1, 2, int(Reach.SPECIAL))], pen.builder.solids)
    match, _ = set_out(world, "A", "B")
    with caplog.at_level(logging.WARNING):
        match.play(2.7)
    assert match.game.pawns[0].life.body.position[2] > 1100
    assert caplog.messages == []


def test_plain_route_from_mid_link_does_not_turn_back_to_a_nearer_waypoint():
    world = drawn_map("A....B\n.C....", "A-B A-C")
    assert letters(BareMap(world.graph).route((240, 0, 44), ["B"], ())) == "B"


@in_every_condition
def test_random_trips_on_a_built_in_map(conditions):
    assert sum(trip.is_completed for trip in trips(built_in(), 30, 7, conditions)) >= 29


@needs_shared
@in_every_condition
@pytest.mark.parametrize(
    "name", [n if n == ROUGHINERY else pytest.param(n, marks=needs_game) for n in REAL_LEVELS]
)
def test_random_trips_on_a_real_level(name, conditions):
    assert sum(trip.is_completed for trip in trips(real_level(name), 12, 7, conditions)) >= 11


def test_level_without_hops_is_sounded_through_the_server():
    """As a map that an earlier release analysed is."""
    world = ledges("two gaps")
    rays = []
    match, navigator = set_out(
        world,
        "S",
        "B",
        planned_on=replace(world, graph=from_handshake(world).graph),
        drops=lambda command: rays.append(isinstance(command, Trace)),
    )
    match.play(6)
    assert any(rays)
    assert (navigator.has_arrived, navigator.failures) == (True, 0)


@cache
def hillside():
    """Five waypoints, A to E, up a slope of one in ten."""
    waypoints = [Waypoint(name, (400 * i, 0, 44 + 40 * i)) for i, name in enumerate("ABCDE")]
    links = [Link(*ends) for i in range(4) for ends in ((i, i + 1), (i + 1, i))]
    return on_links(bare_map(waypoints, links))


def test_bot_turns_back_on_a_slope_in_an_arena_without_physics():
    """A bot finishes a fall before it turns, so a slope must not look like one."""
    match, _ = set_out(hillside(), "A", "E")
    match.play(1.3)
    match._players[0][1].bot.goal = "A"
    match.play(2)
    assert match.game.pawns[0].life.body.position == (0, 0, 44)
