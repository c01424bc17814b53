"""What pawns hear, after RemoteBot.AIHearSound and RemoteBot.checkSounds.

A sound names the actor that played it. For a shot that is the weapon, whose name is the same in
every hand. Each sound's range is in its audio file, so the ranges here are guesses.

Stock bots hear no sounds. They are told of *noises*, which the game's scripts make on purpose.
"""

import math
from collections.abc import Hashable
from typing import Literal

from defilade.arena.pawn import Life, Sound
from defilade.arena.rules.combat.weapons import FireMode, class_of
from defilade.arena.rules.state import Clock
from defilade.bridge.gamebots.messages import Message, Noise, PickupSound
from defilade.bridge.gamebots.values import Rotator
from defilade.ut2004.game import Vector

_SHOT_RANGE, _PICKUP_RANGE, _BODY_RANGE = 2000.0, 1100.0, 1100.0
_REPEAT_SECONDS = 1.0
_PAWN_CLASS, _STOCK_PAWN_CLASS = "GameBots2004.GBxPawn", "XGame.xPawn"


class Sounds:
    def __init__(self, clock: Clock, lives: list[Life]) -> None:
        self._clock = clock
        self._lives = lives

    def make_noise(self, maker: Life, position: Vector, loudness: float) -> None:
        for life in self._lives:
            if life.pawn.controller and life is not maker:
                life.pawn.controller.on_noise(maker, position, loudness)

    def play_shot(self, shooter: Life, mode: FireMode) -> None:
        self.make_noise(shooter, shooter.body.position, 1.0)
        if not mode.is_heard:
            return
        weapon = shooter.weapon
        sound = Sound(Noise, shooter.weapons[weapon], class_of(weapon), shooter.body.position)
        self._play(sound, (shooter.pawn.id, weapon), _SHOT_RANGE)

    def play_from_body(self, life: Life, cause: Literal["pain", "landing"]) -> None:
        pawn_class = _STOCK_PAWN_CLASS if life.pawn.controller else _PAWN_CLASS
        sound = Sound(Noise, life.pawn.id, pawn_class, life.body.position)
        self._play(sound, (life.pawn.id, cause), _BODY_RANGE)

    def play_pickup(self, pickup_id: str, pickup_class: str, position: Vector) -> None:
        self._play(Sound(PickupSound, pickup_id, pickup_class, position), pickup_id, _PICKUP_RANGE)

    def _play(self, sound: Sound, key: Hashable, reach: float) -> None:
        """Lets every pawn within `reach` hear the sound, through walls, once a second a key."""
        now = self._clock.time
        for life in self._lives:
            is_new = now >= life.heard.get(key, 0.0) and not life.pawn.controller
            if is_new and math.dist(life.body.position, sound.position) <= reach:
                life.heard[key] = now + _REPEAT_SECONDS
                life.sounds.append(sound)


def report_sounds(life: Life) -> list[Message]:
    """Returns a message for each sound heard since the last call, from where the pawn is now."""
    here, sounds = life.body.position, life.sounds
    life.sounds = []
    return [
        kind(source, source_class, Rotator.toward(here, there), math.dist(here, there))
        for kind, source, source_class, there in sounds
    ]
