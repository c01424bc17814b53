"""What the server does with a GameBots bot's pawn. Each value is from the script that is named."""

import math

import pytest

from defilade.arena.rules.modes import Mode
from tests.arena.test_rules import duel
from tests.arena.wire import Table
from tests.bridge.test_real_server import FLOOR, duct, level
from tests.support import drawn_map


def test_shoot_is_dropped_while_the_weapon_reloads():  # Weapon.ReadyToFire
    table, shooter, _ = duel("ShockRifle")
    table.wait(0.1)
    shooter.say("STOPSHOOT")
    shooter.say("SHOOT")
    table.wait(2)
    assert shooter.life.ammo["ShockRifle"] == 19
    assert not shooter.all("SLF")[-1].shooting


def test_other_mode_of_fire_waits_for_the_reload_and_is_not_dropped():  # Weapon.StartFire
    table, shooter, _ = duel("ShockRifle")
    table.wait(0.1)
    shooter.say("SHOOT {Alt True}")
    table.wait(0.5)
    assert shooter.life.ammo["ShockRifle"] == 19
    table.wait(0.2)
    assert shooter.life.ammo["ShockRifle"] == 18


@pytest.mark.parametrize(("pause", "fires"), [(0.2, False), (0.3, True)])
def test_minigun_cannot_start_until_it_has_spun_down(pause, fires):  # MinigunFire.WindUpTime
    table, shooter, _ = duel("Minigun")
    table.wait(0.5)
    shooter.say("STOPSHOOT")
    table.wait(pause)
    shooter.say("SHOOT")
    assert bool(shooter.life.trigger) is fires


@pytest.mark.parametrize(
    ("weapon", "since_the_shot", "seconds"),
    [("ShockRifle", 0.6, 0.33), ("ShockRifle", 0, 0.35 + 0.33), ("SniperRifle", 0, 0.4 + 0.33)],
)
def test_change_waits_for_part_of_the_reload_and_shows_at_the_midpoint(
    weapon, since_the_shot, seconds
):  # Weapon.PutDown, with each class's MinReloadPct.
    table, shooter, _ = duel(weapon)
    table.wait(0.05 + since_the_shot)
    shooter.lines()
    shooter.say("CHANGEWEAPON {Id DM-Test.AssaultRifle}")
    table.wait(seconds - 0.1)
    assert (shooter.life.weapon, shooter.all("CWP")) == (weapon, [])
    table.wait(0.15)
    assert (shooter.life.weapon, len(shooter.all("CWP"))) == ("AssaultRifle", 1)
    shooter.say("SHOOT")
    table.wait(0.05)
    assert shooter.life.ammo["AssaultRifle"] == 99


@pytest.mark.parametrize(("falling", "rise"), [(50, 210), (400, -400 + 105 + 210)])
def test_dodge_works_in_mid_air(falling, rise):  # xPawn.PerformDodge
    table = Table(drawn_map("A..B", "A-B"))
    bot = table.join((0, 0, 500))
    bot.life.body.push((0, 0, -falling))
    bot.say("DODGE {Direction 1,0,0}")
    assert bot.life.body.velocity == pytest.approx((660, 0, rise))


def test_long_fall_neither_hurts_nor_is_heard():  # RemoteBot.NotifyLanded
    table = Table(drawn_map("A.B", "A-B"))
    listener, faller = table.join("A"), table.join("B")
    faller.life.body.position, faller.life.body.is_on_ground = (440.0, 0.0, 2000.0), False
    table.wait(3)
    assert faller.kinds().count("LAND") == 1
    assert (faller.life.vitals.health, listener.all("HRN")) == (100, [])


def test_bodies_block_and_both_are_told_twice_a_second():  # RemoteBot.NotifyBump
    table = Table(level(FLOOR))
    runner, blocker = table.join((-100, 0, 44)), table.join((0, 0, 44))
    runner.say("MOVE {FirstLocation 700,0,44}")
    table.wait(1.5)
    assert runner.life.body.position == pytest.approx((-50, 0, 44))
    assert blocker.life.body.position == (0, 0, 44)
    bumps = runner.all("BMP")
    assert [(b.id, b.location) for b in bumps] == [(blocker.life.pawn.id, (0, 0, 44))] * 3
    assert len(blocker.all("BMP")) == 3


def test_pawn_that_lands_on_another_slides_off():
    table = Table(level(FLOOR))
    below, above = table.join((0, 0, 44)), table.join((5, 0, 300))
    table.wait(2)
    assert above.position()[2] == pytest.approx(44)
    assert 50 <= math.dist(below.life.body.position, above.life.body.position) < 100


def test_pawn_passes_a_duct_only_crouched_and_cannot_stand_up_in_it():
    table = Table(duct())
    bot = table.join("A")
    bot.say("MOVE {FirstLocation 0,0,44}")
    table.wait(1)
    assert bot.position() == pytest.approx((-125, 0, 44), abs=1)
    bot.say("SETCROUCH {Crouch True}")
    bot.say("MOVE {FirstLocation 0,0,44}")
    table.wait(1)
    bot.say("SETCROUCH {Crouch False}")
    table.wait(0.3)
    me = bot.all("SLF")[-1]
    assert me.crouched
    assert me.location == pytest.approx((0, 0, 29), abs=16)
    assert me.location[2] == pytest.approx(29)  # xPawn.CrouchHeight


@pytest.mark.parametrize(("mode", "count"), [(Mode.CTF, 1), (Mode.TEAM, 0)])
def test_life_in_a_flag_game_starts_with_a_translocator_that_reports_no_rounds(mode, count):
    bot = Table(drawn_map("A..B", "A-B"), mode=mode).join("A")
    amounts = [taken.amount for taken in bot.all("IPK") if taken.type == "XWeapons.Transpickup"]
    assert amounts == [0] * count


def test_redeemer_hurts_its_owner_through_armour():  # RedeemerProjectile, DamTypeRedeemer
    table, shooter, _ = duel("Redeemer", "A......B")
    life = shooter.life
    life.vitals.armor = 150
    table.wait(2)
    assert life.vitals.health == pytest.approx(100 - 250 * (1 - (1540 - 50) / 2000), abs=4)


def test_redeemer_does_not_stay_with_the_other_weapons():  # WeaponPickup.SetWeaponStay
    table = Table(drawn_map("A..B", "A-B", {"B": "XWeapons.RedeemerPickup"}))
    table.join("B")
    table.wait(31)
    assert table.game.pickups.placed[0].back_at == pytest.approx(30.5 + 120, abs=0.1)
