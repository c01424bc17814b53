"""What a stock bot's skill sets, for a character with no personality of its own."""

import math
from typing import NamedTuple, Self

from defilade.bridge.gamebots.values import FULL_TURN

HIGHEST_SKILL = 7.0
SIGHT_RANGE = 12_000.0
NEW_ENEMY_TURN_SHARE = 0.75
AGGRESSIVENESS, COMBAT_STYLE, STRAFING = 0.4, 0.2, 1.0


class Skill(NamedTuple):
    level: float
    view_cosine: float
    """The cosine of the angle from its facing to the edge of its view."""
    turn_rate: float
    """In radians a second."""
    run_pace: float
    strafe_pace: float
    """Both paces are shares of the game's running speed."""
    firing_period: float
    """The seconds from one beat of its firing timer to the next."""
    standing_chance: float
    strafe_jump_chance: float
    leg_dodge_chance: float
    """The chance that it dodges forward at the start of a long leg, which speeds it up."""
    can_dodge: bool
    """A bot that cannot dodge cannot double-jump either."""
    leads_targets: bool

    @classmethod
    def at(cls, level: float) -> Self:
        yaw_rate = 30_000 + 4_000 * level if level < 4 else 7_000 + 10_000 * level
        return cls(
            level=level,
            view_cosine=0.7 if level < 2 else max(1 - 0.2 * level, -0.2),
            turn_rate=yaw_rate * math.tau / FULL_TURN,
            run_pace=0.6 + 0.1 * level if level <= 3 else 1.0,
            strafe_pace=0.4 + 0.08 * level if level < 4 else 1.0,
            firing_period=1.2 - 0.09 * level,
            standing_chance=min(max(1 - 0.17 * (level - 1), 0.0), 1.0),
            strafe_jump_chance=0.05 * level,
            leg_dodge_chance=level / 6 if level >= 3 else 0.0,
            can_dodge=level >= 3,
            leads_targets=level >= 4,
        )
