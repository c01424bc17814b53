"""What a real server does to a bot: its translocator, other bodies, low passages and restarts."""

import math

import pytest

from benchmarks.routes.crowded_trips import crowded_trips
from benchmarks.routes.follower_trips import Passenger
from defilade import Bot, BotState, Enemy, Planner, ReferenceBot, Restrictions
from defilade.arena.game import Game
from defilade.arena.in_process import Match
from defilade.arena.rules.modes import Mode
from defilade.bridge.gamebots.messages import InventoryAdded
from defilade.bridge.pilot import JoinOptions, Pilot
from defilade.bridge.routing.route_source import LocalRoutes
from defilade.offline_analysis.generator.level_builder import LevelBuilder, Pen
from defilade.planner.maps.graph import Link, Waypoint
from tests.support import bare_map, built_in, drawn_map, letters, on_links


class Gunner(Bot):
    def think(self):
        enemy = next(iter(self.enemies), None)
        self.choose_weapon(*([math.dist(enemy.position, self.position)] if enemy else []))
        self.shoot(enemy)


def staged(world, *placed, mode=Mode.DUEL, profile="shortest"):
    """Each of `placed` is a bot and where it starts. They join the two teams in turn."""
    planner = Planner(world, profile)
    pilots = [
        Pilot(bot, JoinOptions(f"b{n}", n % 2, start=world.position_of(at)), LocalRoutes(planner))
        for n, (bot, at) in enumerate(placed)
    ]
    match = Match(Game(world, mode), pilots)
    return match, pilots, [pawn.life for pawn in match.game.pawns]


def passenger(goal):
    bot = Passenger()
    bot.goal = goal
    return bot


def level(*boxes, half_height=100, ends=800):
    """A and B at either end of boxes, each of which is given as its x, y and z ranges."""
    pen = Pen(LevelBuilder(), (0, 0))
    for box in boxes:
        pen.box(*box)
    waypoints = [Waypoint("A", (-ends, 0, 44)), Waypoint("B", (ends, 0, 44))]
    links = [Link(a, b, radius=34, half_height=half_height) for a, b in ((0, 1), (1, 0))]
    return bare_map(waypoints, links, pen.builder.solids)


FLOOR = ((-900, 900), (-300, 300), (-32, 0))


def corridor(width):
    walls = [((-900, 900), y, (0, 300)) for y in ((-300, -width / 2), (width / 2, 300))]
    return level(FLOOR, *walls)


def duct():
    """70 uu high. A pawn is 88 high, and 58 when it crouches (xPawn)."""
    return level(FLOOR, ((-100, 100), (-300, 300), (70, 300)), half_height=29, ends=300)


def test_bot_carries_the_translocator_in_a_flag_game_and_never_draws_it():
    world = built_in("CTF-Bastions")
    match, (pilot,), (life,) = staged(world, (Gunner(), world.starts[0]), mode=Mode.CTF)
    match.play(2)
    assert "Translauncher" in pilot.bot.weapons
    assert life.weapon == "AssaultRifle"


@pytest.mark.parametrize("weapon", ["XWeapons.Translauncher", "Mod.Zapper"])
def test_bot_does_not_think_itself_armed_with_a_harmless_or_unknown_weapon(weapon):
    world = drawn_map("A..B", "A-B", {"B": "XWeapons.FlakCannonPickup"})
    match, (pilot,), _ = staged(world, (ReferenceBot(), "A"))
    match.play(0.3)
    unarmed = pilot.bot.pickup_value(world.pickups[0])
    pilot.receive([InventoryAdded("DM-Test.Gift", weapon, "Mod.ZapperPickup")])
    pilot.senses.weapons[weapon.partition(".")[2]].ammo = 6
    assert pilot.bot.pickup_value(world.pickups[0]) == unarmed


def test_unknown_weapon_is_not_preferred_even_to_the_shield_gun():
    match, (pilot,), (life,) = staged(drawn_map("A..B", "A-B"), (Gunner(), "A"))
    life.weapons["ShockRifle"], life.ammo["ShockRifle"] = "DM-Test.Zapper", 20
    pilot.receive([InventoryAdded("DM-Test.Zapper", "Mod.Zapper", "Mod.ZapperPickup")])
    pilot.senses.weapons["Zapper"].ammo, life.ammo["AssaultRifle"] = 20, 0
    match.play(2)
    assert life.weapon == "ShieldGun"


