"""A bot's orders end with their reasons, and it reacts to what it cannot see."""

import pytest

from defilade import Planner, ReferenceBot
from defilade.arena.rules.modes import Mode
from defilade.bridge.routing.route_source import LocalRoutes
from tests.bridge.test_bot import Puppet, stage
from tests.support import CELL, drawn_map

FLAK = "XWeapons.FlakCannonPickup"


def facing_each_other():
    """A sees B and not C, which is round a corner."""
    world = drawn_map("A..B\n###.\n...C", "A-B-C")
    match, shooter, victim = stage("A", "B", world=world)
    shooter.face("B")
    match.play(1)
    return match, shooter, victim


@pytest.mark.parametrize("is_repeated", [False, True], ids=["ordered once", "ordered again"])
def test_bot_stops_firing_at_an_enemy_that_has_died(is_repeated):
    match, shooter, victim = facing_each_other()
    match.game.pawns[1].life.vitals.health = 1
    (enemy,) = shooter.enemies
    shooter.shoot(enemy)
    if is_repeated:
        shooter.think = lambda: shooter.shoot(enemy)
    match.play(2)
    assert victim.calls("on_death")
    rounds = shooter.ammo
    match.play(3)
    assert rounds == shooter.ammo < 100


def test_bot_holds_fire_while_its_target_is_out_of_sight():
    match, shooter, victim = facing_each_other()
    match.game.pawns[1].life.vitals.health = 10_000
    shooter.shoot(shooter.enemies[0])
    victim.go_to("C")
    match.play(2)
    rounds = shooter.ammo
    match.play(3)
    assert (shooter.enemies, shooter.ammo) == ([], rounds)
    victim.go_to("B")
    match.play(3)
    assert shooter.ammo < rounds


@pytest.mark.parametrize("doing", ["standing", "facing a place", "arrived", "running"])
def test_bot_that_is_hit_from_behind_looks_round(doing):
    world = drawn_map("X.A.B.................C", "X-A-B-C")
    match, victim, shooter = stage("A", "X", world=world)
    shooter.face("C")
    victim.face("C")
    match.play(1)
    if doing != "facing a place":
        victim.face(None)
    if doing == "arrived":
        victim.go_to("B")
        match.play(2)
    if doing == "running":
        victim.go_to("C")
    seen = []
    victim.think = lambda: seen.extend(victim.enemies)
    match.play(0.5)
    assert not seen
    shooter.shoot(shooter.enemies[0])
    while not victim.calls("on_damage"):
        match.play(0.05)
        assert match.game.time < 10
    shooter.shoot(None)
    match.play(1)
    assert seen
    match.play(2)
    assert bool(victim.enemies) == (doing != "facing a place")


def test_reference_bot_does_not_stand_under_an_enemy_that_it_cannot_reach():
    world = drawn_map("A.B.C\n.....\n_____\n.....\n.....\n.....\n..X..", "A-B-C", {"B": FLAK})
    kinds = iter((ReferenceBot, Puppet))
    match, bot, _ = stage("A", "X", world=world, kind=lambda: next(kinds)())
    match.game.pawns[1].life.vitals.health = 10_000
    match.play(2)
    bot.face("X")
    positions = set()
    for _ in range(16):
        match.play(0.5)
        positions.add(round(bot.position[0] / 50))
    assert bot.enemies
    assert len(positions) > 5


def test_reference_bot_gives_up_a_flag_that_it_cannot_reach():
    world = drawn_map("A.B.C.D\n..._...", "A-B-C-D")
    match, bot = stage("A", world=world, mode=Mode.CTF, kind=ReferenceBot)
    flag = match.game.flags[0]
    flag.position, flag.returns_at = (3 * CELL, CELL, 72 + 44), 1e9
    notes, positions = set(), set()
    for _ in range(18):
        match.play(0.5)
        notes.add(match.pilots[0].navigator.note)
        if "return the flag" in notes:
            positions.add(round(bot.position[0] / 50))
    assert notes >= {"return the flag", "sidestep"}
    assert len(positions) > 8


def test_reference_bot_says_what_it_means():
    world = drawn_map("A.B.C.D.E.F", "A-B-C-D-E-F", {"C": FLAK})
    routes, meant = LocalRoutes(Planner(world)), {}
    match, bot = stage("B", world=world, mode=Mode.CTF, kind=ReferenceBot, routes=routes)
    for _ in range(60):
        if bot.route:
            meant[match.pilots[0].navigator.note] = bot.route.intent
        match.play(0.25)
    expected = {"collect": "roam", "attack": "fight", "bring the flag home": "escape"}
    assert meant.items() >= expected.items()
