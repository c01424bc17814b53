"""Values are from Bot.ResetSkill, Bot.SetPeripheralVision, Bot.AdjustAimError and their kin."""

import math
from random import Random

import pytest

from defilade.arena.rules.combat.aim import Shooter, Target, aim_spot, error_limit, take_aim
from defilade.arena.rules.combat.weapons import MODES
from defilade.arena.stock.skill import Skill
from tests.arena.stock.scenes import Always, Scene, at, share

UNIT = math.tau / 65536
BEAM, ROCKET, LIGHTNING = (MODES[w][0] for w in ("ShockRifle", "RocketLauncher", "SniperRifle"))
SKILLS = [Skill.at(level) for level in range(8)]


class Open:
    def is_clear(self, start, end):
        return True

    def floor_under(self, point, depth):
        return point[0], point[1], 0.0


@pytest.mark.parametrize(
    ("read", "values", "margin"),
    [
        (lambda s: math.degrees(math.acos(s.view_cosine)), (46, 46, 53, 66, 78, 90, 102, 102), 0.6),
        (lambda s: math.degrees(s.turn_rate), (165, 187, 209, 231, 258, 313, 368, 423), 0.6),
        (lambda s: 440 * s.run_pace, (264, 308, 352, 396, 440, 440, 440, 440), 0.6),
        (lambda s: 440 * s.strafe_pace, (176, 211, 246, 282, 440, 440, 440, 440), 0.6),
        (lambda s: s.firing_period, (1.2, 1.11, 1.02, 0.93, 0.84, 0.75, 0.66, 0.57), 0.001),
        (lambda s: s.standing_chance, (1, 1, 0.83, 0.66, 0.49, 0.32, 0.15, 0), 0.001),
        (lambda s: s.strafe_jump_chance, (0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35), 0.001),
        (lambda s: 6 * s.leg_dodge_chance, (0, 0, 0, 3, 4, 5, 6, 7), 0.001),
        (lambda s: int(s.can_dodge), (0, 0, 0, 1, 1, 1, 1, 1), 0),
        (lambda s: int(s.leads_targets), (0, 0, 0, 0, 1, 1, 1, 1), 0),
    ],
)
def test_skill_sets_what_the_scripts_say(read, values, margin):
    assert list(map(read, SKILLS)) == pytest.approx(values, abs=margin)


@pytest.mark.parametrize(("skill", "speed"), [(0, 264), (2, 352), (7, 440)])
def test_bot_roams_at_the_speed_of_its_skill(skill, speed):
    scene = Scene()
    body, speeds = scene.stock("A", skill).pawn.life.body, []
    scene.wait(5, lambda: speeds.append(math.hypot(*body.velocity[:2]) * body.is_on_ground))
    assert sorted(speeds)[-20] == pytest.approx(speed, abs=1)


def test_skilled_bot_dodges_along_a_long_leg_and_a_novice_does_not():
    def top_speed(skill):
        scene, speeds = Scene(), []
        body = scene.stock("A", skill).pawn.life.body
        scene.wait(10, lambda: speeds.append(math.hypot(*body.velocity[:2])))
        return max(speeds)

    assert (top_speed(2), top_speed(7)) == pytest.approx((352, 660), abs=5)


def stock_shooter(skill, seconds_on_target=math.inf, seconds_stopped=None):
    return Shooter(
        (0, 0, 44),
        (0, 0, 82),
        skill=skill,
        accuracy=0,
        seconds_on_target=seconds_on_target,
        seconds_stopped=seconds_stopped,
    )


MOTIONS = {"still": (0, 0, 0), "oncoming": (-440, 0, 0), "across": (0, 440, 0)}


