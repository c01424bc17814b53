"""Gives a floor plan what real levels have: a long open lane, a pit, a ledge, and small pickups."""

import random
from dataclasses import replace

from defilade.offline_analysis.generator import rooms
from defilade.offline_analysis.generator.floor_plan import AMMUNITION, FloorPlan
from defilade.offline_analysis.generator.rooms import Item

_VIAL, _ADRENALINE = ("XPickups.MiniHealthPack", 5), ("XPickups.AdrenalinePickup", 2)
_SUPPLIES: list[Item | None] = [*AMMUNITION * 2, *[_VIAL] * 6, *[_ADRENALINE] * 8, *[None] * 10]
"""With these, nine rooms hold about as many of each as a stock deathmatch level does."""
_HEALTH_PACK_CHANCE = 0.6
_EAST, _WEST = 3, 1


def roughen(plan: FloorPlan, seed: int, *, symmetric: bool) -> None:
    rng = random.Random(f"rugged {seed}")
    lanes = {plan.rows // 2, (plan.rows - 1) // 2} if symmetric else {plan.rows // 2}
    must_have = [rooms.RAMP, rooms.PIT]
    cells = [cell for cell, room in sorted(plan.rooms.items()) if room.team == 0]
    for cell in rng.sample(cells, len(cells)):
        room = plan.rooms[cell]
        kind = rooms.LANE if cell[1] in lanes else must_have.pop() if must_have else room.kind
        health = room.health if rng.random() < _HEALTH_PACK_CHANCE else _VIAL
        supplies = tuple(rng.choices(_SUPPLIES, k=4))
        for each in (cell, plan.opposite(cell)) if symmetric else (cell,):
            plan.rooms[each] = replace(
                plan.rooms[each], kind=kind, health=health, supplies=supplies
            )
    # The rooms beside a lane keep their doors, and so are the hidden way round it.
    for row in lanes:
        for column in range(plan.columns - 1):
            plan.doors[(column, row), _EAST] = plan.doors[(column + 1, row), _WEST] = 0.0
            plan.gates.update({((column, row), _EAST), ((column + 1, row), _WEST)})
