"""Stages a scene: where each player stands, what it has, and which pickups there are."""

import math
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

from defilade.arena.game import Game
from defilade.arena.pawn import Life
from defilade.arena.rules.combat.handling import take_pending_weapon
from defilade.arena.rules.combat.weapons import pickup_class_of
from defilade.arena.rules.pickups import PlacedItem
from defilade.base.errors import DefiladeError, unknown, wrong_type
from defilade.base.limits import check_amount
from defilade.experiments.simulation.setup import Participant
from defilade.planner.maps.collision.room import lack_of_room
from defilade.planner.maps.graph import Pickup
from defilade.planner.maps.places import Where
from defilade.ut2004.game import BODY_HALF_HEIGHT, BODY_RADIUS, Vector, flat_distance
from defilade.ut2004.items import MOST_SMALL_ARMOR, ItemKind

PickupPlan = Mapping[str | Pickup, bool | float] | Iterable[str | Pickup]
"""For some pickups, whether or after how many seconds each is there. A list names the only ones."""


def checked_spot(game: Game, name: str, where: Where) -> Vector:
    """Returns the position. Raises, with the reason, if no pawn can stand there."""
    spot = game.world.position_of(where)
    is_waypoint = any(waypoint.position == spot for waypoint in game.world.graph.waypoints)
    fault = None if is_waypoint else lack_of_room(game.world, spot)
    for other in game.lives:
        there = other.body.position
        is_level = abs(there[2] - spot[2]) < 2 * BODY_HALF_HEIGHT
        if is_level and flat_distance(there, spot) < 2 * BODY_RADIUS:
            fault = f"{other.pawn.name} stands there"
    if fault:
        x, y, z = spot
        raise DefiladeError(
            "no_room", f"{name} cannot stand at ({x:.0f}, {y:.0f}, {z:.0f}): {fault}."
        )
    return spot


def stage_player(game: Game, life: Life, participant: Participant) -> None:
    """Gives a pawn that has just spawned the participant's health, weapons and facing."""
    life.pawn.spawns_itself = bool(participant.respawns)
    life.pawn.has_one_life = not participant.respawns
    life.vitals.health, life.vitals.armor = round(participant.health), participant.armor
    life.vitals.small_armor = participant.armor if participant.armor <= MOST_SMALL_ARMOR else 0
    if participant.place is not None:
        life.protected_until = -math.inf  # It is in the middle of a game, and not at a start.
    for weapon, rounds in (weapons := participant.rounds()).items():
        game.pickups.grant(life, pickup_class_of(weapon), rounds)
        life.ammo[weapon] = round(rounds)
    if weapons:
        life.pending_weapon = next(iter(weapons))
        take_pending_weapon(life)
    facing: Any = participant.facing
    if isinstance(facing, Real):
        check_amount("facing", abs(float(facing)))
        life.face(math.radians(facing), 0.0)
    elif facing is not None:
        to_x, to_y, to_z = game.world.position_of(facing)
        is_direction = math.isclose(math.hypot(to_x, to_y, to_z), 1, abs_tol=0.01)
        x, y, _ = (0, 0, 0) if is_direction else life.body.position
        life.face(math.atan2(to_y - y, to_x - x), 0.0)


def stage_pickups(game: Game, plan: PickupPlan) -> None:
    if isinstance(plan, str) or not isinstance(plan, Iterable):
        raise wrong_type("`pickups`", "a list of pickups, or a dict", plan)
    if not isinstance(plan, Mapping):
        for pickup in game.pickups.placed:
            pickup.back_at = math.inf
        plan = dict.fromkeys(plan, True)
    for name, when in plan.items():
        if not isinstance(when, bool):
            check_amount(f"the seconds until {name}", when)
        seconds = {True: 0.0, False: math.inf}[when] if isinstance(when, bool) else when
        for pickup in _pickups_named(game, name):
            pickup.back_at = game.time + seconds


def _pickups_named(game: Game, given: Any) -> list[PlacedItem]:
    """Returns the pickups with that name, waypoint, class or kind."""
    name = str(given.name if isinstance(given, Pickup) else given)
    by_name: dict[str, list[PlacedItem]] = {kind.value: [] for kind in ItemKind}
    for pickup in game.pickups.placed:
        for key in {pickup.id, pickup.type, pickup.item.kind.value, pickup.spot or pickup.id}:
            by_name.setdefault(key.rpartition(".")[2], []).append(pickup)
    for key, pickups in by_name.items():
        if key.lower() == name.rpartition(".")[2].lower():
            return pickups
    raise unknown("pickup", name, by_name)