@pytest.mark.parametrize(("drawing", "fires"), [("A.B", False), (f"A{'.' * 12}B", True)])
def test_redeemer_is_fired_only_from_beyond_its_splash(drawing, fires):
    match, _, (life, _) = staged(drawn_map(drawing, "A-B"), (Gunner(), "A"), (Passenger(), "B"))
    match.game.pickups.grant(life, "XWeapons.RedeemerPickup")
    match.play(6)
    assert life.vitals.health == 100
    assert life.ammo["Redeemer"] == (not fires)


def test_bot_with_the_redeemer_in_hand_holds_its_fire_at_a_near_enemy():
    class Careless(Bot):
        def think(self):
            self.shoot(next(iter(self.enemies), None))

    match, _, (life, _) = staged(drawn_map("A.B", "A-B"), (Careless(), "A"), (Passenger(), "B"))
    match.game.pickups.grant(life, "XWeapons.RedeemerPickup")
    life.weapon = "Redeemer"
    match.play(2)
    assert life.ammo["Redeemer"] == 1


def test_enemy_with_the_translocator_in_hand_is_as_dangerous_as_before():
    world = drawn_map("A..B\n....\nX...", "A-B A-X")

    def cost(weapon):
        state = BotState("A", health=20, enemies=[Enemy("X", "x", weapon, visible=True)])
        return Planner(world).plan(state, ["B"]).cost

    assert (
        cost("XWeapons.Translauncher")
        == cost("XWeapons.TransPickup")
        == cost(None)
        > cost("XWeapons.ShieldGun")
    )


def test_bot_fires_its_new_weapon_as_soon_as_it_has_it():
    match, _, (life, _) = staged(drawn_map("A...B", "A-B"), (Gunner(), "A"), (Passenger(), "B"))
    match.game.pickups.grant(life, "XWeapons.ShockRiflePickup")
    match.play(0.65)  # A batch, a tick for the command, 0.33 s down, and another command.
    assert (life.ammo["AssaultRifle"], life.ammo["ShockRifle"]) == (100, 19)


@pytest.mark.parametrize("width", [120, 600])
def test_bots_that_meet_head_on_step_aside_and_blame_no_link(width):
    match, pilots, lives = staged(corridor(width), (passenger("B"), "A"), (passenger("A"), "B"))
    gaps, heights = [], []
    for _ in range(100):  # 3.6 s of running, and a second and a half to spare.
        match.tick()
        gaps.append(math.dist(*(life.body.position for life in lives)))
        heights += [life.body.position[2] for life in lives]
    assert min(gaps) > 49.9
    assert max(heights) < 45
    assert [(p.navigator.has_arrived, p.navigator.failures) for p in pilots] == [(True, 0)] * 2


def test_bot_steps_round_a_body_on_the_side_that_has_a_floor():
    ledge = level(((-900, 900), (-90, 15), (-32, 0)))
    match, (pilot, _), _ = staged(ledge, (passenger("B"), "A"), (Passenger(), (0, 0, 44)))
    match.play(6)
    assert (pilot.navigator.has_arrived, pilot.navigator.failures) == (True, 0)


def test_bot_jumps_over_a_body_that_fills_the_corridor():
    match, (pilot, _), _ = staged(corridor(70), (passenger("B"), "A"), (Passenger(), (0, 0, 44)))
    match.play(10)
    assert (pilot.navigator.has_arrived, pilot.navigator.failures) == (True, 0)


@pytest.mark.parametrize("occupied", ["B", "C"])
def test_waypoint_that_somebody_stands_on_counts_as_reached_from_beside_it(occupied):
    world = drawn_map("A.B\n...\n..C", "A-B-C")
    match, (pilot, _), _ = staged(world, (passenger("C"), "A"), (Passenger(), occupied))
    match.play(3.2)
    assert (pilot.navigator.has_arrived, pilot.navigator.failures) == (True, 0)


