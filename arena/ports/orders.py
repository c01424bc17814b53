"""The commands that need a living body."""

import math

from defilade.arena.game import Game
from defilade.arena.pawn import Life
from defilade.arena.rules.combat import handling
from defilade.base.errors import DefiladeError
from defilade.bridge.gamebots import commands, messages
from defilade.bridge.gamebots.commands import Command
from defilade.bridge.gamebots.messages import ORIGIN, Bare
from defilade.bridge.gamebots.values import FULL_TURN, Rotator
from defilade.planner.maps.collision.walking import BLOCKED, deepest_fall
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import BODY_RADIUS, JUMP_SPEED, SECOND_JUMP_SPEED, Vector
from defilade.ut2004.vectors import moved

_MOST_PATH_NODES = 16
_THROW_DISTANCE = 270.0  # At 500 uu a second forward and 200 upward, from a pawn that stands.


def obey(game: Game, life: Life, command: Command) -> None:
    body = life.body
    match command:
        case commands.Move(first_location=tuple() as first):
            life.runs_on, second = False, command.second_location
            body.run_to([first, second] if second else [first])
            # A target out of sight leaves the focus as it was. A `MOVE` with no focus clears it.
            target = command.focus_target
            life.focus = (
                (_in_sight(game, life, target) or life.focus) if target else command.focus_location
            )
        case commands.StopMoving():
            life.runs_on = False
            body.run_to([])
        case commands.RunOn():
            life.runs_on = True
            life.focus = _far_ahead(life, Rotator(0, life.rotation.yaw))
        case commands.Jump():
            most = JUMP_SPEED + SECOND_JUMP_SPEED * bool(command.double_jump)
            force = min(max(command.force or most, 0.0), most)
            body.jump(min(force, JUMP_SPEED), force - JUMP_SPEED, command.delay or 0.5)
        case commands.Dodge(direction=tuple() as way) if game.time >= life.next_dodge:
            life.next_dodge, yaw = game.time + 1, life.yaw + math.atan2(way[1], way[0])
            body.dodge(math.cos(yaw), math.sin(yaw))
        case commands.TurnTo() | commands.Rotate():
            life.focus = _turning_focus(game, life, command)
        case commands.Shoot():
            life.aim = _in_sight(game, life, command.target) or command.location or life.aim
            life.focus = life.aim or life.focus
            handling.pull_trigger(life, bool(command.alt), game.time)
        case commands.StopShooting():
            handling.release_trigger(life, game.time)
        case commands.ChangeWeapon(id=str() as wanted):
            if wanted.lower() == "best":
                handling.change_to_best(life, game.time)
            for weapon in (weapon for weapon, held in life.weapons.items() if held == wanted):
                handling.change_weapon(life, weapon, game.time)
        case commands.SetCrouch():
            body.wants_to_crouch = bool(command.crouch)
        case commands.SetWalk():
            body.is_walking = bool(command.walk)
        case commands.AddInventory(type=str() as pickup_class):
            game.pickups.grant(life, pickup_class)
        case commands.Pick(id=str() as pickup_id):
            game.pickups.collect(life, pickup_id)
        case commands.Throw() if life.weapon != "ShieldGun" and life.ammo[life.weapon]:
            _throw_weapon(game, life)
        case commands.GetPath() | commands.CheckReach():
            _answer_query(game, life, command)


def _throw_weapon(game: Game, life: Life) -> None:
    here, way = life.body.position, (math.cos(life.yaw), math.sin(life.yaw), 0.0)
    reach = game.space.clear_distance(here, way, _THROW_DISTANCE)
    game.pickups.drop_weapon(life, moved(here, way, reach))
    thrown = life.weapon
    life.ammo[thrown] = 0
    handling.change_to_best(life, game.time)
    handling.take_pending_weapon(life)
    del life.ammo[thrown]
    life.pawn.outbox.append(messages.Thrown(life.weapons.pop(thrown)))


def _in_sight(game: Game, life: Life, player_id: str | None) -> Life | None:
    named = (other for other in game.lives if other.pawn.id == player_id)
    return next((other for other in named if game.space.sees(life, other)), None)


def _turning_focus(
    game: Game, life: Life, command: commands.TurnTo | commands.Rotate
) -> Life | Vector | None:
    if isinstance(command, commands.Rotate):
        pitch, yaw, _ = life.rotation
        amount, is_vertical = (command.amount or 0) % FULL_TURN, command.axis == "Vertical"
        rotation = Rotator(pitch + amount * is_vertical, yaw + amount * (not is_vertical))
    elif command.target:
        return _in_sight(game, life, command.target) or life.focus
    elif command.rotation and any(command.rotation):
        rotation = command.rotation
    else:
        return command.location or ORIGIN  # A rotation of 0,0,0 counts as missing.
    return _far_ahead(life, rotation)


def _far_ahead(life: Life, rotation: Rotator) -> Vector:
    return moved(life.body.position, rotation.direction, 1e6)


def _answer_query(game: Game, life: Life, query: commands.GetPath | commands.CheckReach) -> None:
    world, here, outbox = game.world, life.body.position, life.pawn.outbox
    try:
        there = world.position_of(query.target or query.location or "")
        ends = world.locate(here)[1], world.locate(there)[1]
    except DefiladeError:
        there = None
    if isinstance(query, commands.GetPath):
        path = _quickest_path(world, *ends) if there else []
        nodes = (
            messages.PathNode(world.waypoint_ids[w], world.graph.waypoints[w].position)
            for w in path
        )
        outbox += (messages.PathStart(query.id or ""), *nodes, Bare("EPTH"))
    elif there:
        if world.geometry:
            is_direct = deepest_fall(world.solids, here, there, BODY_RADIUS) != BLOCKED
        else:
            is_direct = (
                ends[0] == ends[1] or ends[1] in world.without_shortcuts.graph.links_from[ends[0]]
            )
        outbox.append(
            messages.Reachability(query.id or "", is_direct, here, there if query.target else None)
        )


def _quickest_path(world: TacticalMap, start: int, goal: int) -> list[int]:
    """Returns the first waypoints of the quickest route, read from the map's travel table."""
    to_goal = world.without_shortcuts.travel_table[:, goal]
    links = world.graph.as_in_game.links_from
    path = [start] if math.isfinite(to_goal[start]) else []
    while path and path[-1] != goal and len(path) < _MOST_PATH_NODES:
        # A teleporter takes no time, so the link back through it would tie with the way on.
        if not (onward := [link for link in links[path[-1]].values() if link.end not in path]):
            break
        path.append(min(onward, key=lambda link: link.seconds + to_goal[link.end]).end)
    return path
