"""Expected values are from Bot.AdjustAimError and RemoteBot.AdjustAim, unless a test says."""

import math
from random import Random

import pytest

from defilade.arena.rules.combat.aim import (
    Aim,
    Shooter,
    Target,
    aim_error,
    aim_spot,
    error_limit,
    scatter,
    take_aim,
)
from defilade.arena.rules.combat.weapons import MODES

UNIT = math.tau / 65536
ROCKET, SHOCK_BEAM = MODES["RocketLauncher"][0], MODES["ShockRifle"][0]
PLASMA, FLAK = MODES["LinkGun"][0], MODES["FlakCannon"][0]
AWAY, ACROSS = (440, 0, 0), (0, 440, 0)
SHOTS = 4000


class Always(Random):
    """Every roll is the same."""

    def __init__(self, roll):
        super().__init__()
        self.roll = roll

    def random(self):
        return self.roll


class Field:
    """A floor at height 0, and a rule for which points cannot be seen."""

    def __init__(self, hides=lambda point: False):
        self.hides = hides

    def is_clear(self, start, end):
        return not self.hides(end)

    def floor_under(self, point, depth):
        return (*point[:2], 0) if point[2] < depth else None


def shooter(**traits):
    return Shooter(**{"position": (0, 0, 44), "eye": (0, 0, 82), "skill": 4} | traits)


def pawn(distance=900, height=44, **traits):
    return Target((distance, 0, height), 44, 25, **traits)


def spots(who, target, mode, level=None):
    rng = Random(1)
    return [aim_spot(who, target, mode, level or Field(), rng) for _ in range(SHOTS)]


def share(flags):
    return pytest.approx(sum(flags) / SHOTS, abs=0.03)


@pytest.mark.parametrize(
    ("who", "target", "factor"),
    [
        (shooter(), pawn(velocity=AWAY), 1.4),
        (shooter(), pawn(), 1.4 * 0.5),
        (shooter(skill=7), pawn(), 0.26 * 0.2),
        (shooter(), Target((900, 0, 44)), 1.4 * 0.5),
        (shooter(), pawn(200, velocity=ACROSS), 1.4 * 5),
        (shooter(), pawn(704, velocity=ACROSS), 1.4 * (12 - 11 * 0.8)),
        (shooter(skill=5), pawn(velocity=AWAY), 1.02 * 0.8),
        (shooter(skill=5), pawn(velocity=AWAY, is_swerving=True), 1.02),
        (shooter(is_in_pain=True), pawn(velocity=AWAY), 1.4 * 1.3),
        (shooter(is_airborne=True), pawn(velocity=AWAY), 1.4 * 1.4),
        (shooter(), pawn(velocity=AWAY, is_airborne=True), 1.4 * 1.4),
        (shooter(), pawn(velocity=AWAY, has_melee_weapon=True), 0.5),
        (shooter(), pawn(1001, velocity=AWAY, has_melee_weapon=True), 1.4),
    ],
)
def test_error_is_the_modes_times_the_games_factors(who, target, factor):
    assert error_limit(who, target, ROCKET, Always(0)) == pytest.approx(600 * factor * UNIT)


@pytest.mark.parametrize(("roll", "factor"), [(0.4, 1.3), (0.6, 1)])
def test_pain_spoils_half_the_shots_from_skill_6(roll, factor):
    calm, hurt = (
        error_limit(shooter(skill=6, is_in_pain=pain), pawn(), ROCKET, Always(roll))
        for pain in (False, True)
    )
    assert hurt / calm == pytest.approx(factor)


@pytest.mark.parametrize(("mode", "miss"), [(SHOCK_BEAM, 125), (ROCKET, 345)])
def test_wide_miss_is_cut_to_a_near_one(mode, miss):
    error = aim_error(shooter(skill=0.5), pawn(4000, velocity=AWAY), mode, Always(0))
    assert math.tan(error) * 4000 == pytest.approx(-miss)


def test_error_under_700_units_is_kept_however_far_it_misses():
    error = aim_error(shooter(), pawn(15_000), SHOCK_BEAM, Always(0))
    assert error == pytest.approx(-700 * 0.7 * UNIT)


