"""What a stock bot thinks of each weapon, after each class's GetAIRating and its kin."""

import math
from random import Random
from typing import NamedTuple

from defilade.arena.pawn import Life
from defilade.arena.rules.combat.handling import is_loaded
from defilade.arena.rules.combat.weapons import MODES, TRANSLOCATOR

GOOD_RATING = 0.5
"""A weapon whose base rating is lower counts as weak."""


class WeaponTraits(NamedTuple):
    rating: float
    desire: float
    """How much a bot that lacks the weapon wants its pickup."""
    ammo_desire: float = 0.2
    attack_style: float = 0.0
    defense_style: float = 0.0
    """What facing this weapon adds to the wish to close in, halved."""


TRAITS = {
    "ShieldGun": WeaponTraits(0.35, 0.39, attack_style=0.8, defense_style=-0.8),
    "AssaultRifle": WeaponTraits(0.4, 0.4),
    "BioRifle": WeaponTraits(0.55, 0.75, 0.32, -0.4, -0.6),
    "ShockRifle": WeaponTraits(0.63, 0.63, attack_style=-0.4),
    "LinkGun": WeaponTraits(0.68, 0.7, 0.24, 0.8, -0.4),
    "SniperRifle": WeaponTraits(0.69, 0.65, attack_style=-0.4, defense_style=0.2),
    "ClassicSniperRifle": WeaponTraits(0.69, 0.75, attack_style=-0.4, defense_style=0.2),
    "Minigun": WeaponTraits(0.71, 0.73),
    "FlakCannon": WeaponTraits(0.75, 0.75, 0.32, 0.8, -0.4),
    "RocketLauncher": WeaponTraits(0.78, 0.78, 0.3, -0.1),
    "Redeemer": WeaponTraits(1.5, 1.0, attack_style=-1.0, defense_style=-1.0),
    TRANSLOCATOR: WeaponTraits(-1.0, 0.0),
}


class Engagement(NamedTuple):
    """What a weapon's rating depends on, while the bot has an enemy."""

    distance: float
    height: float = 0.0
    """How far the bot is above its enemy."""
    sees_enemy: bool = True
    is_standing: bool = False
    is_retreating: bool = False
    is_proficient: bool = False
    faces_melee: bool = False


def engagement_of(life: Life, enemy: Life, rng: Random, **facts: bool) -> Engagement:
    here, there = life.body.position, enemy.body.position
    return Engagement(
        distance=math.dist(here, there),
        height=here[2] - there[2],
        is_standing=life.stopped_at is not None,
        is_proficient=life.pawn.skill > 2 + 4 * rng.random(),
        faces_melee=MODES[enemy.weapon][0].is_melee,
        **facts,
    )


def rating(weapon: str, fight: Engagement | None) -> float:
    base = TRAITS[weapon].rating
    if weapon == "Redeemer" and (fight is None or fight.distance < 2400):
        return 0.4
    if fight is None:
        return base
    distance = fight.distance
    match weapon:
        case "ShieldGun":
            return 0.1 if distance > 400 else min(0.6, 90 / (distance + 1))
        case "BioRifle" if distance > 1500:
            return 0.1
        case "BioRifle":
            return base + 0.4 if fight.is_retreating else 0.35 if distance > 1000 else base
        case "ShockRifle" if fight.is_proficient:
            return base + (0.3 if fight.is_standing else 0.1 * (distance > 1600))
        case "SniperRifle" | "ClassicSniperRifle":
            return base + (0.1 if fight.is_standing else -0.1) + 0.0002 * max(distance - 2000, 0)
        case "Minigun" if not fight.sees_enemy:
            return base - 0.15
        case "FlakCannon" if 2000 < distance <= 3500:
            return base - 0.3
        case "FlakCannon" if 750 < distance <= 2000 and fight.height > distance / 2:
            return base - 0.3
        case "FlakCannon" if distance <= 750 and fight.faces_melee:
            return base + 0.35
        case "FlakCannon":
            return max(base + 0.2 - 0.0008 * max(distance - 400, 0), 0.2)
        case "RocketLauncher" if distance < 360:
            return 0.05 + 0.001 * distance
        case "RocketLauncher":
            return base + (0.25 if fight.height > 120 else -0.35 * (fight.height < -160))
    return base


def rate_carried(life: Life, fight: Engagement | None, rng: Random) -> dict[str, float]:
    """Returns the rating of each loaded weapon, with some noise, favouring the one in hand."""
    ratings = {
        weapon: rating(weapon, fight) + 0.05 * rng.random()
        for weapon in life.weapons
        if is_loaded(life, weapon)
    }
    if life.weapon in ratings:
        resists_change = fight and life.pawn.skill < 5 and TRAITS[life.weapon].rating >= GOOD_RATING
        ratings[life.weapon] += 0.65 - 0.1 * life.pawn.skill if resists_change else 0.15
    return ratings


def is_well_armed(life: Life) -> bool:
    return any(TRAITS[w].rating > GOOD_RATING and is_loaded(life, w) for w in life.weapons)


def attack_style(weapon: str, distance: float, skill: float) -> float:
    """Returns how much the weapon makes its holder want to close in."""
    match weapon:
        case "BioRifle" if distance > 1000:
            return 1.0 if distance > 1500 else 0.4
        case "FlakCannon" if skill < 3:
            return 0.4
        case "RocketLauncher" if distance < 750:
            return -1.5 if distance < 500 else -0.7
        case "RocketLauncher" if distance > 1600:
            return 0.5
    return TRAITS[weapon].attack_style


def defense_style(weapon: str, distance: float) -> float:
    return 0.0 if weapon == "BioRifle" and distance > 1600 else TRAITS[weapon].defense_style


def wants_alternate_fire(weapon: str, distance: float, rng: Random) -> bool:
    match weapon:
        case "ShockRifle":
            return rng.random() < 0.3
        case "LinkGun":
            return distance <= 1100
        case "Minigun":
            return distance >= 2000
        case "FlakCannon":
            return 400 <= distance <= 750 and rng.random() < 0.65
    return False
