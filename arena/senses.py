"""What GameBots would tell one bot, and no more."""

import math

from arena.game import Game, Pawn
from bridge.gamebots.messages import Begin, End, Message, Myself, Player
from planner.game import BODY_HALF_HEIGHT

_SIGHT_RADIUS = 12000.0
_PERIPHERAL_COSINE = -0.3


def batch(game: Game, pawn: Pawn) -> list[Message]:
    assert pawn.body is not None
    x, y, z = pawn.body.position
    me = Myself(
        id=f"SELF_{pawn.id}",
        bot_id=pawn.id,
        location=pawn.body.position,
        rotation=pawn.rotation,
        velocity=pawn.body.velocity,
        name=pawn.name,
        team=pawn.team,
        floor_location=(x, y, z - BODY_HALF_HEIGHT),
    )
    players = [
        Player(
            other.id,
            rotation=other.rotation,
            location=other.body.position,
            velocity=other.body.velocity,
            name=other.name,
            team=other.team,
            crouched=False,
            firing=0,
        )
        for other in game.pawns
        if other.body and other is not pawn and _sees(game, pawn, other)
    ]
    return [Begin(game.time), me, *players, End(game.time)]


def _sees(game: Game, pawn: Pawn, other: Pawn) -> bool:
    assert pawn.body is not None
    assert other.body is not None
    way = [b - a for a, b in zip(pawn.body.position, other.body.position, strict=True)]
    ahead = sum(a * b for a, b in zip(way, pawn.rotation.direction, strict=True))
    gap = math.hypot(*way)
    if gap > _SIGHT_RADIUS or ahead < _PERIPHERAL_COSINE * gap:
        return False
    return game.world.sight.sees(pawn.body.sight_point, other.body.sight_point)
