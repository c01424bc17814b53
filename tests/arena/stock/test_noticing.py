"""Values are from Bot.SeePlayer, Bot.HearNoise, Pawn, and SquadAI."""

import math

import pytest

from defilade.arena.rules.combat.weapons import MODES
from defilade.arena.rules.modes import Mode
from defilade.arena.stock.tactics import Activity
from tests.arena.stock.scenes import Scene, at, corner
from tests.support import drawn_map


@pytest.mark.parametrize(("skill", "edge"), [(0, 46), (4, 78), (7, 102)])
@pytest.mark.parametrize("is_inside", [True, False])
def test_bot_sees_within_the_cone_of_its_skill(skill, edge, is_inside):
    scene = Scene()
    bot, dummy = scene.stock(at(0), skill), scene.dummy(at(800, edge + (-2 if is_inside else 2)))
    scene.look(bot)
    assert (bot.parts.aware.enemy is dummy) is is_inside


def test_bot_looks_every_fifth_of_a_second_at_its_own_phase():
    def seconds_to_see(seed):
        scene = Scene(seed=seed)
        bot, _ = scene.stock(at(0), rooted=True), scene.dummy(at(800))
        return round(scene.wait(1, lambda: bot.parts.aware.enemy), 2)

    assert set(map(seconds_to_see, range(30))) == {0.05, 0.1, 0.15, 0.2}


def test_bot_does_not_see_through_a_wall():
    scene = Scene(corner())
    bot, _ = scene.stock("A"), scene.dummy("C")
    scene.look(bot)
    assert bot.parts.aware.enemy is None


@pytest.mark.parametrize(("distance", "is_heard"), [(2750, True), (2850, False)])
def test_shot_is_heard_within_2800_even_from_a_minigun(distance, is_heard):
    scene = Scene()
    bot, dummy = scene.stock(at(0), degrees=180), scene.dummy(at(distance), weapon="Minigun")
    scene.game.sounds.play_shot(dummy, MODES["Minigun"][0])
    assert (bot.parts.aware.enemy is dummy) is is_heard


@pytest.mark.parametrize(("loudness", "is_heard"), [(1.0, True), (0.8, False)])
def test_noise_behind_a_wall_counts_double_and_four_times_the_wall(loudness, is_heard):
    scene = Scene(corner())  # 2 * 880 + 4 * 220 is 2,640.
    bot, dummy = scene.stock("A"), scene.dummy("C")
    scene.game.sounds.make_noise(dummy, dummy.body.position, loudness)
    assert (bot.parts.aware.enemy is dummy) is is_heard


def test_running_is_silent_and_a_pickup_is_not():
    scene = Scene(drawn_map("A.B.C", "A-B-C", {"C": "XPickups.AdrenalinePickup"}))
    bot, dummy = scene.stock("A", degrees=180, rooted=True), scene.dummy("B")
    dummy.body.run_to([scene.spot("C")])
    scene.wait(0.7)
    assert bot.parts.aware.enemy is None
    scene.wait(0.5)
    assert bot.parts.aware.enemy is dummy


def test_hit_or_touch_from_behind_makes_an_enemy_at_once():
    scene = Scene()
    hit, touched = scene.stock(at(0)), scene.stock("F", rooted=True)
    far, near = scene.dummy(at(800, 180)), scene.dummy((4400 - 60, 0, 44))
    hit.parts.aware.squad.enemies.clear()
    hit.parts.aware.enemy = None
    scene.game.damage.hurt(hit.pawn.life, 5, far, "AssaultRifle")
    assert hit.parts.aware.enemy is far
    near.body.run_to([scene.spot("F")])
    scene.wait(0.25)
    assert touched.parts.aware.enemy is near


def test_near_miss_names_its_shooter_and_a_projectile_does_not():
    scene = Scene()
    bot, dummy = scene.stock("A", degrees=180), scene.dummy("F", weapon="RocketLauncher")
    scene.fire(dummy, bot.pawn.life)
    assert (bot.parts.aware.enemy, bot.parts.evasion.reacts_at) == (None, math.inf)
    bot.on_near_miss(dummy)
    assert bot.parts.aware.enemy is dummy


@pytest.mark.parametrize("activity", list(Activity))
def test_bot_that_is_fighting_neither_looks_nor_listens_for_others(activity):
    scene = Scene()
    bot, dummy = scene.stock(at(0)), scene.dummy(at(500))
    bot.parts.aware.activity = activity
    scene.look(bot)
    bot.on_noise(dummy, dummy.body.position, 1)
    is_deaf = activity in (Activity.CHARGE, Activity.STRAFE, Activity.STAND)
    assert (bot.parts.aware.enemy is None) is is_deaf


def test_attacker_that_is_already_listed_does_not_draw_the_bots_fire():
    scene = Scene()
    bot = scene.stock(at(0))
    first, second = scene.dummy(at(400)), scene.dummy(at(1800, 20))
    scene.look(bot)
    second.body.position, first.body.position = at(100, 180), at(1900)
    scene.game.damage.hurt(bot.pawn.life, 5, second, "AssaultRifle")
    assert bot.parts.aware.enemy is first


