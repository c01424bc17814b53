from dataclasses import replace

import pytest

from defilade.arena.rules.modes import Mode
from defilade.planner.maps.collision.bsp import BspTree, leaf
from defilade.planner.maps.collision.hazards import INSIDE, Hazards, KillZ, Volume
from tests.arena.wire import Table
from tests.support import CELL, drawn_map, needs_game, on_links, real_level

LAVA = {"causes_pain": True, "damage_per_second": 40.0, "damage_type": "Engine.FellLava"}


def pool(depth=200.0, **properties):
    """A box on the floor round B, in the map `A..B..C`."""
    low, high = (2 * CELL, -CELL, -10.0), (4 * CELL, CELL, depth)
    return Volume("Pool", BspTree(root=leaf(INSIDE)), low, high, **properties)


def table_with(*volumes, kill_z=None, form=lambda world: world, **settings):
    hazards = Hazards(volumes, kill_zs=(kill_z or KillZ(-10_000),))
    return Table(replace(form(drawn_map("A..B..C", "A-B-C")), hazards=hazards), **settings)


def join(table, place, extra=""):
    return table.join(place, f"{{ManualSpawn True}} {extra}")


def health_after(table, life, *waits):
    healths = []
    for seconds in waits:
        table.wait(seconds)
        healths.append(life.vitals.health)
    return healths


@pytest.mark.parametrize("form", [lambda world: world, on_links], ids=["physics", "links"])
def test_lava_hurts_on_touch_and_each_second_however_shallow(form):
    # PhysicsVolume.Touch and TimerPop, with LavaVolume's 40 a second.
    table = table_with(pool(depth=5.0, **LAVA), form=form)
    bot, bystander = join(table, "B"), join(table, "A")
    assert health_after(table, bot.life, 0.05, 0.95, 0.05, 0.95) == [60, 60, 20, 20]
    table.wait(0.05)
    (death,) = bot.all("DIE")
    assert (death.damage_type, bystander.life.vitals.health) == ("Engine.FellLava", 100)


def test_second_pawn_shares_the_first_ones_timer():
    # PhysicsVolume.Touch resets the timer only if no other pawn is there.
    table = table_with(pool(**LAVA))
    join(table, "B")
    table.wait(0.75)
    assert health_after(table, join(table, (3 * CELL, 100, 44)).life, 0.05, 0.25) == [60, 20]


@pytest.mark.parametrize(
    ("damage_type", "told", "lost", "by_world"),
    [
        ("Engine.FellLava", "Engine.FellLava", 10, True),
        ("Gameplay.Depressurized", "Gameplay.Depressurized", 40, False),
        (None, "Engine.DamageType", 10, False),
    ],
)
def test_damage_type_says_whether_armour_helps(damage_type, told, lost, by_world):
    # Pawn.TakeDamage, and each class's bArmorStops and bCausedByWorld.
    table = table_with(pool(**LAVA | {"damage_type": damage_type}))
    bot = join(table, "B")
    bot.life.vitals.armor = 100.0
    table.wait(0.05)
    (hit,) = bot.all("DAM")
    assert (hit.damage_type, hit.damage, hit.caused_by_world) == (told, lost, by_world)


def test_negative_pain_heals_up_to_100():
    # PhysicsVolume.CausePainTo
    table = table_with(pool(causes_pain=True, damage_per_second=-30.0))
    life = join(table, "B").life
    life.vitals.health = 50
    assert health_after(table, life, 0.05, 1) == [80, 100]


def test_nothing_hurts_in_a_neutral_zone():
    # GameInfo.ReduceDamage
    table = table_with(pool(is_neutral=True, **LAVA))
    assert health_after(table, join(table, "B").life, 2) == [100]


def test_convoy_volume_kills_whoever_enters():
    table = table_with(pool(kills_on_entry=True))
    bot = join(table, "B")
    table.wait(0.05)
    assert bot.all("DIE")[0].damage_type == "UnrealGame.ConvoyGibbed"


