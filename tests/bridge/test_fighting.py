"""A bot's weapons, what it sees of a fight, and its escorting."""

import math

import pytest

from benchmarks.routes.escorts import escorted
from defilade import Bot, DefiladeError, Simulation
from defilade.arena.rules.combat.combat_log import Beam
from defilade.arena.rules.modes import Mode
from tests.bridge.test_real_server import staged
from tests.support import built_in, drawn_map


class Puppet(Bot):
    def think(self):
        """The test gives its orders."""


def armed(weapon, places="AB"):
    """A sees B, 1,760 uu to its east. The wall hides C from A."""
    world = drawn_map("A.......B\n..#####..\n......C..", "A-B-C")
    match, pilots, lives = staged(world, *((Puppet(), place) for place in places))
    match.game.pickups.grant(lives[0], f"XWeapons.{weapon}Pickup")
    match.game.combat_log.is_kept = True
    lives[1].vitals.health = 10_000
    match.play(0.5)
    assert pilots[0].bot.draw_weapon(weapon)
    match.play(1)
    return match, [pilot.bot for pilot in pilots], lives


def test_a_bot_draws_a_weapon_by_name_if_it_has_it_and_its_rounds():
    match, (bot, _), (life, _) = armed("ShockRifle")
    assert (life.weapon, bot.weapon) == ("ShockRifle", "ShockRifle")
    assert not bot.draw_weapon("FlakCannon")
    life.ammo["ShockRifle"] = 0
    match.play(0.5)
    assert not bot.draw_weapon("shockrifle")
    assert bot.draw_weapon("XWeapons.ShieldGun")
    with pytest.raises(DefiladeError, match="Did you mean 'ShockRifle'"):
        bot.draw_weapon("ShockRifel")


def test_the_lightning_gun_is_known_by_that_name_too():
    _, (bot, _), _ = armed("SniperRifle")
    assert bot.draw_weapon("LightningGun")


def test_a_players_name_stands_for_its_id_and_an_id_is_no_place():
    leader, escort = Puppet(), Puppet()
    game = Simulation(built_in(), [leader, escort], seed=1)
    game.step()
    leader.go_to("PathNode40")
    escort.follow("Red-1")
    game.step(25)
    assert math.dist(leader.position, escort.position) < 600
    with pytest.raises(DefiladeError, match="is a player's id"):
        escort.shoot(leader.id)


def test_a_bot_that_is_moved_off_its_goal_goes_back_when_it_asks_again():
    match, (bot, _), _ = armed("ShockRifle", "AC")
    bot.face("B")
    bot.go_to("A")
    match.play(1)
    bot.dodge("forward")
    match.play(1.5)
    assert math.dist(bot.position, bot.world.position_of("A")) > 200
    bot.go_to("A")
    match.play(2)
    assert math.dist(bot.position, bot.world.position_of("A")) < 80


def test_alternate_fire_is_a_projectile_that_both_bots_see():
    match, (bot, other), _ = armed("ShockRifle")
    other.face("A")
    match.play(1)
    bot.shoot(bot.enemies[0], alt=True)
    match.play(0.75)
    own, incoming = bot.projectiles[0], other.projectiles[0]
    assert (own.is_own, incoming.is_own) == (True, False)
    assert (incoming.type, incoming.splash) == ("ShockProjectile", 150)  # ShockProjectile.uc
    assert math.hypot(*incoming.velocity) == pytest.approx(1150)
    bot.shoot(bot.enemies[0])
    match.play(1)
    assert any(isinstance(entry, Beam) for entry in match.game.combat_log.entries)


def test_the_lightning_guns_alternate_fire_is_a_zoom():
    match, (bot, _), (life, other) = armed("SniperRifle")
    bot.shoot(bot.enemies[0], alt=True)
    match.play(2)
    assert (life.ammo["SniperRifle"], other.vitals.health) == (15, 10_000)


@pytest.mark.parametrize("leads", [False, True])
def test_fire_that_charges_is_released_every_second_or_so(leads):
    """AssaultGrenade has bFireOnRelease, and no MaxHoldTime."""
    match, (bot, _), (life, _) = armed("AssaultRifle")
    bot.shoot(bot.enemies[0], alt=True)
    held = []
    for tick in range(100):
        if leads and tick % 5 == 0:
            bot.shoot((1000.0 + tick, 0.0, 44.0), alt=True)
        match.tick()
        held.append(str(life.trigger))
    pulls = "".join(held).replace("0", " ").split()
    assert len(pulls) >= 3
    assert 20 <= len(pulls[1]) <= 30


def test_a_bot_fires_at_a_position_while_it_runs_until_it_is_told_to_stop():
    match, (bot, _), (life, _) = armed("ShockRifle")
    spot = (-200.0, 0.0, 44.0)
    bot.shoot(spot)
    bot.go_to("B")
    match.play(2.5)
    assert bot.velocity == pytest.approx((440, 0, 0), abs=1)
    assert bot.facing == pytest.approx((-1, 0, 0), abs=0.06)
    assert (life.aim, life.trigger) == (spot, 1)
    bot.shoot(None)
    match.play(0.5)
    assert life.trigger == 0


def test_a_bot_fires_at_a_remembered_enemy_and_at_the_enemy_itself_once_it_shows():
    match, (bot, other), (life, other_life) = armed("Minigun")
    other.go_to("C")
    match.play(3)
    assert not bot.enemies
    bot.shoot(bot.last_known[0])
    match.play(0.75)
    assert (life.aim, life.trigger) == (bot.last_known[0].position, 1)
    other.go_to("B")
    match.play(2.5)
    assert life.aim is other_life


def test_a_bot_knows_which_way_another_player_faces():
    match, (bot, other), _ = armed("ShockRifle")
    other.face((1760, 900, 44))
    match.play(1)
    assert bot.enemies[0].facing == pytest.approx((0, 1, 0), abs=0.06)


def test_a_bot_predicts_a_route_and_its_belief_has_chances_that_fade():
    match, (bot, other), _ = armed("ShockRifle")
    assert bot.predict(bot.enemies[0], "C").waypoints == ["DM-Test.B", "DM-Test.C"]
    assert bot.belief(other.id).chances == {"DM-Test.B": 1}
    other.go_to("C")
    match.play(8)
    belief = bot.belief(other.id)
    assert belief == ["DM-Test.C"]
    assert belief.chances["DM-Test.C"] == pytest.approx(0.5, abs=0.1)  # Of 15 s, about 8 are gone.


def test_an_escort_stays_near_a_carrier_and_in_its_sight():
    counts = escorted(built_in("CTF-Bastions"), seed=3, seconds=100)
    assert counts["captures"] >= 2
    assert min(counts["near"], counts["in sight"]) >= 0.8 * counts["ticks"]


def test_an_escort_stands_aside_when_its_leader_stops_and_follows_when_it_goes_on():
    world = built_in()
    places = ("PathNode1", "PlayerStart9", "PathNode7")
    match, pilots, lives = staged(world, *((Puppet(), at) for at in places), mode=Mode.TEAM)
    leader, _, escort = (pilot.bot for pilot in pilots)
    match.game.leave(lives[1].pawn)
    match.play(0.5)
    escort.follow(leader.id)
    for goal in ("PathNode40", "PathNode18"):
        leader.go_to(goal)
        match.play(25)
        assert leader.has_arrived
        assert 60 < math.dist(leader.position, escort.position) < 600
        assert escort.is_travelling
    with pytest.raises(DefiladeError, match="only a team-mate"):
        escort.follow(escort.id)
    escort.stop()
    assert not escort.is_travelling
