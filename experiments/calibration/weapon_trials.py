"""Measures how far sounds carry, and how often the server's aim hits."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from defilade.bridge.gamebots.commands import (
    AddInventory,
    ChangeWeapon,
    RespawnBot,
    Shoot,
    StopShooting,
    TurnTo,
)
from defilade.bridge.gamebots.messages import (
    Damaged,
    Hit,
    Noise,
    PickedUp,
    PickupSound,
)
from defilade.experiments.calibration.course import FARTHEST_SOUND, Course, Ends
from defilade.experiments.calibration.figure import Figure
from defilade.experiments.calibration.lab import Lab, Subject
from defilade.experiments.statistics.intervals import wilson
from defilade.ut2004.game import BODY_HALF_HEIGHT, Vector
from defilade.ut2004.vectors import raised

SKILLS = (1, 4, 7)
_NO_CHEATS = "The server gave no weapon for ADDINV. It needs bAllowCheats."
_HALVINGS = 7
_LEAST_APART, _SOUND_MARGIN = 300.0, 40.0
_BURST_SECONDS = 3.0
_ENOUGH = 42  # The damage of three hits. A few more land before the order to stop does.
_QUANTILE_99 = 2.58

MakesSound = Callable[[Lab, Subject, Subject], bool | None]
"""Has the first bot make a sound. Returns whether the second heard it, or None if none was made."""


def sound_trials(lab: Lab, course: Course) -> Iterator[Figure]:
    # A spot at the level's edge has the most distant spots.
    edge = [max(course.spots, key=partial(math.dist, course.spots[0]))] if course.spots else []
    with lab.subject() as maker, lab.subject() as listener:
        bots = (maker, listener)
        yield _range("Shots are heard within", lab, bots, edge * _HALVINGS, course, _fire_a_shot)
        yield _range("Pain is heard within", lab, bots, edge * _HALVINGS, course, _hurt_itself)
        yield _range("Pickups are heard within", lab, bots, course.pickups, course, _take_a_pickup)


def hit_trials(lab: Lab, course: Course, seconds: float) -> Iterator[Figure]:
    """Each trial lasts about `seconds`."""
    if not course.shots:
        yield Figure("Hits", "%", remark="The level has no two level spots that see each other.")
    for skill in SKILLS if course.shots else ():
        with lab.subject(skill) as shooter, lab.subject() as target:
            for ends in course.shots:
                yield _hit_rate(lab, (shooter, target), skill, ends, seconds)


def _range(
    name: str,
    lab: Lab,
    bots: tuple[Subject, Subject],
    sources: list[Vector],
    course: Course,
    make_sound: MakesSound,
) -> Figure:
    """Halves the gap between the farthest spot that heard a sound and the nearest that did not."""
    (maker, listener), heard, unheard, tries = bots, 0.0, math.inf, 0
    for source in sources[: 2 * _HALVINGS]:
        gaps = {math.dist(spot, source): spot for spot in course.spots}
        untried = [gap for gap in gaps if max(heard, _LEAST_APART) < gap < unheard]
        if not untried or tries == _HALVINGS:
            continue
        middle = (heard + min(unheard, FARTHEST_SOUND)) / 2
        gap = min(untried, key=lambda gap: abs(gap - middle))
        lab.place((listener, gaps[gap]))
        maker.forget()
        maker.send(RespawnBot(source))
        lab.wait(0.6)
        if (was_heard := make_sound(lab, maker, listener)) is not None:
            heard, unheard = (gap, unheard) if was_heard else (heard, gap)
            tries += 1
    if not tries:
        return Figure(name, "uu", remark="The bot could not make that sound. Is bAllowCheats on?")
    remark = f"Heard at {heard:,.0f} uu" if heard else "Never heard"
    remark += (
        f", and not at {unheard:,.0f}." if unheard < math.inf else ", and it may carry further."
    )
    value = (heard + unheard) / 2 if heard and unheard < math.inf else heard
    return Figure(name, "uu", value, heard - _SOUND_MARGIN, unheard + _SOUND_MARGIN, remark)


def _fire_a_shot(lab: Lab, maker: Subject, listener: Subject) -> bool | None:
    rounds = maker.me.primary_ammo
    _fire_at_its_feet(lab, maker)
    if maker.me.primary_ammo == rounds:
        return None
    return any("rifle" in noise.type.lower() for noise in listener.all(Noise))


def _hurt_itself(lab: Lab, maker: Subject, listener: Subject) -> bool | None:
    if not _arm(lab, maker, "RocketLauncher"):
        return None
    listener.forget()
    _fire_at_its_feet(lab, maker)
    if not any(hit.damage for hit in maker.all(Damaged)):
        return None
    return any(noise.source == maker.id for noise in listener.all(Noise))


def _take_a_pickup(lab: Lab, maker: Subject, listener: Subject) -> bool | None:
    lab.wait(0.3)
    level = {pickup.type for pickup in maker.entered.graph.pickups}
    spawn_weapons = ("shieldgunpickup", "assaultriflepickup", "transpickup")
    taken = (each.type for each in maker.all(PickedUp) if each.type in level)
    if all(kind.lower().endswith(spawn_weapons) for kind in taken):
        return None
    return bool(listener.all(PickupSound))


def _fire_at_its_feet(lab: Lab, subject: Subject) -> None:
    x, y, z = raised(subject.me.location or (0.0, 0.0, 0.0), -BODY_HALF_HEIGHT)
    subject.send(Shoot(location=(x + 100, y, z)))
    lab.wait(0.25)
    subject.send(StopShooting())
    lab.wait(0.5)


def _arm(lab: Lab, subject: Subject, weapon: str) -> bool:
    """Gives the bot a weapon by a cheat, and draws it. Returns whether the server allowed that."""

    def held() -> list[str]:
        return [a.id for a in subject.inventory if a.type.lower().endswith(weapon.lower())]

    subject.send(AddInventory(f"XWeapons.{weapon}Pickup"))
    lab.wait(2.0, until=held)
    subject.send(*map(ChangeWeapon, held()))
    lab.wait(3.0, until=lambda: subject.me.weapon in held())
    lab.wait(0.35)  # The weapon is still on its way up.
    return subject.me.weapon in held()


def _hit_rate(
    lab: Lab, bots: tuple[Subject, Subject], skill: int, ends: Ends, seconds: float
) -> Figure:
    """Fires the minigun's slow mode, which does not push, at a bot that stands.

    The target is respawned before it can die, since kills could end the server's match.
    """
    (shooter, target), shots, hits = bots, 0, 0
    name = f"Hits at skill {skill}, from {math.dist(*ends):,.0f} uu"
    ends_at = lab.time + seconds
    while lab.time < ends_at:
        if not shots or shooter.me.primary_ammo < 30:
            lab.place((shooter, ends[0]), (target, ends[1]))
            if not _arm(lab, shooter, "Minigun"):
                return Figure(name, "%", remark=_NO_CHEATS)
            shooter.send(TurnTo(target.id))
            lab.wait(0.75)
        elif target.me.health < 100:
            lab.place((target, ends[1]))
        rounds = shooter.me.primary_ammo
        shooter.forget()
        target.forget()
        shooter.send(Shoot(target.id, alt=True))
        lab.wait(_BURST_SECONDS, lambda: sum(hit.damage for hit in target.all(Damaged)) >= _ENOUGH)
        shooter.send(StopShooting())
        lab.wait(0.5)
        shots += rounds - shooter.me.primary_ammo
        hits += sum(hit.id == target.id for hit in shooter.all(Hit))
    if shots <= 0:
        return Figure(name, "%", remark="The bot did not fire.")
    rate, low, high = wilson(min(hits / shots, 1.0), shots, _QUANTILE_99)
    return Figure(name, "%", 100 * rate, 100 * low, 100 * high, f"{hits} of {shots} shots.")
