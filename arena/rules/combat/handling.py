"""Pulls and releases a weapon's trigger, and changes weapons, after the game's Weapon class."""

import math
from collections.abc import Iterator

from defilade.arena.pawn import LastShot, Life
from defilade.arena.rules.combat.weapons import MODES, FireMode, class_of
from defilade.bridge.gamebots.messages import WeaponChanged, WeaponPutAway
from defilade.ut2004.items import weapon_of

PUT_DOWN_SECONDS = BRING_UP_SECONDS = 0.33
_NEVER_FIRED = LastShot(0, 0.0, -math.inf)
_LEAST_RELOAD_SHARES = {"SniperRifle": 0.25}
"""The share of a reload that must pass before the weapon goes down, where it is not a half."""
_LATE_BY_A_TICK = 0.05
_ROUNDING = 1e-6


def mode_of(life: Life) -> FireMode:
    return MODES[life.weapon][-1 if life.trigger == 2 else 0]


def is_loaded(life: Life, weapon: str) -> bool:
    return life.ammo[weapon] >= MODES[weapon][0].ammo


def pull_trigger(life: Life, is_alternate: bool, now: float) -> None:
    """Starts the fire. The pull is lost if that mode is reloading, or the minigun is spinning."""
    trigger = 1 + is_alternate
    if life.trigger == trigger:
        return
    release_trigger(life, now)
    last = life.last_shots.get(life.weapon, _NEVER_FIRED)
    is_reloading = last.trigger == trigger and now < last.reloaded_at - _ROUNDING
    is_spinning = MODES[life.weapon][0].warm_up > 0 and now < life.spins_until
    if not (is_reloading or is_spinning):
        life.trigger, life.burst, life.pulled_at = trigger, 0, now


def release_trigger(life: Life, now: float) -> None:
    if life.trigger and (warm_up := mode_of(life).warm_up):
        life.spins_until = now + min(now - life.pulled_at, warm_up)
    life.trigger = 0


def due_shots(life: Life, now: float) -> Iterator[FireMode]:
    """Yields each shot that the held trigger fires now, and takes its rounds."""
    while life.trigger and life.is_alive:
        mode, last = mode_of(life), life.last_shots.get(life.weapon, _NEVER_FIRED)
        if now < (ready_at := max(last.reloaded_at, life.pulled_at + mode.warm_up)):
            return
        if life.ammo[life.weapon] < mode.ammo:
            change_to_best(life, now)
            return
        life.ammo[life.weapon] -= mode.ammo
        reloaded_at = max(ready_at, now - _LATE_BY_A_TICK) + mode.interval
        life.last_shots[life.weapon] = LastShot(life.trigger, mode.interval, reloaded_at)
        yield mode
        life.burst += 1


def change_weapon(life: Life, weapon: str, now: float) -> None:
    """Begins to put the weapon in hand down. Naming that weapon calls a change off."""
    release_trigger(life, now)
    old = life.weapon
    if weapon == old:
        life.pending_weapon = None
        return
    life.pawn.outbox.append(WeaponPutAway(life.weapons[old], life.ammo[old], class_of(old)))
    life.pending_weapon = weapon
    if now >= life.changes_at:
        last = life.last_shots.get(old, _NEVER_FIRED)
        spare = last.interval * (1 - _LEAST_RELOAD_SHARES.get(old, 0.5))
        life.changes_at = max(now, last.reloaded_at - spare) + PUT_DOWN_SECONDS


def change_to_best(life: Life, now: float) -> None:
    loaded = (weapon for weapon in life.weapons if is_loaded(life, weapon))
    change_weapon(life, max(loaded, key=lambda weapon: weapon_of(weapon).strength), now)


def take_pending_weapon(life: Life) -> None:
    """Puts the next weapon in the pawn's hand. It can fire at once, on its way up."""
    weapon = life.weapon = life.pending_weapon or life.weapon
    life.pending_weapon, life.trigger = None, 0
    told = WeaponChanged(life.weapons[weapon], life.ammo[weapon], 0, class_of(weapon))
    life.pawn.outbox.append(told)
