"""The lines here are written as RemoteBot.uc and GBClientClass.uc write them."""

import math

import pytest

import defilade
from defilade.arena.game import Game
from defilade.arena.in_process import Match
from defilade.arena.rules.combat.handling import pull_trigger
from defilade.arena.rules.modes import Mode
from defilade.bridge.bots.bot import Bot
from defilade.bridge.gamebots.commands import AddInventory, Init
from defilade.bridge.gamebots.session import Batch, BotSession
from defilade.bridge.perception.perception import Perception
from defilade.bridge.pilot import JoinOptions, Pilot
from defilade.bridge.routing.route_source import LocalRoutes
from defilade.planner.state import Enemy
from tests.bridge.test_session import HANDSHAKE, JOINED, hear
from tests.support import drawn_map, letters, two_ways

SHOCK, FLAK = "XWeapons.ShockRifle", "XWeapons.FlakCannon"
TEAMS = {"friend": 0, "foe": 1, "other": 1}
MOD_CLASSES = """SITC
ITC {InventoryType Mod.Zapper} {PickupType Mod.ZapperBox} {ItemCategory Weapon} \
{PriAmmoType Mod.Cells} {PriInitialAmount 6} {PriMaxAmount 12}
ITC {InventoryType Mod.Cells} {PickupType Mod.CellBox} {ItemCategory Ammo} {PriAmmoType Mod.Cells}
ITC {InventoryType Mod.Boots} {PickupType Mod.BootBox} {ItemCategory Other}
EITC"""


class Listener:
    """A bot's senses, fed with lines."""

    def __init__(self, blocks="", players=TEAMS, team=0):
        self.session, self.team = BotSession(Init()), team
        roster = "\n".join(f"PLR {{Id {name}}} {{Team {side}}}" for name, side in players.items())
        handshake = HANDSHAKE.replace("EHS", f"{blocks}\nSPLR\n{roster}\nEPLR\nEHS")
        (entered,), _ = hear(self.session, f"HELLO_BOT\n{handshake}\n{JOINED}")
        self.senses = Perception(entered)

    def tell(self, *lines):
        for event in hear(self.session, "\n".join(lines))[0]:
            (self.senses.take_batch if isinstance(event, Batch) else self.senses.take_event)(event)
        return {name: weapon.ammo for name, weapon in self.senses.weapons.items()}

    def batch(self, time, *lines, x=0):
        me = f"SLF {{Location {x},0,0}} {{Team {self.team}}}"
        self.tell(f"BEG {{Time {time}}}", me, *lines, f"END {{Time {time}}}")
        return self.senses.state([])


def added(kind, pickup=None):
    name = kind.partition(".")[2]
    return f"AIN {{Id DM-Foo.{name}}} {{Type {kind}}} {{PickupType {pickup or kind + 'Pickup'}}}"


def taken(pickup, holder, amount, extra=""):
    return f"IPK {{Id x}} {{InventoryId {holder}}} {{Amount {amount}}} {{Type {pickup}}} {extra}"


def noise(distance, kind=SHOCK, source=None, yaw=0):
    source = source or f"DM-Foo.{kind.partition('.')[2]}"
    return f"HRN {{Source {source}}} {{Type {kind}}} {{Rotation 0,{yaw},0}} {{Distance {distance}}}"


def seen(name, x, weapon=SHOCK):
    return f"PLR {{Id {name}}} {{Location {x},0,0}} {{Team {TEAMS[name]}}} {{Weapon {weapon}}}"


def places(state):
    return [(enemy.id, round(enemy.position[0])) for enemy in state.enemies]


@pytest.mark.parametrize(
    ("amount", "second", "rounds"),
    [(0, 0, 100), (7, 0, 7), (0, 3, 0)],  # Weapon.GiveAmmo, and AssaultAmmo's InitialAmount.
)
def test_weapon_that_reports_no_rounds_at_all_is_loaded(amount, second, rounds):
    pickup = taken(
        "XWeapons.AssaultRiflePickup", "DM-Foo.AssaultRifle", amount, f"{{AmountSec {second}}}"
    )
    assert Listener().tell(added("XWeapons.AssaultRifle"), pickup) == {"AssaultRifle": rounds}


