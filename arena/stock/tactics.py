"""How a stock bot chooses to fight, after Bot.ChooseAttackMode and Bot.FightEnemy."""

import math
from enum import Enum, auto
from random import Random
from typing import NamedTuple

from defilade.arena.pawn import Life
from defilade.arena.rules.combat.weapons import MODES
from defilade.arena.stock.armory import GOOD_RATING, TRAITS, attack_style, defense_style
from defilade.arena.stock.skill import AGGRESSIVENESS, COMBAT_STYLE, STRAFING, Skill
from defilade.ut2004.game import BODY_HALF_HEIGHT, Vector, cosine
from defilade.ut2004.vectors import minus

_HEIGHT_ADVANTAGE = 320.0
_LONG_RANGE, _FAR_FOR_A_NOVICE, _MELEE_THREAT_RANGE = 2000.0, 1300.0, 1000.0


class Activity(Enum):
    TRAVEL = auto()
    WAIT = auto()
    RETREAT = auto()
    FALL_BACK = auto()
    HUNT = auto()
    STAKE_OUT = auto()
    CHARGE = auto()
    STAND = auto()  # It stands and shoots.
    STRAFE = auto()  # The game calls this a tactical move.

    @property
    def ignores_others(self) -> bool:
        """Whether the bot neither looks nor listens for anyone but its enemy."""
        return self in (Activity.CHARGE, Activity.STAND, Activity.STRAFE)


class Fight(NamedTuple):
    """A bot, its enemy, and how the two compare."""

    life: Life
    enemy: Life
    skill: Skill
    rating: float
    """The present rating of the weapon in the bot's hand."""

    @property
    def distance(self) -> float:
        return math.dist(self.life.body.position, self.enemy.body.position)

    @property
    def height(self) -> float:
        """How far the bot is above its enemy."""
        return self.life.body.position[2] - self.enemy.body.position[2]

    @property
    def has_weak_weapon(self) -> bool:
        return TRAITS[self.life.weapon].rating < GOOD_RATING

    @property
    def strength(self) -> float:
        """The relative strength, which is above 0 if the enemy is stronger. It ignores armour."""
        theirs = TRAITS[self.enemy.weapon].rating
        strength = 0.01 * ((self.enemy.vitals.health + 100) // 2 - self.life.vitals.health)
        strength += (theirs - self.rating) / 2
        if self.has_weak_weapon:
            strength += 0.6 if theirs > GOOD_RATING else 0.3
        if abs(self.height) > _HEIGHT_ADVANTAGE:
            strength += 0.2 if self.height < 0 else -0.15
        return strength

    @property
    def is_far_for_a_novice(self) -> bool:
        is_level = self.height <= _HEIGHT_ADVANTAGE
        return is_level and self.skill.level < 4 and self.distance > _FAR_FOR_A_NOVICE


def wants_to_retreat(fight: Fight) -> bool:
    courage = 0.35 - 0.05 * fight.skill.level if fight.rating > GOOD_RATING else 0.0
    return fight.strength > AGGRESSIVENESS + courage


def least_fall_back_weight(fight: Fight) -> float | None:
    """Returns the desire for each uu that a pickup needs to draw the bot off, if any will do."""
    strength, is_weak = fight.strength, fight.has_weak_weapon
    if fight.skill.level <= 2 or not (strength > -0.3 or is_weak):
        return None
    return fight.rating / 1000 * (1 - (is_weak + (strength > 0.3)) / 2)


def draw_aggression(fight: Fight, rng: Random) -> float:
    life, enemy, distance = fight.life, fight.enemy, fight.distance
    style = COMBAT_STYLE + attack_style(life.weapon, distance, fight.skill.level)
    parting = cosine(
        minus(enemy.body.velocity, life.body.velocity),
        minus(enemy.body.position, life.body.position),
    )
    aggression = 1.5 * rng.random() - 0.8 + 2 * style - fight.strength / 2 + rng.random() * parting
    aggression += 2 * defense_style(enemy.weapon, distance) + 0.5 * (distance > _LONG_RANGE)
    if fight.height > _HEIGHT_ADVANTAGE:
        return max(aggression + style - 1, 0.0)
    if fight.is_far_for_a_novice:
        return aggression + 0.5
    return aggression + COMBAT_STYLE * (fight.height < -BODY_HALF_HEIGHT)


def choose_attack(
    fight: Fight, aggression: float, rng: Random, *, may_charge: bool, was_boxed_in: bool
) -> Activity:
    """Returns how to attack an enemy that is in sight."""
    mode = MODES[fight.life.weapon][0]
    if mode.is_melee or (may_charge and was_boxed_in):
        return Activity.CHARGE
    would_charge = may_charge and aggression > 1
    if would_charge and fight.is_far_for_a_novice and rng.random() < 0.5:
        return Activity.CHARGE
    if mode.is_sniping and fight.distance > _LONG_RANGE * (1 + rng.random()):
        return Activity.STAND
    is_threatened = MODES[fight.enemy.weapon][0].is_melee and fight.distance < _MELEE_THREAT_RANGE
    if rng.random() < fight.skill.standing_chance and not is_threatened:
        return Activity.STAND
    return Activity.CHARGE if would_charge else Activity.STRAFE


def strafe_directions(fight: Fight, aggression: float, side: int, rng: Random) -> list[Vector]:
    """Returns the way to strafe, and the way to try next. Neither is of unit length."""
    x, y, _ = minus(fight.enemy.body.position, fight.life.body.position)
    x, y = x / max(fight.distance, 1.0), y / max(fight.distance, 1.0)
    toward = min(max((2 * aggression + 1) * rng.random() - 0.65, -0.7), 0.7)
    asides = (each * (1 - abs(toward)) for each in (side, -side))
    return [(x * toward - y * aside, y * toward + x * aside, 0.0) for aside in asides]


def faces_enemy_on_the_move(
    skill: Skill, unseen_seconds: float, way_cosine: float, rng: Random, *, is_retreating: bool
) -> bool:
    """`way_cosine` is of the angle between the bot's way and its enemy (Bot.FaceActor)."""
    ability, haste = skill.level + STRAFING, 2 if is_retreating else 1
    if unseen_seconds > (6 if ability >= 6 else 4) - haste:
        return False
    if ability >= 6 or way_cosine > 0.85:
        return True
    return (
        ability >= 2 + rng.random()
        and ability >= (5 + haste) * rng.random()
        and rng.random() <= 0.8 + 0.4 * way_cosine
    )
