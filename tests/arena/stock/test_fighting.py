"""Values are from Bot.FightEnemy, Bot.ChooseAttackMode, their states, and each weapon's class."""

import math
from itertools import groupby
from random import Random
from statistics import fmean

import pytest

from defilade.arena.pawn import Missile
from defilade.arena.rules.combat.weapons import MODES
from defilade.arena.rules.modes import Mode
from defilade.arena.stock import tactics
from defilade.arena.stock.skill import Skill
from defilade.arena.stock.tactics import Activity
from tests.arena.stock.scenes import Always, Scene, at, corner, fight, share
from tests.support import drawn_map, on_links


def duel(skill, weapon="Minigun", degrees=0, seed=0, distance=800, rooted=True):
    scene = Scene(seed=seed)
    bot = scene.stock(at(0), skill, weapon=weapon, degrees=degrees, rooted=rooted)
    dummy = scene.dummy(at(distance))
    scene.game.damage.hurt = lambda *_: None
    return scene, bot, dummy


# The first shot, and bursts.


def test_bot_turns_onto_a_new_enemy_slowly_and_fires_only_when_it_faces_it():
    scene, bot, dummy = duel(1, degrees=180)  # At skill 1 it always stands, and turns 140 a second.
    life = bot.pawn.life
    bot.on_hurt(dummy)
    seconds = scene.wait(3, lambda: life.trigger)
    assert seconds == pytest.approx((180 - 21.6) / 140, abs=0.15)


def test_bot_that_stands_fires_a_tick_after_it_decides():
    scene, bot, dummy = duel(1)
    bot.parts.aware.notice(dummy)
    assert scene.wait(1, lambda: bot.pawn.life.trigger) == pytest.approx(0.1)


def test_bot_that_strafes_waits_for_the_next_beat_of_its_timer():
    waits = []
    for seed in range(24):
        scene, bot, dummy = duel(7, seed=seed, rooted=False)
        dummy.body.position = (0.0, 0.0, -900.0)
        scene.wait(1 + 0.05 * (seed % 12))
        x, y, _ = bot.pawn.life.body.position
        yaw = bot.pawn.life.yaw
        dummy.body.position, dummy.body.advance = (
            (x + 150 * math.cos(yaw), y + 150 * math.sin(yaw), 44.0),
            lambda *_: None,
        )
        scene.wait(1, lambda bot=bot: bot.parts.aware.activity is Activity.STRAFE)
        waits.append(scene.wait(2, lambda bot=bot: bot.pawn.life.trigger))
    assert fmean(waits) == pytest.approx(0.57 / 2, abs=0.12)


@pytest.mark.parametrize(("weapon", "chance"), [("RocketLauncher", 0.5), ("SniperRifle", 0.4)])
def test_burst_goes_on_with_the_modes_chance(weapon, chance):
    scene, bot, _ = duel(1, weapon)
    life, held = bot.pawn.life, []
    for _ in range(12_000):
        life.ammo[weapon], life.ammo["AssaultRifle"] = 10, 0
        before = life.last_shots.get(weapon)
        scene.game.tick()
        if life.last_shots.get(weapon) != before:
            scene.game.tick()
            held.append(bool(life.trigger))
    assert len(held) > 250
    assert fmean(held) == pytest.approx(chance, abs=0.07)


def test_bot_holds_its_fire_while_a_team_mate_is_in_the_way():
    scene = Scene(mode=Mode.TEAM)
    bot = scene.stock(at(0), 1, weapon="Minigun", rooted=True)
    mate, _ = scene.dummy(at(400), team=0), scene.dummy(at(800))
    assert scene.wait(3, lambda: bot.pawn.life.trigger) == pytest.approx(3)
    mate.body.position = at(400, 30)
    assert scene.wait(1, lambda: bot.pawn.life.trigger) < 0.5


def test_change_of_weapon_costs_two_thirds_of_a_second():
    scene, bot, dummy = duel(1, "AssaultRifle")
    scene.game.pickups.grant(bot.pawn.life, "XWeapons.MinigunPickup")
    bot.parts.aware.notice(dummy)
    assert 0.66 < scene.wait(2, lambda: bot.pawn.life.trigger) < 0.9
    assert bot.pawn.life.weapon == "Minigun"


# Losing sight.