def test_stock_ammunition_is_no_weapon_and_waits_for_its_own():
    bot = Listener()
    box = taken("XWeapons.FlakAmmoPickup", "DM-Foo.FlakAmmo", 10)
    assert bot.tell(added("XWeapons.FlakAmmo"), box) == {}
    gun = taken("XWeapons.FlakCannonPickup", "DM-Foo.FlakCannon", 0)
    assert bot.tell(added(FLAK), gun) == {"FlakCannon": 10 + 15}
    boxes = [taken("XWeapons.FlakAmmoPickup", "None", 10)] * 2
    assert bot.tell(*boxes) == {"FlakCannon": 35}  # FlakAmmo's MaxAmmo.
    assert bot.tell("SPW", added(FLAK), gun) == {"FlakCannon": 15}


@pytest.mark.parametrize("in_handshake", [True, False], ids=["handshake", "after ADDINV"])
def test_mods_classes_are_told_apart_by_their_category(in_handshake):
    bot = Listener(MOD_CLASSES if in_handshake else "")
    bot.tell("" if in_handshake else MOD_CLASSES)
    cells = (added("Mod.Cells", "Mod.CellBox"), taken("Mod.CellBox", "DM-Foo.Cells", 2))
    assert bot.tell(*cells, added("Mod.Boots", "Mod.BootBox")) == {}
    zapper = (added("Mod.Zapper", "Mod.ZapperBox"), taken("Mod.ZapperBox", "DM-Foo.Zapper", 0))
    assert bot.tell(*zapper) == {"Zapper": 2 + 6}
    assert bot.tell(taken("Mod.CellBox", "None", 9)) == {"Zapper": 12}


def test_undescribed_classes_go_by_their_names():
    bot = Listener()
    assert bot.tell(added("Onslaught.ONSMineAmmo"), added("Mod.Cells", "Mod.CellAmmoPickup")) == {}
    assert (
        bot.tell(added("Mod.Zapper"), taken("Mod.ZapperPickup", "DM-Foo.Zapper", 0))["Zapper"] > 0
    )


@pytest.mark.parametrize(
    ("projectile", "radius", "is_zone"),
    [
        # A class has splash if its script, or a parent's, calls HurtRadius or BlowUp.
        ("XWeapons.FlakChunk", 220, False),
        ("UTClassic.ClassicFlakChunk", 220, False),
        ("XWeapons.TransBeacon", 100, False),
        ("XWeapons.RedBeacon", 100, False),
        ("xweapons.bluebeacon", 100, False),
        ("UTClassic.TracerProjectile", 220, False),
        ("SkaarjPack.EliteKrallBolt", 220, False),
        ("UT2k4Assault.PROJ_Sentinel_Laser_Red", 220, False),
        ("XWeapons.LinkProjectile", 0, False),
        ("XWeapons.flakshell", 220, True),
        ("XWeapons.RocketProj", 220, True),
        ("Mod.NukeBeacon", 900, True),
    ],
)
def test_only_a_projectile_with_splash_is_a_zone(projectile, radius, is_zone):
    line = f"PRJ {{Location 500,0,0}} {{Origin 900,0,0}} {{DamageRadius {radius}}}"
    state = Listener().batch(1, f"{line} {{Type {projectile}}}")
    assert [zone.radius for zone in state.zones] == [radius] * is_zone


def test_shot_is_an_enemy_with_no_id_for_three_seconds():
    bot = Listener()
    heard = [Enemy((900, 0, 0), weapon=SHOCK, time=1)]
    assert bot.batch(1, noise(900)).enemies == heard
    assert bot.batch(2.5).enemies == bot.batch(4).enemies == heard
    assert bot.batch(4.25).enemies == []


def test_running_shooter_stays_one_enemy():
    bot = Listener()
    for quarter in range(13):
        state = bot.batch(quarter / 4, *[noise(500 + 110 * quarter)] * (quarter % 4 == 0))
    assert places(state) == [(None, 500 + 3 * 440)]


def test_shots_far_apart_or_from_two_weapons_are_two_enemies():
    assert len(Listener().batch(1, noise(900), noise(900, yaw=32768)).enemies) == 2
    assert len(Listener().batch(1, noise(900), noise(950, FLAK)).enemies) == 2


def test_gunfire_does_not_crowd_out_enemies_in_sight():
    shots = [noise(1900, yaw=yaw) for yaw in range(0, 65536, 2048)]
    state = Listener().batch(1, seen("foe", 300), seen("other", 600), *shots)
    assert [enemy.id for enemy in state.enemies] == [None] * 4 + ["foe", "other"]


def test_own_shot_is_ignored_even_from_where_the_bot_was_a_coarse_batch_ago():
    bot = Listener()
    assert bot.batch(1, noise(0)).enemies == []
    assert bot.batch(1.75, noise(320, yaw=32768), x=330).enemies == []


