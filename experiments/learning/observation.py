"""A learner's view of the game, as numbers from -1 to 1. docs/learning.md lists each one.

It reads only what `Bot` offers, so it holds nothing that a server would not tell the bot.
"""

import math
from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Floats
from defilade.bridge.bots.bot import Bot
from defilade.bridge.gamebots.messages import Player
from defilade.experiments.learning.candidates import (
    ENEMY_SLOTS,
    SCORES,
    SLOTS,
    Candidate,
    Candidates,
    ground_of,
    locate,
)
from defilade.planner.state import Enemy
from defilade.ut2004.game import RUN_SPEED, Vector
from defilade.ut2004.items import MOST_ARMOR, weapon_of

_TEAMMATE_SLOTS = 2
_FAR, _HIGH, _MOST_HEALTH = 4000.0, 1000.0, 200.0
_LONG_SECONDS = 15.0
_FLAG_STATES = {"home": 0.0, "dropped": 0.5, "held": 1.0}

_PLACE = ("ahead", "right", "up", "distance")
GROUPS = {
    "self": (
        *("alive", "health", "armor", "weapon", "ammo", "best_weapon", "ahead", "right"),
        *("travelling", "has_flag", "own_flag", "enemy_flag", "in_view", *SCORES),
    ),
    "projectile": ("exists", *_PLACE),
    "enemy": ("exists", *_PLACE, "visible", "age", "weapon", "faces_bot"),
    "teammate": ("exists", *_PLACE),
    "candidate": ("exists", *_PLACE, "seconds", "is_goal", "in_view", "sees_enemy_1", *SCORES),
}
_ROWS = [
    ("self", "self"),
    ("projectile", "projectile"),
    *(("enemy", f"enemy_{number + 1}") for number in range(ENEMY_SLOTS)),
    *(("teammate", f"teammate_{number + 1}") for number in range(_TEAMMATE_SLOTS)),
    *(("candidate", f"to_{slot}") for slot in SLOTS),
]
NAMES = tuple(f"{row}.{name}" for group, row in _ROWS for name in GROUPS[group])
"""The name of each number of an observation, such as `enemy_1.distance`."""


class View(NamedTuple):
    numbers: Floats
    candidates: list[Candidate | None]
    enemies: list[Player | Enemy]
    """Those in sight, the nearest first, and then the remembered ones, the latest first."""


def blank_view() -> View:
    """Returns the view of a bot that is dead, or is falling out of the level."""
    return View(np.zeros(len(NAMES), np.float32), [None] * len(SLOTS), [])


class Observer:
    def __init__(self, bot: Bot) -> None:
        self._bot, self._candidates = bot, Candidates(bot)
        self._ahead = (1.0, 0.0)

    def look(self) -> View:
        bot, world = self._bot, self._bot.world
        if (here := locate(world, bot.position)) is None:
            return blank_view()
        yaw = math.atan2(bot.facing[1], bot.facing[0])
        self._ahead, enemies = (math.cos(yaw), math.sin(yaw)), self._enemies()
        enemy_waypoints = [locate(world, enemy.position) for enemy in enemies]
        candidates = self._candidates.find(here, enemy_waypoints)
        waypoints = [here, *(each.waypoint if each else here for each in candidates)]
        sight = world.sight_matrix[[w for w in enemy_waypoints if w is not None]][:, waypoints]
        in_view = np.asarray(sight.any(axis=0)).tolist()
        sees_first = sight[0].tolist() if len(sight) else in_view
        scores = ground_of(world).scores[waypoints].tolist()
        seconds, goals = world.travel_table[here, waypoints].tolist(), bot.goals

        numbers = [*self._self(), in_view[0], *scores[0]]
        shots = (shot.position for shot in bot.projectiles if not shot.is_own)
        numbers += self._nearest(list(shots), 1, "projectile")
        for enemy in enemies:
            numbers += self._enemy(enemy)
        numbers += [0.0] * len(GROUPS["enemy"]) * (ENEMY_SLOTS - len(enemies))
        mates = [mate.position for mate in bot.teammates if mate.position]
        numbers += self._nearest(mates, _TEAMMATE_SLOTS, "teammate")
        for row, candidate in enumerate(candidates, 1):
            if candidate is None:
                numbers += [0.0] * len(GROUPS["candidate"])
                continue
            numbers += self._place(world.graph.waypoints[candidate.waypoint].position)
            numbers += (seconds[row] / _LONG_SECONDS, candidate.goal in goals)
            numbers += (in_view[row], sees_first[row], *scores[row])
        return View(np.array(numbers, np.float32).clip(-1, 1), candidates, enemies)

    def _enemies(self) -> list[Player | Enemy]:
        bot = self._bot
        seen = sorted(
            bot.enemies, key=lambda e: math.dist(e.position or bot.position, bot.position)
        )
        ids = {enemy.id for enemy in seen}
        known: list[Player | Enemy] = [*seen, *(e for e in bot.last_known if e.id not in ids)]
        return known[:ENEMY_SLOTS]

    def _self(self) -> list[float]:
        bot, in_hand = self._bot, weapon_of(self._bot.weapon)
        loaded = (weapon_of(name).strength for name, rounds in bot.weapons.items() if rounds > 0)
        flags = {
            flag.team == bot.team: _FLAG_STATES.get(flag.state, 0.0) for flag in bot.flags.values()
        }
        ahead, right = self._turned(bot.velocity[0], bot.velocity[1])
        return [
            *(1.0, bot.health / _MOST_HEALTH, bot.armor / MOST_ARMOR),
            *(in_hand.strength, bot.ammo / max(in_hand.most_ammo, 1), max(loaded, default=0.0)),
            *(ahead / RUN_SPEED, right / RUN_SPEED, bot.is_travelling),
            *(bot.has_flag, flags.get(True, 0.0), flags.get(False, 0.0)),
        ]

    def _enemy(self, enemy: Player | Enemy) -> list[float]:
        bot = self._bot
        position = bot.world.position_of(enemy)
        if isinstance(enemy, Enemy):
            return [
                *self._place(position),
                0.0,
                (bot.time - (enemy.time or 0)) / _LONG_SECONDS,
                0,
                0,
            ]
        x, y, _ = enemy.facing or (0.0, 0.0, 0.0)
        to_x, to_y = bot.position[0] - position[0], bot.position[1] - position[1]
        faces_bot = (x * to_x + y * to_y) / max(math.hypot(to_x, to_y), 1.0)
        return [*self._place(position), 1.0, 0.0, weapon_of(enemy.weapon).strength, faces_bot]

    def _nearest(self, positions: list[Vector], count: int, group: str) -> list[float]:
        positions.sort(key=lambda position: math.dist(position, self._bot.position))
        numbers = [number for position in positions[:count] for number in self._place(position)]
        return numbers + [0.0] * (count * len(GROUPS[group]) - len(numbers))

    def _place(self, position: Vector) -> list[float]:
        """Returns `exists`, and the numbers of `_PLACE`."""
        own = self._bot.position
        x, y, z = position[0] - own[0], position[1] - own[1], position[2] - own[2]
        ahead, right = self._turned(x, y)
        flat = max(math.hypot(x, y), 1.0)
        return [1.0, ahead / flat, right / flat, z / _HIGH, math.hypot(x, y, z) / _FAR]

    def _turned(self, x: float, y: float) -> tuple[float, float]:
        """Returns the parts of a vector that point ahead of the bot, and to its right."""
        ahead_x, ahead_y = self._ahead
        return x * ahead_x + y * ahead_y, y * ahead_x - x * ahead_y