@pytest.mark.parametrize("form", [lambda world: world, on_links], ids=["physics", "links"])
def test_bot_hunts_its_enemys_true_position_holding_its_fire(form):
    scene = Scene(form(corner()))
    bot, dummy = scene.stock("A", weapon="Minigun"), scene.dummy("C")
    aware = bot.parts.aware
    aware.notice(dummy)
    scene.wait(0.5)
    assert aware.activity is Activity.HUNT
    assert scene.wait(6, lambda: aware.sees_enemy) < 4
    assert bot.pawn.life.ammo["Minigun"] == 150


@pytest.mark.parametrize(("weapon", "goes_on"), [("Minigun", True), ("ShockRifle", False)])
def test_only_sustained_fire_goes_on_at_a_hidden_enemy(weapon, goes_on):
    scene = Scene(corner())
    bot, dummy = scene.stock("D", weapon=weapon), scene.dummy("E")
    aware, gun, life = bot.parts.aware, bot.parts.gun, bot.pawn.life
    aware.notice(dummy)
    life.focus = dummy
    assert gun.fire()
    life.body.position = scene.spot("A")
    aware.check_sight()
    gun.on_tick()
    assert bool(life.trigger) is goes_on


def test_defender_stakes_out_the_way_in_and_does_not_hunt():
    scene = Scene(corner(), Mode.CTF)
    scene.game.flags[0].home = scene.game.flags[0].position = scene.spot("A")
    scene.stock("D").on_tick = lambda: None
    bot, dummy = scene.stock("A", weapon="Minigun"), scene.dummy("C")
    scene.game.flags[1].home = scene.game.flags[1].position = (9000.0, 0.0, 44.0)
    bot.parts.aware.notice(dummy)
    bot.parts.aware.seen_at = 0.0
    scene.wait(0.9)
    assert bot.parts.aware.activity is Activity.STAKE_OUT
    assert bot.pawn.life.focus in (scene.spot("D"), scene.spot("B"))
    assert bot.pawn.life.body.position == pytest.approx(scene.spot("A"))


def test_bot_that_strafes_out_of_sight_steps_back_out_fires_and_hides_again():
    scene = Scene(drawn_map("........\n........\nA.#....B\n........\n........\n........", "A-B"))
    bot, dummy = scene.stock((250, 640, 44), 7, weapon="ShockRifle"), scene.dummy((1540, 600, 44))
    scene.game.damage.hurt, scene.game.rng.random = lambda *_: None, lambda: 0.4
    aware, life, states = bot.parts.aware, bot.pawn.life, []
    aware.notice(dummy)
    scene.wait(0.1)
    life.body.position = (250.0, 480.0, 44.0)  # Behind the wall, which ends at y = 550.
    scene.wait(0.25, lambda: not aware.sees_enemy)
    rounds = life.ammo["ShockRifle"]
    scene.wait(2.5, lambda: states.append((aware.activity, aware.check_sight())))
    spells = [key for key, _ in groupby(states)]
    assert spells[:3] == [(Activity.STRAFE, sees) for sees in (False, True, False)]
    assert life.ammo["ShockRifle"] < rounds


def test_bot_in_a_duel_may_hunt_round_the_first_waypoint_that_its_enemy_sees():
    world = drawn_map("A.B.C\n.#.#.\nD.#.X\n.###.\n..E..", "A-B-C-X A-D-E-X")

    def goes_by_d(skill, seed):
        scene = Scene(world, seed=seed)
        bot, dummy = scene.stock("A", skill, weapon="Minigun"), scene.dummy("X")
        bot.parts.aware.notice(dummy)
        scene.wait(0.1)
        return bot.parts.legs.heading_for == world.graph.index_of("D")

    assert not any(goes_by_d(3, seed) for seed in range(20))
    assert fmean(goes_by_d(4, seed) for seed in range(200)) == pytest.approx(0.65 - 0.15, abs=0.1)


# Choosing how to fight.


@pytest.mark.parametrize(
    ("facts", "strength"),
    [
        ({}, 0),
        ({"health": 40}, 0.6),
        ({"weapon": "AssaultRifle"}, (0.71 - 0.4) / 2 + 0.6),
        ({"weapon": "AssaultRifle", "theirs": "ShieldGun"}, (0.35 - 0.4) / 2 + 0.3),
        ({"rise": 330}, 0.2),
        ({"rise": -330}, -0.15),
    ],
)
def test_relative_strength(facts, strength):
    assert fight(**facts).strength == pytest.approx(strength)


