import pytest

from defilade.arena.game import Limits
from defilade.arena.rules.modes import Mode
from defilade.arena.rules.vitals import Vitals
from tests.arena.wire import Table
from tests.support import drawn_map, on_links

BOTH_WORLDS = pytest.mark.parametrize(
    "form", [lambda world: world, on_links], ids=["rays", "links"]
)


def duel(weapon, drawing="A..B", form=lambda world: world, skill=7, **settings):
    table = Table(form(drawn_map(drawing, "A-B")), **{"mode": Mode.DUEL} | settings)
    shooter, target = (
        table.join("A", f"{{DesiredSkill {skill}}}"),
        table.join("B", "{ManualSpawn True}"),
    )
    shooter.arm(weapon)
    table.wait(0.7)
    shooter.say(f"SHOOT {{Target {target.life.pawn.id}}} {{Location {table.text('B')}}}")
    return table, shooter, target


@pytest.mark.parametrize(
    ("armor", "small", "damage", "lost", "left"),
    [
        (0, 0, 40, 40, 0),
        (150, 50, 40, 0, 110),
        (100, 0, 40, 10, 70),
        (50, 50, 40, 20, 30),
        (60, 50, 40, 30, 50),
    ],
)
def test_armour_is_spent_in_the_games_order(armor, small, damage, lost, left):
    vitals = Vitals(100, armor, small)
    assert (vitals.absorb(damage), vitals.armor) == (lost, left)


@BOTH_WORLDS
def test_three_shock_beams_kill_and_everyone_is_told(form):
    table, shooter, target = duel("ShockRifle", "A..B#", form)  # The wall keeps it in place.
    table.wait(1.5)
    told = target.kinds()
    assert [kind for kind in told if kind in ("DAM", "DIE")] == ["DAM"] * 3 + ["DIE"]
    assert [hit.damage for hit in shooter.all("HIT")] == [45] * 3
    assert (shooter.life.pawn.score, shooter.life.ammo["ShockRifle"]) == (1, 17)


@BOTH_WORLDS
def test_wall_stops_shots_and_not_sound(form):
    table, _, target = duel("ShockRifle", "A.#B", form)
    table.wait(1.5)
    assert target.life.vitals.health == 100
    assert target.all("HRN")[0].distance == pytest.approx(660)


def test_rocket_takes_time_to_arrive_and_its_splash_hurts_the_shooter():
    table, _, target = duel("RocketLauncher")
    table.wait(0.4)
    assert target.life.vitals.health == 100
    table.wait(0.2)
    # Projectile.HurtRadius: at the feet it bursts up to 51 from the centre, for 79 of its 90.
    assert 10 < target.life.vitals.health <= 21
    table, shooter, _ = duel("RocketLauncher", "AB")
    table.wait(0.3)
    assert 70 < shooter.life.vitals.health < 100


def test_aim_error_falls_with_skill():
    def hits(skill):
        table, shooter, target = duel("ShockRifle", "A" + "." * 14 + "B", on_links, skill)
        target.life.vitals.health = 9000
        table.wait(13.5)
        return len(shooter.all("HIT"))

    assert hits(1) < 8 < 18 < hits(7)


def test_teammates_do_no_damage():
    table, _, target = duel("ShockRifle", mode=Mode.TEAM)
    table.wait(2)
    assert target.life.vitals.health == 100


def test_health_pack_is_left_at_100_and_returns_after_30_seconds():
    table = Table(drawn_map("A.B", "A-B", {"A": "XPickups.HealthPack"}))
    bot, healths = table.join("A"), []
    for wound, seconds in ((0, 1), (60, 1), (0, 28), (0, 2)):
        bot.life.vitals.health -= wound
        table.wait(seconds)
        healths.append(bot.life.vitals.health)
    assert healths == [100, 65, 65, 90]


def test_armour_first_appears_after_half_a_minute():
    table = Table(drawn_map("A.B", "A-B", {"A": "XPickups.SuperShieldPack"}))
    bot = table.join("A")
    table.wait(30)
    assert bot.life.vitals.armor == 0
    table.wait(1)
    assert bot.all("SLF")[-1].armor == 100


def test_flag_is_taken_and_captured_and_the_limit_ends_the_match():
    table = Table(on_links(drawn_map("A..B", "A-B")), mode=Mode.CTF, limits=Limits(goal_score=1))
    home, away = (table.text(flag.home) for flag in table.game.flags)
    bot = table.join(table.game.flags[0].home, "{Team 0}")
    bot.say(f"MOVE {{FirstLocation {away}}} {{SecondLocation {home}}}")
    table.wait(2)
    assert [(flag.state, flag.holder) for flag in bot.all("FLG")[-1:]] == [
        ("Held", bot.life.pawn.id)
    ]
    table.wait(2)
    assert (table.game.team_scores, bot.kinds()[-1]) == ([1, 0], "FIN")
