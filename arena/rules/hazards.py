"""Applies a level's hazards to pawns: pain volumes, drowning and KillZ."""

import math
from dataclasses import dataclass, field

from defilade.arena.pawn import Life
from defilade.arena.rules.combat.damage import Damage
from defilade.arena.rules.state import Clock
from defilade.bridge.gamebots.messages import VolumeChanged
from defilade.planner.maps.collision.hazards import Volume
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import BODY_HALF_HEIGHT, BODY_RADIUS, Vector

_PAIN_SECONDS = 1.0  # VolumeTimer
_FULL_HEALTH = 100  # Pawn.HealthMax
_BREATH_SECONDS = 20.0  # UnrealPawn.UnderWaterTime
_DROWNING_SECONDS = 2.0  # Pawn.BreathTimer
_DROWNING_DAMAGE = 5  # UnrealPawn.TakeDrowningDamage
_BODY_REACH = 2 * BODY_HALF_HEIGHT  # More than any part of a pawn is from its position.
_ROUNDING = 1e-6  # The clock is a sum of floats, and must not miss a timer by a tick.


@dataclass(slots=True)
class _Exposure:
    """The volumes that one pawn was in at the last tick."""

    volume: Volume
    touching: list[Volume] = field(default_factory=list)
    drowns_at: float = math.inf
    safe_around: Vector = (0.0, 0.0, 0.0)
    safe_radius: float = 0.0
    """No hazard is within this distance of `safe_around`, so most ticks need no check."""

    def is_safe_at(self, position: Vector) -> bool:
        return math.dist(position, self.safe_around) < self.safe_radius


class HazardRules:
    def __init__(self, world: TacticalMap, clock: Clock, lives: list[Life], damage: Damage) -> None:
        self._graph = world.graph
        self._hazards = world.hazards
        self._clock = clock
        self._lives = lives
        self._damage = damage
        self._exposures: dict[Life, _Exposure] = {}
        self._next_pain: dict[str, float] = {}
        """When each volume next hurts, by name. All pawns in a volume share its timer."""

    def apply(self) -> None:
        """Hurts or kills the pawns that are in a hazard. Call it once a tick, after they move."""
        if not self._hazards.is_known:
            return
        self._exposures = {life: self._exposure_of(life) for life in self._lives}
        for life, exposure in self._exposures.items():
            if exposure.is_safe_at(life.body.position):
                continue
            exposure.safe_around = life.body.position
            exposure.safe_radius = self._hazards.clearance(life.body.position) - _BODY_REACH
            for rule in (self._check_kill_z, self._enter_volume, self._touch, self._breathe):
                if life.pawn.life is life:
                    rule(life, exposure)
        self._run_pain_timers()

    def _exposure_of(self, life: Life) -> _Exposure:
        return self._exposures.get(life) or _Exposure(self._hazards.volume_at(life.center))

    def _check_kill_z(self, life: Life, _: _Exposure) -> None:
        if kill_z := self._hazards.kill_z_above(life.center, is_on_ground=life.body.is_on_ground):
            self._damage.kill(life, life.last_attacker, kill_z.damage_type)

    def _enter_volume(self, life: Life, exposure: _Exposure) -> None:
        volume = self._hazards.volume_at(life.center)
        if volume is not exposure.volume:
            exposure.volume = volume
            life.pawn.outbox.append(_message(self._graph.full_id(volume.name), volume))
        if volume.kills_on_entry:
            self._damage.kill(life, life.last_attacker, "UnrealGame.ConvoyGibbed")

    def _touch(self, life: Life, exposure: _Exposure) -> None:
        """Hurts a pawn as it enters a volume. The first pawn in a volume restarts its timer."""
        touching = self._hazards.pain_volumes_touching(life.center, BODY_RADIUS, life.half_height)
        for volume in touching:
            if volume not in exposure.touching:
                if not self._lives_in(volume):
                    self._next_pain[volume.name] = self._clock.time + _PAIN_SECONDS
                self._cause_pain(life, volume)
        exposure.touching = touching

    def _breathe(self, life: Life, exposure: _Exposure) -> None:
        now = self._clock.time
        if not self._hazards.volume_at(life.eye).is_water:
            exposure.drowns_at = math.inf
        elif exposure.drowns_at == math.inf:
            exposure.drowns_at = now + _BREATH_SECONDS
        elif self._is_due(exposure.drowns_at):
            exposure.drowns_at = now + _DROWNING_SECONDS
            self._damage.hurt(life, _DROWNING_DAMAGE, None, "Gameplay.Drowned")

    def _run_pain_timers(self) -> None:
        for volume in self._hazards.volumes if self._next_pain else ():
            if self._is_due(self._next_pain.get(volume.name, math.inf)):
                self._next_pain[volume.name] = self._clock.time + _PAIN_SECONDS
                for life in self._lives_in(volume):
                    self._cause_pain(life, volume)

    def _cause_pain(self, life: Life, volume: Volume) -> None:
        amount = int(volume.damage_per_second)
        if volume.damage_per_second <= 0:
            life.vitals.heal(-amount, _FULL_HEALTH)
        elif life.body.is_on_ground or not volume.spares_the_airborne:
            self._damage.hurt(life, amount, None, volume.damage_type or "Engine.DamageType")

    def _lives_in(self, volume: Volume) -> list[Life]:
        return [
            life
            for life, exposure in self._exposures.items()
            if volume in exposure.touching and life.pawn.life is life
        ]

    def _is_due(self, time: float) -> bool:
        return self._clock.time >= time - _ROUNDING


def _message(volume_id: str, volume: Volume) -> VolumeChanged:
    return VolumeChanged(
        id=volume_id,
        zone_velocity=volume.zone_velocity,
        zone_gravity=volume.gravity,
        ground_friction=volume.ground_friction,
        fluid_friction=volume.fluid_friction,
        terminal_velocity=volume.terminal_velocity,
        water_volume=volume.is_water,
        pain_causing=volume.causes_pain,
        destructive=volume.is_destructive,
        damage_per_sec=volume.damage_per_second,
        damage_type=volume.damage_type,
        no_inventory=volume.destroys_pickups,
        move_projectiles=volume.moves_projectiles,
        neutral_zone=volume.is_neutral,
    )
