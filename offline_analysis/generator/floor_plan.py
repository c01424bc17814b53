"""The random choices behind a generated map: which room goes where, and where the doors are."""

import random
from dataclasses import dataclass, field, replace
from itertools import cycle, product

from defilade.offline_analysis.generator import rooms
from defilade.offline_analysis.generator.rooms import Item, RoomKind

Cell = tuple[int, int]

STEPS = ((0, 1), (-1, 0), (0, -1), (1, 0))
"""The step to the neighbouring room behind each wall, indexed by the wall's quarter turns."""

_KINDS = (rooms.RAMP, rooms.HALL, rooms.LIFT, rooms.YARD, rooms.PAD, rooms.STORE, rooms.HALL)
_DOOR_OFFSETS = (-336.0, 336.0)
_PRIZES = (
    ("XWeapons.ShockRiflePickup", 20),
    ("XWeapons.RocketLauncherPickup", 12),
    ("XWeapons.MinigunPickup", 150),
    ("XPickups.ShieldPack", 50),
    ("XWeapons.FlakCannonPickup", 15),
    ("XWeapons.LinkGunPickup", 70),
    ("XPickups.SuperShieldPack", 100),
    ("XWeapons.SniperRiflePickup", 15),
    ("XPickups.UDamagePack", 0),
)
_AMMUNITION = (
    ("XWeapons.MinigunAmmoPickup", 50),
    ("XWeapons.FlakAmmoPickup", 10),
    ("XWeapons.ShockAmmoPickup", 10),
    ("XWeapons.LinkAmmoPickup", 50),
    ("XWeapons.RocketAmmoPickup", 9),
    ("XWeapons.SniperAmmoPickup", 10),
)
_VIAL, _ADRENALINE = ("XPickups.MiniHealthPack", 5), ("XPickups.AdrenalinePickup", 2)
_SUPPLIES: list[Item | None] = [*_AMMUNITION * 2, *[_VIAL] * 6, *[_ADRENALINE] * 8, *[None] * 10]
"""Small pickups to draw from, in about the proportions of a stock deathmatch level."""
_HEALTH_PACK_CHANCE = 0.6
_EAST, _WEST = 3, 1


@dataclass(frozen=True)
class Room:
    kind: RoomKind
    turns: int
    prize: Item
    ammunition: Item
    team: int = 0
    has_start: bool = True
    has_flag: bool = False
    has_teleporter: bool = False
    health: Item = ("XPickups.HealthPack", 25)
    supplies: tuple[Item | None, ...] = (None,) * 4
    """What lies in the middle of each wall."""


@dataclass(frozen=True)
class FloorPlan:
    columns: int
    rows: int
    rooms: dict[Cell, Room]
    doors: dict[tuple[Cell, int], float]
    """How far along each room's wall its door is. An upper door is at the opposite offset."""
    gates: set[tuple[Cell, int]] = field(default_factory=set)
    """The doors that take up most of their wall."""

    def neighbour(self, cell: Cell, wall: int) -> Cell:
        return cell[0] + STEPS[wall][0], cell[1] + STEPS[wall][1]

    def opposite(self, cell: Cell) -> Cell:
        return self.columns - 1 - cell[0], self.rows - 1 - cell[1]


def draw_plan(size: int, seed: int, *, symmetric: bool) -> FloorPlan:
    """Returns a plan of `size` rooms a side. A symmetric plan is a little longer."""
    rng = random.Random(seed)
    plan = FloorPlan(size + (2 - size % 2 if symmetric else 0), size, {}, {})
    cells = list(product(range(plan.columns // 2 if symmetric else size), range(size)))
    rng.shuffle(cells)
    for cell, kind, prize, ammunition in zip(cells, *map(cycle, (_KINDS, _PRIZES, _AMMUNITION))):  # noqa: B905
        plan.rooms[cell] = Room(kind, rng.randrange(4), prize, ammunition)
    if symmetric:
        _add_other_team(plan)
    else:
        for cell in ((0, 0), plan.opposite((0, 0))):
            plan.rooms[cell] = replace(plan.rooms[cell], has_teleporter=True)
    _add_doors(plan, rng, symmetric)
    return plan


def _add_other_team(plan: FloorPlan) -> None:
    base = (0, plan.rows // 2)
    for cell, room in list(plan.rooms.items()):
        room = replace(room, has_start=cell[0] < max(plan.columns // 4, 1), has_flag=cell == base)
        plan.rooms[cell] = room
        plan.rooms[plan.opposite(cell)] = replace(room, turns=room.turns + 2, team=1)


def _add_doors(plan: FloorPlan, rng: random.Random, symmetric: bool) -> None:
    """Adds doors. Each loop of four rooms omits at most one, so every door lies on a loop."""
    loops = set(product(range(plan.columns - 1), range(plan.rows - 1)))
    for cell, wall in product(sorted(plan.rooms), (0, 3)):
        other = plan.neighbour(cell, wall)
        if other not in plan.rooms or (cell, wall) in plan.doors:
            continue
        beside = {cell, (cell[0] - 1, cell[1]) if wall == 0 else (cell[0], cell[1] - 1)}
        if not symmetric and beside <= loops and rng.random() < 0.3:
            loops -= beside
            continue
        offset, back = rng.choice(_DOOR_OFFSETS), (wall + 2) % 4
        if symmetric and plan.opposite(cell) == other:
            offset = 0.0  # The door at the map's centre is its own mirror image.
        plan.doors[cell, wall], plan.doors[other, back] = offset, -offset
        if symmetric:
            plan.doors[plan.opposite(cell), back] = offset
            plan.doors[plan.opposite(other), wall] = -offset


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