@pytest.mark.parametrize(("depth", "healths"), [(5000.0, [100, 95, 95, 90]), (30.0, [100] * 4)])
def test_pawn_drowns_after_20_seconds_with_its_head_under(depth, healths):
    # UnrealPawn.UnderWaterTime and TakeDrowningDamage, Pawn.BreathTimer, Drowned.bArmorStops.
    table = table_with(pool(depth, is_water=True))
    life = join(table, "B").life
    life.vitals.armor = 100.0
    assert health_after(table, life, 20, 0.05, 1.95, 0.05) == healths


def test_bot_is_told_of_each_volume_that_it_enters():
    # RemoteBot.NotifyPhysicsVolumeChange
    table = table_with(pool(**LAVA | {"damage_per_second": 1.0}))
    bot = join(table, "A")
    bot.say(f"MOVE {{FirstLocation {table.text('B')}}} {{SecondLocation {table.text('C')}}}")
    table.wait(4)
    entered, left = (line for line in bot.lines() if line.startswith("VCH"))
    assert entered == (
        "VCH {Id DM-Test.Pool} {ZoneVelocity 0.00,0.00,0.00} {ZoneGravity 0.00,0.00,-950.00}"
        " {GroundFriction 8.00} {FluidFriction 0.30} {TerminalVelocity 2500.00}"
        " {WaterVolume False} {PainCausing True} {Destructive False} {DamagePerSec 1.00}"
        " {DamageType Engine.FellLava} {NoInventory False} {MoveProjectiles False}"
        " {NeutralZone False}"
    )
    assert left.startswith("VCH {Id DM-Test.DefaultPhysicsVolume0}")
    assert "{DamageType None}" in left


def test_kill_z_kills_through_armour_and_credits_whoever_pushed():
    # Pawn.FellOutOfWorld, and LastHitBy in Pawn.Died.
    table = table_with(kill_z=KillZ(-100, "Engine.FellLava"), mode=Mode.DUEL)
    pusher, victim = join(table, "A"), join(table, (0, 900, 44))
    victim.life.vitals.armor = 150.0
    table.game.damage.hurt(victim.life, 1, pusher.life, "ShockRifle")
    table.wait(0.8)  # Falling 144 uu takes 0.55 s.
    (death,) = victim.all("DIE")
    assert (death.damage_type, death.killer) == ("Engine.FellLava", pusher.life.pawn.id)


@pytest.mark.parametrize(
    ("place", "state"),
    [((3 * CELL, 0, 44), "Home"), ((0, 900, -150), "Home"), ((CELL, 0, 44), "Dropped")],
)
def test_flag_that_is_dropped_in_pain_or_below_kill_z_returns_at_once(place, state):
    # CTFFlag's Dropped.CheckPain and FellOutOfWorld.
    table = table_with(pool(depth=5.0, **LAVA), kill_z=KillZ(-100), mode=Mode.CTF)
    life, flag = join(table, place, "{Team 0}").life, table.game.flags[1]
    flag.holder = life
    table.game.damage.kill(life, None)
    table.wait(0.05)
    assert flag.state == state


@needs_game
def test_mauls_pit_kills_at_the_height_in_its_zone():
    hazards = real_level("CTF-Maul").hazards  # Its ZoneInfo0 stores a KillZ of -2450.
    assert [bool(hazards.kill_z_above((0, 0, z))) for z in (-2440, -2460)] == [False, True]


def test_pawn_wades_at_the_games_water_speed():
    # xPawn.WaterSpeed is 220.
    table = table_with(pool(is_water=True))
    bot = join(table, "A")
    bot.say(f"MOVE {{FirstLocation {table.text('C')}}}")
    table.wait(5)
    wading = [u.vel[0] for u in bot.all("UPD") if 2.2 * CELL < u.loc[0] < 3.8 * CELL]
    assert max(wading) == pytest.approx(220)