@pytest.mark.parametrize(("skill", "health"), [(0, 25), (4, 45), (7, 60)])
def test_bot_retreats_once_its_enemy_is_stronger_than_its_courage(skill, health):
    assert tactics.wants_to_retreat(fight(skill, health=health - 1))
    assert not tactics.wants_to_retreat(fight(skill, health=health + 1))


@pytest.mark.parametrize(
    ("facts", "weight"),
    [
        ({"skill": 2}, None),
        ({"health": 140}, None),
        ({}, 0.71 / 1000),
        ({"health": 60}, 0.71 / 2000),
        ({"weapon": "AssaultRifle", "health": 199}, 0.4 / 2000),
        ({"weapon": "AssaultRifle"}, 0),
    ],
)
def test_least_weight_of_a_pickup_to_fall_back_to(facts, weight):
    assert tactics.least_fall_back_weight(fight(**facts)) == pytest.approx(weight)


@pytest.mark.parametrize(
    ("health", "activity"),
    [(20, Activity.RETREAT), (70, Activity.FALL_BACK), (100, Activity.STAND)],
)
def test_hurt_bot_makes_for_health(health, activity):
    scene = Scene(drawn_map("H.A....B", "H-A-B", {"H": "XPickups.HealthPack"}))
    bot, dummy = scene.stock("A", 3, weapon="Minigun"), scene.dummy("B", weapon="Minigun")
    bot.pawn.life.vitals.health, scene.game.rng.random = health, lambda: 0.1
    bot.parts.aware.notice(dummy)
    scene.wait(0.1)
    assert bot.parts.aware.activity is activity


@pytest.mark.parametrize(
    ("facts", "extra"),
    [
        ({}, 0),
        ({"weapon": "LinkGun", "theirs": "LinkGun"}, 2 * 0.8 - 2 * 0.4),
        ({"distance": 2100}, 0.5),
        ({"skill": 3, "distance": 1400}, 0.5),
        ({"rise": 50}, 0.2),
        ({"health": 60}, -0.2),
    ],
)
def test_aggression(facts, extra):
    plain = 1.5 * 0.5 - 0.8 + 2 * 0.2
    assert tactics.draw_aggression(fight(**facts), Always(0.5)) == pytest.approx(plain + extra)


def test_bot_far_above_its_enemy_is_not_aggressive():
    assert tactics.draw_aggression(fight(rise=-330), Always(0.5)) == 0


@pytest.mark.parametrize(
    ("facts", "aggression", "is_boxed_in", "shares"),
    [
        ({}, 0, False, (0, 0.49, 0.51)),
        ({}, 1.1, False, (0.51, 0.49, 0)),
        ({}, 0, True, (1, 0, 0)),
        ({"weapon": "ShieldGun"}, 0, False, (1, 0, 0)),
        ({"skill": 1, "distance": 1400}, 1.1, False, (0.5, 0.5, 0)),
        ({"skill": 7, "weapon": "SniperRifle", "distance": 3000}, 0, False, (0, 0.5, 0.5)),
        ({"skill": 1, "theirs": "ShieldGun"}, 0, False, (0, 0, 1)),
    ],
)
def test_shares_of_charging_standing_and_strafing(facts, aggression, is_boxed_in, shares):
    rng, sides = Random(1), fight(**facts)
    choices = [
        tactics.choose_attack(sides, aggression, rng, may_charge=True, was_boxed_in=is_boxed_in)
        for _ in range(4000)
    ]
    found = [choices.count(a) / 4000 for a in (Activity.CHARGE, Activity.STAND, Activity.STRAFE)]
    assert found == pytest.approx(shares, abs=0.03)


@pytest.mark.parametrize(("skill", "crouches"), [(0, False), (3, True)])
def test_bot_that_stands_crouches_if_it_is_skilled(skill, crouches):
    scene, bot, dummy = duel(skill)
    scene.game.rng.random = lambda: 0.5
    bot.parts.aware.notice(dummy)
    scene.wait(0.5)
    assert (bot.parts.aware.activity, bot.pawn.life.is_crouched) == (Activity.STAND, crouches)


@pytest.mark.parametrize(("aggression", "roll", "toward"), [(0, 0.5, -0.15), (1, 0.9, 0.7)])
def test_strafe_goes_sideways_with_a_share_toward_the_enemy(aggression, roll, toward):
    first, second = tactics.strafe_directions(fight(), aggression, 1, Always(roll))
    assert first == pytest.approx((toward, 1 - abs(toward), 0))
    assert second == pytest.approx((toward, abs(toward) - 1, 0))