def test_teammate_is_followed_by_its_shots_and_is_no_enemy():
    bot = Listener()
    assert bot.batch(1, seen("friend", 600), noise(550)).enemies == []
    for second in range(2, 6):
        assert bot.batch(second, noise(600 + 200 * second)).enemies == []


@pytest.mark.parametrize("shot", [noise(1500), noise(650, FLAK)], ids=["far", "other weapon"])
def test_shot_that_a_teammate_in_sight_did_not_fire_is_an_enemys_and_stays_so(shot):
    bot = Listener()
    bot.batch(1, seen("friend", 600), shot)
    assert len(bot.batch(3, seen("friend", 700)).enemies) == 1


def test_shot_near_an_enemy_just_seen_is_that_enemys():
    bot = Listener()
    assert places(bot.batch(1, seen("foe", 600), noise(550))) == [("foe", 600)]
    assert places(bot.batch(2, noise(900))) == [("foe", 900)]


def test_unknown_shooter_is_not_counted_twice_once_it_is_seen():
    bot = Listener()
    bot.batch(1, noise(900))
    assert places(bot.batch(2, seen("foe", 700))) == [("foe", 700)]


def test_in_a_duel_every_other_shot_is_the_opponents_until_a_third_player_is_listed():
    bot = Listener(players={}, team=255)
    bot.tell("JOIN {Id rival} {Name R}")
    assert places(bot.batch(1, "PLS {Id b}", noise(1800))) == [("rival", 1800)]
    assert places(bot.batch(9, "PLS {Id third}", noise(900))) == [(None, 900)]


def test_pain_names_its_player_and_a_lift_names_nobody():
    sounds = [noise(500, "GameBots2004.GBxPawn", source) for source in ("b", "friend", "foe")]
    state = Listener().batch(1, *sounds, noise(1500, "Engine.Mover"))
    assert places(state) == [("foe", 500)]


def test_mods_weapon_is_heard_if_it_is_described_or_has_been_seen():
    assert places(Listener(MOD_CLASSES).batch(1, noise(900, "Mod.Zapper"))) == [(None, 900)]
    bot = Listener()
    assert bot.batch(1, noise(1900, "Mod.Zapper")).enemies == []
    state = bot.batch(2, seen("friend", 300, "Mod.Zapper"), noise(1900, "Mod.Zapper"))
    assert places(state) == [(None, 1900)]


class Idle(Bot):
    def think(self):
        pass


def in_arena(world, *seats):
    planner = defilade.Planner(world)
    pilots = [
        Pilot(
            Idle(), JoinOptions(place, team, start=world.position_of(place)), LocalRoutes(planner)
        )
        for place, team in seats
    ]
    return Match(Game(world, Mode.TEAM), pilots), pilots


def test_bot_in_the_arena_draws_a_weapon_from_addinv_and_not_its_ammunition():
    match, (pilot,) = in_arena(drawn_map("A.B", "A-B"), ("A", 0))
    pilot.session.outbox += [
        AddInventory(type=f"XWeapons.{name}Pickup") for name in ("RocketAmmo", "FlakCannon")
    ]
    match.play(0.5)
    pilot.bot.choose_weapon()
    match.play(1.5)
    assert pilot.senses.weapon.type == FLAK
    assert list(pilot.senses.weapons) == ["ShieldGun", "AssaultRifle", "FlakCannon"]


def test_shot_heard_through_a_wall_in_the_arena_turns_the_route_aside():
    world = two_ways()
    match, (listener, shooter) = in_arena(world, ("A", 0), ("X", 1))
    match.play(0.3)
    planner = defilade.Planner(world, "cautious")
    assert letters(planner.plan(listener.senses.state([]), ["C"])) == "ABC"
    pull_trigger(match.game.pawns[1].life, False, match.game.time)
    for _ in range(20):
        match.play(0.05)
        if (state := listener.senses.state([])).enemies:
            break
    (enemy,) = state.enemies
    assert enemy.id is None
    assert math.dist(enemy.position, shooter.senses.position) < 1
    assert letters(planner.plan(state, ["C"])) == "ADEFC"


def test_a_carrier_who_no_longer_sees_the_flag_has_lost_it():
    """A flag is visible to whoever carries it, and a team-mate may take it again at once."""
    bot, flag = Listener(), "FLG {Id xBlueFlag0} {Team 1} {State Held}"
    seen = f"{flag} {{Visible True}} {{Location 0,0,0}} {{Holder {bot.senses.id}}}"
    assert bot.batch(1, seen).has_flag
    assert not bot.batch(1.25, f"{flag} {{Visible False}}").has_flag
