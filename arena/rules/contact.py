"""What follows when a pawn lands, or runs into another."""

import math

from defilade.arena.pawn import Life
from defilade.arena.rules.combat.damage import Damage
from defilade.arena.rules.sounds import Sounds
from defilade.bridge.gamebots.messages import Bumped, Landed
from defilade.ut2004.game import JUMP_SPEED, SAFE_LANDING_SPEED, fall_damage

_BUMP_REPORT_SECONDS = 0.5


def land(life: Life, speed: float, damage: Damage, sounds: Sounds) -> None:
    """Handles a landing at that speed, which is infinite below the world.

    RemoteBot.NotifyLanded keeps a landing from a GameBots bot's pawn. So that pawn is not hurt,
    makes no sound, and does not forget its last attacker.
    """
    life.pawn.outbox.append(Landed())
    if not life.pawn.controller and speed < math.inf:
        return
    if harm := fall_damage(speed):
        damage.hurt(life, harm, None, "Engine.Fell")
    life.last_attacker = None
    if life.is_alive:
        sounds.play_from_body(life, "landing")
        if speed > 1.4 * JUMP_SPEED:
            loudness = 1.0 if speed > SAFE_LANDING_SPEED / 2 else 0.5
            sounds.make_noise(life, life.body.position, loudness)


def bump(life: Life, other: Life, now: float) -> None:
    """Tells each of two pawns that it has met the other."""
    for told, met in ((life, other), (other, life)):
        if told.pawn.controller:
            told.pawn.controller.on_bump(met)
        elif now >= told.next_bump_report:
            told.next_bump_report = now + _BUMP_REPORT_SECONDS
            told.pawn.outbox.append(Bumped(met.pawn.id, met.center))