@pytest.mark.parametrize(("roll", "lead"), [(0, 0.7), (0.25, 0.85), (0.9, 1)])
def test_lead_is_from_70_to_100_percent(roll, lead):
    target = pawn(500, velocity=ACROSS)
    spot = aim_spot(shooter(leads_targets=True), target, PLASMA, Field(), Always(roll))
    assert spot == pytest.approx((500, 220 * lead, 44))


def test_no_lead_without_asking_or_for_hitscan():
    target = pawn(velocity=ACROSS)
    assert set(spots(shooter(), target, PLASMA)) == {target.position}
    assert set(spots(shooter(leads_targets=True), target, SHOCK_BEAM)) == {target.position}


@pytest.mark.parametrize(("yaw", "doubted"), [(math.pi, 0.55), (math.pi / 2, 0)])
def test_far_target_that_strafes_gets_half_the_lead_or_none(yaw, doubted):
    target = pawn(2000, velocity=ACROSS, yaw=yaw)
    leads = [y / 880 for _, y, _ in spots(shooter(leads_targets=True), target, PLASMA)]
    assert share(lead == 0 for lead in leads) == doubted * 0.3
    assert share(0.35 <= lead <= 0.5 for lead in leads) == doubted * 0.7


def test_lead_into_a_wall_is_cut():
    wall = Field(hides=lambda point: point[1] > 120)
    aimed = spots(shooter(leads_targets=True), pawn(500, velocity=ACROSS), PLASMA, wall)
    assert max(y for _, y, _ in aimed) == pytest.approx(110)


def test_splash_leads_a_falling_target_downward():
    target = pawn(1350, 1000, velocity=(0, 0, -100), is_airborne=True)
    who = shooter(position=(0, 0, 1000), leads_targets=True)
    assert aim_spot(who, target, ROCKET, Field(), Always(0.9)) == pytest.approx((1350, 0, 500))


@pytest.mark.parametrize(
    ("who", "mode", "at_feet"),
    [
        (shooter(skill=4), ROCKET, 4.5 / 6.5),
        (shooter(skill=7), ROCKET, 1),
        (shooter(skill=3.9), ROCKET, 0),
        (shooter(skill=7, position=(0, 0, 24)), ROCKET, 0),
        # ShockProjFire has splash, but no bRecommendSplashDamage.
        (shooter(skill=7), MODES["ShockRifle"][1], 0),
    ],
)
def test_splash_is_aimed_3_above_the_floor_by_skill(who, mode, at_feet):
    heights = [z for _, _, z in spots(who, pawn(), mode)]
    assert set(heights) <= {3, 44}
    assert share(z == 3 for z in heights) == at_feet


def test_target_behind_a_low_wall_is_shot_in_the_head():
    spot = aim_spot(shooter(), pawn(), ROCKET, Field(lambda point: point[2] < 60), Always(0))
    assert spot == pytest.approx((900, 0, 44 + 0.9 * 44))


def test_error_toward_a_near_wall_goes_the_other_way():
    open_field, walled = (
        take_aim(shooter(), pawn(), SHOCK_BEAM, level, Always(0)).yaw
        for level in (Field(), Field(lambda point: point[1] < -1))
    )
    assert (open_field, walled) == pytest.approx((-490 * UNIT, 490 * UNIT))


def test_shot_leaves_within_8192_units_of_the_facing():
    # ScriptedController.SetFireYaw.
    aim = take_aim(shooter(yaw=2), pawn(), SHOCK_BEAM, Field(), Always(0))
    assert aim.yaw == pytest.approx(2 - 8192 * UNIT)


def test_flak_chunks_stray_evenly_by_up_to_700_units():
    # FlakFire has Spread=1400, and ProjectileFire uses Spread * (FRand() - 0.5).
    rng = Random(1)
    chunks = [scatter(Aim(0, 0, 800), FLAK, 0, rng) for _ in range(SHOTS)]
    for angles in ([math.atan2(y, x) for x, y, _ in chunks], [math.asin(z) for *_, z in chunks]):
        assert (min(angles), max(angles)) == pytest.approx((-700 * UNIT, 700 * UNIT), rel=0.01)
        assert share(abs(angle) < 350 * UNIT for angle in angles) == 0.5


@pytest.mark.parametrize(("seconds", "damage"), [(0.2, 13), (1, 13), (2, 8), (2.7, 5)])
def test_flak_chunk_weakens_after_a_second(seconds, damage):
    # FlakChunk.ProcessTouch.
    assert FLAK.damage_after(seconds) == damage
