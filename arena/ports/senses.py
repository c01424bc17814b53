"""What GameBots would tell one bot, and no more."""

import math
from functools import lru_cache

from defilade.arena.game import Game
from defilade.arena.pawn import Life
from defilade.arena.rules.combat.weapons import class_of
from defilade.arena.rules.pickups import PlacedItem
from defilade.arena.rules.sounds import report_sounds
from defilade.bridge.gamebots import messages
from defilade.bridge.gamebots.messages import Message
from defilade.ut2004.game import BODY_HALF_HEIGHT

_PLAYER_RANGE, _PERIPHERAL_COSINE = 12_000.0, -0.3
_AT_LIFT = 500.0


def game_info(game: Game) -> messages.GameInfo:
    info = messages.GameInfo(
        game.mode.gametype,
        game.mode.has_teams,
        game.is_paused,
        game.bots_are_paused,
        game.world.name,
    )
    if game.mode.has_teams:
        info.goal_team_score, info.max_teams, info.max_team_size = game.limits.goal_score, 2, 16
        info.time_limit = max(game.real_seconds_left, 0) if game.limits.minutes else 0.0
    else:
        info.frag_limit, info.time_limit = game.limits.goal_score, game.limits.minutes
    if game.flags:
        info.red_base_location, info.blue_base_location = (flag.home for flag in game.flags)
    return info


def scores(game: Game) -> list[Message]:
    lines: list[Message] = [messages.PlayerScore(p.id, p.score, p.deaths) for p in game.pawns]
    for team, score in enumerate(game.team_scores if game.mode.has_teams else ()):
        lines.append(
            messages.TeamScore(game.world.graph.full_id(f"xTeamRoster{team}"), team, score)
        )
    return lines


def player(life: Life) -> messages.Player:
    pawn, body, weapon = life.pawn, life.body, class_of(life.weapon)
    return messages.Player(
        pawn.id,
        False,
        life.rotation,
        life.center,
        body.velocity,
        pawn.name,
        pawn.team,
        life.is_crouched,
        weapon,
        life.trigger,
    )


class Senses:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._placed_in_sight = lru_cache(maxsize=None)(self._find_placed)

    def batch(self, life: Life, *, with_scores: bool, with_waypoints: bool) -> list[Message]:
        game, sees = self._game, self._game.space.sees
        lines = [messages.Begin(game.time), *(scores(game) if with_scores else ()), _myself(life)]
        lines += [
            player(other)
            for other in game.lives
            if other is not life
            and life.faces(other.body.position, _PERIPHERAL_COSINE, _PLAYER_RANGE)
            and sees(life, other)
        ]
        point = life.body.sight_point
        seen = game.space.seen_from(point)
        near = self._placed_in_sight(point) + [d for d in game.pickups.dropped if seen[d.point]]
        in_view = life.those_in_cone(near)
        lines += [
            messages.ItemInfo(k.id, k.position, k.reported_amount, k.is_dropped, k.type, True)
            for k in in_view
            if game.time >= k.back_at
        ]
        lifts = self._lifts(life) if game.space.machinery else []
        lines += lifts[::2]
        if game.combat.missiles:
            lines += self._missiles(life, seen)
        if with_waypoints:
            lines += [
                messages.NavPoint(k.spot, visible=True, item_spawned=game.time >= k.back_at)
                for k in in_view
                if k.spot
            ]
            lines += lifts[1::2]
        if game.flags:
            lines += self._flags(life)
        lines += (*report_sounds(life), messages.End(game.time))
        return lines

    def _find_placed(self, point: int) -> list[PlacedItem]:
        seen = self._game.space.seen_from(point)
        return [pickup for pickup in self._game.pickups.placed if seen[pickup.point]]

    def _lifts(self, life: Life) -> list[Message]:
        """Returns the messages for lifts: each one's `MOV`, and then its centre's `NAV`."""
        game, graph, lines = self._game, self._game.world.graph, list[Message]()
        for lift in game.space.machinery.lifts if game.space.machinery else ():
            center, mover = lift.carry(lift.center_at_rest), lift.mover
            is_seen = life.has_in_cone(center) and game.space.sees_spot(life, center)
            if is_seen or math.dist(center, life.body.position) < _AT_LIFT:
                told = messages.MoverInfo(
                    graph.full_id(mover.name), lift.carry(mover.position), is_seen
                )
                told.is_moving, told.velocity = bool(lift.direction), lift.velocity
                told.state = "StandOpenTimed"
                told.move_time, told.open_time = mover.move_seconds, mover.open_seconds
                lines += (told, messages.NavPoint(graph.ids[lift.center], center, is_seen))
        return lines

    def _missiles(self, life: Life, seen: bytes) -> list[Message]:
        lines: list[Message] = []
        space = self._game.space
        for missile in life.those_in_cone(self._game.combat.missiles):
            at, (x, y, z), speed = missile.position, missile.direction, missile.speed
            if space.sees_spot(life, at) if space.machinery else seen[missile.point]:
                seconds = math.dist(at, life.body.position) / speed
                velocity = (x * speed, y * speed, z * speed)
                lines.append(
                    messages.Projectile(
                        missile.id,
                        seconds,
                        (x, y, z),
                        speed,
                        velocity,
                        at,
                        missile.shooter.body.position,
                        missile.mode.reported_radius,
                        missile.mode.projectile,
                    )
                )
        return lines

    def _flags(self, life: Life) -> list[Message]:
        lines: list[Message] = []
        for flag in self._game.flags:
            at = flag.position
            is_seen = flag.holder is life or (
                life.has_in_cone(at) and self._game.space.sees_spot(life, at)
            )
            holder = flag.holder.pawn.id if flag.holder else "None"
            lines.append(
                messages.FlagInfo(
                    flag.id, flag.team, flag.state, is_seen, *((at, holder) if is_seen else ())
                )
            )
        return lines


def _myself(life: Life) -> messages.Myself:
    pawn, body, vitals, (x, y, z) = life.pawn, life.body, life.vitals, life.body.position
    return messages.Myself(
        id=f"SELF_{pawn.id}",
        bot_id=pawn.id,
        location=life.center,
        rotation=life.rotation,
        velocity=body.velocity,
        name=pawn.name,
        team=pawn.team,
        health=vitals.health,
        weapon=life.weapons[life.weapon],
        shooting=bool(life.trigger),
        armor=int(vitals.armor),
        small_armor=int(vitals.small_armor),
        crouched=life.is_crouched,
        walking=body.is_walking,
        floor_location=(x, y, z - BODY_HALF_HEIGHT),
        u_damage_time=life.double_damage_until,
        primary_ammo=life.ammo[life.weapon],
        alt_firing=life.trigger == 2,
    )
