"""What a hit does to a body, and what a crouch does to the eye."""

import pytest

from defilade.arena.rules.modes import Mode
from tests.arena.test_rules import duel
from tests.arena.wire import Table
from tests.support import drawn_map, on_links


def two_pawns(mode=Mode.DUEL):
    table = Table(drawn_map("A..B", "A-B"), mode=mode)
    return table, table.join("A"), table.join("B")


def record_pushes(life):
    pushes = []
    life.body.push = pushes.append
    return pushes


@pytest.mark.parametrize(
    ("weapon", "mode", "speed"),
    [
        ("ShockRifle", Mode.DUEL, 600),  # ShockBeamFire's Momentum over a Mass of 100.
        ("ShockRifle", Mode.TEAM, 0.3 * 600),  # CopyTeamGame's TeammateBoost.
        ("FlakCannon", Mode.DUEL, 100),  # FlakChunk's MomentumTransfer.
    ],
)
def test_hit_pushes_along_the_shot_and_two_fifths_upward(weapon, mode, speed):
    table, _, target = duel(weapon, mode=mode)
    pushes = record_pushes(target.life)
    table.wait(0.5)
    x, _, z = pushes[0]
    assert (x, z) == pytest.approx((speed, 0.4 * speed), rel=0.02)


def test_shock_beam_lifts_its_victim_off_the_ground():
    table, _, target = duel("ShockRifle")
    before = target.life.body.position
    table.wait(0.25)
    assert not target.life.body.is_on_ground
    assert target.life.body.position[0] > before[0] + 50


@pytest.mark.parametrize("weapon", ["Minigun", "LinkGun"])
def test_bullets_and_plasma_have_no_momentum(weapon):
    table, _, target = duel(weapon)
    pushes = record_pushes(target.life)
    table.wait(0.8)
    assert (bool(target.all("DAM")), pushes) == (True, [])


def test_rocket_pushes_by_its_splash_scale_and_its_shooter_by_three_fifths_of_that():
    # Projectile.HurtRadius scales damage and momentum alike. GBxPawn.TakeDamage has the 0.6.
    table, shooter, target = duel("RocketLauncher", "AB")
    own, other = record_pushes(shooter.life), record_pushes(target.life)
    table.wait(0.3)
    own_scale, other_scale = (line.all("DAM")[0].damage / 90 for line in (shooter, target))
    assert own[0][0] == pytest.approx(-0.6 * 500 * own_scale, rel=0.1)
    assert sum(part**2 for part in other[0]) ** 0.5 == pytest.approx(500 * other_scale, rel=0.02)


@pytest.mark.parametrize(
    ("rising", "impulse", "gained"),
    [
        (0, (600, 0, 0), (600, 0, 0)),
        (380, (0, 0, 200), (0, 0, 200)),
        (381, (0, 0, 200), (0, 0, 100)),
    ],
)
def test_airborne_pawn_gets_no_extra_lift_and_half_if_it_rises_fast(rising, impulse, gained):
    # GBxPawn.TakeDamage and Pawn.AddVelocity.
    table, attacker, victim = two_pawns()
    victim.life.body.push((0, 0, rising))
    pushes = record_pushes(victim.life)
    table.game.damage.hurt(victim.life, 1, attacker.life, "ShockRifle", impulse)
    assert pushes == [gained]


def test_teammates_hit_is_reported_as_no_damage():
    # GBxPawn.TakeDamage calls NotifyTakeHit whatever ReduceDamage left.
    table, shooter, target = duel("ShockRifle", mode=Mode.TEAM)
    table.wait(0.1)
    assert [told.damage for told in (*target.all("DAM"), *shooter.all("HIT"))] == [0, 0]


@pytest.mark.parametrize(
    ("mode", "has_landed", "scores"),
    [
        (Mode.DUEL, False, [1, 0]),
        (Mode.DUEL, True, [1, 0]),  # RemoteBot.NotifyLanded keeps Pawn.Landed from running.
        (Mode.TEAM, False, [0, 0]),  # CopyTeamGame.ScoreKill, with no friendly fire.
        (Mode.CTF, False, [-1, 0]),
    ],
)
def test_world_death_is_credited_to_whoever_last_hit_a_gamebots_bot(mode, has_landed, scores):
    table, attacker, victim = two_pawns(mode)
    table.game.damage.hurt(victim.life, 1, attacker.life, "ShockRifle", (0, 0, 200))
    table.wait(1 if has_landed else 0.1)
    table.game.damage.hurt(victim.life, 1000, None, "Engine.Fell")
    assert [pawn.score for pawn in table.game.pawns] == scores
    assert table.game.team_scores == [0, 0]


def test_far_flak_chunks_arrive_weakened():
    # FlakChunk.ProcessTouch: 4,375 uu take 1.75 s, and 13 - 5 * 0.75 is cut to 9.
    table, shooter, target = duel("FlakCannon", "A" + "." * 19 + "B", on_links)
    target.life.vitals.health = 9000
    shooter.life.ammo["FlakCannon"] = 200
    table.wait(90)
    assert {told.damage for told in target.all("DAM")} == {9}


def test_crouched_eye_is_48_above_the_floor_for_sight_and_for_shots():
    # Pawn.StartCrouch: 29 + min(0.8 * 29, 29 - 10), with xPawn's CrouchHeight.
    table, shooter, _ = duel("RocketLauncher")
    shooter.say("SETCROUCH {Crouch True}")
    table.wait(0.2)
    (rocket,) = table.game.combat.missiles
    flown = rocket.speed * rocket.flight_seconds
    floor = shooter.life.body.position[2] - 44
    assert shooter.life.eye[2] - floor == pytest.approx(48)
    assert rocket.position[2] - rocket.direction[2] * flown - floor == pytest.approx(48)
