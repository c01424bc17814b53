"""The lines that mislead a client on the real server must mislead it here too."""

from dataclasses import replace

import pytest
from msgspec import structs

from tests.arena.test_rules import duel
from tests.arena.wire import Table
from tests.support import drawn_map


def test_weapon_from_addinv_reports_no_rounds_and_is_loaded():
    # GBClientClass.GetItemAmount, RemoteBot.SpawnInventory and Weapon.GiveAmmo.
    bot = Table(drawn_map("A.B", "A-B")).join("A")
    assert bot.all("IPK")[-1].amount == 100  # RemoteBot.HandleStartPickup tells the truth.
    bot.say("ADDINV {Type XWeapons.FlakCannonPickup}")
    (taken,) = bot.all("IPK")
    assert (taken.amount, taken.dropped, bot.life.ammo["FlakCannon"]) == (0, True, 15)


@pytest.mark.parametrize(("name", "amount"), [("xWeaponBase0", 15), ("FlakCannonPickup0", 0)])
def test_weapon_in_the_level_reports_its_rounds_only_if_it_has_a_base(name, amount):
    world = drawn_map("A.B", "A-B", {"B": "XWeapons.FlakCannonPickup"})
    pickups = tuple(structs.replace(pickup, name=name) for pickup in world.graph.pickups)
    table = Table(replace(world, graph=replace(world.graph, pickups=pickups)))
    watcher, taker = table.join("A"), table.join("B")
    table.wait(0.1)
    assert [watcher.all("INV")[0].amount, taker.all("IPK")[-1].amount] == [amount] * 2
    assert taker.life.ammo["FlakCannon"] == 15


def test_ammunition_is_announced_once_and_only_without_its_weapon():
    # Pawn.AddInventory, RemoteBot.HandlePickup, and Weapon.HandlePickupQuery for a carried one.
    bot = Table(drawn_map("A.B", "A-B")).join("A")
    bot.lines()
    told = []
    for pickup in ("FlakAmmo", "FlakAmmo", "FlakCannon", "FlakAmmo"):
        bot.say(f"ADDINV {{Type XWeapons.{pickup}Pickup}}")
        told += [
            (type(m).__name__, m.type, getattr(m, "inventory_id", "")) for m in bot.port.outbox
        ]
        bot.lines()
    assert told == [
        ("InventoryAdded", "XWeapons.FlakAmmo", ""),
        ("PickedUp", "XWeapons.FlakAmmoPickup", "DM-Test.FlakAmmo"),
        ("PickedUp", "XWeapons.FlakAmmoPickup", "DM-Test.FlakAmmo"),
        ("InventoryAdded", "XWeapons.FlakCannon", ""),
        ("PickedUp", "XWeapons.FlakCannonPickup", "DM-Test.FlakCannon"),
    ]  # The last box is left, since 10 + 10 + 15 is all that the weapon holds.


@pytest.mark.parametrize(
    ("weapon", "is_alternate", "projectile", "radius"),
    [
        # Each fire mode's ProjectileClass, and that class's DamageRadius.
        ("BioRifle", False, "XWeapons.BioGlob", 120),
        ("ShockRifle", True, "XWeapons.ShockProjectile", 150),
        ("LinkGun", False, "XWeapons.LinkProjectile", 0),
        ("FlakCannon", False, "XWeapons.FlakChunk", 220),
        ("FlakCannon", True, "XWeapons.FlakShell", 220),
        ("RocketLauncher", False, "XWeapons.RocketProj", 220),
    ],
)
def test_projectile_has_its_real_class_and_radius(weapon, is_alternate, projectile, radius):
    table, shooter, _ = duel(weapon, "A......B")
    shooter.say(f"SHOOT {{Alt {is_alternate}}}")
    table.wait(0.45)
    assert {(shot.type, shot.damage_radius) for shot in shooter.all("PRJ")} == {
        (projectile, radius)
    }


def test_shots_name_the_weapon_and_do_not_tell_two_shooters_apart():
    # WeaponFire.ServerPlayFiring plays on the weapon, and RemoteBot.checkSounds names that actor.
    table = Table(drawn_map("A#B#C", "A-B-C"))
    listener, shooters = table.join("B"), [table.join("A"), table.join("C")]
    for shooter in shooters:
        shooter.say("SHOOT")
    table.wait(0.9)
    assert [(noise.source, noise.type) for noise in listener.all("HRN")] == [
        ("DM-Test.AssaultRifle", "XWeapons.AssaultRifle")
    ] * 2


def test_minigun_is_not_heard_but_its_victims_pain_names_the_victim():
    # MinigunFire has no FireSound. xPawn.PlayTakeHit plays on the pawn.
    table, shooter, target = duel("Minigun")
    table.wait(0.9)
    assert [(noise.source, noise.type) for noise in shooter.all("HRN")] == [
        (target.life.pawn.id, "GameBots2004.GBxPawn")
    ]


def test_pain_names_the_pawn_and_is_measured_from_where_the_listener_is_at_the_batch():
    # xPawn.PlayTakeHit, and RemoteBot.checkSounds.
    table = Table(drawn_map("C..A.B", "C-A-B"))
    listener, victim = table.join("A"), table.join("B")
    listener.say(f"MOVE {{FirstLocation {table.text('C')}}}")
    table.wait(0.6)
    table.game.damage.hurt(victim.life, 1, None, "Engine.DamageType")
    table.wait(0.7)
    heard = [type(message).__name__ for message in listener.port.outbox].index("Noise")
    noise = listener.port.outbox[heard]
    me = next(m for m in reversed(listener.port.outbox[:heard]) if type(m).__name__ == "Myself")
    assert noise.source == victim.life.pawn.id
    assert noise.distance == pytest.approx(1100 - me.location[0], abs=1)
