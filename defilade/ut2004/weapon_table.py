"""The weapons as compiled code knows them: each by a number, and a set of them as bits."""

from functools import lru_cache

import numpy as np

from defilade.ut2004.items import MIDDLING_WEAPON, WEAPONS, weapon_of

NO_WEAPON = 0
"""Stands for a weapon that was not named. The next number is for all that are not stock ones."""
_RATED = (MIDDLING_WEAPON, MIDDLING_WEAPON, *WEAPONS.values())
_NUMBERS = {weapon.name: number for number, weapon in enumerate(_RATED)}

STRENGTHS = np.array([weapon.strength for weapon in _RATED], np.float64)
REACHES = np.array([weapon.reach for weapon in _RATED], np.float64)
FULL_LOADS = np.array([weapon.loaded for weapon in _RATED], np.float64)


@lru_cache(maxsize=1024)
def weapon_number(name: str | None) -> int:
    return NO_WEAPON if name is None else _NUMBERS[weapon_of(name).name]
