"""Measures how late commands take effect, and how a bot runs, turns, jumps and falls."""

import math
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from defilade.bridge.gamebots.commands import Jump, Move, Ping, RespawnBot, TurnTo
from defilade.bridge.gamebots.messages import Damaged, Landed, Pong, Update
from defilade.bridge.gamebots.values import FULL_TURN, Rotator
from defilade.bridge.movement.controls import jump_command
from defilade.experiments.calibration.course import Course, Ends
from defilade.experiments.calibration.figure import Figure, within
from defilade.experiments.calibration.lab import Lab, Subject
from defilade.ut2004.game import GRAVITY, Vector, flat_distance
from defilade.ut2004.jumps import DOUBLE_JUMP, SINGLE_JUMP

_PINGS, _TURNS = 15, 6
_NEARLY_HALF_A_TURN = 31_000


def movement_trials(lab: Lab, course: Course) -> Iterator[Figure]:
    with lab.subject() as subject:
        yield from _timing(lab, subject)
        yield _run(lab, subject, course.run)
        yield _turn(lab, subject)
        for name, arc in (("Jump", SINGLE_JUMP), ("Double jump", DOUBLE_JUMP)):
            yield _jump(lab, subject, f"{name} height", jump_command(arc), course.jump)
        yield _fall(lab, subject, course.fall)


def _timing(lab: Lab, subject: Subject) -> Iterator[Figure]:
    """A `PONG` bears the game time at which the server obeyed the `PING`."""
    delays, gaps = [], []
    for _ in range(_PINGS):
        before = subject.time
        lab.wait(0.01)  # Until the next batch.
        gaps.append(subject.time - before)
        subject.forget()
        subject.send(Ping())
        lab.wait(2.0, until=lambda: subject.all(Pong))
        delays += [pong.time - subject.states[0][0] for pong in subject.all(Pong) if pong.time]
    if delays:
        yield within("Delay of commands", "s", median(delays), 0.03)
    else:
        yield Figure("Delay of commands", "s", remark="This server's PONG bears no time.")
    yield within("Time between batches", "s", median(gaps), 0.02)


def _run(lab: Lab, subject: Subject, ends: Ends | None) -> Figure:
    if ends is None:
        return Figure("Running speed", "uu/s", remark="The level has no long, level walk.")
    lab.place((subject, ends[0]))
    subject.send(Move(ends[1]))
    lab.wait(2.5)
    speeds = [
        flat_distance(before.location, after.location) / (end - start)
        for (start, before), (end, after) in pairwise(subject.states)
        if before.location and after.location and end > start
    ]
    return within("Running speed", "uu/s", max(speeds, default=0.0), 10)


def _turn(lab: Lab, subject: Subject) -> Figure:
    """Takes the fastest turn between two batches, since a turn may begin or end between them."""
    subject.forget()
    for _ in range(_TURNS):
        yaw = (subject.me.rotation.yaw + _NEARLY_HALF_A_TURN) % FULL_TURN
        subject.send(TurnTo(rotation=Rotator(0, yaw or 1)))
        lab.wait(1.0)
    rates = [
        abs(math.remainder(after.rotation.yaw - before.rotation.yaw, FULL_TURN)) / (end - start)
        for (start, before), (end, after) in pairwise(subject.states)
        if end > start
    ]
    return within("Turn rate", "degrees/s", max(rates, default=0.0) * 360 / FULL_TURN, 12)


def _jump(lab: Lab, subject: Subject, name: str, jump: Jump, spot: Vector | None) -> Figure:
    if spot is None:
        return Figure(name, "uu", remark="The level has no spot with the headroom.")
    lab.place((subject, spot))
    floor = (subject.me.location or spot)[2]
    subject.send(jump)
    lab.wait(1.75)
    fixes = [(me.location, me.velocity) for _, me in subject.states]
    fixes += [(update.loc, update.vel) for update in subject.all(Update)]
    height, speed = max((at[2], velocity[2]) for at, velocity in fixes if at)
    # The highest report may be a little before or after the top.
    return within(name, "uu", height + speed**2 / (2 * GRAVITY) - floor, 3)


def _fall(lab: Lab, subject: Subject, ends: Ends | None) -> Figure:
    if ends is None:
        remark = "The level has no spot with 1,200 uu of headroom. Try one with an open sky."
        return Figure("Fall damage", "health", remark=remark)
    lab.place((subject, ends[1]))
    subject.send(RespawnBot(ends[0]))
    lab.wait(4.0, until=lambda: subject.all(Landed))
    lab.wait(0.5)
    heights = [me.location[2] for _, me in subject.states if me.location]
    if max(heights) < ends[0][2] - 200:
        return Figure(
            "Fall damage", "health", remark="The server did not spawn the bot in the air."
        )
    damage = sum(hit.damage for hit in subject.all(Damaged))
    return within("Fall damage", "health", damage, 1, f"A fall of {math.dist(*ends):,.0f} uu.")