def test_bot_takes_another_way_once_a_body_has_barred_a_tunnel_for_long():
    pen = Pen(LevelBuilder(), (0, 0))
    pen.box((-900, 900), (-300, 900), (-32, 0))
    for y, z in (((-300, -35), (0, 300)), ((35, 300), (0, 300)), ((-35, 35), (100, 300))):
        pen.box((-200, 200), y, z)
    spots = {"A": (-800, 0), "B": (800, 0), "C": (-800, 800), "D": (800, 800)}
    waypoints = [Waypoint(name, (*spot, 44)) for name, spot in spots.items()]
    links = [Link(*ends) for a, b in ((0, 1), (0, 2), (2, 3), (3, 1)) for ends in ((a, b), (b, a))]
    world = bare_map(waypoints, links, pen.builder.solids)
    match, (pilot, _), _ = staged(world, (passenger("B"), "A"), (Passenger(), (0, 0, 44)))
    match.play(20)
    assert (pilot.navigator.has_arrived, pilot.navigator.failures) == (True, 0)


def test_low_link_is_planned_at_a_crouch():
    route = Planner(duct()).plan(BotState("A"), ["B"])
    assert route.seconds == pytest.approx(600 / 176)
    assert [step.hints.crouch_walk for step in route.steps] == [False, True]


def test_bot_that_cannot_crouch_is_kept_out_of_a_low_link():
    rules = Restrictions(cannot=("crouch",))
    assert not Planner(duct()).plan(BotState("A"), ["B"], restrictions=rules).found


@pytest.mark.parametrize("form", [lambda world: world, on_links], ids=["physics", "links"])
def test_bot_crouches_through_a_duct_and_stands_up_after_it(form):
    match, (pilot,), (life,) = staged(form(duct()), (passenger("B"), "A"))
    match.play(2)
    assert life.is_crouched
    assert not pilot.navigator.has_arrived
    match.play(2.3)
    assert (pilot.navigator.has_arrived, pilot.navigator.failures) == (True, 0)
    assert not life.is_crouched


def super_health_map():
    return drawn_map("A.B.C\n.....\n..H..", "A-B-C B-H", {"H": "XPickups.SuperHealthPack"})


def test_planner_waits_for_a_super_pickup_after_a_restart():
    planner = Planner(super_health_map())

    def route(time, match_start, **reports):
        state = BotState("A", health=30, time=time, match_start=match_start, **reports)
        return letters(planner.plan(state, ["C"], bot="b"))

    assert route(100, 0, pickups_present=["H"]) == "ABHBC"
    assert route(110, 105) == "ABC"
    assert route(136, 105) == "ABHBC"  # It appears 30.5 s after a start (xPickUpBase).


def test_bot_expects_no_super_pickup_until_it_appears_after_each_start():
    match, (pilot,), _ = staged(super_health_map(), (Passenger(), "C"))
    (pawn,), listed = match.game.pawns, []
    for restarts in (False, True):
        if restarts:
            match.game.restart()
        match.game.spawn(pawn, match.game.world.position_of("C"))
        for seconds in (1, 29, 1):
            match.play(seconds)
            listed.append(len(pilot.bot.pickups))
    assert listed == [0, 0, 1] * 2
    assert pilot.senses.state().match_start == pytest.approx(31, abs=0.1)


@pytest.mark.parametrize("head_start", [0.0, 0.3, 0.5, 0.7, 1.0])
def test_bot_whose_lift_is_taken_by_another_waits_clear_for_the_next_ride(head_start):
    world = built_in()
    ids, graph = world.waypoint_ids, world.graph
    ride = max(
        (link for link in graph.links if link.kind == "lift"),
        key=lambda link: world.positions[link.end][2] - world.positions[link.start][2],
    )
    foot = min(graph.links_from[ride.start], key=lambda end: world.positions[end][2])
    behind = next(end for end in graph.links_from[foot] if end != ride.start)
    goal = next(end for end in graph.links_from[ride.end] if end != ride.start)
    early, late = passenger(ids[goal]), Passenger()
    match, pilots, _ = staged(world, (early, ids[foot]), (late, ids[behind]))
    match.play(head_start)
    late.goal = ids[goal]
    match.play(12)
    assert [(p.navigator.has_arrived, p.navigator.failures) for p in pilots] == [(True, 0)] * 2


@pytest.mark.parametrize("name", ["DM-Cloisters", "CTF-Bastions"])
def test_six_bots_finish_their_trips_among_each_other(name):
    counts = crowded_trips(built_in(name), 100, 1)
    assert counts["bumps"] > 0
    assert counts["failed"] <= 2