@pytest.mark.parametrize(
    ("motion", "percentages"),
    [("still", (20, 44, 100, 100)), ("oncoming", (10, 22, 38, 86)), ("across", (4, 10, 17, 38))],
)
def test_shock_beam_hits_at_1000_uu_as_the_formulas_give(motion, percentages):
    rng, target = Random(1), Target((1000, 0, 44), 44, 25, MOTIONS[motion])

    def percentage(shooter):
        misses = (
            1000 * math.sin(take_aim(shooter, target, BEAM, Open(), rng).yaw) for _ in range(20_000)
        )
        return sum(abs(miss) <= 25 for miss in misses) / 200

    found = [percentage(stock_shooter(skill, age)) for skill in (4, 7) for age in (0, math.inf)]
    assert found == pytest.approx(percentages, abs=2)


@pytest.mark.parametrize(("is_new", "expected"), [(True, 0.20), (False, 0.44)])
def test_stock_bot_in_a_game_hits_a_still_target_as_often(is_new, expected):
    scene = Scene()
    life, target = scene.stock(at(0), 4, weapon="ShockRifle").pawn.life, scene.dummy(at(1000))
    target.body.push = lambda _: None

    def hits():
        target.vitals.health, life.ammo["ShockRifle"], life.last_shots = 100, 20, {}
        life.acquired_at = scene.game.time if is_new else -math.inf
        scene.fire(life, target)
        return target.vitals.health < 100

    assert share(hits, 2000) == pytest.approx(expected, abs=0.03)


def factor(shooter, mode=BEAM, roll=0.5):
    target, settled = Target((1000, 0, 44), 44, 25), stock_shooter(shooter.skill)
    limits = (error_limit(each, target, mode, Always(roll)) for each in (shooter, settled))
    return next(limits) / next(limits)


@pytest.mark.parametrize(("skill", "window"), [(0, 4), (4, 2), (7, 0.5)])
def test_new_target_is_harder_to_hit_for_a_while(skill, window):
    assert factor(stock_shooter(skill, window - 0.01)) == pytest.approx(2.25)
    assert factor(stock_shooter(skill, window - 0.01), ROCKET) == pytest.approx(1.5)
    assert factor(stock_shooter(skill, window + 0.01)) == 1


@pytest.mark.parametrize(
    ("skill", "seconds", "mode", "expected"),
    [
        (4, 0.1, BEAM, 1),
        (4, 1, BEAM, (2 - 0.32 - 0.5) / 1.4),
        (4, 9, BEAM, 0.7),
        (5, 9, BEAM, 0.7 * 0.75),
        (4, 1, LIGHTNING, (1.5 - 0.32 - 0.4) / 1.4),
        (4, 9, LIGHTNING, 0.3),
    ],
)
def test_standing_steadies_the_aim(skill, seconds, mode, expected):
    assert factor(stock_shooter(skill, seconds_stopped=seconds), mode) == pytest.approx(expected)


@pytest.mark.parametrize(("skill", "stopped", "chance"), [(7, 1, 1 / 3), (5, 1, 0), (7, None, 0)])
def test_only_a_skilled_sniper_that_stands_aims_at_the_head(skill, stopped, chance):
    rng, target = Random(1), Target((1000, 0, 44), 44, 25)
    shooter = stock_shooter(skill, seconds_stopped=stopped)
    found = share(lambda: aim_spot(shooter, target, LIGHTNING, Open(), rng)[2] > 80)
    assert found == pytest.approx(chance, abs=0.03)


def test_modes_of_fire_have_their_classes_chances_of_refire_and_warning():
    found = {name: [(m.refire_chance, m.warning_chance) for m in ms] for name, ms in MODES.items()}
    assert (
        found.items()
        >= {
            "AssaultRifle": [(0.99, 0)],
            "Minigun": [(0.99, 0), (0.99, 0)],
            "LinkGun": [(0.99, 0), (0.99, 0.2)],
            "BioRifle": [(0.8, 0)],
            "ShockRifle": [(0.7, 0), (0.35, 0)],
            "FlakCannon": [(0.7, 0), (0.5, 0)],
            "RocketLauncher": [(0.5, 0)],
            "SniperRifle": [(0.4, 0.5), (0.99, 0)],  # The second is the zoom.
        }.items()
    )
