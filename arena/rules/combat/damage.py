"""What a hit does to a pawn, how far it pushes, and who gets the points for a death."""

import math
from collections import Counter
from dataclasses import dataclass

from defilade.arena.pawn import Life, Pawn
from defilade.arena.rules.combat.combat_log import CombatLog, Death, Injury
from defilade.arena.rules.flags import TeamFlag
from defilade.arena.rules.modes import Mode
from defilade.arena.rules.pickups import Pickups
from defilade.arena.rules.sounds import Sounds
from defilade.arena.rules.state import Clock, Players
from defilade.bridge.gamebots import messages
from defilade.planner.maps.collision.hazards import Hazards
from defilade.ut2004.game import Vector

_NO_IMPULSE = (0.0, 0.0, 0.0)
_LEAST_UPWARD_SHARE = 0.4
_OWN_SHARE, _TEAMMATE_SHARE = 0.6, 0.3
_RISING_FAST = 380.0
# The game's `DamageType` classes, without their package, and in lower case as it ignores case.
_PAST_ARMOR = {
    "convoygibbed",
    "crushed",
    "damtypeionblast",
    "damtypeionvolume",
    "damtypemutant",
    "damtyperedeemer",
    "damtypetelefragged",
    "depressurized",
    "drowned",
    "gibbed",
    "suicided",
}
_CAUSED_BY_WORLD = {"convoygibbed", "fell", "felllava"}
"""A death by these is credited to the victim's `last_attacker`."""


@dataclass(eq=False)
class Damage:
    _mode: Mode
    _hazards: Hazards
    _clock: Clock
    _players: Players
    _flags: list[TeamFlag]
    _pickups: Pickups
    _sounds: Sounds
    _tally: Counter[str]
    _combat_log: CombatLog

    def hurt(
        self,
        victim: Life,
        damage: float,
        attacker: Life | None,
        cause: str,
        impulse: Vector = _NO_IMPULSE,
    ) -> None:
        """Deals one hit. A team-mate's hit does no damage, but still pushes and is reported.

        `cause` is the attacker's weapon, or with no attacker a damage type's class.
        """
        pawn = victim.pawn
        if not victim.is_alive:
            return
        if self._is_spared(victim, attacker):
            damage = 0
        if attacker and attacker.double_damage_until > self._clock.time:
            damage *= 2
        kind = f"XWeapons.DamType{cause}" if attacker else cause
        vitals = victim.vitals
        had = vitals.health + int(vitals.armor)
        lost = vitals.lose(damage) if _own_name(kind) in _PAST_ARMOR else vitals.absorb(damage)
        if self._combat_log.is_kept:
            left = vitals.health + int(vitals.armor) if vitals.health > 0 else 0
            dealer = attacker.pawn if attacker else None
            self._combat_log.entries.append(Injury(pawn, dealer, had - left))
        told = messages.Damaged(lost, kind, caused_by_world=_own_name(kind) in _CAUSED_BY_WORLD)
        if attacker:
            victim.last_attacker = attacker.pawn if attacker is not victim else victim.last_attacker
            told.instigator = (
                attacker.pawn.id if victim.has_in_cone(attacker.body.position, math.inf) else None
            )
            # A stock bot's pawn tells nobody of the blow that kills it.
            if vitals.health > 0 or not pawn.controller:
                attacker.pawn.outbox.append(messages.Hit(pawn.id, lost, kind, cause))
        pawn.outbox.append(told)
        if victim.vitals.health <= 0:
            pusher = victim.last_attacker if told.caused_by_world else None
            self.kill(victim, attacker.pawn if attacker else pusher, kind)
            return
        if any(impulse):
            victim.body.push(_knock_back(victim, attacker, impulse))
        if lost:
            victim.hurt_at = self._clock.time
            self._sounds.play_from_body(victim, "pain")
            self._sounds.make_noise(victim, victim.body.position, 1.0)
            if attacker and pawn.controller:
                pawn.controller.on_hurt(attacker)

    def kill(self, victim: Life, killer: Pawn | None, kind: str = "Engine.Suicided") -> None:
        """Ends the life, scores the death, and tells every pawn."""
        pawn = victim.pawn
        killer_id = killer.id if killer else None
        self._score_kill(victim, killer)
        pawn.deaths += 1
        self._tally["deaths"] += 1
        if self._combat_log.is_kept:
            self._combat_log.entries.append(Death(pawn, killer, kind, victim.body.position))
        self._pickups.drop_weapon(victim)
        self._players.end_life(pawn)
        if pawn.controller:
            pawn.controller.on_death()
        pawn.outbox.append(messages.Died(killer_id, kind))
        for other in self._players.pawns:
            if other is not pawn:
                other.outbox.append(messages.Killed(pawn.id, pawn.id, killer_id))

    def _score_kill(self, victim: Life, killer: Pawn | None) -> None:
        pawn = victim.pawn
        if killer and killer.is_teammate_of(pawn):  # It was pushed to its death.
            killer.score -= self._mode is Mode.CTF
            return
        credited, points = (killer, 1) if killer and killer is not pawn else (pawn, -1)
        carries_flag = any(flag.holder is victim for flag in self._flags)
        credited.score += points + 2 * (carries_flag and points > 0)
        if self._mode is Mode.TEAM:
            self._players.team_scores[credited.team] += points

    def _is_spared(self, victim: Life, attacker: Life | None) -> bool:
        if attacker and attacker.pawn is not victim.pawn:
            is_protected = self._clock.time < victim.protected_until
            if is_protected or attacker.pawn.is_teammate_of(victim.pawn):
                return True
        return self._hazards.volume_at(victim.center).is_neutral


def _knock_back(victim: Life, attacker: Life | None, impulse: Vector) -> Vector:
    """Returns the velocity that a hit adds, after GBxPawn.TakeDamage and Pawn.AddVelocity."""
    x, y, z = impulse
    if victim.body.is_on_ground:
        z = max(z, _LEAST_UPWARD_SHARE * math.hypot(x, y, z))
    if z > 0 and victim.body.velocity[2] > _RISING_FAST:
        z /= 2
    share = 1.0
    if attacker is victim:
        share = _OWN_SHARE
    elif attacker and attacker.pawn.is_teammate_of(victim.pawn):
        share = _TEAMMATE_SHARE
    return x * share, y * share, z * share


def _own_name(damage_type: str) -> str:
    return damage_type.rpartition(".")[2].lower()