def test_strafes_go_left_and_right_by_turns_facing_the_enemy():
    scene, bot, dummy = duel(7, "RocketLauncher", rooted=False)
    life, sides = bot.pawn.life, []
    life.ammo["RocketLauncher"] = 99
    bot.parts.aware.notice(dummy)
    scene.wait(6, lambda: sides.append(round(life.body.velocity[1] / 300)))
    assert len([side for side, _ in groupby(filter(None, sides))]) >= 4
    assert bot.parts.gun.is_facing_enemy


@pytest.mark.parametrize(
    ("skill", "unseen", "cosine", "retreats", "chance"),
    [
        (5, 4.9, -1, False, 1),
        (5, 5.1, 1, False, 0),
        (5, 4.1, 1, True, 0),
        (4, 3.1, 1, False, 0),
        (0, 0, 0.9, False, 1),
        (0, 0, 0, False, 0),
        (3, 0, -1, False, 4 / 6 * 0.4),
        (3, 0, 0, True, 4 / 7 * 0.8),
    ],
)
def test_chance_of_facing_the_enemy_on_the_move(skill, unseen, cosine, retreats, chance):
    rng, facts = Random(1), (Skill.at(skill), unseen, cosine)
    found = share(lambda: tactics.faces_enemy_on_the_move(*facts, rng, is_retreating=retreats))
    assert found == pytest.approx(chance, abs=0.03)


# Dodging.


def dodges_a_shot(skill, distance=1000, degrees=0, miss=0, mode=MODES["RocketLauncher"][0]):
    scene, bot, dummy = duel(skill, degrees=degrees, distance=distance, rooted=False)
    scene.game.rng.random = lambda: 0.5
    bot.parts.aware.notice(dummy)
    x, y, z = at(distance)
    rocket = Missile("r", dummy, "", mode, (x, y + miss, z), (-1.0, 0.0, 0.0), mode.speed, 9e3, 0)
    bot.on_projectile(rocket)
    delay, scene.game._clock.time = bot.parts.evasion.reacts_at, 9.0
    bot.parts.evasion.on_tick()
    return delay if abs(bot.pawn.life.body.velocity[1]) == pytest.approx(660) else None


@pytest.mark.parametrize(
    ("facts", "delay"),
    [
        ({"skill": 4}, 0.35 - 0.02 * 4 * 1.5),
        ({"skill": 7, "distance": 600}, 0.35 - 0.025 * 7 * 1.5),
        ({"skill": 4, "distance": 2700}, 2 - 0.65),
        ({"skill": 2, "distance": 2700}, None),
        ({"skill": 4, "distance": 700}, None),  # 0.52 s is under 2 - 0.365 * 4.
        ({"skill": 7, "distance": 180}, None),
        ({"skill": 7, "degrees": 48}, None),
        ({"skill": 7, "miss": 260}, None),
        ({"skill": 7, "miss": 60, "mode": MODES["LinkGun"][0]}, None),
    ],
)
def test_projectile_is_dodged_sideways_if_it_is_seen_in_time(facts, delay):
    assert dodges_a_shot(**facts) == pytest.approx(delay)


@pytest.mark.parametrize(
    ("skill", "distance", "chance"), [(3, 800, 0), (6, 800, 0.87 * 0.6), (6, 2100, 0)]
)
def test_hitscan_warning_is_dodged_by_chance(skill, distance, chance):
    _, bot, dummy = duel(skill, distance=distance, rooted=False)
    bot.parts.aware.notice(dummy)
    body = bot.pawn.life.body

    def dodges():
        body.velocity, body.is_on_ground = (0.0, 0.0, 0.0), True
        bot.on_near_miss(dummy)
        return not body.is_on_ground

    assert share(dodges, 1000) == pytest.approx(chance, abs=0.05)


def test_bot_does_not_dodge_off_a_ledge_or_from_a_crouch():
    scene = Scene(drawn_map("A...B", "A-B"))  # The floor ends 220 uu to the left of the line.
    bot = scene.stock((440, -100, 44), 7)
    assert bot.parts.legs.dodge(-1)
    assert bot.pawn.life.body.velocity[1] == pytest.approx(660)
    other = scene.stock("A", 7)
    other.pawn.life.body.is_crouched = True
    assert not other.parts.legs.dodge(1)