def test_squad_shares_its_enemies_and_their_clock_and_holds_two_in_a_team_game():
    scene = Scene(mode=Mode.TEAM)
    seer, mate, third = (scene.stock(p, degrees=d) for p, d in (("H", 0), ("A", 180), ("G", 180)))
    dummy = scene.dummy("J")
    scene.look(seer)
    began = seer.pawn.life.acquired_at
    dummy.body.position = (2640.0, 1320.0, -500.0)  # Under the floor, and so out of all sight.
    scene.look(seer, 1)
    for bot in (mate, third):
        bot.parts.aware.review()
    assert (mate.parts.aware.enemy, third.parts.aware.enemy) == (dummy, None)
    assert mate.pawn.life.acquired_at == began


def test_squad_lists_eight_enemies():
    scene = Scene()
    bot = scene.stock(at(0))
    for number in range(10):
        scene.dummy(at(300 + 100 * number))
    scene.look(bot)
    assert len(bot.squad.enemies) == 8


def test_threat_adds_up_as_in_assess_threat():
    scene = Scene()
    bot = scene.stock(at(0), weapon="RocketLauncher")
    aware = bot.parts.aware
    far, near, hidden = (scene.dummy(spot) for spot in (at(1800), at(450, 180), at(1600, 90)))
    assert [aware.threat_of(each) for each in (far, near, hidden)] == pytest.approx([1.2, 1.8, 0.2])
    aware.notice(far)
    assert aware.threat_of(near) == pytest.approx(1.8 - 0.2)
    assert aware.threat_of(hidden) == pytest.approx(0.2 - 0.2 - 0.25 - 5)
    aware.seen_at -= 2.1
    assert aware.threat_of(near) == pytest.approx(1.8 - 0.2 + 1)
    aware.activity = Activity.HUNT
    assert aware.threat_of(near) == pytest.approx(1.8 - 0.2 + 1 - 0.3)


@pytest.mark.parametrize(("distance", "bonus"), [(1400, 6), (1600, 1.5)])
def test_thief_in_sight_is_the_greater_threat(distance, bonus):
    scene = Scene(mode=Mode.CTF)
    own, other = scene.game.flags
    other.home = (9000, 0, 44)
    bot, thief = scene.stock(at(0)), scene.dummy(at(distance))
    plain = bot.parts.aware.threat_of(thief)
    own.holder = thief
    assert bot.parts.aware.threat_of(thief) - plain == pytest.approx(bonus)


def test_clock_of_a_new_target_starts_when_it_is_heard_and_not_again_when_it_is_seen():
    scene = Scene(corner())
    bot, dummy = scene.stock("A"), scene.dummy("C")
    bot.on_noise(dummy, dummy.body.position, 1)
    scene.look(bot, 3)
    dummy.body.position = scene.spot("D")
    scene.look(bot)
    assert (bot.parts.aware.sees_enemy, bot.pawn.life.acquired_at) == (True, 0)


def test_hit_during_a_stake_out_restarts_that_clock():
    scene = Scene(corner())
    bot, dummy = scene.stock("A"), scene.dummy("C")
    bot.parts.aware.notice(dummy)
    scene.look(bot, 3)
    bot.parts.aware.activity = Activity.STAKE_OUT
    bot.on_hurt(dummy)
    assert bot.pawn.life.acquired_at == pytest.approx(3)


@pytest.mark.parametrize(("is_defender", "seconds"), [(False, 7), (True, 4)])
def test_enemy_is_forgotten_after_seven_seconds_or_four_for_a_defender(is_defender, seconds):
    scene = Scene(corner(), Mode.CTF)
    bots = [scene.stock("A"), scene.stock("D")]
    bot, dummy = bots[is_defender], scene.dummy("C")
    bot.parts.aware.notice(dummy)
    known = []
    for wait in (seconds - 0.1, 0.2):
        scene.look(bot, wait)
        bot.parts.aware.review()
        known.append(bot.parts.aware.enemy)
    assert known == [dummy, None]


def test_enemy_is_kept_while_a_squad_mate_sees_it_and_a_thief_for_ever():
    scene = Scene(corner(), Mode.TEAM)
    bot, mate, dummy = scene.stock("A"), scene.stock("E"), scene.dummy("C")
    bot.parts.aware.notice(dummy)
    mate.parts.aware.review()
    scene.look(mate, 9)
    bot.parts.aware.review()
    assert bot.parts.aware.enemy is dummy

    scene = Scene(corner(), Mode.CTF)
    bot, thief = scene.stock("A"), scene.dummy("C")
    scene.game.flags[0].holder = thief
    bot.parts.aware.notice(thief)
    scene.look(bot, 60)
    bot.parts.aware.review()
    assert bot.parts.aware.enemy is thief
