"""How a stock bot rates and uses its weapons. Values are from each weapon's class."""

from random import Random

import pytest

from defilade.arena.stock import armory
from defilade.arena.stock.armory import Engagement
from tests.arena.stock.scenes import Always, fight, share


@pytest.mark.parametrize(
    ("weapon", "engagement", "rating"),
    [
        ("ShieldGun", None, 0.35),
        ("ShieldGun", Engagement(500), 0.1),
        ("AssaultRifle", Engagement(500), 0.4),
        ("BioRifle", Engagement(500), 0.55),
        ("BioRifle", Engagement(1100), 0.35),
        ("BioRifle", Engagement(1600), 0.1),
        ("BioRifle", Engagement(500, is_retreating=True), 0.95),
        ("ShockRifle", Engagement(1700), 0.63),
        ("ShockRifle", Engagement(1700, is_proficient=True), 0.73),
        ("ShockRifle", Engagement(500, is_proficient=True, is_standing=True), 0.93),
        ("LinkGun", Engagement(500), 0.68),
        ("SniperRifle", Engagement(500), 0.59),
        ("SniperRifle", Engagement(3000, is_standing=True), 0.99),
        ("Minigun", Engagement(500, sees_enemy=False), 0.56),
        ("FlakCannon", Engagement(300), 0.95),
        ("FlakCannon", Engagement(900), 0.55),
        ("FlakCannon", Engagement(2500), 0.45),
        ("FlakCannon", Engagement(900, height=500), 0.45),
        ("FlakCannon", Engagement(700, faces_melee=True), 1.1),
        ("RocketLauncher", Engagement(350), 0.4),
        ("RocketLauncher", Engagement(900, 130), 1.03),
        ("RocketLauncher", Engagement(900, -170), 0.43),
        ("Redeemer", Engagement(2300), 0.4),
        ("Redeemer", Engagement(2500), 1.5),
    ],
)
def test_weapon_rating(weapon, engagement, rating):
    assert armory.rating(weapon, engagement) == pytest.approx(rating)


@pytest.mark.parametrize(
    ("skill", "engagement", "bonus"),
    [(2, Engagement(900), 0.45), (5, Engagement(900), 0.15), (2, None, 0.15)],
)
def test_weapon_in_hand_is_favoured(skill, engagement, bonus):
    life = fight(skill).life
    assert armory.rate_carried(life, engagement, Always(0))["Minigun"] == pytest.approx(
        0.71 + bonus
    )


@pytest.mark.parametrize(
    ("weapon", "distance", "skill", "style"),
    [
        *(
            ("RocketLauncher", d, 4, s)
            for d, s in ((400, -1.5), (700, -0.7), (900, -0.1), (1700, 0.5))
        ),
        *(("BioRifle", d, 4, s) for d, s in ((900, -0.4), (1100, 0.4), (1600, 1))),
        *(("FlakCannon", 900, skill, s) for skill, s in ((2, 0.4), (3, 0.8))),
        ("ShockRifle", 900, 4, -0.4),
    ],
)
def test_attack_style(weapon, distance, skill, style):
    assert armory.attack_style(weapon, distance, skill) == style


@pytest.mark.parametrize(
    ("weapon", "distance", "chance"),
    [
        *(("ShockRifle", 900, 0.3), ("LinkGun", 1000, 1), ("LinkGun", 1200, 0)),
        *(
            ("Minigun", 1900, 0),
            ("Minigun", 2100, 1),
            ("FlakCannon", 500, 0.65),
            ("FlakCannon", 800, 0),
        ),
    ],
)
def test_chance_of_alternate_fire(weapon, distance, chance):
    rng = Random(1)
    assert share(lambda: armory.wants_alternate_fire(weapon, distance, rng)) == pytest.approx(
        chance, abs=0.03
    )
